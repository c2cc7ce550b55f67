#pragma once

#include <set>
#include <span>
#include <string>

#include "server/content/files/asset_loader.h"
#include "server/model/content.h"

namespace hearsay::content {

// The inputs that failed to parse. References to their definitions are not checked, so that one
// parse failure causes only one error.
struct FailedInputs {
  bool settings = false;
  bool maps = false;
  std::set<std::string> scripts;
};

// Adds a diagnostic to `diagnostics` for each element of `references` whose item, entity, script,
// sound or other definition does not exist, unless `failed_inputs` explains its absence. Also
// reports invalid statements in hook scripts.
void check_references(std::span<const script::ContentReference> references, const Content& content,
                      const AssetLoader& assets, const FailedInputs& failed_inputs,
                      Diagnostics& diagnostics);

}  // namespace hearsay::content
