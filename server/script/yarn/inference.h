#pragma once

#include "server/script/yarn/type_table.h"

namespace hearsay::script::yarn {

// A smart variable whose expression is not compiled yet.
struct Formula {
  VariableId variable{};
  const ExpressionNode* expression = nullptr;
  const SourceFile* source = nullptr;
};

// Assigns a type to every expression in `nodes` and a value to every enum member, reports each type
// conflict, and adds the variables to `compilation.program`. Returns the smart variables.
std::vector<Formula> infer_types(std::span<NodeSyntax> nodes, TypeTable& types,
                                 Compilation& compilation);

}  // namespace hearsay::script::yarn
