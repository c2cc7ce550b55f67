#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/records/persistent_state.h"
#include "server/diagnostics/diagnostics.h"

namespace hearsay {

// The definitions of a world's event types, and the limits of its event lists.

// The capacity of the recent event list of each player and of the world. When a list is full, its
// oldest event is evicted.
inline constexpr std::size_t max_recent_events = 32;
// The capacity of the public event list that all NPCs share. When this list, a witnessed event list
// or a newspaper edition is full, the oldest event of the actor with the most events is evicted.
inline constexpr std::size_t max_common_events = 64;
// The capacity of each NPC's witnessed event list.
inline constexpr std::size_t max_witnessed_events = 16;
// The maximum number of pinned events per player. A further event is not pinned, and a warning is
// logged.
inline constexpr std::size_t max_pinned_events = 64;
// The maximum number of headlines per newspaper edition.
inline constexpr std::size_t max_headlines = 8;
// The maximum number of times that an event is relayed by gossip.
inline constexpr std::size_t max_gossip_hops = 3;
// The number of newspaper editions that are retained. Older editions are overwritten.
inline constexpr int max_retained_newspapers = 28;

// The placeholder names that a recap or a headline can use, in the order of their indexes.
inline constexpr std::array<std::string_view, 6> event_text_fields{"player", "item",  "count",
                                                                   "npc",    "quest", "place"};

// The additional fields that the script function `event` accepts.
inline constexpr std::array<std::string_view, 4> reaction_fields{"witness", "told_by", "item_id",
                                                                 "npc_id"};

// The event types that the simulation records in every world. A ledger entry for the same action
// uses the same name.
namespace built_in_event {
inline constexpr const char* bought = "bought";
inline constexpr const char* sold = "sold";
inline constexpr const char* bartered = "bartered";
inline constexpr const char* found = "found";
inline constexpr const char* defeated = "defeated";
inline constexpr const char* recruited = "recruited";
inline constexpr const char* quest_done = "quest_done";
}  // namespace built_in_event

struct EventType {
  bool is_public = false;
  // The range within which an NPC witnesses the event. If nullopt, the event is available to every
  // NPC.
  std::optional<Millimetres> witness_range;
  std::vector<std::string> pinned_tags;
  // `recap` and `headline` use the placeholders {0}, {1} and so on for `event_text_fields`.
  std::string recap;
  std::string headline;
  bool is_built_in = false;
  SourceLocation source_location;
};

struct Newspaper {
  std::string title = "The Daily News";
  // The forecast text, keyed by weather name.
  SortedMap<std::string, std::string> forecasts;
};

}  // namespace hearsay
