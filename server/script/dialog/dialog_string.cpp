#include "server/script/dialog/dialog_string.h"

#include <algorithm>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "server/script/analysis/traversal.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"
#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

constexpr std::string_view option_prefix = "►";
constexpr std::string_view escapable_characters = "@![";

bool is_ascii_letter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z');
}

bool is_escape(std::string_view text) {
  return text.size() > 1 && text[0] == '\\' && escapable_characters.contains(text[1]);
}

// Returns the number of bytes of `text` before the next unescaped jump or action.
std::size_t measure_plain_text(std::string_view text) {
  for (std::size_t index = 0; index < text.size(); ++index) {
    const std::string_view remaining = text.substr(index);
    if (is_escape(remaining)) {
      ++index;
    } else if (remaining[0] == '@' ||
               (remaining[0] == '!' && remaining.size() > 1 && is_ascii_letter(remaining[1]))) {
      return index;
    }
  }
  return text.size();
}

std::string unescape_dialog_text(std::string_view text) {
  std::string result;
  for (std::size_t index = 0; index < text.size(); ++index) {
    index += is_escape(text.substr(index)) ? 1 : 0;
    result += text[index];
  }
  return result;
}

// Splits `text` into constant arguments at any character of `separators`, except within double
// quotes.
std::vector<Argument> parse_action_arguments(std::string_view text, std::string_view separators,
                                             const LocateFunction& locate) {
  std::vector<Argument> arguments;
  for (const std::string_view token : split_quoted(text, separators)) {
    arguments.push_back({make_constant(unescape_dialog_text(token)), locate(token)});
  }
  return arguments;
}

bool is_variable_name(std::string_view name) {
  return !name.empty() && name != "$" &&
         name.find_first_of(" \t/[]=<>!,\"") == std::string_view::npos;
}

// Parses the left side of a condition: a variable, or a function with its arguments.
Expression parse_subject(std::string_view text, const LocateFunction& locate,
                         Compilation& compilation) {
  const std::size_t name_end = text.find_first_of(" \t(");
  if (name_end != std::string_view::npos && name_end > 0) {
    return compile_function({std::string{text.substr(0, name_end)}, locate(text),
                             parse_action_arguments(text.substr(name_end), " \t(),", locate)},
                            compilation);
  }
  if (!is_variable_name(text)) {
    compilation.diagnostics.add_error(locate(text),
                                      "a condition needs the name of one variable here");
  }
  return make_variable_expression(text, compilation.program);
}

// Returns `literal` as a constant of the type of `subject`. Dialog values are untyped strings, but
// a variable that a Yarn script also uses has a type.
Expression make_typed_constant(const Expression& subject, const Value& literal,
                               const SourceLocation& position, Compilation& compilation) {
  if (!subject.declaration) {
    return make_constant(literal);
  }
  const Variable& variable = compilation.program.variables[*subject.declaration];
  const auto value = convert_value(literal, variable);
  if (!value) {
    compilation.diagnostics.add_error(
        position, fmt::format("Yarn gives {} a type that has no value {}", variable.name,
                              quote_string(to_text(literal))));
  }
  return make_constant(value.value_or(literal));
}

void parse_set(const Invocation& invocation, Line& line, Compilation& compilation) {
  const std::string name =
      invocation.arguments.empty() ? "" : to_text(invocation.arguments[0].value.value);
  if (!is_variable_name(name)) {
    compilation.diagnostics.add_error(invocation.position,
                                      "write this as !set NAME or !set NAME VALUE");
    return;
  }

  std::string value;
  for (const Argument& argument : std::span{invocation.arguments}.subspan(1)) {
    value += (value.empty() ? "" : " ") + to_text(argument.value.value);
  }
  const Value assigned_value = invocation.arguments.size() == 1 ? Value{true} : Value{value};
  const Expression variable = make_variable_expression(name, compilation.program);
  if (variable.declaration && compilation.program.variables[*variable.declaration].formula) {
    compilation.diagnostics.add_error(invocation.position,
                                      name + " is a smart variable, so it cannot be set");
  }
  line.actions.push_back(make_assignment(
      variable, make_typed_constant(variable, assigned_value, invocation.position, compilation)));
}

