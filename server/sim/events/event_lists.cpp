#include "server/sim/events/event_lists.h"

#include <algorithm>

#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

auto get_event_sort_key(const EventRecord& event) {
  return std::tuple{event.timestamp, event.id.actor, event.id.serial};
}

std::string get_entity_display_name(const Content& content, std::string_view name) {
  const auto id = find_by_name(content.entities, name);
  if (!id) {
    return {};
  }
  const EntityDefinition& entity = content.entities[*id];
  return entity.display_name.empty() ? entity.name : entity.display_name;
}

std::string format_actor_name(const StepContext& context, const EventRecord& event,
                              const Character& reader) {
  const bool is_anonymous =
      event.id.actor != reader.account &&
      context.world.saved_world.anonymous_players.contains(to_lower_case(event.player));
  return is_anonymous || event.player.empty() ? phrase::anonymous_player
                                              : mark_untranslatable(event.player);
}

}  // namespace

std::span<const EventRecord> get_event_list(const EventLists& event_lists,
                                            const EventListKey& list_key) {
  const auto it = event_lists.find(list_key);
  return it == event_lists.end() ? std::span<const EventRecord>{} : it->second;
}

bool insert_with_fair_eviction(std::vector<EventRecord>& events, const EventRecord& event,
                               std::size_t max_count) {
  if (std::ranges::count(events, event.id, &EventRecord::id) > 0) {
    return false;
  }

  if (events.size() >= max_count) {
    const auto count_actor_events = [&](const EventRecord& candidate) {
      return (candidate.id.actor == event.id.actor ? 1 : 0) +
             std::ranges::count_if(events, [&](const EventRecord& other) {
               return other.id.actor == candidate.id.actor;
             });
    };
    const auto get_retention_rank = [&](const EventRecord& candidate) {
      return std::pair{-count_actor_events(candidate), get_event_sort_key(candidate)};
    };
    const auto eviction_candidate = std::ranges::min_element(events, {}, get_retention_rank);
    if (get_retention_rank(event) < get_retention_rank(*eviction_candidate)) {
      return false;
    }
    events.erase(eviction_candidate);
  }
  events.insert(std::ranges::upper_bound(events, get_event_sort_key(event), {}, get_event_sort_key),
                event);
  return true;
}

bool has_valid_references(const Content& content, const EventRecord& event) {
  const auto is_valid_entity_name = [&](const std::string& entity_name) {
    return entity_name.empty() || find_by_name(content.entities, entity_name);
  };
  return content.events.contains(event.type) &&
         (event.item.empty() || content.items.contains(event.item)) &&
         (event.quest.empty() || content.quests.contains(event.quest)) &&
         is_valid_entity_name(event.npc) &&
         std::ranges::all_of(event.gossip_route, is_valid_entity_name);
}

std::vector<KnownEvent> collect_known_events(const StepContext& context,
                                             const EntityDefinition& npc,
                                             const Character& character) {
  using enum EventListKey::Kind;
  std::vector<KnownEvent> known_events;
  const auto collect_from_list = [&](const EventLists& event_lists, const EventListKey& list_key,
                                     const auto& predicate) {
    for (const EventRecord& event : get_event_list(event_lists, list_key)) {
      if (has_valid_references(context.content, event) &&
          predicate(event, context.content.events.at(event.type))) {
        known_events.push_back({&event, list_key.kind == pinned});
      }
    }
  };
  const auto is_known_to_all = [](const EventRecord& /*record*/, const EventType& type) {
    return !type.witness_range;
  };

  const EventLists& world_lists = context.world.saved_world.event_lists;
  collect_from_list(
      character.event_lists, {pinned}, [&](const EventRecord& event, const EventType& /*type*/) {
        return std::ranges::find_first_of(event.pending_tags, npc.tags) != event.pending_tags.end();
      });
  collect_from_list(character.event_lists, {recent}, is_known_to_all);
  collect_from_list(world_lists, {recent}, is_known_to_all);
  collect_from_list(world_lists, {common}, [&](const EventRecord& event, const EventType& type) {
    return type.is_public && event.id.actor != character.account;
  });
  collect_from_list(world_lists, {witnessed, npc.name},
                    [&](const EventRecord& event, const EventType& type) {
                      return type.is_public || event.id.actor == character.account ||
                             event.id.actor == AccountId::world;
                    });
  return known_events;
}

std::string format_event_field(const StepContext& context, const EventRecord& event,
                               std::string_view field, const Character& reader,
                               std::string_view holder_name) {
  const Content& content = context.content;
  if (field == "player") {
    return format_actor_name(context, event, reader);
  }
  if (field == "item") {
    return event.item.empty() ? "" : content.items.at(event.item).display_name;
  }
  if (field == "quest") {
    return event.quest.empty() ? "" : content.quests.at(event.quest).title;
  }
  if (field == "npc") {
    return get_entity_display_name(content, event.npc);
  }
  if (field == "witness") {
    return get_entity_display_name(
        content, event.gossip_route.empty() ? holder_name : event.gossip_route.front());
  }
  if (field == "told_by") {
    return event.gossip_route.empty() ? ""
                                      : get_entity_display_name(content, event.gossip_route.back());
  }
  return field == "place" ? event.location_name.get_text() : std::to_string(event.count);
}

std::string format_event_text(const StepContext& context, const EventRecord& event,
                              const std::string& text_template, const Character& reader) {
  std::string text = text_template;
  for (const std::string_view field : event_text_fields) {
    text = format_phrase(text, {format_event_field(context, event, field, reader)});
  }
  return text;
}

}  // namespace hearsay::sim
