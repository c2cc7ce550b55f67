#include "server/sim/conversation/conversation.h"
#include "server/sim/entities/entity_class.h"

namespace hearsay::sim {

EntityClass create_trigger_class() {
  return {.name = "trigger",
          .summary = "A zone that runs a script for a player who enters it.",
          .role = EntityRole::zone,
          .properties = make_zone_properties({
              {"script", PropertyType::string, "",
               "The dialog or Yarn node that runs when a player enters the zone.",
               script::Type::script},
              {"on_leave", PropertyType::string, "",
               "The script that runs when a player leaves the zone.", script::Type::hook},
          }),
          .on_enter = start_conversation_automatically};
}

}  // namespace hearsay::sim
