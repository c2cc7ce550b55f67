#pragma once

#include "db/records/redaction.h"
#include "server/sim/step_context.h"

namespace hearsay::sim {

// Removes an erased player from the records of the world and of every connected player.
void redact_player(const StepContext& context, const Redaction& redaction);

}  // namespace hearsay::sim
