#pragma once

#include "server/script/yarn/scanner.h"

namespace hearsay::script::yarn {

// Parses one `line` of a node's body, and appends its statements, without children, to `items`.
// Throws `SyntaxError` on invalid syntax, but still appends a statement that opens or closes a
// block, to prevent cascading errors.
void parse_body_line(std::string_view line, std::vector<StatementNode>& items);

// Parses the condition that follows "when:" in a header. Throws `SyntaxError` if the condition is
// invalid.
Condition parse_when_header(Scanner& scanner);

}  // namespace hearsay::script::yarn
