#include "server/script/interpreter/standard_functions.h"

#include <algorithm>

#include "server/script/interpreter/composite_format.h"
#include "server/script/program/values.h"
#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

// The rounding functions below use only basic arithmetic, because math libraries differ in the last
// digits of their results.

double round_toward_zero(double number) {
  constexpr double integer_only_threshold = 1e16;
  return number > -integer_only_threshold && number < integer_only_threshold
             ? static_cast<double>(static_cast<std::int64_t>(number))
             : number;
}

double round_down(double number) {
  return round_toward_zero(number) > number ? round_toward_zero(number) - 1
                                            : round_toward_zero(number);
}

double round_up(double number) {
  return -round_down(-number);
}

double get_next_integer(double number) {
  return round_down(number) + 1;
}

double get_previous_integer(double number) {
  return round_up(number) - 1;
}

// Returns the fractional part of the decimal representation of `number`, so that the result
// for 4.51 is 0.51.
double get_fractional_part(double number) {
  const double decimal_value = widen_number(number);
  return decimal_value - round_toward_zero(decimal_value);
}

template <double (*Function)(double)>
Value apply_unary_function(Evaluator& /*evaluator*/, Arguments arguments) {
  return require_script_number(Function(arguments.get_number(0)));
}

Value round_places(Evaluator& /*evaluator*/, Arguments arguments) {
  if (is_exact_integer(arguments.get_number(0))) {
    return arguments.get_number(0);
  }
  double scale = 1;
  for (int decimal_place = 1; decimal_place <= 15 && decimal_place <= arguments.get_number(1);
       ++decimal_place) {
    scale *= 10;
  }
  return apply_arithmetic([](double dividend, double divisor) { return dividend / divisor; },
                          round_half_to_even(arguments.get_number(0) * scale), scale);
}

Value compute_min(Evaluator& /*evaluator*/, Arguments arguments) {
  return std::min(arguments.get_number(0), arguments.get_number(1));
}

Value compute_max(Evaluator& /*evaluator*/, Arguments arguments) {
  return std::max(arguments.get_number(0), arguments.get_number(1));
}

double generate_fraction(Random& random) {
  constexpr int step_count = 1 << 24;
  return random.generate_below(step_count) / double{step_count};
}

Value generate_random_fraction(Evaluator& evaluator, Arguments /*arguments*/) {
  return require_script_number(generate_fraction(evaluator.host.rng));
}

Value generate_random_in_range(Evaluator& evaluator, Arguments arguments) {
  const double low = std::min(arguments.get_number(0), arguments.get_number(1));
  const double high = std::max(arguments.get_number(0), arguments.get_number(1));
  return require_script_number(
      low + round_down(generate_fraction(evaluator.host.rng) * (round_down(high - low) + 1)));
}

Value generate_random_float_in_range(Evaluator& evaluator, Arguments arguments) {
  const double low = arguments.get_number(0);
  return require_script_number(
      low + (generate_fraction(evaluator.host.rng) * (arguments.get_number(1) - low)));
}

Value generate_dice_roll(Evaluator& evaluator, Arguments arguments) {
  return static_cast<double>(1 + evaluator.host.rng.generate_below(arguments.get_count(0)));
}

Value get_visited_count(Evaluator& evaluator, Arguments arguments) {
  return evaluator.get_counter(get_visit_counter_name(arguments.get_text(0)));
}

Value was_node_visited(Evaluator& evaluator, Arguments arguments) {
  return to_boolean(get_visited_count(evaluator, arguments));
}

Value has_any_content(Evaluator& evaluator, Arguments arguments) {
  const auto node = evaluator.program.nodes_by_name.find(arguments.get_text(0));
  if (node == evaluator.program.nodes_by_name.end()) {
    return false;
  }
  const auto* group = std::get_if<Select>(&evaluator.program[{node->second}].action);
  return group == nullptr ||
         std::ranges::any_of(group->candidates, [&](const Candidate& candidate) {
           return evaluator.is_satisfied(candidate.condition);
         });
}

