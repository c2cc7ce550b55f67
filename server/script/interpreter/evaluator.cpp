#include "server/script/interpreter/evaluator.h"

#include <algorithm>
#include <utility>

#include <fmt/core.h>

#include "server/script/interpreter/standard_functions.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"
#include "shared/core/limits.h"

namespace hearsay::script {
namespace {

bool is_less(const Value& a, const Value& b) {
  const auto left = to_number(a);
  const auto right = to_number(b);
  return left && right && *left < *right;
}

// Returns `std::fmod(dividend, divisor)` without linking libm. Uses binary long division, in which
// every doubling, halving and subtraction is exact.
double compute_remainder(double dividend, double divisor) {
  if (divisor == 0) {
    throw_script_error("the script divides by zero");
  }
  const double modulus = std::max(divisor, -divisor);
  double remainder = std::max(dividend, -dividend);
  double multiple = modulus;
  while (multiple * 2 <= remainder) {
    multiple *= 2;
  }
  while (remainder >= modulus) {
    remainder -= multiple <= remainder ? multiple : 0;
    multiple /= 2;
  }
  return dividend < 0 ? -remainder : remainder;
}

double compute_arithmetic(Expression::Kind kind, double a, double b) {
  switch (kind) {
    case Expression::Kind::add:
      return apply_arithmetic([](double x, double y) { return x + y; }, a, b);
    case Expression::Kind::subtract:
      return apply_arithmetic([](double x, double y) { return x - y; }, a, b);
    case Expression::Kind::multiply:
      return apply_arithmetic([](double x, double y) { return x * y; }, a, b);
    case Expression::Kind::remainder:
      return apply_arithmetic(compute_remainder, a, b);
    default:
      if (b == 0) {
        throw_script_error("the script divides by zero");
      }
      return apply_arithmetic([](double x, double y) { return x / y; }, a, b);
  }
}

Value apply_binary_operator(Expression::Kind kind, const Value& a, const Value& b) {
  switch (kind) {
    case Expression::Kind::equal:
      return are_equal(a, b);
    case Expression::Kind::greater:
      return is_less(b, a);
    case Expression::Kind::less:
      return is_less(a, b);
    default:
      return compute_arithmetic(kind, to_number(a).value_or(0), to_number(b).value_or(0));
  }
}

}  // namespace

Value Evaluator::evaluate(const Expression& expression) {
  if (expression.kind == Expression::Kind::constant) {
    return expression.value;
  }
  if (++operation_count_ > max_operations_per_step || ++depth_ > max_evaluation_depth) {
    throw_script_error(
        fmt::format("expression evaluation exceeds the maximum of {} operations or {} levels of "
                    "nesting; simplify the smart variables",
                    max_operations_per_step, max_evaluation_depth));
  }

  Value result = evaluate_operation(expression);
  --depth_;
  return result;
}

bool Evaluator::is_satisfied(const std::optional<Expression>& condition) {
  return !condition || to_boolean(evaluate(*condition));
}

double Evaluator::get_counter(const std::string& name) {
  const Value* value = host.find_variable(name);
  return value == nullptr ? 0 : to_number(*value).value_or(0);
}

Value Evaluator::evaluate_operation(const Expression& expression) {
  const auto evaluate_boolean_operand = [&](std::size_t index) {
    return to_boolean(evaluate(expression.operands[index]));
  };

  switch (expression.kind) {
    case Expression::Kind::variable:
      return read_variable(expression);
    case Expression::Kind::call:
      return evaluate_call(expression);
    case Expression::Kind::cue:
      host.emit_cue(join_operands(expression, " "));
      return {};
    case Expression::Kind::assign:
      assign(expression, evaluate(expression.operands[0]));
      return {};
    case Expression::Kind::join:
      return join_operands(expression, "");
    case Expression::Kind::fail:
      throw_script_error(to_text(expression.value));
    case Expression::Kind::logical_not:
      return !evaluate_boolean_operand(0);
    case Expression::Kind::logical_and:
      return evaluate_boolean_operand(0) && evaluate_boolean_operand(1);
    case Expression::Kind::logical_or:
      return evaluate_boolean_operand(0) || evaluate_boolean_operand(1);
    default:
      // The operands are evaluated left to right, because either operand may advance the RNG.
      const Value left = evaluate(expression.operands[0]);
      return apply_binary_operator(expression.kind, left, evaluate(expression.operands[1]));
  }
}

Value Evaluator::read_variable(const Expression& variable) {
  const Variable* definition =
      variable.declaration ? &program.variables[*variable.declaration] : nullptr;
  if (definition != nullptr && definition->formula) {
    return evaluate(*definition->formula);
  }

  const Value* stored_value = host.find_variable(std::get<std::string>(variable.value));
  if (definition == nullptr) {
    return stored_value != nullptr ? *stored_value : std::string{};
  }
  return stored_value != nullptr
             ? convert_value(*stored_value, *definition).value_or(definition->initial_value)
             : definition->initial_value;
}

void Evaluator::assign(const Expression& assignment, Value value) {
  if (assignment.declaration) {
    const std::vector<EnumCase>& cases = program.variables[*assignment.declaration].cases;
    if (const auto it = std::ranges::find(cases, value, &EnumCase::value); it != cases.end()) {
      value = it->name;
    }
  }
  host.set_variable(std::get<std::string>(assignment.value), std::move(value));
}

Value Evaluator::evaluate_call(const Expression& expression) {
  const Signature& signature = program.get_signature(expression);

  std::vector<Value> arguments;
  arguments.reserve(expression.operands.size());
  for (const Expression& operand : expression.operands) {
    const Parameter& parameter = signature.get_parameter(arguments.size());
    const Value operand_value = evaluate(operand);
    auto argument = convert_value(operand_value, parameter.type);
    if (!argument) {
      throw_script_error(
          fmt::format("in {}, {}", signature.name, describe_mismatch(parameter, operand_value)));
    }
    arguments.push_back(*std::move(argument));
  }

  const std::span<const StandardFunction> builtins = get_standard_functions();
  const std::size_t signature_index = std::to_underlying(expression.command);
  if (signature_index < builtins.size()) {
    return builtins[signature_index].run(*this, {arguments});
  }
  auto result = host.call(signature_index - builtins.size(), arguments);
  if (!result) {
    throw std::move(result).error();
  }
  return *std::move(result);
}

std::string Evaluator::join_operands(const Expression& expression, std::string_view separator) {
  std::string text;
  for (const Expression& operand : expression.operands) {
    text += text.empty() ? "" : separator;
    text += to_display_text(evaluate(operand));
  }
  if (text.size() > max_text_bytes) {
    throw_script_error(fmt::format("a string exceeds the maximum of {} bytes", max_text_bytes));
  }
  return text;
}

bool is_condition_satisfied(const Program& program, const Expression& condition, Host& host) {
  try {
    return to_boolean(Evaluator{program, host}.evaluate(condition));
  } catch (const ScriptError&) {
    return false;
  }
}

std::string get_visit_counter_name(std::string_view node) {
  return fmt::format("$visits/{}/", node);
}

}  // namespace hearsay::script
