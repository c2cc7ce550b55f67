#pragma once

#include <optional>

#include "server/sim/entities/entity_class.h"
#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file assigns action points to NPCs. A claim is exclusive, and the point counts as occupied
// as soon as it is claimed.

inline constexpr Millimetres point_snap_distance = metre;

// Returns whether the point that `npc` currently uses already satisfies `command`.
bool is_command_satisfied(const StepContext& context, BodyId npc, const NpcCommand& command);

// Returns a randomly selected free point that satisfies `command`, or nullopt if there is none.
std::optional<EntityId> select_free_point(const StepContext& context, BodyId npc,
                                          const NpcCommand& command);

void claim_point(const StepContext& context, BodyId npc, EntityId point);
// Moves `npc` onto its claimed point, and starts the enter animation.
void enter_point(const StepContext& context, BodyId npc);
void begin_point_loop(const StepContext& context, BodyId npc);
void begin_leaving_point(const StepContext& context, BodyId npc);

// Immediately releases the point that `npc` has claimed, in any phase, and emits `event`. Does
// nothing if `npc` has no claim.
void release_point(const StepContext& context, BodyId npc, PointEvent event);

// Returns whether `mount` must wait because its rider is approaching, mounting, dismounting or in a
// conversation.
bool is_waiting_for_rider(const StepContext& context, BodyId mount);
void move_riders_with_mounts(const StepContext& context);

}  // namespace hearsay::sim
