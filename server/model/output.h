#pragma once

// The output of a batch of inputs. Lines are referenced by id, so the output is independent of
// language.

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "db/records/persistent_state.h"
#include "shared/messages/updates.h"

namespace hearsay {

struct MapEntered {
  MapId map{};
  BodyId body{};
  MotionSegment motion;
  std::uint32_t arrival_sequence = 0;
  Ticks world_clock_offset{};
  HEARSAY_FIELDS(map, body, motion, arrival_sequence, world_clock_offset)
};

struct ConversationStep {
  std::uint32_t step_number = 0;
  EntityId partner{};
  DialogueStep step;
  HEARSAY_FIELDS(step_number, partner, step)
};

struct ItemCountChanged {
  std::string item;
  ItemCount count = 0;
  // The change in `count`, or 0 for the initial inventory that is sent on arrival.
  ItemCount delta = 0;
  HEARSAY_FIELDS(item, count, delta)
};

// A line that is displayed above an NPC. If `line` is nullopt, the NPC is shown as gossiping.
struct OverheadLine {
  BodyId speaker{};
  std::optional<DisplayedLine> line;
  HEARSAY_FIELDS(speaker, line)
};

// An entry for the player's transcript, which is not sent to the client.
struct TranscriptEvent {
  enum class Kind : std::uint8_t {
    // The events up to the next RequestResult are caused by the batch's input `input_index`.
    intent,
    event,   // `text` is an event type.
    marker,  // `text` is the player's description of the marker.
  };

  Kind kind = Kind::intent;
  std::uint32_t input_index = 0;
  std::string text;
  HEARSAY_FIELDS(kind, input_index, text)
};

using Event =
    std::variant<MapEntered, Correction, UiElementUpdate<Prompt>, UiElementUpdate<ConversationStep>,
                 UiElementUpdate<Banner>, Cue, ItemCountChanged, RequestResult,
                 UiElementUpdate<Panel>, EntityView, QuestView, QuestMarkers, PartyView, ChatLine,
                 OverheadLine, TranscriptEvent, Weather>;

struct PlayerEvent {
  AccountId recipient{};
  Event event;
  HEARSAY_FIELDS(recipient, event)
};

struct Output {
  // The events for players, which must not be sent before `changes` are committed.
  std::vector<PlayerEvent> player_events;
  // The motion changes, which may be sent before the commit.
  std::vector<BodyMotion> motions;
  std::vector<BodyId> status_changes;  // The bodies whose BodyStatus has changed.
  std::vector<RecordChange> changes;
  std::vector<std::string> warnings;  // Messages for the server log.
  HEARSAY_FIELDS(player_events, motions, status_changes, changes, warnings)
};

}  // namespace hearsay
