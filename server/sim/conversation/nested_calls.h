#pragma once

#include <expected>
#include <optional>
#include <string>

#include "server/script/interpreter/interpreter.h"
#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

// A script can suspend to run another script's lines, or to offer a quest. Each script has its own
// cursor, and a suspended cursor records its nested call, so a conversation resumes by descending
// from the outermost script.

// The maximum call depth. A step that exceeds it fails.
inline constexpr int max_nested_call_depth = 8;
// The maximum call count. A step that exceeds it fails.
inline constexpr int max_nested_calls_per_step = 64;

// Holds the player's answer to the innermost script or quest offer.
struct ConversationAnswer {
  std::optional<std::uint8_t> option_index;
  bool accepts_quest = false;
};

// Describes what a conversation displays after one step.
struct StepResult {
  script::RunResult run_result;
  // The name of the displayed script, or empty if that script is not nested.
  std::string nested_script;
  // The name of the quest whose offer is displayed instead of a step, or empty.
  std::string offered_quest;
};

// Runs one step of the conversation of `transaction`, applying `answer` if there is one. If a
// script fails, sets `failed_script` to its name. Exceeding a call limit leaves `failed_script`
// unchanged.
std::expected<StepResult, script::ScriptError> run_script_step(
    ScriptTransaction& transaction, std::optional<ConversationAnswer> answer,
    std::string& failed_script);

// Records the deferred effects of a step, such as a command to an NPC, in the guards of the step's
// scripts, so that guard validation attributes these writes to the step. Call this function after a
// step of `conversation` is committed.
void record_deferred_effects(const StepContext& context, Player& player,
                             const ActiveConversation& conversation);

}  // namespace hearsay::sim
