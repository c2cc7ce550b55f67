#pragma once

// Parses the syntax inside each string of a dialog file: `►[condition]Text @jump !action args`.

#include <functional>

#include "server/script/program/program.h"

namespace hearsay::script {

// Returns the source location of `substring`, which is a view into the string being parsed.
using LocateFunction = std::function<SourceLocation(std::string_view substring)>;

// The parsed parts of one dialog string.
struct DialogString {
  Line line;  // The caller resolves `jump` and sets `line.jump`.
  std::string line_text;
  std::optional<std::string_view> jump;
};

// Parses `text`, which is one string of a dialog state. Reports errors to `compilation`, at the
// locations that `locate` returns.
DialogString parse_dialog_string(std::string_view text, const LocateFunction& locate,
                                 Compilation& compilation);

// Compiles the condition `text`, which excludes the enclosing brackets. Reports errors to
// `compilation`, at the locations that `locate` returns.
Expression parse_condition(std::string_view text, const LocateFunction& locate,
                           Compilation& compilation);

}  // namespace hearsay::script
