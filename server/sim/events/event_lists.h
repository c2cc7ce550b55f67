#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file manages the bounded event lists, which are sorted oldest first, and determines which
// events each NPC has access to.

// Returns the list `list_key`, or an empty span if it does not exist.
std::span<const EventRecord> get_event_list(const EventLists& event_lists,
                                            const EventListKey& list_key);

// Inserts `event` into `events`. If `events` has `max_count` entries, the oldest event of the actor
// with the most entries is evicted, so one active player cannot evict the other players' events and
// an evicted event is never reinserted. Returns false if `event` is already present or would itself
// be evicted.
bool insert_with_fair_eviction(std::vector<EventRecord>& events, const EventRecord& event,
                               std::size_t max_count);

// Returns false if a content edit has removed a type, item, quest or NPC that `event` refers to.
bool has_valid_references(const Content& content, const EventRecord& event);

// A reference to an event that an NPC can react to.
struct KnownEvent {
  const EventRecord* event = nullptr;
  bool is_pinned = false;
};

// Returns the events that `npc` can react to in a conversation with `character`. For the character
// of `null_player`, returns the public events.
std::vector<KnownEvent> collect_known_events(const StepContext& context,
                                             const EntityDefinition& npc,
                                             const Character& character);

// Returns `field` of `event` as a translatable phrase for `reader`. `field` is one of
// `event_text_fields` or `reaction_fields`. `holder_name` names the NPC whose list contains the
// event.
std::string format_event_field(const StepContext& context, const EventRecord& event,
                               std::string_view field, const Character& reader,
                               std::string_view holder_name = {});

// Returns a recap line or a headline: `text_template` with the fields of `event` substituted.
std::string format_event_text(const StepContext& context, const EventRecord& event,
                              const std::string& text_template, const Character& reader);

}  // namespace hearsay::sim
