#include "server/sim/conversation/nested_calls.h"

#include <algorithm>

#include "server/script/program/values.h"
#include "server/sim/quests/quests.h"
#include "server/sim/scripting/command.h"

namespace hearsay::sim {
namespace {

using script::ScriptError;

// Returns the condition under which the conversation's entity is available, if another script could
// change the result.
std::optional<script::Expression> get_entry_condition(const ScriptTransaction& transaction) {
  const auto& disabled_entities = transaction.context.content.program.disabled_entities;
  const EntityDefinition* entity = find_script_entity(transaction);
  if (entity == nullptr) {
    return std::nullopt;
  }
  if (!entity->is_shared ||
      (!disabled_entities.contains(entity->name) && !disabled_entities.contains(""))) {
    return entity->condition;
  }
  const script::Expression is_enabled{script::Expression::Kind::variable,
                                      std::string{script::enabled_variable_prefix} + entity->name};
  return entity->condition
             ? make_operation(script::Expression::Kind::logical_and, is_enabled, *entity->condition)
             : is_enabled;
}

// Returns whether `cursor` is suspended in a nested call other than a reaction. The writes of a
// reaction are not attributed to the interrupted script.
bool is_in_explicit_nested_call(const ScriptCursor& cursor) {
  return cursor.nested_call && cursor.nested_call->kind != NestedCall::Kind::reaction;
}

class StepRunner {
 public:
  StepRunner(ScriptTransaction& transaction, std::optional<ConversationAnswer> answer,
             std::string& failed_script)
      : transaction_{transaction},
        program_{transaction.context.content.program},
        entry_condition_{get_entry_condition(transaction)},
        answer_{answer},
        failed_script_{failed_script} {}

  std::expected<StepResult, ScriptError> run_with_nested_calls(const ScriptKey& key, int depth) {
    const script::NodeId entry_node = program_.scripts.at(key.script);
    ScriptCursor& cursor = transaction_.get_mutable_row(&Character::script_cursors, key);
    while (depth <= max_nested_call_depth && ++nested_call_count_ <= max_nested_calls_per_step) {
      if (is_in_explicit_nested_call(cursor) && has_guard_conflict(key, entry_node, cursor)) {
        answer_.reset();
      } else if (cursor.nested_call) {
        auto nested_result = run_nested_call(key.entity, NestedCall{*cursor.nested_call}, depth);
        if (nested_result && is_in_explicit_nested_call(cursor) && !cursor.guard_records.empty()) {
          run_in_script_scope(
              key, [&] { script::record_external_effects(program_, cursor, transaction_); });
        }
        if (!nested_result || nested_result->run_result.is_open ||
            std::exchange(cursor.nested_call, std::nullopt)->ends_script) {
          return nested_result;
        }
      }

      const auto run_result = resume_or_answer(key, entry_node, cursor);
      if (!run_result) {
        return std::unexpected{run_result.error()};
      }
      if (!transaction_.nested_call) {
        return StepResult{*run_result, depth == 0 ? "" : key.script};
      }
      begin_nested_call(cursor, !run_result->is_open);
    }
    return std::unexpected{ScriptError{
        ScriptError::Kind::failed,
        "too many nested play_lines calls; check for scripts that call one another in a cycle",
        program_.get_location({entry_node})}};
  }

 private:
  // Calls `action` with the variables of the script `key` in scope.
  template <class Action>
  void run_in_script_scope(const ScriptKey& key, Action action) {
    transaction_.running_script = &key;
    action();
    transaction_.running_script = &transaction_.conversation.key;
  }

  [[nodiscard]] const script::Expression* get_condition(const ScriptKey& key) const {
    return entry_condition_ && key == transaction_.conversation.key ? &*entry_condition_ : nullptr;
  }

  bool has_guard_conflict(const ScriptKey& key, script::NodeId entry_node, ScriptCursor& cursor) {
    bool has_conflict = false;
    run_in_script_scope(key, [&] {
      has_conflict = script::has_guard_conflict(program_, entry_node, cursor, transaction_,
                                                get_condition(key));
    });
    return has_conflict;
  }

