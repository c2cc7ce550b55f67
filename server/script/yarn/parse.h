#pragma once

#include "server/script/yarn/ast.h"

namespace hearsay::script::yarn {

// Parses `source`, and returns its nodes. Syntax errors are reported to `diagnostics`. A node
// without a title is omitted, and so is an invalid statement that does not open or close a block.
std::vector<NodeSyntax> parse_file(const SourceFile& source, Diagnostics& diagnostics);

}  // namespace hearsay::script::yarn
