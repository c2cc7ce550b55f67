#pragma once

#include "server/script/interpreter/host.h"

namespace hearsay::script {

// The maximum operation count and recursion depth of expression evaluation in one step. A step that
// exceeds either limit fails. Only smart variables that refer to one another can approach these
// limits.
inline constexpr int max_operations_per_step = 1'000'000;
inline constexpr int max_evaluation_depth = 500;

// Evaluates the expressions of one step. Any member function may throw `ScriptError`.
class Evaluator {
 public:
  Evaluator(const Program& evaluated_program, Host& script_host)
      : program{evaluated_program}, host{script_host} {}

  // Returns the value of `expression`, and performs its side effects through `host`.
  Value evaluate(const Expression& expression);
  // Returns whether `condition` is absent or evaluates to true.
  bool is_satisfied(const std::optional<Expression>& condition);

  // Stores `value` in the variable that `assignment` names.
  void assign(const Expression& assignment, Value value);

  // Returns the internal counter variable `name`, such as a visit count, or 0 if the variable is
  // unset.
  double get_counter(const std::string& name);
  void increment_counter(const std::string& name) {
    host.set_variable(name, get_counter(name) + 1);
  }

  const Program& program;
  Host& host;

 private:
  Value evaluate_operation(const Expression& expression);
  Value read_variable(const Expression& variable);
  Value evaluate_call(const Expression& expression);
  std::string join_operands(const Expression& expression, std::string_view separator);

  int operation_count_ = 0;
  int depth_ = 0;
};

// Evaluates a `condition` that is outside any script. Returns false if the evaluation throws
// `ScriptError`.
bool is_condition_satisfied(const Program& program, const Expression& condition, Host& host);

// Returns the name of the variable that counts the player's visits to `node`.
std::string get_visit_counter_name(std::string_view node);

}  // namespace hearsay::script