void parse_action(std::string_view text, const LocateFunction& locate, Line& line,
                  Compilation& compilation) {
  const std::string_view name = text.substr(0, text.find_first_of(" \t"));
  const Invocation action{std::string{name}, locate(name),
                          parse_action_arguments(text.substr(name.size()), " \t", locate)};
  const bool is_mood = std::ranges::count(moods, name) > 0;

  if ((is_mood || name == "end") && !action.arguments.empty()) {
    compilation.diagnostics.add_error(
        action.arguments[0].position,
        fmt::format("!{} takes no arguments; put the line's text before its actions", name));
  } else if (is_mood) {
    line.moods.emplace_back(name);
  } else if (name == "voice" && action.arguments.size() == 1 && !is_cue(name, compilation)) {
    const auto& [sound, position] = action.arguments[0];
    line.moods.push_back(compile_voice_cue(to_text(sound.value), position, compilation));
  } else if (name == "end") {
    line.ends_conversation = true;
  } else if (name == "set") {
    parse_set(action, line, compilation);
  } else {
    line.actions.push_back(compile_command(action, compilation));
  }
}

}  // namespace

DialogString parse_dialog_string(std::string_view text, const LocateFunction& locate,
                                 Compilation& compilation) {
  DialogString result;
  Line& line = result.line;

  text = trim_whitespace(text);
  if (text.starts_with(option_prefix)) {
    line.kind = Line::Kind::option;
    text = trim_whitespace(text.substr(option_prefix.size()));
  }

  if (text.starts_with('[')) {
    const std::size_t end = text.find(']');
    if (end == std::string_view::npos) {
      compilation.diagnostics.add_error(
          locate(text), R"(this condition has no "]"; write \\[ for a plain bracket)");
    } else {
      line.condition = parse_condition(text.substr(1, end - 1), locate, compilation);
      line.has_random_condition = uses_rng(*line.condition, compilation.program);
      text.remove_prefix(end + 1);
    }
  }

  const std::size_t length = measure_plain_text(text);
  result.line_text = unescape_dialog_text(trim_whitespace(text.substr(0, length)));
  for (text.remove_prefix(length); !text.empty();) {
    const std::string_view segment = text.substr(1, measure_plain_text(text.substr(1)));
    if (text[0] == '!') {
      parse_action(trim_whitespace(segment), locate, line, compilation);
    } else if (!result.jump) {
      result.jump = trim_whitespace(segment);
    } else {
      compilation.diagnostics.add_warning(
          locate(segment), "this jump is ignored, because a string uses only its first jump");
    }
    text.remove_prefix(1 + segment.size());
  }
  return result;
}

Expression parse_condition(std::string_view text, const LocateFunction& locate,
                           Compilation& compilation) {
  text = trim_whitespace(text);
  const bool is_negated = text.starts_with("not ");
  text = trim_whitespace(text.substr(is_negated ? 4 : 0));

  const std::size_t operator_offset = std::min(text.find_first_of("=<>"), text.find("!="));
  Expression condition =
      parse_subject(trim_whitespace(text.substr(0, operator_offset)), locate, compilation);
  if (operator_offset == std::string_view::npos) {
    return is_negated ? make_negation(std::move(condition)) : condition;
  }

  const char comparison = text[operator_offset];
  std::string_view operand =
      trim_whitespace(text.substr(operator_offset + (comparison == '!' ? 2 : 1)));
  if (operand.starts_with('=')) {
    compilation.diagnostics.add_error(locate(operand), "a condition compares with =, !=, > or <");
  } else if ((comparison == '<' || comparison == '>') && !parse_number(operand)) {
    compilation.diagnostics.add_error(locate(operand),
                                      fmt::format("{} is not a number", quote_string(operand)));
  }
  if (operand.size() > 1 && operand.starts_with('"') && operand.ends_with('"')) {
    operand = operand.substr(1, operand.size() - 2);
  }

  if (comparison == '<' || comparison == '>') {
    condition =
        make_operation(comparison == '<' ? Expression::Kind::less : Expression::Kind::greater,
                       condition, make_constant(std::string{operand}));
  } else {
    condition = make_operation(
        Expression::Kind::equal, condition,
        make_typed_constant(condition, std::string{operand}, locate(operand), compilation));
  }
  return is_negated != (comparison == '!') ? make_negation(std::move(condition)) : condition;
}

}  // namespace hearsay::script
