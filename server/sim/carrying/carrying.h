#pragma once

// This file implements player actions on carryable objects. A player carries at most one object.

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Makes `player` carry the loose `object`, after releasing the currently carried object, if any.
void pick_up_object(const StepContext& context, Player& player, EntityId object);

// Returns whether `object` may be placed in `slot`, given the slot's `home` and `accepts`
// properties.
bool can_slot_accept(const Content& content, EntityId slot, EntityId object);

// Places the carried object in `slot`, picks up the slot's object, or swaps the two, and then runs
// the slot's hooks. A carried object that `slot` does not accept is released instead.
void use_slot(const StepContext& context, Player& player, EntityId slot);

// Drops or splits the carried object. Rejects `action` if `player` does not carry the named object
// or is in a conversation, or if the object to split has no parts.
IntentResult handle_carried_object_action(const StepContext& context, Player& player,
                                          const CarriedObjectAction& action);

// Returns a borrowed object to its initial slot, and drops any other object. Does nothing if
// `player` carries no object.
void release_carried_object(const StepContext& context, Player& player);
// Releases the carried object once `player` has been inactive for `idle_timeout`.
void release_carried_object_if_idle(const StepContext& context, Player& player);

}  // namespace hearsay::sim
