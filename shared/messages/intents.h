#pragma once

// The requests that a player can send to the simulation. Each intent identifies the client state
// that it refers to, so a late or duplicate intent cannot affect a different target. The server
// responds to each intent with a RequestResult, except for the movement intents Walk, Jump and
// MapLoaded.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "shared/spatial/geometry.h"

namespace hearsay {

struct Walk {
  Ticks tick{};                    // The sender's tick from which `heading` applies.
  std::optional<Heading> heading;  // The walking direction, or nullopt to stop.
  HEARSAY_NAMED_FIELDS((tick, "tick"), (heading, "heading"))
};

// Activates an interaction that the prompt offers.
struct Press {
  std::string target;
  std::string verb;
  std::string object;
  HEARSAY_FIELDS(target, verb, object)
};

// Advances a conversation past the step `step_number`.
struct DialogueResponse {
  std::uint32_t step_number = 0;
  std::optional<std::uint8_t> option_index;  // The 0-based index of the selected option.
  HEARSAY_FIELDS(step_number, option_index)
};

struct EndConversation {};

struct DismissBanner {
  std::uint32_t banner_number = 0;
  HEARSAY_FIELDS(banner_number)
};

struct Jump {
  Ticks tick{};
  HEARSAY_FIELDS(tick)
};

// Reports that the client has loaded its new map, so that the server accepts Walk intents again.
struct MapLoaded {
  std::uint32_t arrival_sequence = 0;
  HEARSAY_FIELDS(arrival_sequence)
};

// An operation on the carried object, which is available at any position.
struct CarriedObjectAction {
  enum class Operation : std::uint8_t { drop, split };

  Operation operation = Operation::drop;
  std::string object;
  HEARSAY_FIELDS(operation, object)
};

// Applies `verb` to the panel row `row_id`. An empty `verb` closes the panel.
struct PanelAction {
  std::uint32_t panel_number = 0;
  std::string verb;
  std::string row_id;
  ItemCount count = 1;
  HEARSAY_FIELDS(panel_number, verb, row_id, count)
};

// Requests the inventory, journal or party panel, or a trade with the player named by `subject`.
struct OpenPanelRequest {
  std::string kind;
  std::string subject;
  HEARSAY_FIELDS(kind, subject)
};

struct Attack {};

enum class ChatScope : std::uint8_t { nearby, everyone, direct };
inline constexpr std::array<std::string_view, 3> chat_scope_names{"nearby", "everyone", "one"};

struct SendChat {
  ChatScope scope = ChatScope::nearby;
  std::string recipient;
  std::string text;
  HEARSAY_FIELDS(scope, recipient, text)
};

struct Ignore {
  std::string player;
  bool should_ignore = true;
  HEARSAY_FIELDS(player, should_ignore)
};

// Adds a marker to the recording at the current tick, for example to report a bug.
struct AddRecordingMarker {
  std::string description;
  HEARSAY_FIELDS(description)
};

// Any request from a player. Recordings store the variant index, so add new alternatives last.
using Intent = std::variant<Walk, Press, DialogueResponse, EndConversation, DismissBanner, Jump,
                            MapLoaded, CarriedObjectAction, PanelAction, OpenPanelRequest, Attack,
                            SendChat, Ignore, AddRecordingMarker>;

}  // namespace hearsay
