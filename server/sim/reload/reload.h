#pragma once

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Migrates the world to `context.content`. The world's ids refer to the previous content, so maps,
// entities and NPCs are matched by name.
void reload_world(const StepContext& context);

}  // namespace hearsay::sim
