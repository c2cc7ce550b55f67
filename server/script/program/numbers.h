#pragma once

// Script arithmetic. A script number is a double, and integers are exact up to `max_exact_integer`.
// Other results are rounded to a 32-bit float, as in Yarn Spinner, unless an operand requires
// double precision.

#include <optional>
#include <string>

namespace hearsay::script {

inline constexpr double max_exact_integer = 9'007'199'254'740'992;  // 2^53.

// Returns whether `number` is an integer of magnitude at most `max_exact_integer`.
bool is_exact_integer(double number);

// Returns an exact integer `number` unchanged, and any other `number` rounded to the nearest float.
// Returns `std::nullopt` if `number` is outside the range of a float.
std::optional<double> to_script_number(double number);

// Like `to_script_number`, but throws `ScriptError` if `number` is out of range.
double require_script_number(double number);

// Returns `operation(left, right)` at the precision that the operands require. Throws `ScriptError`
// if the result is out of range.
double apply_arithmetic(double (*operation)(double, double), double left, double right);

// Returns the shortest text that parses back to `number`, with all the digits of an exact integer.
std::string format_number(double number);

// Returns the double nearest to the shortest decimal representation of `number`, so that the float
// 0.1 becomes the double 0.1.
double widen_number(double number);

}  // namespace hearsay::script
