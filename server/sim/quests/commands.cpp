#include "server/sim/quests/progress.h"
#include "server/sim/quests/quests.h"
#include "server/sim/scripting/command.h"

namespace hearsay::sim {
namespace {

CommandResult run_start_quest_command(ScriptTransaction& transaction, Arguments arguments) {
  start_quest(transaction, arguments.get_text(0));
  return {};
}

CommandResult run_turn_in_command(ScriptTransaction& transaction, Arguments arguments) {
  return to_command_result(turn_in_quest(transaction, arguments.get_text(0), ""));
}

CommandResult run_end_quest_command(ScriptTransaction& transaction, Arguments arguments) {
  if (!transaction.context.content.quests.at(arguments.get_text(0))
           .outcomes.contains(arguments.get_text(1))) {
    return script::make_script_error("the quest " + quote_string(arguments.get_text(0)) +
                                     " has no outcome " + quote_string(arguments.get_text(1)));
  }
  return to_command_result(
      turn_in_quest(transaction, arguments.get_text(0), arguments.get_text(1)));
}

template <QuestState::Phase TargetPhase>
CommandResult run_stop_quest_command(ScriptTransaction& transaction, Arguments arguments) {
  stop_quest(transaction, arguments.get_text(0), TargetPhase);
  return {};
}

CommandResult run_signal_command(ScriptTransaction& transaction, Arguments arguments) {
  advance_objectives(transaction, Objective::Kind::signal, {&arguments.get_text(0), 1}, "");
  return {};
}

CommandResult evaluate_quest_status(ScriptTransaction& transaction, Arguments arguments) {
  const std::string& quest = arguments.get_text(0);
  return get_status_name(transaction.context.content.quests.contains(quest)
                             ? get_quest_status(transaction, quest)
                             : QuestStatus::unavailable);
}

CommandResult evaluate_quest_stage(ScriptTransaction& transaction, Arguments arguments) {
  const QuestState& state = get_quest_state(transaction.player, arguments.get_text(0));
  return state.phase == QuestState::Phase::active ? static_cast<double>(state.stage_index + 1)
                                                  : 0.0;
}

CommandResult evaluate_quest_outcome(ScriptTransaction& transaction, Arguments arguments) {
  return get_quest_state(transaction.player, arguments.get_text(0)).outcome;
}

CommandResult evaluate_completion_count(ScriptTransaction& transaction, Arguments arguments) {
  return static_cast<double>(
      get_quest_state(transaction.player, arguments.get_text(0)).completion_count);
}

}  // namespace

std::vector<Command> get_quest_commands() {
  using enum script::Type;
  using Phase = QuestState::Phase;
  constexpr auto quests = &Content::quests;
  return {
      {{"start_quest", {{"QUEST", quest}}, no_value, "Starts QUEST if it is available."},
       run_if_defined<quests, run_start_quest_command>},
      {{"turn_in",
        {{"QUEST", quest}},
        no_value,
        "Turns in QUEST. Rejects the step if the quest is not ready.",
        script::Trait::has_cost},
       run_if_defined<quests, run_turn_in_command>},
      {{"end_quest",
        {{"QUEST", quest}, {"OUTCOME", text}},
        no_value,
        "Turns in QUEST like `turn_in`, with OUTCOME and that outcome's rewards.",
        script::Trait::has_cost},
       run_if_defined<quests, run_end_quest_command>},
      {{"fail_quest", {{"QUEST", quest}}, no_value, "Marks QUEST as failed if it is in progress."},
       run_if_defined<quests, run_stop_quest_command<Phase::failed>>},
      {{"abandon_quest",
        {{"QUEST", quest}},
        no_value,
        "Abandons QUEST, so that the player can accept it again."},
       run_if_defined<quests, run_stop_quest_command<Phase::not_started>>},
      {{"signal",
        {{"NAME", signal}},
        no_value,
        "Advances the objectives that wait for the signal NAME."},
       run_signal_command},
      {{"quest",
        {{"QUEST", quest}},
        text,
        "The status of QUEST: `unavailable`, `available`, `active`, `ready`, `turned_in` or "
        "`failed`."},
       evaluate_quest_status},
      {{"quest_stage",
        {{"QUEST", quest}},
        number,
        "The current stage of QUEST, counted from 1, or 0 if it is not in progress."},
       evaluate_quest_stage},
      {{"outcome",
        {{"QUEST", quest}},
        text,
        "The outcome with which QUEST last ended, or an empty string."},
       evaluate_quest_outcome},
      {{"times_done",
        {{"QUEST", quest}},
        number,
        "The number of times that the player has turned in QUEST."},
       evaluate_completion_count},
  };
}

}  // namespace hearsay::sim
