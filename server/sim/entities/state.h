#pragma once

// An entity's state is stored per player or, if the entity is shared, once for the world.

#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

const EntityState& get_shared_entity_state(const WorldState& world, const EntityDefinition& entity);
const EntityState& get_entity_state(const WorldState& world, const Player& player,
                                    const EntityDefinition& entity);

inline bool is_enabled(const EntityDefinition& entity, const EntityState& state) {
  return state.enabled.value_or(entity.starts_enabled);
}

inline bool is_open(const EntityDefinition& entity, const EntityState& state) {
  return state.open.value_or(entity.starts_open);
}

bool is_open(const StepContext& context, const Player& player, EntityId id);

// Returns whether `entity` is enabled for `player` and its condition is true, regardless of the
// player's position.
bool is_available(const StepContext& context, Player& player, const EntityDefinition& entity);

void set_enabled(ScriptTransaction& transaction, EntityId id, bool enabled);
void set_open(ScriptTransaction& transaction, EntityId id, bool open);

// Stores `state` outside any transaction, without notifying clients. `player` may be null if the
// entity is shared.
void store_entity_state(const StepContext& context, Player* player, EntityId id,
                        const EntityState& state);

}  // namespace hearsay::sim
