#pragma once

#include <span>

#include "server/script/program/program.h"
#include "server/script/yarn/ast.h"

namespace hearsay::script::yarn {

struct EnumDefinition {
  std::string name;
  std::vector<EnumCase> cases;  // The cases in declaration order. Never empty.
};

// Returns the definition of each <<enum>> in `nodes`, at any nesting depth, except those with no
// cases or a duplicate name. Reports invalid definitions to `diagnostics`.
std::vector<EnumDefinition> read_enums(std::span<const NodeSyntax> nodes, Diagnostics& diagnostics);

}  // namespace hearsay::script::yarn
