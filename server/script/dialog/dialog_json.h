#pragma once

#include "server/script/program/program.h"

namespace hearsay::script {

// Compiles the dialog file `source` into `compilation.program` as the script `name`, with a node
// `name/state` for each state. Reports errors to `compilation`.
void compile_dialog(const SourceFile& source, const std::string& name, Compilation& compilation);

}  // namespace hearsay::script
