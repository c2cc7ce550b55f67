#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "server/content/maps/tiled/resource_cache.h"

namespace hearsay::content::tiled {

// The maximum number of tiles in a map, summed over all layers. A larger map is rejected before the
// excess tiles are decompressed.
inline constexpr std::size_t max_map_tiles = 64 << 20;
// The maximum nesting depth of layer groups. Deeper nesting is a load error.
inline constexpr int max_group_depth = 12;

// Reads the map `file`. Returns nullopt if errors make the map unusable. The result must not
// outlive `resource_cache`.
std::optional<Map> read_map(const std::string& file, ResourceCache& resource_cache);

// Returns whether a layer or group with this `name` is a collision layer.
bool is_collision_name(std::string_view name);

// Returns the name that identifies the unnamed object `id` of `map`, in the form MAP#ID.
std::string make_default_object_name(const Map& map, int id);

}  // namespace hearsay::content::tiled
