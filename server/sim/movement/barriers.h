#pragma once

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Activates or deactivates `barrier` on `map`, and records the change for
// `resend_motion_near_barriers`.
void set_barrier(const StepContext& context, MapId map, const Barrier& barrier, bool is_active);

// Periodically resends the motion of bodies near a recently changed barrier. Until a client
// receives the change, the client predicts collisions with the barrier's previous state.
void resend_motion_near_barriers(const StepContext& context);

}  // namespace hearsay::sim
