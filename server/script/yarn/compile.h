#pragma once

#include "server/script/program/program.h"

namespace hearsay::script::yarn {

// Compiles `sources`, which are all of a world's Yarn files, into `compilation.program`, which must
// have no scripts yet. Each node title becomes a script.
void compile_sources(std::span<const SourceFile> sources, Compilation& compilation);

}  // namespace hearsay::script::yarn
