#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "server/content/maps/tiled/custom_types.h"

namespace hearsay::content::tiled {

// Loads the tilesets and templates that maps can share. Each file is read once, and the result
// remains valid for the lifetime of the cache.
class ResourceCache {
 public:
  ResourceCache(WorldFiles& world_files, Diagnostics& shared_diagnostics)
      : files{world_files}, diagnostics{shared_diagnostics} {}

  // Returns the tilesets listed in `owner`, which is a map or template element.
  Tilesets read_tilesets(const Document& document, Node owner);

  // Returns the object in `node`, including the values that it inherits from its template, its tile
  // and its class.
  Object read_object(const Document& document, Node node, const Tilesets& tilesets);

  WorldFiles& files;
  Diagnostics& diagnostics;
  CustomTypes custom_types;

 private:
  struct Template {
    Object object;
    Tilesets tilesets;
  };

  std::shared_ptr<const Tileset> load_external_tileset(const Document& document, Node reference);
  Tileset read_tileset(const Document& document, Node node);
  TileMetadata read_tile_metadata(const Document& document, Node tile);

  const Object& load_template(const Document& document, Node instance);
  [[nodiscard]] Object apply_object_overrides(Object object, const Document& document, Node node,
                                              const Tilesets& tilesets) const;

  // Returns whether the file named by `attribute` of `reference` is readable. Reports an error at
  // `reference` if the file is unreadable.
  bool check_file_reference(const Document& document, Node reference, const char* attribute,
                            std::string_view file_description);

  std::map<std::string, std::shared_ptr<const Tileset>> tilesets_;
  std::map<std::string, Template> templates_;
};

}  // namespace hearsay::content::tiled
