#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <hearsay/game.h>

#include "server/game/values.h"
#include "server/script/analysis/traversal.h"
#include "server/script/interpreter/evaluator.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/scripting/command.h"
#include "server/sim/scripting/hooks.h"
#include "shared/core/strings.h"

namespace hearsay::game {
namespace {

// The maximum length of a variable name, in bytes. A longer name fails the step. The limit is twice
// `max_name_bytes` because a variable name can contain an entity name.
constexpr std::size_t max_variable_bytes = 2 * max_name_bytes;

Value evaluate(sim::ScriptTransaction& transaction, const script::Expression& expression) {
  return to_game_value(
      script::Evaluator{transaction.context.content.program, transaction}.evaluate(expression));
}

std::string_view validate_variable_name(std::string_view name) {
  if (name.empty() || name.size() > max_variable_bytes || !is_printable(name)) {
    script::throw_script_error(
        fmt::format("a variable name must be 1 to {} bytes of printable text", max_variable_bytes));
  }
  return name;
}

script::Expression make_call_expression(const sim::ScriptTransaction& transaction,
                                        std::string_view name, bool is_command,
                                        const std::vector<Value>& arguments) {
  std::vector<hearsay::Value> values(arguments.size());
  std::ranges::transform(arguments, values.begin(), to_checked_script_value);
  return sim::make_direct_call(transaction.context.content.program, name, is_command, values);
}

}  // namespace

bool Value::flag() const {
  return script::to_boolean(to_script_value(*this));
}

std::string Value::text() const {
  return script::to_text(to_script_value(*this));
}

float Value::number() const {
  return static_cast<float>(to_double());
}

double Value::to_double() const {
  return std::holds_alternative<float>(held_)
             ? precise_number_
             : script::to_number(to_script_value(*this)).value_or(0);
}

std::int64_t Value::to_integer() const {
  constexpr double limit = 0x1p62;
  const double number = to_double();
  return std::isnan(number) ? 0 : static_cast<std::int64_t>(std::clamp(number, -limit, limit));
}

std::string with_values(std::string phrase, const std::vector<Value>& values) {
  for (const Value& value : values) {
    phrase = format_phrase(phrase, {value.text()});
  }
  return phrase;
}

std::string Context::player() const {
  return scene_.player.character.name;
}

std::string Context::thing() const {
  return scene_.conversation.key.entity.get_text();
}

Value Context::setting(std::string_view name) const {
  const EntityDefinition* entity = sim::find_script_entity(scene_);
  const auto settings = entity != nullptr ? entity->entity_class->properties
                                          : std::span<const sim::PropertyDefinition>{};
  const auto property_definition =
      std::ranges::find(settings, name, &sim::PropertyDefinition::name);
  if (property_definition == settings.end()) {
    script::throw_script_error(
        fmt::format("{} has no setting {}",
                    entity != nullptr ? quote_string(entity->name) : "a step with no thing",
                    quote_string(name)));
  }

  const std::int32_t number = entity->properties.get_number(name);
  switch (property_definition->type) {
    case sim::PropertyType::boolean:
      return number != 0;
    case sim::PropertyType::integer:
      return number;
    case sim::PropertyType::decimal:
      return parse_number(entity->properties.get_string(name)).value_or(number / double{metre});
    case sim::PropertyType::seconds:
      return number / double{ticks_per_second};
    default:
      return fmt::format("{}", fmt::join(entity->properties.get_strings(name), ", "));
  }
}

Value Context::get(std::string_view variable) const {
  return evaluate(scene_, script::make_variable_expression(validate_variable_name(variable),
                                                           scene_.context.content.program));
}

Value Context::ask(std::string_view function, const std::vector<Value>& arguments) const {
  const script::Expression call = make_call_expression(scene_, function, false, arguments);
  if (script::uses_rng(call, scene_.context.content.program)) {
    script::throw_script_error(quote_string(function) +
                               " is a random function; call Context::roll from a command instead");
  }
  return evaluate(scene_, call);
}

double Context::seconds() const {
  return std::chrono::duration<double>{scene_.context.world.saved_world.clock.now}.count();
}

int Context::players_connected() const {
  return static_cast<int>(scene_.context.world.players.size());
}

void Context::set(std::string_view variable, const Value& value) {
  if (!scene_.has_player() && script::get_variable_scope(variable) != script::Scope::world) {
    script::throw_script_error(quote_string(variable) +
                               " is a per-player variable, but this step has no player");
  }
  evaluate(scene_, sim::make_direct_assignment(scene_.context.content.program,
                                               validate_variable_name(variable),
                                               to_checked_script_value(value)));
}

void Context::run(std::string_view command, const std::vector<Value>& arguments) {
  if (std::ranges::count(scene_.context.content.cues, command) == 0) {
    evaluate(scene_, make_call_expression(scene_, command, true, arguments));
    return;
  }

  script::Expression cue{.kind = script::Expression::Kind::cue,
                         .operands = {script::make_constant(std::string{command})}};
  for (const Value& argument : arguments) {
    cue.operands.push_back(script::make_constant(to_checked_script_value(argument)));
  }
  evaluate(scene_, cue);
}

int Context::roll(int sides) {
  if (sides < 1) {
    script::throw_script_error(fmt::format("roll needs `sides` of at least 1, but got {}", sides));
  }
  return 1 + scene_.rng.generate_below(sides);
}

void Context::refuse(std::string reason) {
  const bool is_displayable = !reason.empty() && is_valid_text(reason);
  throw script::ScriptError{script::ScriptError::Kind::rejected,
                            is_displayable ? std::move(reason) : phrase::action_unavailable};
}

}  // namespace hearsay::game
