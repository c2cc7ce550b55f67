#pragma once

// Converts other engines' wall markings into collision shapes and collision layers.

#include <set>
#include <string>

#include "server/content/maps/tiled/editing.h"

namespace hearsay::content {

class WallConverter {
 public:
  // Returns edits that add collision shapes to tiles marked as solid and rename the wall layers.
  // The edits apply to any Tiled file. They capture `this`, so they must not outlive the converter.
  tiled::FileEdits create_edits();

  // Returns a collision layer that covers each cell whose centre no walkable layer covers. The
  // layer is empty if `map` has no walkable layer, or if its walkable layers cover nothing.
  tiled::NewLayer invert_walkable_layers(const tiled::Map& map);

  // Records the wall markings in `map` that need no conversion, for `describe_markings`.
  void record_native_walls(const tiled::Map& map);

  // Returns a sentence that names each wall marking that was found.
  [[nodiscard]] std::string describe_markings() const;

 private:
  std::set<std::string> markings_;
  bool has_solid_tiles_ = false;
};

}  // namespace hearsay::content
