#include "server/sim/entities/entity_class.h"

namespace hearsay::sim {

EntityClass create_cell_class() {
  return {.name = "cell",
          .summary =
              "A rectangle that restricts an NPC inside it to the action points inside it. If "
              "several overlap, the smallest applies.",
          .role = EntityRole::passive,
          .is_drawn = false};
}

}  // namespace hearsay::sim
