#include "server/script/program/calls.h"

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "server/script/program/values.h"
#include "shared/core/limits.h"

namespace hearsay::script {
namespace {

Expression compile_argument(const Argument& argument, const Parameter& parameter,
                            Compilation& compilation) {
  if (argument.value.kind != Expression::Kind::constant) {
    return argument.value;
  }

  const Value& literal = argument.value.value;
  const auto value = convert_value(literal, parameter.type);
  if (!value) {
    compilation.diagnostics.add_error(argument.position, describe_mismatch(parameter, literal));
    return {};
  }
  if (parameter.type >= Type::item) {
    compilation.content_references.push_back({parameter.type, to_text(*value), argument.position});
  }
  return make_constant(*value);
}

std::optional<Expression> compile_call(const Invocation& invocation, bool is_command,
                                       Compilation& compilation) {
  const std::span<const Signature> table = compilation.program.signatures;
  const Signature* signature = find_signature(table, invocation.name, is_command);
  if (signature == nullptr) {
    return std::nullopt;
  }
  if (!signature->accepts_argument_count(invocation.arguments.size())) {
    compilation.diagnostics.add_error(invocation.position,
                                      fmt::format("write this as {}", format_usage(*signature)));
    return Expression{};
  }

  Expression call{.kind = Expression::Kind::call,
                  .command = static_cast<CommandId>(signature - table.data())};
  for (std::size_t index = 0; index < invocation.arguments.size(); ++index) {
    call.operands.push_back(compile_argument(invocation.arguments[index],
                                             signature->get_parameter(index), compilation));
  }
  return call;
}

void report_unknown_callable(const Invocation& invocation, bool is_command,
                             Compilation& compilation) {
  std::vector<std::string_view> known_names;
  for (const Signature& signature : compilation.program.signatures) {
    if ((signature.result == Type::no_value) == is_command) {
      known_names.push_back(signature.name);
    }
  }
  if (is_command) {
    known_names.insert(known_names.end(),
                       {"set", "end", "jump", "detour", "declare", "stop", "wait"});
    known_names.insert(known_names.end(), moods.begin(), moods.end());
    known_names.insert(known_names.end(), compilation.cues.begin(), compilation.cues.end());
  }

  std::erase(known_names, invocation.name);  // <<stop music>> is not a misspelling of <<stop>>.

  std::string hint = format_suggestion_from_list(invocation.name, known_names);
  if (hint.empty() && is_command) {
    hint = "; to pass it to the client, add it to `cues` in world.toml";
  }
  std::string message = fmt::format("no {} {}{}", is_command ? "command" : "function",
                                    quote_string(invocation.name), hint);
  if (compilation.is_standalone) {
    compilation.diagnostics.add_warning(invocation.position, std::move(message));
  } else {
    compilation.diagnostics.add_error(invocation.position, std::move(message));
  }
}

}  // namespace

const Signature* find_signature(std::span<const Signature> table, std::string_view name,
                                bool is_command) {
  const auto it = std::ranges::find_if(table, [&](const Signature& signature) {
    return signature.name == name && (signature.result == Type::no_value) == is_command;
  });
  return it == table.end() ? nullptr : &*it;
}

bool is_cue(std::string_view name, const Compilation& compilation) {
  return compilation.cues.contains(name) || std::ranges::count(moods, name) > 0;
}

std::string compile_voice_cue(std::string_view sound, const SourceLocation& position,
                              Compilation& compilation) {
  compilation.content_references.push_back({Type::voice, std::string{sound}, position});
  return fmt::format("voice {}", sound);
}

Expression make_variable_expression(std::string_view name, const Program& program) {
  Expression variable{Expression::Kind::variable, std::string{name}};
  if (const auto it = program.variables_by_name.find(name); it != program.variables_by_name.end()) {
    variable.declaration = it->second;
  }
  return variable;
}

Expression make_assignment(Expression variable, Expression value) {
  variable.kind = Expression::Kind::assign;
  variable.operands.push_back(std::move(value));
  return variable;
}

Expression compile_command(const Invocation& invocation, Compilation& compilation) {
  // A cue that the world declares takes precedence, so adding a command with the same name does not
  // break the world.
  if (auto call = compilation.cues.contains(invocation.name)
                      ? std::nullopt
                      : compile_call(invocation, true, compilation)) {
    return *std::move(call);
  }
  if (!is_cue(invocation.name, compilation)) {
    report_unknown_callable(invocation, true, compilation);
  }

  Expression cue{.kind = Expression::Kind::cue, .operands = {make_constant(invocation.name)}};
  for (const Argument& argument : invocation.arguments) {
    cue.operands.push_back(argument.value);
  }
  return cue;
}

Expression compile_function(const Invocation& invocation, Compilation& compilation) {
  if (auto call = compile_call(invocation, false, compilation)) {
    return *std::move(call);
  }
  report_unknown_callable(invocation, false, compilation);
  return {Expression::Kind::fail, "there is no function " + quote_string(invocation.name)};
}

std::optional<Value> convert_value(const Value& value, Type type) {
  switch (type) {
    case Type::any_value:
      return value;
    case Type::boolean:
      return to_boolean(value);
    case Type::number:
      return to_number(value);
    case Type::count: {
      const double number = to_number(value).value_or(0);
      const bool is_count = number >= 1 && number <= max_item_count &&
                            static_cast<double>(static_cast<ItemCount>(number)) == number;
      return is_count ? std::optional<Value>{number} : std::nullopt;
    }
    default:
      return to_text(value);
  }
}

std::optional<Value> convert_value(const Value& value, const Variable& variable) {
  if (variable.cases.empty()) {
    return convert_value(value, variable.type);
  }
  auto it = std::ranges::find(variable.cases, to_text(value), &EnumCase::name);
  if (it == variable.cases.end()) {
    it = std::ranges::find(variable.cases, convert_value(value, variable.type), &EnumCase::value);
  }
  return it == variable.cases.end() ? std::nullopt : std::optional{it->value};
}

std::string describe_mismatch(const Parameter& parameter, const Value& actual) {
  const std::string expected = parameter.type == Type::count
                                   ? fmt::format("a whole number from 1 to {}", max_item_count)
                                   : "a number";
  return fmt::format("{} must be {}, not {}", parameter.name, expected,
                     quote_string(to_text(actual)));
}

std::string format_usage(const Signature& signature) {
  const bool is_command = signature.result == Type::no_value;
  std::string parameters;
  for (const Parameter& parameter : signature.parameters) {
    parameters += is_command || parameters.empty() ? "" : ",";
    parameters += is_command || !parameters.empty() ? " " : "";
    parameters += parameter.name;
  }
  return is_command ? fmt::format("{}{}", signature.name, parameters)
                    : fmt::format("{}({})", signature.name, parameters);
}

std::vector<std::string_view> split_quoted(std::string_view text, std::string_view separators) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::size_t closing_quote = text[0] == '"' ? text.find('"', 1) : std::string_view::npos;
    const std::size_t end = std::min(
        closing_quote == std::string_view::npos ? text.find_first_of(separators) : closing_quote,
        text.size());
    if (closing_quote != std::string_view::npos) {
      tokens.push_back(text.substr(1, end - 1));
    } else if (end > 0) {
      tokens.push_back(text.substr(0, end));
    }
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return tokens;
}

}  // namespace hearsay::script
