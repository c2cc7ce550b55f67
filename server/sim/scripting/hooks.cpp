#include "server/sim/scripting/hooks.h"

#include <algorithm>

#include <fmt/format.h>

#include "server/script/interpreter/evaluator.h"
#include "server/script/interpreter/interpreter.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"
#include "server/sim/players/autosave.h"

namespace hearsay::sim {
namespace {

using script::ScriptError;

// Runs the hook script. On success, commits `transaction` and returns true.
bool execute_hook_script(ScriptTransaction& transaction, const EntityDefinition& owner,
                         std::string_view property_name) {
  const script::Program& program = transaction.context.content.program;
  const script::NodeId entry_node = program.scripts.at(transaction.conversation.key.script);
  ScriptCursor cursor;
  auto run_result = script::resume_script(program, entry_node, cursor, transaction);
  if (run_result && (run_result->is_open || transaction.nested_call)) {
    run_result =
        std::unexpected{ScriptError{ScriptError::Kind::failed, "a hook cannot show a line or wait",
                                    program.get_location({entry_node})}};
  }
  if (run_result) {
    transaction.commit();
    return true;
  }

  if (const ScriptError& error = run_result.error(); error.kind == ScriptError::Kind::failed) {
    transaction.context.output.warnings.push_back(
        fmt::format("{}: {}, so the {} of {} was rolled back", to_string(error.position),
                    error.reason, property_name, quote_string(owner.name)));
  }
  return false;
}

template <class Callback>
auto run_in_npc_transaction(const StepContext& context, BodyId npc, const std::string& script,
                            Callback callback) {
  const ActiveConversation conversation{{context.get_npc_entity(npc).name, script}};
  ScriptTransaction transaction{context, context.world.null_player, conversation};
  transaction.rng = context.world.npcs[npc].random;
  auto result = callback(transaction);
  context.world.npcs[npc].random = transaction.rng;
  return result;
}

}  // namespace

script::Expression make_direct_call(const script::Program& program, std::string_view name,
                                    bool is_command, std::span<const Value> arguments) {
  const script::Signature* signature = script::find_signature(program.signatures, name, is_command);
  if (signature == nullptr) {
    script::throw_script_error(fmt::format(
        "there is no such {} as {}", is_command ? "command" : "function", quote_string(name)));
  }
  if (signature->parameters.size() != arguments.size()) {
    script::throw_script_error("write it as " + script::format_usage(*signature));
  }
  if (signature->trait == script::Trait::suspends) {
    script::throw_script_error(quote_string(name) + " needs a conversation");
  }

  script::Expression call{
      .kind = script::Expression::Kind::call,
      .command = static_cast<script::CommandId>(signature - program.signatures.data())};
  std::ranges::transform(arguments, std::back_inserter(call.operands), script::make_constant);
  return call;
}

script::Expression make_direct_assignment(const script::Program& program, std::string_view name,
                                          const Value& value) {
  script::Expression variable = script::make_variable_expression(name, program);
  if (variable.declaration &&
      !script::convert_value(value, program.variables[*variable.declaration])) {
    script::throw_script_error(fmt::format("{} is not of a type that can be {}", name,
                                           quote_string(script::to_text(value))));
  }
  return script::make_assignment(std::move(variable), script::make_constant(value));
}

void run_hook(const StepContext& context, Player& player, EntityId id,
              std::string_view property_name) {
  const EntityDefinition& entity = context.content.entities[id];
  const ActiveConversation conversation{{entity.name, entity.properties.get_string(property_name)}};
  if (ScriptTransaction transaction{context, player, conversation};
      !conversation.key.script.empty() && execute_hook_script(transaction, entity, property_name)) {
    save_character_state(context, player);
  }
}

void run_direct_command(const StepContext& context, Player& player, const std::string& command,
                        std::span<const Value> arguments) {
  const script::Program& program = context.content.program;
  ScriptTransaction transaction{context, player, no_conversation};
  try {
    script::Evaluator{program, transaction}.evaluate(
        command == "set" && arguments.size() == 2
            ? make_direct_assignment(program, script::to_text(arguments[0]), arguments[1])
            : make_direct_call(program, command, true, arguments));
  } catch (const ScriptError& error) {
    context.output.warnings.push_back(
        fmt::format("{} failed: {}", quote_string(command), error.reason));
    return;
  }

  transaction.commit();
  if (transaction.has_player()) {
    save_character_state(context, player);
    context.world.stale_prompts.insert(player.get_account_id());
  }
}

void run_hook_as_npc(const StepContext& context, BodyId npc, EntityId id,
                     std::string_view property_name) {
  const EntityDefinition& entity = context.content.entities[id];
  if (const std::string script = entity.properties.get_string(property_name); !script.empty()) {
    run_in_npc_transaction(context, npc, script, [&](ScriptTransaction& transaction) {
      return execute_hook_script(transaction, entity, property_name);
    });
  }
}

ScriptStatus run_actions_as_npc(const StepContext& context, BodyId npc,
                                std::span<const script::Expression> actions) {
  return run_in_npc_transaction(
      context, npc, "", [&](ScriptTransaction& transaction) -> ScriptStatus {
        try {
          script::Evaluator evaluator{context.content.program, transaction};
          for (const script::Expression& action : actions) {
            evaluator.evaluate(action);
          }
        } catch (const ScriptError& error) {
          return std::unexpected{error};
        }
        transaction.commit();
        return {};
      });
}

bool evaluate_condition_as_npc(const StepContext& context, BodyId npc,
                               const script::Expression& condition) {
  return run_in_npc_transaction(context, npc, "", [&](ScriptTransaction& transaction) {
    return script::is_condition_satisfied(context.content.program, condition, transaction);
  });
}

}  // namespace hearsay::sim
