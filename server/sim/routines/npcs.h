#pragma once

#include <string>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// This file schedules NPC updates. An NPC is updated only when its wake timer expires, so a waiting
// NPC uses no CPU time.

NpcState create_initial_npc_state(const Content& content, const SavedWorld& saved_world,
                                  const Npc& npc);

// Wakes the NPCs that are due, and runs their routines and path searches. Must be called once per
// tick, before `move_bodies`.
void run_routines(const StepContext& context);

// Sets the pending command of `npc`. The command starts in the next tick, or when the NPC's
// animation or conversation ends.
void set_npc_command(const StepContext& context, BodyId npc, NpcCommand command);
// Replaces the routine of `npc` with `routine`, and makes `npc` leave its action point. If
// `routine` is undefined, the NPC's routine is cleared.
void switch_routine(const StepContext& context, BodyId npc, const std::string& routine);

// Aborts the routine and the task of `npc` for combat. The routine restarts from its root when the
// NPC is next woken.
void interrupt_routine(const StepContext& context, BodyId npc);
void wake_npc_next_tick(const StepContext& context, BodyId npc);

// These functions increment and decrement the `conversation_count` of `npc`. The NPC is paused
// while the count is above zero.
void begin_npc_conversation(const StepContext& context, BodyId npc);
void end_npc_conversation(const StepContext& context, BodyId npc);

}  // namespace hearsay::sim
