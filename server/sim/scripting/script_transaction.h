#pragma once

#include <expected>
#include <functional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/script/interpreter/host.h"
#include "server/sim/scripting/undo_log.h"
#include "server/sim/step_context.h"
#include "shared/core/check.h"

namespace hearsay::sim {

// A transaction that gives one script step access to the world, for one player, one entity and one
// verb. The destructor rolls back all changes unless `commit` was called. A rollback discards every
// player event since construction, so a read-only caller must destroy the transaction before
// sending an event.
class ScriptTransaction final : public script::Host {
 public:
  ScriptTransaction(const StepContext& step_context, Player& acting_player,
                    const ActiveConversation& active_conversation);
  ~ScriptTransaction() override;

  const Value* find_variable(const std::string& name) override;
  void set_variable(const std::string& name, Value value) override;
  std::expected<Value, script::ScriptError> call(std::size_t command_index,
                                                 std::span<const Value> arguments) override;
  void emit_cue(std::string text) override;

  // Returns a mutable reference to the row `key` of a character's `table`, and records the previous
  // value in the undo log.
  template <class T>
  auto& get_mutable_row(Player& owner, T Character::* table, const typename T::key_type& key) {
    HEARSAY_CHECK(is_active_);
    return undo_log_.get_mutable_row(owner.get_account_id(), owner.character.*table, key);
  }
  template <class T>
  auto& get_mutable_row(T Character::* table, const typename T::key_type& key) {
    return get_mutable_row(player, table, key);
  }

  // Returns a mutable reference to the row `key` of the world's `table`, and records the previous
  // value in the undo log.
  template <class T>
  auto& get_mutable_row(T SavedWorld::* table, const typename T::key_type& key) {
    HEARSAY_CHECK(is_active_);
    return undo_log_.get_mutable_row(AccountId::world, context.world.saved_world.*table, key);
  }

  // Queues `effect`, which cannot be rolled back. The effects run in order when the transaction
  // commits.
  void defer_effect(std::function<void()> effect) {
    HEARSAY_CHECK(is_active_);
    deferred_effects_.push_back(std::move(effect));
  }

  [[nodiscard]] bool has_player() const { return &player != &context.world.null_player; }

  // Queues the modified rows to be saved, stores the RNG state, and runs the deferred effects.
  void commit();
  // Restores the modified rows, and discards the player events that were emitted since
  // construction. An explicit call is needed only if the caller sends events or modifies rows
  // before the transaction is destroyed.
  void rollback();

  const StepContext& context;
  Player& player;
  const ActiveConversation& conversation;
  // The key of the running script, which differs from `conversation.key` during a nested call.
  const ScriptKey* running_script = &conversation.key;
  // True if the player accepted a quest offer in this step.
  bool was_quest_accepted = false;
  int condition_depth = 0;  // The recursion depth of quest condition evaluation.
  int game_call_depth = 0;  // The recursion depth of calls into the game's extension code.

 private:
  void undo_changes();

  UndoLog undo_log_;
  std::vector<std::function<void()>> deferred_effects_;
  std::size_t initial_event_count_;
  bool is_active_ = true;  // True until the transaction is committed or rolled back.
};

inline const ActiveConversation no_conversation;

using ScriptStatus = std::expected<void, script::ScriptError>;

// Returns a retryable error with `reason`. The player can correct the cause and retry the step.
inline std::unexpected<script::ScriptError> make_retryable_error(std::string reason) {
  return std::unexpected{
      script::ScriptError{script::ScriptError::Kind::retryable, std::move(reason)}};
}

// Runs `action` in a transaction, outside any script. Commits if `action` succeeds; otherwise rolls
// back and returns the rejection reason.
IntentResult run_transaction(const StepContext& context, Player& player,
                             const std::function<ScriptStatus(ScriptTransaction&)>& action,
                             const ActiveConversation& conversation = no_conversation);

}  // namespace hearsay::sim
