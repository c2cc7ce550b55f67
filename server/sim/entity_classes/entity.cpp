#include "server/sim/entities/entity_class.h"

namespace hearsay::sim {

EntityClass create_entity_class() {
  return {.name = "thing",
          .summary = "An entity that only runs its script.",
          .properties = make_usable_properties({})};
}

}  // namespace hearsay::sim
