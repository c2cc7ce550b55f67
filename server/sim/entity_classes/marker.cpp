#include "server/sim/entities/entity_class.h"

namespace hearsay::sim {

EntityClass create_marker_class() {
  return {.name = "marker",
          .summary = "A named position, which can be the destination of a warp or a door.",
          .role = EntityRole::passive,
          .is_drawn = false};
}

}  // namespace hearsay::sim
