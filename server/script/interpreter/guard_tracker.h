#pragma once

// Optimistic concurrency control for conversations. A conversation is a long-running transaction,
// and other players change the world between its steps. `GuardTracker` records each guard with its
// inputs, validates the guards before each step, and on a conflict rewinds to the oldest guard
// whose result has changed.

#include <optional>
#include <span>
#include <string>

#include "server/script/interpreter/evaluator.h"

namespace hearsay::script {

// The maximum number of guard records per script. At this limit, adding a record evicts the record
// in the middle of the list.
inline constexpr std::size_t max_guard_records = 256;

// A proxy between the evaluator and the underlying host that maintains `cursor.guard_records`
// during one step.
class GuardTracker final : public Host {
 public:
  // A guard whose result has changed since it was recorded.
  struct Conflict {
    std::size_t index = 0;  // The guard's index in `guard_records`.
    // The record of the guard's re-evaluation, or `std::nullopt` if a script edit has removed the
    // guard.
    std::optional<GuardRecord> replacement;
  };

  // Creates a tracker that forwards to `host`. `entry_condition` is the availability condition of
  // the script's entity, or null if there is none.
  GuardTracker(const Program& program, ScriptCursor& cursor, Host& host,
               const Expression* entry_condition);
  GuardTracker(const GuardTracker&) = delete;
  GuardTracker& operator=(const GuardTracker&) = delete;
  ~GuardTracker() override { host_.rng = rng; }

  const Value* find_variable(const std::string& name) override;
  void set_variable(const std::string& name, Value value) override;
  std::expected<Value, ScriptError> call(std::size_t signature_index,
                                         std::span<const Value> arguments) override;
  void emit_cue(std::string text) override { host_.emit_cue(std::move(text)); }

  // Evaluates the guard at `address` and returns the result. Records the guard if a later step
  // depends on the result.
  Value evaluate_guard(Address address);

  // Returns whether the condition of the line or option at `address` is true. The condition of a
  // displayed line becomes a guard only when the player answers, in `confirm_line`.
  bool test_line(Address address);

  // Returns whether the condition of the line at `address`, which an earlier step tested, is still
  // true. Generates no new random numbers.
  bool retest_line(Address address);
  // Records the condition of the answered line or option at `address` as a guard.
  void confirm_line(Address address);
  // Removes the records of the lines and options that were offered but not confirmed.
  void discard_offered_lines();

  // Records the condition of the candidate at `address` as a guard in `state`. The evaluation
  // starts from the RNG state `random`.
  void record_candidate(Address address, Random random, GuardRecord::State state);
  // Records `entry_condition_` as a guard, if the condition is true and is not recorded yet.
  void record_entry_condition();

  // Runs `action`, which is at `index` in the statement at `address`. Skips an action that already
  // ran and was not reverted by a rewind.
  void run_action(Address address, std::size_t index, const Expression& action);

  // Control-flow notifications from the interpreter, which close each guard at the end of its
  // extent.
  void enter_statement(Address address);
  void jump_to_node(NodeId target, NodeId entry);
  void return_from_node(NodeId node);
  void end_conversation();

  // Validates the guards, and returns the oldest conflict, or `std::nullopt` if there is none.
  // `entry` is the script's first node.
  std::optional<Conflict> find_conflict(NodeId entry);

  // Rolls back to the guard in `conflict`. Returns the address to continue from, or `std::nullopt`
  // if the conversation must end. `entry` is the script's first node.
  std::optional<Address> rewind(Conflict conflict, NodeId entry);

  // Pins each guard input that has changed since `find_conflict`, so that validation reuses the
  // recorded value. Must be called at the end of a step: a step is atomic, so only the
  // conversation's own writes can have changed an input.
  void pin_own_writes();

  Evaluator evaluator;

 private:
  static std::optional<Address> get_address(const GuardRecord& guard);
  void set_address(GuardRecord& guard, Address address) const;
  GuardRecord* find_record(Address address);
  void locate_guard(GuardRecord& guard) const;
  void convert_legacy_guards();

  GuardRecord evaluate(const Expression& expression, const GuardRecord* earlier_record,
                       Evaluator& active_evaluator);
  GuardRecord evaluate_at(Address address, const GuardRecord* earlier_record);
  std::optional<GuardRecord> try_evaluate(const Expression& expression,
                                          const GuardRecord& earlier_record);
  const GuardInput& observe_input(GuardInput input);
  std::optional<Value> read_input(const GuardInput& input);
  std::expected<Value, ScriptError> call_host(std::size_t signature_index,
                                              std::span<const Value> arguments);

  void store_record(GuardRecord guard, GuardRecord::State state);
  template <class Predicate>
  void close_guards(Predicate has_ended);
  void record_rng_use();
  [[nodiscard]] bool is_claim_lost(const GuardRecord& guard,
                                   std::span<GuardInput* const> changed_inputs, NodeId entry) const;

  const Program& program_;
  ScriptCursor& cursor_;
  std::vector<GuardRecord>& guards_;
  Host& host_;
  const Expression* entry_condition_;

  Random last_rng_;
  // The re-evaluated record of the guard that `rewind` returned to. The next evaluation of that
  // guard reuses this record.
  std::optional<GuardRecord> rewound_record_;

  // During the evaluation of a guard, `inputs_` holds the inputs read so far, and `earlier_inputs_`
  // holds the inputs of the guard's previous evaluation.
  std::vector<GuardInput>* inputs_ = nullptr;
  std::span<const GuardInput> earlier_inputs_;
};

}  // namespace hearsay::script
