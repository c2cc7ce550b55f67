#include "server/script/program/numbers.h"

#include <cmath>
#include <cstdint>
#include <limits>

#include <fmt/core.h>

#include "server/script/interpreter/host.h"
#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

constexpr double max_consecutive_float = 1 << 24;

bool is_in_float_range(double number) {
  return std::abs(number) <= std::numeric_limits<float>::max();
}

bool is_float(double number) {
  return is_in_float_range(number) && static_cast<float>(number) == number;
}

double round_to_float(double number) {
  return static_cast<float>(number) + 0.0F;  // The addition turns -0 into 0.
}

}  // namespace

bool is_exact_integer(double number) {
  return std::abs(number) <= max_exact_integer &&
         static_cast<double>(static_cast<std::int64_t>(number)) == number;
}

std::optional<double> to_script_number(double number) {
  if (!is_in_float_range(number)) {
    return std::nullopt;
  }
  return is_exact_integer(number) ? number + 0.0 : round_to_float(number);
}

double require_script_number(double number) {
  const auto result = to_script_number(number);
  if (!result) {
    throw_script_error(fmt::format("the number {} is outside the range of a 32-bit float", number));
  }
  return *result;
}

double apply_arithmetic(double (*operation)(double, double), double left, double right) {
  const bool are_integers = is_exact_integer(left) && is_exact_integer(right);
  const bool needs_double = !is_float(left) || !is_float(right) ||
                            (are_integers && std::abs(left) > max_consecutive_float);

  const double result =
      needs_double ? operation(widen_number(left), widen_number(right)) : operation(left, right);
  const double rounded_result = require_script_number(result);
  if (needs_double && std::abs(result) >= 1 && std::abs(result) <= max_exact_integer) {
    return result;
  }
  return are_integers ? rounded_result : round_to_float(result);
}

std::string format_number(double number) {
  return is_float(number) && !is_exact_integer(number)
             ? fmt::format("{}", static_cast<float>(number))
             : fmt::format("{}", number);
}

double widen_number(double number) {
  return is_exact_integer(number) ? number : parse_number(format_number(number)).value_or(0);
}

}  // namespace hearsay::script
