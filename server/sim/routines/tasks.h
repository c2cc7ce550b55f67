#pragma once

#include <string>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file executes one NPC command at a time: the NPC leaves its action point, walks, and enters
// another point.

// Advances the task of `npc` through the transitions that are due, and starts the pending command,
// if any. During an animation, other than an action point's loop, the command stays pending, except
// for `leave_immediately` at an action point.
void advance_task(const StepContext& context, BodyId npc);

// Stops the navigation of `npc`, and releases the claim on the destination point.
void stop_walking(const StepContext& context, BodyId npc);

// Immediately stops the navigation, point use and animation of `npc`, and discards its pending
// command.
void abort_task(const StepContext& context, BodyId npc);

// Returns "reaching", "using", "leaving", "walking", "animating", "failed" or "idle".
std::string get_activity_name(const Task& task);

}  // namespace hearsay::sim
