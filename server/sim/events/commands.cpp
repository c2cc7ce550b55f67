#include <algorithm>

#include "server/model/calendar.h"
#include "server/sim/events/event_lists.h"
#include "server/sim/events/record_event.h"
#include "server/sim/quests/progress.h"
#include "server/sim/scripting/command.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

CommandResult run_remember_command(ScriptTransaction& transaction, Arguments arguments) {
  const EntityDefinition* entity = find_script_entity(transaction);
  EventRecord event{.type = arguments.get_text(0),
                    .npc = entity != nullptr && entity->body ? entity->name : ""};
  if (arguments.values.size() > 1) {
    event.item = arguments.get_text(1);
    event.count = arguments.get_count(2);
  }
  if (transaction.has_player()) {
    advance_objectives(transaction, Objective::Kind::signal, {&event.type.get_text(), 1}, "");
  }
  record_event(transaction, std::move(event));
  return {};
}

// Returns the event that the conversation's NPC last reacted to. Returns null if the NPC has not
// reacted, or if a content edit has invalidated the event.
const EventRecord* find_reaction_topic(const ScriptTransaction& transaction) {
  const auto topic_events =
      get_event_list(transaction.player.character.event_lists,
                     {EventListKey::Kind::topic, transaction.conversation.key.entity});
  return topic_events.empty() ||
                 !has_valid_references(transaction.context.content, topic_events.front())
             ? nullptr
             : topic_events.data();
}

CommandResult evaluate_event_field(ScriptTransaction& transaction, Arguments arguments) {
  const std::string& field = arguments.get_text(0);
  const EventRecord* topic = find_reaction_topic(transaction);
  if (std::ranges::count(event_text_fields, field) + std::ranges::count(reaction_fields, field) ==
      0) {
    return script::make_script_error("an event has no field " + quote_string(field));
  }
  if (topic == nullptr) {
    return "";
  }
  if (field.ends_with("_id")) {
    return field == "item_id" ? topic->item : topic->npc;
  }

  // A player name is never translated, so it is returned without markup, which lets scripts compare
  // the name.
  const std::string field_text =
      format_event_field(transaction.context, *topic, field, transaction.player.character,
                         transaction.conversation.key.entity);
  if (field_text == mark_untranslatable(topic->player)) {
    return topic->player;
  }
  return field_text.empty() || field == "count" ? field_text : embed_phrase(field_text);
}

CommandResult evaluate_event_count(ScriptTransaction& transaction, Arguments /*arguments*/) {
  const EventRecord* topic = find_reaction_topic(transaction);
  return static_cast<double>(topic == nullptr ? 0 : topic->count);
}

bool has_known_event(const ScriptTransaction& transaction, Arguments arguments,
                     const std::function<bool(const EventRecord&)>& predicate) {
  const auto& entities = transaction.context.content.entities;
  const auto npc = find_by_name(entities, arguments.get_text(0));
  return npc && std::ranges::any_of(collect_known_events(transaction.context, entities[*npc],
                                                         transaction.player.character),
                                    [&](const KnownEvent& known_event) {
                                      return known_event.event->type == arguments.get_text(1) &&
                                             predicate(*known_event.event);
                                    });
}

CommandResult evaluate_knows(ScriptTransaction& transaction, Arguments arguments) {
  return has_known_event(transaction, arguments, [&](const EventRecord& event) {
    return event.id.actor == transaction.player.get_account_id();
  });
}

CommandResult evaluate_recent_knowledge(ScriptTransaction& transaction, Arguments arguments) {
  const Rules& rules = transaction.context.content.rules;
  const WorldClock clock = transaction.context.world.saved_world.clock;
  const Ticks max_age = get_event_day_length(rules, clock) * arguments.get_count(2) / hours_per_day;
  return has_known_event(transaction, arguments, [&](const EventRecord& event) {
    return get_event_time(rules, clock) - event.timestamp < max_age;
  });
}

}  // namespace

std::vector<Command> get_event_commands() {
  using enum script::Type;
  constexpr auto no_trait = script::Trait::none;
  return {
      {{"remember",
        {{"EVENT", recorded_event}},
        no_value,
        "Records an [event](memory.md) of the type EVENT."},
       run_if_defined<&Content::events, run_remember_command>},
      {{"remember_item",
        {{"EVENT", recorded_event}, {"ITEM", item}, {"COUNT", count}},
        no_value,
        "Records an event of the type EVENT about COUNT of ITEM."},
       run_if_defined<&Content::events, run_remember_command>},
      {{"event",
        {{"FIELD", event_field}},
        text,
        "In a reaction, the value of FIELD in the event that triggered it.",
        no_trait,
        true},
       evaluate_event_field},
      {{"event_count",
        {},
        number,
        "In a reaction, the count of the event that triggered it, as a number.",
        no_trait,
        true},
       evaluate_event_count},
      {{"knows",
        {{"NPC", npc}, {"EVENT", event}},
        boolean,
        "Whether NPC knows of an event of the type EVENT by this player.",
        no_trait,
        true},
       evaluate_knows},
      {{"has_heard",
        {{"NPC", npc}, {"EVENT", event}, {"HOURS", count}},
        boolean,
        "Whether NPC knows of an event of the type EVENT by anyone, within the last HOURS hours on "
        "the world clock."},
       evaluate_recent_knowledge},
  };
}

}  // namespace hearsay::sim
