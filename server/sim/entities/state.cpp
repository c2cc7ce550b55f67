#include "server/sim/entities/state.h"

#include "server/script/interpreter/evaluator.h"
#include "server/sim/entities/replication.h"
#include "server/sim/entities/resets.h"

namespace hearsay::sim {
namespace {

const EntityState& get_state_or_default(const EntityStates& states,
                                        const EntityDefinition& entity) {
  static const EntityState initial_state;
  const auto it = states.find(entity.name);
  return it == states.end() ? initial_state : it->second;
}

EntityState& get_mutable_entity_state(ScriptTransaction& transaction, EntityId id) {
  transaction.defer_effect([&transaction, id] {
    start_reset_timers(transaction.context, &transaction.player, id);
    replicate_entity(transaction.context, &transaction.player, id);
  });

  const EntityDefinition& entity = transaction.context.content.entities[id];
  return entity.is_shared ? transaction.get_mutable_row(&SavedWorld::entity_states, entity.name)
                          : transaction.get_mutable_row(&Character::entity_states, entity.name);
}

}  // namespace

const EntityState& get_shared_entity_state(const WorldState& world,
                                           const EntityDefinition& entity) {
  return get_state_or_default(world.saved_world.entity_states, entity);
}

const EntityState& get_entity_state(const WorldState& world, const Player& player,
                                    const EntityDefinition& entity) {
  return get_state_or_default(
      entity.is_shared ? world.saved_world.entity_states : player.character.entity_states, entity);
}

bool is_open(const StepContext& context, const Player& player, EntityId id) {
  const EntityDefinition& entity = context.content.entities[id];
  return is_open(entity, get_entity_state(context.world, player, entity));
}

bool is_available(const StepContext& context, Player& player, const EntityDefinition& entity) {
  if (!is_enabled(entity, get_entity_state(context.world, player, entity))) {
    return false;
  }
  if (!entity.condition) {
    return true;
  }

  const ActiveConversation conversation{{entity.name, entity.script}};
  ScriptTransaction transaction{context, player, conversation};
  return script::is_condition_satisfied(context.content.program, *entity.condition, transaction);
}

void set_enabled(ScriptTransaction& transaction, EntityId id, bool enabled) {
  get_mutable_entity_state(transaction, id).enabled = enabled;
}

void set_open(ScriptTransaction& transaction, EntityId id, bool open) {
  get_mutable_entity_state(transaction, id).open = open;
}

void store_entity_state(const StepContext& context, Player* player, EntityId id,
                        const EntityState& state) {
  const EntityDefinition& entity = context.content.entities[id];
  const AccountId owner = entity.is_shared ? AccountId::world : player->get_account_id();
  EntityStates& states =
      entity.is_shared ? context.world.saved_world.entity_states : player->character.entity_states;
  if (state == get_state_or_default(states, entity)) {
    return;
  }

  context.world.reset_timers.set({owner, id}, state.reset_tick);
  if (state == EntityState{}) {
    states.erase(entity.name);
    context.output.changes.push_back({owner, RowDeletion<EntityStates>{entity.name}});
  } else {
    states[entity.name] = state;
    context.output.changes.push_back({owner, TableRow<EntityStates>{entity.name, state}});
  }
}

}  // namespace hearsay::sim
