#include "server/model/calendar.h"
#include "server/sim/routines/npcs.h"
#include "server/sim/routines/tasks.h"
#include "server/sim/scripting/command.h"

namespace hearsay::sim {
namespace {

std::optional<BodyId> find_npc_body(const ScriptTransaction& transaction, std::string_view name) {
  const auto id = find_by_name(transaction.context.content.entities, name);
  return id ? transaction.context.content.entities[*id].body : std::nullopt;
}

CommandResult send_command_to_own_npc(ScriptTransaction& transaction, NpcCommand command) {
  const auto npc = find_npc_body(transaction, transaction.conversation.key.entity);
  if (!npc) {
    return script::make_script_error(
        "only an NPC can run this command; call it from an NPC's script or routine");
  }
  transaction.defer_effect([&transaction, npc = *npc, command = std::move(command)] {
    set_npc_command(transaction.context, npc, command);
  });
  return {};
}

template <NpcCommand::Kind CommandKind>
CommandResult run_npc_command(ScriptTransaction& transaction, Arguments arguments) {
  return send_command_to_own_npc(
      transaction, {CommandKind, arguments.values.empty() ? "" : arguments.get_text(0)});
}

CommandResult evaluate_setting(ScriptTransaction& transaction, Arguments arguments) {
  const EntityDefinition* entity = find_script_entity(transaction);
  return entity == nullptr ? "" : entity->properties.get_string(arguments.get_text(0));
}

CommandResult run_use_own_point_command(ScriptTransaction& transaction, Arguments /*arguments*/) {
  const EntityDefinition* entity = find_script_entity(transaction);
  return send_command_to_own_npc(transaction,
                                 {NpcCommand::Kind::use_named,
                                  entity == nullptr ? "" : entity->properties.get_string("point")});
}

CommandResult run_walk_home_command(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return send_command_to_own_npc(transaction,
                                 {NpcCommand::Kind::walk_to, transaction.conversation.key.entity});
}

CommandResult run_look_up_command(ScriptTransaction& transaction, Arguments arguments) {
  if (const auto npc = find_npc_body(transaction, transaction.conversation.key.entity)) {
    transaction.defer_effect(
        [&transaction, npc = *npc, faces_nearby_players = std::get<bool>(arguments.values[0])] {
          transaction.context.world.npcs[npc].task.faces_nearby_players = faces_nearby_players;
        });
  }
  return {};
}

CommandResult run_set_routine_command(ScriptTransaction& transaction, Arguments arguments) {
  const std::string& routine = arguments.get_text(1);
  if (routine != "none" && !transaction.context.content.routines.contains(routine)) {
    return script::make_script_error("there is no routine " + quote_string(routine));
  }
  if (const auto npc = find_npc_body(transaction, arguments.get_text(0))) {
    transaction.get_mutable_row(&SavedWorld::entity_states, arguments.get_text(0)).routine =
        routine;
    transaction.defer_effect(
        [&transaction, npc = *npc, routine] { switch_routine(transaction.context, npc, routine); });
  }
  return {};
}

Value get_npc_activity(const ScriptTransaction& transaction, std::string_view name) {
  const auto npc = find_npc_body(transaction, name);
  return npc ? get_activity_name(transaction.context.world.npcs[*npc].task) : "idle";
}

CommandResult evaluate_own_activity(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return get_npc_activity(transaction, transaction.conversation.key.entity);
}

CommandResult evaluate_npc_activity(ScriptTransaction& transaction, Arguments arguments) {
  return get_npc_activity(transaction, arguments.get_text(0));
}

CommandResult evaluate_claimed_point(ScriptTransaction& transaction, Arguments arguments) {
  const auto npc = find_npc_body(transaction, arguments.get_text(0));
  const auto claimed_point =
      npc ? transaction.context.world.npcs[*npc].task.claimed_point : std::nullopt;
  return claimed_point ? transaction.context.content.entities[*claimed_point].name : "";
}

std::int64_t get_current_day(const ScriptTransaction& transaction) {
  return get_day_number(transaction.context.content.rules,
                        transaction.context.world.saved_world.clock);
}

CommandResult evaluate_day(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return static_cast<double>(get_current_day(transaction));
}

CommandResult evaluate_hour(ScriptTransaction& transaction, Arguments /*arguments*/) {
  const TimeOfDay time = get_time_of_day(transaction.context.content.rules,
                                         transaction.context.world.saved_world.clock);
  return script::require_script_number(static_cast<double>(time.minute) / minutes_per_hour);
}

CommandResult evaluate_weekday(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return static_cast<double>(((get_current_day(transaction) - 1) % 7) + 1);
}

CommandResult evaluate_day_of_year(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return static_cast<double>(
      get_day_of_year(transaction.context.content.calendar, get_current_day(transaction)));
}

CommandResult evaluate_holiday(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return find_holiday(transaction.context.content.calendar, get_current_day(transaction));
}

CommandResult evaluate_forecast(ScriptTransaction& transaction, Arguments arguments) {
  const ItemCount days_ahead = arguments.values.empty() ? 0 : arguments.get_count(0);
  return compute_weather(transaction.context.content.calendar,
                         transaction.context.world.saved_world.seed,
                         get_current_day(transaction) + days_ahead);
}

}  // namespace

std::vector<Command> get_own_npc_commands() {
  using enum script::Type;
  using NpcCommandKind = NpcCommand::Kind;
  return {
      {{"use_point",
        {{"POINT", point}},
        no_value,
        "Makes this NPC claim the action point or mount POINT, walk to it and use it."},
       run_npc_command<NpcCommandKind::use_named>},
      {{"use_own_point", {}, no_value, "Like `use_point`, for this NPC's `point`."},
       run_use_own_point_command},
      {{"use_listed_point",
        {},
        no_value,
        "Like `use_point`, for another of this NPC's `points`, chosen at random."},
       run_npc_command<NpcCommandKind::use_listed>},
      {{"use_any_point",
        {},
        no_value,
        "Like `use_point`, for a random free action point in this NPC's cell."},
       run_npc_command<NpcCommandKind::use_of_type>},
      {{"use_point_for",
        {{"ACTION", point_type}},
        no_value,
        "Like `use_any_point`, for an action point of the type ACTION."},
       run_npc_command<NpcCommandKind::use_of_type>},
      {{"leave_point", {}, no_value, "Makes this NPC leave its action point, or stop walking."},
       run_npc_command<NpcCommandKind::leave>},
      {{"leave_point_at_once", {}, no_value, "Like `leave_point`, without the animation."},
       run_npc_command<NpcCommandKind::leave_immediately>},
      {{"walk_to",
        {{"THING", entity}},
        no_value,
        "Makes this NPC walk to the entity THING, on any map."},
       run_npc_command<NpcCommandKind::walk_to>},
      {{"walk_on", {}, no_value, "Makes this NPC walk to the next of its `points`."},
       run_npc_command<NpcCommandKind::walk_to_next_stop>},
      {{"walk_home", {}, no_value, "Makes this NPC walk to its initial position."},
       run_walk_home_command},
      {{"stroll", {}, no_value, "Makes this NPC walk a short distance in a random direction."},
       run_npc_command<NpcCommandKind::wander>},
      {{"animate",
        {{"ANIMATION", animation}},
        no_value,
        "Makes this NPC play ANIMATION once.",
        script::Trait::cosmetic},
       run_npc_command<NpcCommandKind::animate>},
      {{"look_up",
        {{"LOOKS", boolean}},
        no_value,
        "Sets whether this NPC faces nearby players while it uses its next action point."},
       run_look_up_command},
  };
}

std::vector<Command> get_routine_commands() {
  using enum script::Type;
  const std::vector<Command> other_commands{
      {{"set_routine",
        {{"NPC", npc}, {"ROUTINE", routine}},
        no_value,
        "Sets the routine of NPC to ROUTINE, which can be `none`. The change is saved, and affects "
        "all players."},
       run_set_routine_command},
      {{"activity",
        {},
        text,
        "This NPC's activity: `reaching`, `using`, `leaving`, `walking`, `animating`, `failed` or "
        "`idle`."},
       evaluate_own_activity},
      {{"activity_of",
        {{"NPC", npc}},
        text,
        "The activity of NPC, with the same values as `activity`."},
       evaluate_npc_activity},
      {{"point_of",
        {{"NPC", npc}},
        text,
        "The action point that NPC has claimed, or an empty string."},
       evaluate_claimed_point},
      {{"setting",
        {{"NAME", text}},
        text,
        "The value of this entity's property NAME, which must hold a name or a string."},
       evaluate_setting},
      {{"day", {}, number, "The day on the world clock, counted from 1."}, evaluate_day},
      {{"hour", {}, number, "The hour on the world clock, from 0 to less than 24. 08:30 is 8.5."},
       evaluate_hour},
      {{"weekday", {}, number, "The day of the week, from 1 to 7."}, evaluate_weekday},
      {{"day_of_year", {}, number, "The day of the year, counted from 1."}, evaluate_day_of_year},
      {{"holiday", {}, text, "The name of the current day's holiday, or an empty string."},
       evaluate_holiday},
      {{"weather", {}, text, "The current day's weather."}, evaluate_forecast},
      {{"forecast", {{"DAYS", count}}, text, "The weather DAYS days from now."}, evaluate_forecast},
  };
  std::vector<Command> commands = get_own_npc_commands();
  commands.insert(commands.end(), other_commands.begin(), other_commands.end());
  return commands;
}

}  // namespace hearsay::sim
