#pragma once

#include <span>

#include "shared/spatial/collision_mask.h"

namespace hearsay::content {

// Sets the cells of `mask` that the polyline through `vertices` crosses. If `is_closed` is true,
// `vertices` form a polygon, and the interior cells are also set; a polygon of zero width or height
// sets no cells.
void rasterize_outline(CollisionMask& mask, std::span<const Point> vertices, bool is_closed);

}  // namespace hearsay::content
