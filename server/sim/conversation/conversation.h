#pragma once

// Each conversation is private to its player, and advances one step at a time. A step's effects and
// the resulting script cursor are saved atomically, so the effects occur exactly once.

#include <string>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Returns the dialog that `enabledialog` has assigned to `entity` for `player`, or `default_script`
// if there is none.
std::string resolve_dialog_override(const Content& content, const Player& player,
                                    const EntityDefinition& entity,
                                    const std::string& default_script);

// Starts a conversation with `partner` and runs its first step. Does nothing if `partner` has no
// script and no reaction. Returns the rejection reason if the step fails.
IntentResult start_conversation(const StepContext& context, Player& player, EntityId partner,
                                const std::string& verb);

// Starts a conversation without a button press, unless `player` is already in one.
void start_conversation_automatically(const StepContext& context, Player& player, EntityId partner);

// Resumes the conversation, if any, that was open when `player` was last saved.
void restore_conversation(const StepContext& context, Player& player);

// Returns the dialogue step that `player` sees. The step is empty while the script waits or offers
// a quest, and when no conversation is open.
DialogueStep get_displayed_step(const Player& player);

// Runs the next step with `response`. Rejects a response to a step that is no longer displayed, and
// a missing or invalid option.
IntentResult handle_dialogue_response(const StepContext& context, Player& player,
                                      const DialogueResponse& response);

// Accepts or declines the quest offer at which the conversation is suspended, and runs the next
// step.
IntentResult answer_quest_offer(const StepContext& context, Player& player, bool is_accepted);

// Closes the conversation and keeps its script cursor. Does nothing if none is open.
void close_conversation(const StepContext& context, Player& player);

// Closes the conversation of an idle player, or resumes a script whose wait has elapsed.
void update_conversation_timers(const StepContext& context, Player& player);

// Resumes the routine of the partner NPC. The conversation stays open in the saved state of
// `player`.
void release_conversation_partner(const StepContext& context, const Player& player);

}  // namespace hearsay::sim