Value convert_argument_to_text(Evaluator& /*evaluator*/, Arguments arguments) {
  return to_display_text(arguments.values[0]);
}

Value convert_argument_to_number(Evaluator& /*evaluator*/, Arguments arguments) {
  const auto number = to_number(arguments.values[0]);
  if (!number) {
    throw_script_error(quote_string(arguments.get_text(0)) + " is not a number");
  }
  return *number;
}

Value convert_argument_to_boolean(Evaluator& /*evaluator*/, Arguments arguments) {
  return to_boolean(arguments.values[0]);
}

Value format_value(Evaluator& /*evaluator*/, Arguments arguments) {
  return format_composite(arguments.get_text(0), arguments.values[1]);
}

}  // namespace

std::span<const StandardFunction> get_standard_functions() {
  using enum Type;
  constexpr Trait random_trait = Trait::uses_rng;
  constexpr Parameter n{"N", number};
  constexpr Parameter a{"A", number};
  constexpr Parameter b{"B", number};
  constexpr Parameter title{"NODE", node};
  constexpr Parameter value{"VALUE", any_value};

  static const std::vector<StandardFunction> table{
      {{"visited", {title}, boolean, "Whether the player has visited NODE."}, was_node_visited},
      {{"visited_count", {title}, number, "The number of times that the player has visited NODE."},
       get_visited_count},
      {{"has_any_content", {title}, boolean, "Whether any node of the node group NODE can run."},
       has_any_content},
      {{"dice", {{"SIDES", count}}, number, "A random integer from 1 to SIDES.", random_trait},
       generate_dice_roll},
      {{"random", {}, number, "A random number from 0 to less than 1.", random_trait},
       generate_random_fraction},
      {{"random_range",
        {a, b},
        number,
        "A random number from A to B, in steps of 1.",
        random_trait},
       generate_random_in_range},
      {{"random_range_float", {a, b}, number, "A random real number from A to B.", random_trait},
       generate_random_float_in_range},
      {{"min", {a, b}, number, "The lesser of A and B."}, compute_min},
      {{"max", {a, b}, number, "The greater of A and B."}, compute_max},
      {{"round", {n}, number, "N rounded to the nearest integer, with ties to even."},
       apply_unary_function<round_half_to_even>},
      {{"round_places", {n, {"PLACES", number}}, number, "N rounded to PLACES decimal places."},
       round_places},
      {{"floor", {n}, number, "N rounded down."}, apply_unary_function<round_down>},
      {{"ceil", {n}, number, "N rounded up."}, apply_unary_function<round_up>},
      {{"int", {n}, number, "N rounded towards zero."}, apply_unary_function<round_toward_zero>},
      {{"inc", {n}, number, "The smallest integer greater than N."},
       apply_unary_function<get_next_integer>},
      {{"dec", {n}, number, "The largest integer less than N."},
       apply_unary_function<get_previous_integer>},
      {{"decimal", {n}, number, "The fractional part of N."},
       apply_unary_function<get_fractional_part>},
      {{"string", {value}, text, "VALUE converted to a string."}, convert_argument_to_text},
      {{"number", {value}, number, "VALUE converted to a number."}, convert_argument_to_number},
      {{"bool", {value}, boolean, "VALUE converted to a boolean."}, convert_argument_to_boolean},
      {{"format_invariant", {n}, text, "N converted to a string."}, convert_argument_to_text},
      {{"format",
        {{"PATTERN", text}, value},
        text,
        "PATTERN with VALUE substituted for {0}, {0:F2}, {0:N0} or {0:0.##}."},
       format_value},
  };
  return table;
}

double round_half_to_even(double number) {
  const double floor_value = round_down(number);
  if (floor_value == number) {
    return number;
  }
  const bool is_odd = round_down(floor_value / 2) * 2 != floor_value;
  return number - floor_value > 0.5 || (number - floor_value == 0.5 && is_odd) ? floor_value + 1
                                                                               : floor_value;
}

}  // namespace hearsay::script
