#include "server/sim/entities/entity_class.h"
#include "server/sim/interaction/panels.h"

namespace hearsay::sim {
namespace {

ScriptStatus read_sign(ScriptTransaction& transaction, EntityId id) {
  if (const EntityDefinition& sign = transaction.context.content.entities[id];
      !sign.properties.get_string("text").empty()) {
    transaction.defer_effect([&] {
      show_static_panel(transaction.context, transaction.player,
                        {.kind = get_panel_name(PanelKind::sign),
                         .title = sign.display_name,
                         .text = sign.properties.get_string("text")});
    });
  }
  return {};
}

}  // namespace

EntityClass create_sign_class() {
  return {.name = "sign",
          .summary = "An entity that shows its `text` in a panel.",
          .properties = make_usable_properties({make_verb_property("Read"),
                                                {"text", PropertyType::multiline_text, "",
                                                 "The text of the panel.", script::Type::phrase}}),
          .on_use = read_sign};
}

}  // namespace hearsay::sim
