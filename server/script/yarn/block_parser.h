#pragma once

#include "server/script/yarn/ast.h"

namespace hearsay::script::yarn {

// Builds the statement tree of one node's body from the flat list `items`, using indentation and
// the commands that end blocks. Reports unbalanced blocks to `diagnostics`.
std::vector<StatementNode> parse_blocks(std::vector<StatementNode> items, const SourceFile& source,
                                        Diagnostics& diagnostics);

}  // namespace hearsay::script::yarn
