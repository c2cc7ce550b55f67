#include "server/sim/entities/entity_class.h"

namespace hearsay::sim {

EntityClass create_puzzle_class() {
  return {.name = "puzzle",
          .summary =
              "A rectangle whose shared entities and objects are reset together, when no player is "
              "inside it.",
          .role = EntityRole::passive,
          .properties = {{"reset", PropertyType::seconds, "600",
                          "The delay from the last change to the reset. With 0, only a script or "
                          "an operator resets the puzzle."},
                         {"variables", PropertyType::string_list, "",
                          "The `$world_` variables that a reset clears.",
                          script::Type::world_variable}},
          .is_drawn = false,
          .initialize = [](EntityDefinition& puzzle) { puzzle.is_shared = true; }};
}

}  // namespace hearsay::sim