  std::expected<script::RunResult, ScriptError> resume_or_answer(const ScriptKey& key,
                                                                 script::NodeId entry_node,
                                                                 ScriptCursor& cursor) {
    const auto answer = std::exchange(answer_, std::nullopt);
    std::expected<script::RunResult, ScriptError> run_result;
    run_in_script_scope(key, [&] {
      run_result = answer ? script::answer_step(program_, entry_node, cursor, transaction_,
                                                answer->option_index, get_condition(key))
                          : script::resume_script(program_, entry_node, cursor, transaction_,
                                                  get_condition(key));
    });
    if (!run_result) {
      failed_script_ = key.script;
    }
    return run_result;
  }

  // Stores the pending nested call in `cursor`. `play_lines` runs each script at most once per
  // conversation.
  void begin_nested_call(ScriptCursor& cursor, bool ends_script) {
    NestedCall& nested_call =
        cursor.nested_call.emplace(std::exchange(transaction_.nested_call, std::nullopt).value());
    nested_call.ends_script = ends_script;
    if (nested_call.kind == NestedCall::Kind::lines &&
        std::ranges::count(cursor.played_scripts, nested_call.name.get_text()) > 0) {
      nested_call.name = {};
    } else if (nested_call.kind == NestedCall::Kind::lines) {
      cursor.played_scripts.push_back(nested_call.name);
    }
  }

  // Runs `nested_call`. A call whose script or quest was removed by a content edit ends
  // immediately.
  std::expected<StepResult, ScriptError> run_nested_call(const std::string& entity_name,
                                                         const NestedCall& nested_call, int depth) {
    if (nested_call.kind != NestedCall::Kind::quest_offer) {
      return program_.scripts.contains(nested_call.name)
                 ? run_with_nested_calls({entity_name, nested_call.name}, depth + 1)
                 : StepResult{};
    }

    const auto answer = std::exchange(answer_, std::nullopt);
    if (!transaction_.context.content.quests.contains(nested_call.name) ||
        get_quest_status(transaction_, nested_call.name) != QuestStatus::available) {
      return StepResult{};
    }
    if (!answer) {
      return StepResult{.run_result = {true}, .offered_quest = nested_call.name};
    }
    transaction_.was_quest_accepted = answer->accepts_quest;
    if (answer->accepts_quest) {
      start_quest(transaction_, nested_call.name);
    }
    return StepResult{};
  }

  ScriptTransaction& transaction_;
  const script::Program& program_;
  std::optional<script::Expression> entry_condition_;
  std::optional<ConversationAnswer> answer_;
  std::string& failed_script_;
  int nested_call_count_ = 0;
};

}  // namespace

std::expected<StepResult, ScriptError> run_script_step(ScriptTransaction& transaction,
                                                       std::optional<ConversationAnswer> answer,
                                                       std::string& failed_script) {
  return StepRunner{transaction, answer, failed_script}.run_with_nested_calls(
      transaction.conversation.key, 0);
}

void record_deferred_effects(const StepContext& context, Player& player,
                             const ActiveConversation& conversation) {
  const ScriptCursors& cursors = player.character.script_cursors;
  const auto calls_function = [](const GuardRecord& guard) {
    return std::ranges::any_of(
        guard.inputs, [](const GuardInput& input) { return input.arguments && !input.is_pinned; });
  };

  auto cursor = cursors.find(conversation.key);
  for (int depth = 0; cursor != cursors.end() && depth <= max_nested_call_depth; ++depth) {
    const ScriptKey key = cursor->first;
    const std::optional<NestedCall> nested_call = cursor->second.nested_call;
    if ((!nested_call || is_in_explicit_nested_call(cursor->second)) &&
        std::ranges::any_of(cursor->second.guard_records, calls_function)) {
      ScriptTransaction transaction{context, player, conversation};
      transaction.running_script = &key;
      script::record_external_effects(context.content.program,
                                      transaction.get_mutable_row(&Character::script_cursors, key),
                                      transaction);
      transaction.commit();
    }
    cursor = nested_call ? cursors.find({key.entity, nested_call->name}) : cursors.end();
  }
}

}  // namespace hearsay::sim
