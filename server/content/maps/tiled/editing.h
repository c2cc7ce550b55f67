#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "server/content/files/images.h"
#include "server/content/maps/tiled/map.h"

namespace hearsay::content::tiled {

// An object to add to a map: a rectangle, or a point if `size` is zero.
struct NewObject {
  std::string name;
  std::string class_name;
  Pixels position;
  std::map<std::string, std::string> properties;
  Pixels size;
};

struct NewLayer {
  std::string name;
  std::vector<NewObject> objects;
  bool is_visible = true;
};

// A reference to a tileset, a template or an image.
struct FileReference {
  std::string path;
  // The image dimensions stored in the referring file, or 0 by 0 if none are stored.
  ImageSize stored_size;
};

// The changes that `edit_file` applies to a Tiled file.
struct FileEdits {
  // Returns the replacement path for a `FileReference`.
  std::function<std::string(const FileReference&)> remap_path = [](const FileReference& reference) {
    return reference.path;
  };

  // Returns the name to write for a layer or a group.
  std::function<std::string(const std::string&)> rename_layer = std::identity{};

  // A predicate on a tile property's `name` and `value`. A tile that has a matching property and no
  // collision shape receives a full-tile collision shape.
  std::function<bool(const std::string& name, const std::string& value)> is_solid_marker =
      [](const std::string& /*name*/, const std::string& /*value*/) { return false; };

  // The new class of each object to change, keyed by the object's index among all the objects of
  // the map.
  std::map<std::size_t, std::string> class_overrides;

  NewLayer added_layer;  // The layer to append to the map. Ignored if it has no objects.
};

// Applies `edits` to the Tiled file `text`, and returns the result in the same format, XML or JSON.
// Returns `text` unchanged if parsing fails, so that the loader reports the syntax error.
std::string edit_file(std::string_view text, const FileEdits& edits);

}  // namespace hearsay::content::tiled
