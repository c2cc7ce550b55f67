#include "server/sim/entities/entity_class.h"

namespace hearsay::sim {

EntityClass create_camera_class() {
  return {.name = "camera",
          .summary =
              "A rectangle that the camera frames while the player is inside it. If several "
              "overlap, the smallest applies.",
          .role = EntityRole::passive,
          .properties = {{.name = "zoom",
                          .type = PropertyType::decimal,
                          .default_value = "1",
                          .summary = "The zoom factor. At 1, the rectangle exactly fits the view.",
                          .min_value = 0.25,
                          .max_value = 8,
                          .is_client_visible = true}},
          .is_drawn = false};
}

}  // namespace hearsay::sim
