#pragma once

#include "server/script/yarn/scanner.h"

namespace hearsay::script::yarn {

// `parse_expression` and `parse_variable` parse the longest possible prefix of the input in
// `scanner`, and throw `SyntaxError` on invalid syntax.

ExpressionNode parse_expression(Scanner& scanner);
ExpressionNode parse_variable(Scanner& scanner);

// Returns the node for the operator with the canonical `symbol`, which is spelled `source_text` in
// the file. Throws `SyntaxError` if the tree's height exceeds `max_nesting`.
ExpressionNode make_operator_node(std::string_view symbol, std::string_view source_text,
                                  std::vector<ExpressionNode> operands);

}  // namespace hearsay::script::yarn
