#pragma once

#include <span>
#include <string>

#include "server/script/program/program.h"

namespace hearsay::script {

// Returns the dialog states and Yarn nodes of `program`, and the edges between them, in Graphviz's
// DOT language. If `files` is not empty, only the nodes in those files and their outgoing edges are
// included.
std::string to_graphviz(const Program& program, std::span<const std::string> files = {});

}  // namespace hearsay::script
