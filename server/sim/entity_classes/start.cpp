#include "server/sim/entities/entity_class.h"

namespace hearsay::sim {

EntityClass create_start_class() {
  return {.name = "start",
          .summary =
              "The spawn point of new players. If the first map has several, one is chosen at "
              "random for each player.",
          .role = EntityRole::passive,
          .is_drawn = false};
}

}  // namespace hearsay::sim
