#include "server/sim/scripting/script_transaction.h"

#include <array>
#include <expected>
#include <span>
#include <string>
#include <utility>

#include "server/script/program/values.h"
#include "server/sim/entities/state.h"
#include "server/sim/players/autosave.h"
#include "server/sim/scripting/commands.h"

namespace hearsay::sim {

ScriptTransaction::ScriptTransaction(const StepContext& step_context, Player& acting_player,
                                     const ActiveConversation& active_conversation)
    : Host{acting_player.character.character_state.random, step_context.content.rules.saliency},
      context{step_context},
      player{acting_player},
      conversation{active_conversation},
      initial_event_count_{context.output.player_events.size()} {
  // A script with no player has no saved RNG state, so the RNG is seeded from the entity name, the
  // world seed and the world clock.
  if (!has_player()) {
    rng = {compute_stable_hash(
        conversation.key.entity,
        context.world.saved_world.seed + context.world.saved_world.clock.now.count())};
  }
}

// NOLINTNEXTLINE(bugprone-exception-escape): a rollback only moves and erases existing values.
ScriptTransaction::~ScriptTransaction() {
  if (is_active_) {
    undo_changes();
  }
}

const Value* ScriptTransaction::find_variable(const std::string& name) {
  if (name.starts_with(script::enabled_variable_prefix)) {
    static const std::array<Value, 2> booleans{false, true};
    const auto id =
        find_by_name(context.content.entities, name.substr(script::enabled_variable_prefix.size()));
    const EntityDefinition* entity = id ? &context.content.entities[*id] : nullptr;
    return &booleans.at(
        entity != nullptr && is_enabled(*entity, get_entity_state(context.world, player, *entity))
            ? 1
            : 0);
  }

  const script::Scope scope = script::get_variable_scope(name);
  const Variables& variables = scope == script::Scope::world ? context.world.saved_world.variables
                                                             : player.character.variables;
  const auto it = scope == script::Scope::dialog
                      ? variables.find(script::get_storage_name(name, *running_script))
                      : variables.find(name);
  return it == variables.end() ? nullptr : &it->second;
}

void ScriptTransaction::set_variable(const std::string& name, Value value) {
  if (!has_player() && script::get_variable_scope(name) != script::Scope::world) {
    return;
  }
  Value& variable =
      script::get_variable_scope(name) == script::Scope::world
          ? get_mutable_row(&SavedWorld::variables, name)
          : get_mutable_row(&Character::variables, script::get_storage_name(name, *running_script));
  variable = std::move(value);
}

std::expected<Value, script::ScriptError> ScriptTransaction::call(
    std::size_t command_index, std::span<const Value> arguments) {
  return run_command(command_index, *this, arguments);
}

void ScriptTransaction::emit_cue(std::string text) {
  if (has_player()) {
    context.send_event(player, Cue{std::move(text)});
  }
}

void ScriptTransaction::commit() {
  HEARSAY_CHECK(is_active_);
  is_active_ = false;
  undo_log_.commit(context.output.changes);
  player.character.character_state.random = rng;
  for (const auto& effect : deferred_effects_) {
    effect();
  }
}

void ScriptTransaction::rollback() {
  HEARSAY_CHECK(is_active_);
  is_active_ = false;
  undo_changes();
}

void ScriptTransaction::undo_changes() {
  undo_log_.rollback();
  context.output.player_events.resize(initial_event_count_);
}

IntentResult run_transaction(const StepContext& context, Player& player,
                             const std::function<ScriptStatus(ScriptTransaction&)>& action,
                             const ActiveConversation& conversation) {
  ScriptTransaction transaction{context, player, conversation};
  if (const ScriptStatus status = action(transaction); !status) {
    return reject_intent(status.error().reason);
  }
  transaction.commit();
  save_character_state(context, player);
  return {};
}

}  // namespace hearsay::sim
