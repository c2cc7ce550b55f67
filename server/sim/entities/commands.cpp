#include "server/sim/carrying/objects.h"
#include "server/sim/entities/resets.h"
#include "server/sim/entities/state.h"
#include "server/sim/scripting/command.h"

namespace hearsay::sim {
namespace {

// Calls `modify` for the entity that the first argument names. Does nothing if the entity does not
// exist. Fails if the entity is not shared and `transaction` has no player.
CommandResult modify_named_entity(ScriptTransaction& transaction, Arguments arguments,
                                  const std::function<void(EntityId)>& modify) {
  const auto id = find_by_name(transaction.context.content.entities, arguments.get_text(0));
  if (id && !transaction.has_player() && !transaction.context.content.entities[*id].is_shared) {
    return script::make_script_error(
        quote_string(arguments.get_text(0)) +
        " is not shared, and there is no player in this script; set its shared property");
  }
  if (id) {
    modify(*id);
  }
  return {};
}

template <void (*Setter)(ScriptTransaction&, EntityId, bool), bool NewValue>
CommandResult run_set_entity_flag_command(ScriptTransaction& transaction, Arguments arguments) {
  return modify_named_entity(transaction, arguments,
                             [&](EntityId id) { Setter(transaction, id, NewValue); });
}

CommandResult run_reset_command(ScriptTransaction& transaction, Arguments arguments) {
  return modify_named_entity(transaction, arguments, [&](EntityId id) {
    transaction.defer_effect(
        [&transaction, id] { reset_entity(transaction.context, &transaction.player, id); });
  });
}

CommandResult evaluate_is_open(ScriptTransaction& transaction, Arguments arguments) {
  const auto entity = find_by_name(transaction.context.content.entities, arguments.get_text(0));
  return entity && is_open(transaction.context, transaction.player, *entity);
}

CommandResult evaluate_in_slot(ScriptTransaction& transaction, Arguments arguments) {
  const auto slot = find_by_name(transaction.context.content.entities, arguments.get_text(0));
  const auto object = slot ? find_object_in_slot(transaction.context.world, *slot) : std::nullopt;
  return object ? transaction.context.content.entities[*object].carryable->type : "";
}

}  // namespace

std::vector<Command> get_entity_commands() {
  using enum script::Type;
  return {
      {{"enable",
        {{"THING", entity}},
        no_value,
        "Enables the entity THING, so that players can use it."},
       run_set_entity_flag_command<set_enabled, true>},
      {{"disable",
        {{"THING", entity}},
        no_value,
        "Disables the entity THING, so that it no longer appears in the prompt.",
        script::Trait::disables_entity},
       run_set_entity_flag_command<set_enabled, false>},
      {{"open",
        {{"THING", entity}},
        no_value,
        "Opens THING, which is a door, a lever or any other entity."},
       run_set_entity_flag_command<set_open, true>},
      {{"close", {{"THING", entity}}, no_value, "Closes the entity THING."},
       run_set_entity_flag_command<set_open, false>},
      {{"reset",
        {{"THING", entity}},
        no_value,
        "Restores the entity or puzzle THING to its initial state."},
       run_reset_command},
      {{"is_open", {{"THING", entity}}, boolean, "Whether the entity THING is open."},
       evaluate_is_open},
      {{"in_slot", {{"SLOT", slot}}, text, "The type of the object in SLOT, or an empty string."},
       evaluate_in_slot},
  };
}

}  // namespace hearsay::sim
