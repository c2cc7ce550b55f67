#include "server/sim/events/record_event.h"

#include <algorithm>
#include <tuple>

#include <fmt/format.h>

#include "server/model/calendar.h"
#include "server/sim/events/event_lists.h"
#include "server/sim/events/gossip.h"
#include "server/sim/events/newspaper.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/scripting/extension.h"
#include "shared/core/strings.h"

namespace hearsay::sim {
namespace {

std::int64_t get_day_of_event(const StepContext& context, const EventRecord& event) {
  return get_event_day(context.content.rules, context.world.saved_world.clock, event.timestamp);
}

auto get_event_subject(const EventRecord& event) {
  return std::tie(event.type, event.item, event.npc, event.quest);
}

void add_to_count(EventRecord& event, ItemCount increment) {
  event.count = static_cast<ItemCount>(
      std::min<std::int64_t>(std::int64_t{event.count} + increment, max_item_count));
}

// Returns the location of the event: the location of the player or, if `transaction` has no player,
// of the script's NPC.
std::optional<Location> find_event_location(const ScriptTransaction& transaction) {
  const StepContext& context = transaction.context;
  if (transaction.has_player()) {
    return context.get_location(transaction.player);
  }
  return find_by_name(context.content.entities, transaction.conversation.key.entity)
      .transform([&](EntityId id) { return context.get_location(id); });
}

// Adds `event` to `recent_events` and assigns `event.id`. If `event` duplicates an entry of the
// same day, merges the two, copies that entry's id and timestamp to `event`, and returns true.
bool add_recent_event(const StepContext& context, std::vector<EventRecord>& recent_events,
                      EventRecord& event) {
  const auto existing_event =
      std::ranges::find_if(recent_events, [&](const EventRecord& old_event) {
        return get_event_subject(old_event) == get_event_subject(event) &&
               get_day_of_event(context, old_event) == get_day_of_event(context, event);
      });
  if (existing_event != recent_events.end()) {
    add_to_count(*existing_event, event.count);
    existing_event->is_recapped = false;
    event.id = existing_event->id;
    event.timestamp = existing_event->timestamp;
    return true;
  }

  event.id.serial = recent_events.empty() ? 1 : recent_events.back().id.serial + 1;
  if (recent_events.size() >= max_recent_events) {
    recent_events.erase(recent_events.begin());
  }
  // Every player has a `recent_events` list, so no spare capacity is allocated.
  recent_events.reserve(recent_events.size() + 1);
  recent_events.push_back(event);
  return false;
}

void pin_event(ScriptTransaction& transaction, EventRecord event, const EventType& type,
               bool is_repeat) {
  const auto defer_warning = [&](std::string_view reason) {
    transaction.defer_effect(
        [&output = transaction.context.output,
         warning = fmt::format("the event {} was not pinned, because {}", quote_string(event.type),
                               reason)] { output.warnings.push_back(warning); });
  };
  if (!transaction.has_player()) {
    defer_warning("it has no player");
    return;
  }

  std::vector<EventRecord>& pinned_events =
      transaction.get_mutable_row(&Character::event_lists, {EventListKey::Kind::pinned});
  const auto existing_event =
      std::ranges::find(pinned_events, get_event_subject(event), get_event_subject);
  if (existing_event != pinned_events.end()) {
    add_to_count(*existing_event, event.count);
  } else if (!is_repeat && pinned_events.size() >= max_pinned_events) {
    defer_warning(fmt::format("{} already has {}", quote_string(event.player), max_pinned_events));
  } else if (!is_repeat) {
    event.pending_tags = type.pinned_tags;
    pinned_events.push_back(std::move(event));
  }
}

// Adds `event` to the world's list `list_key`. If the list already has the event, adds
// `event.count` to that entry and clears its `gossip_route`, which marks the entry as directly
// witnessed.
void add_shared_event(ScriptTransaction& transaction, const EventListKey& list_key,
                      const EventRecord& event, std::size_t max_count) {
  std::vector<EventRecord>& events =
      transaction.get_mutable_row(&SavedWorld::event_lists, list_key);
  if (const auto existing_event = std::ranges::find(events, event.id, &EventRecord::id);
      existing_event != events.end()) {
    add_to_count(*existing_event, event.count);
    existing_event->gossip_route.clear();
  } else {
    insert_with_fair_eviction(events, event, max_count);
  }
}

// Adds `event` to the list of each witness within `range` of `location`. Returns false if there are
// no witnesses.
bool record_for_witnesses(ScriptTransaction& transaction, const EventRecord& event,
                          Location location, Millimetres range) {
  const StepContext& context = transaction.context;
  const std::vector<BodyId> witnesses = find_witnesses(context, location, range);
  for (const BodyId npc : witnesses) {
    add_shared_event(transaction, {EventListKey::Kind::witnessed, context.get_npc_entity(npc).name},
                     event, max_witnessed_events);
    transaction.defer_effect([&context, npc] { schedule_gossip(context, npc); });
  }
  return !witnesses.empty();
}

void add_to_newspaper(ScriptTransaction& transaction, const EventRecord& event) {
  const std::int64_t day = get_day_of_event(transaction.context, event);
  std::erase_if(transaction.get_mutable_row(&SavedWorld::event_lists, get_newspaper_list_key(day)),
                [&](const EventRecord& old_event) {
                  return get_day_of_event(transaction.context, old_event) != day;
                });
  add_shared_event(transaction, get_newspaper_list_key(day), event, max_headlines);
}

}  // namespace

void record_event(ScriptTransaction& transaction, EventRecord event) {
  const StepContext& context = transaction.context;
  const EventType& type = context.content.events.at(event.type);
  const auto location = find_event_location(transaction);
  event.id.actor = transaction.player.get_account_id();
  event.player = transaction.player.character.name;
  event.location_name = location ? context.content.maps[location->map].name : "";
  event.timestamp = get_event_time(context.content.rules, context.world.saved_world.clock);

  if (transaction.has_player() && !type.is_built_in) {
    context.send_event(transaction.player,
                       TranscriptEvent{.kind = TranscriptEvent::Kind::event, .text = event.type});
  }

  if (!get_extension().listeners.empty()) {
    transaction.defer_effect([&context, event] { enqueue_listener_event(context, event); });
  }

  const EventListKey recent_key{EventListKey::Kind::recent};
  const bool is_repeat = add_recent_event(
      context,
      transaction.has_player() ? transaction.get_mutable_row(&Character::event_lists, recent_key)
                               : transaction.get_mutable_row(&SavedWorld::event_lists, recent_key),
      event);
  if (!type.pinned_tags.empty()) {
    pin_event(transaction, event, type, is_repeat);
  }

  if (type.is_public && !type.witness_range && transaction.has_player()) {
    add_shared_event(transaction, {EventListKey::Kind::common}, event, max_common_events);
  }
  const bool is_known =
      !type.witness_range ||
      (location && record_for_witnesses(transaction, event, *location, *type.witness_range));
  if (is_known && !type.headline.empty()) {
    add_to_newspaper(transaction, event);
  }
}

void record_item_events(ScriptTransaction& transaction, const std::string& type, const Items& items,
                        const std::string& npc) {
  for (const auto& [item, count] : items) {
    record_event(transaction, {.type = type, .item = item, .count = count, .npc = npc});
  }
}

}  // namespace hearsay::sim
