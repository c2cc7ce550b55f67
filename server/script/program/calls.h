#pragma once

// Compiles calls of commands and functions, and checks them against the signature table.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "server/script/program/program.h"

namespace hearsay::script {

// A compiled argument and its source location.
struct Argument {
  Expression value;
  SourceLocation position;
};

// A call as written in a script, before it is checked against a signature.
struct Invocation {
  std::string name;
  SourceLocation position;
  std::vector<Argument> arguments;
};

// Returns the signature named `name` in `table`, or null if there is none. Searches the commands if
// `is_command` is true, and otherwise the functions.
const Signature* find_signature(std::span<const Signature> table, std::string_view name,
                                bool is_command);

// Returns whether `name` is a built-in mood or a cue that the world declares.
bool is_cue(std::string_view name, const Compilation& compilation);

// Returns the cue that plays the voice clip `sound`, and records a content reference to the clip in
// `compilation`.
std::string compile_voice_cue(std::string_view sound, const SourceLocation& position,
                              Compilation& compilation);

// Returns an expression that reads the variable `name`, linked to the variable's declaration in
// `program`, if any.
Expression make_variable_expression(std::string_view name, const Program& program);
// Returns an expression that stores `value` in `variable`.
Expression make_assignment(Expression variable, Expression value);

// Compiles `invocation` to a call, or to a cue if the world declares that cue or no such command
// exists. Reports unknown names and invalid arguments to `compilation`.
Expression compile_command(const Invocation& invocation, Compilation& compilation);
// Compiles `invocation` to a function call. An unknown function is reported to `compilation`, and
// compiles to an expression that fails at run time.
Expression compile_function(const Invocation& invocation, Compilation& compilation);

// Returns `value` converted to `type`, or `std::nullopt` if the conversion is impossible.
std::optional<Value> convert_value(const Value& value, Type type);

// Returns `value` converted to the type of `variable`, or `std::nullopt` if the conversion is
// impossible. For an enum variable, `value` may be a case name.
std::optional<Value> convert_value(const Value& value, const Variable& variable);

// Returns the error message for passing `actual` to `parameter`, such as `COUNT must be a whole
// number from 1 to 9999999, not "0"`.
std::string describe_mismatch(const Parameter& parameter, const Value& actual);

// Returns the usage text of `signature`, such as "give ITEM COUNT".
std::string format_usage(const Signature& signature);

// Splits `text` at any character of `separators`. A double-quoted token is not split, and is
// returned without its quotes.
std::vector<std::string_view> split_quoted(std::string_view text, std::string_view separators);

}  // namespace hearsay::script
