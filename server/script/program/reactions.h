#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>

#include "server/script/program/program.h"

namespace hearsay::script {

// One key-value pair that configures a script as a reaction: a Yarn node header, or the same key in
// a dialog file.

struct ReactionHeader {
  std::string_view key;
  std::string value;
  SourceLocation position;
};

bool is_reaction_header(std::string_view key);

// Registers `script` as a reaction that `headers` configure, and reports invalid values to
// `compilation`. Does nothing unless one of `headers` is `reacts_to`.
void add_reaction(const std::string& script, std::span<const ReactionHeader> headers,
                  Compilation& compilation);

}  // namespace hearsay::script
