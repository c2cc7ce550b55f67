#include "server/sim/entities/entity_class.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "server/sim/commerce/items.h"

namespace hearsay::sim {
namespace {

using script::Type;

std::vector<PropertyDefinition> merge_properties(
    std::vector<PropertyDefinition> class_properties,
    const std::vector<PropertyDefinition>& common_properties) {
  for (const PropertyDefinition& common_property : common_properties) {
    if (std::ranges::count(class_properties, common_property.name, &PropertyDefinition::name) ==
        0) {
      class_properties.push_back(common_property);
    }
  }
  return class_properties;
}

std::vector<EntityClass>& get_entity_class_registry() {
  static auto registry = [] {
    std::vector<EntityClass> entity_classes(entity_class_factories.size());
    std::ranges::transform(entity_class_factories, entity_classes.begin(),
                           [](auto factory) { return factory(); });
    std::ranges::sort(entity_classes, {}, &EntityClass::name);
    return entity_classes;
  }();
  return registry;
}

}  // namespace

std::span<const EntityClass> get_entity_classes() {
  return get_entity_class_registry();
}

void register_entity_classes(std::span<const EntityClass> new_classes) {
  get_entity_class_registry().insert(get_entity_class_registry().end(), new_classes.begin(),
                                     new_classes.end());
}

const EntityClass* find_entity_class(std::string_view name) {
  const auto it = std::ranges::find(get_entity_classes(), name, &EntityClass::name);
  return it == get_entity_classes().end() ? nullptr : &*it;
}

std::vector<PropertyDefinition> make_zone_properties(
    std::vector<PropertyDefinition> class_properties) {
  return merge_properties(
      std::move(class_properties),
      {
          {"tags", PropertyType::name_list, "",
           "Additional names by which quests can refer to the entity."},
          {"condition", PropertyType::condition, "",
           "A dialog condition, without brackets. The entity is available only while it is true."},
          {"enabled", PropertyType::boolean, "true",
           "Whether the entity starts enabled. Scripts change this with `enable` and `disable`."},
          {"shared", PropertyType::boolean, "false",
           "Whether all players share one state, instead of each having their own."},
          {"reset", PropertyType::seconds, "",
           "The delay after a change until the entity returns to its initial state."},
      });
}

std::vector<PropertyDefinition> make_usable_properties(
    std::vector<PropertyDefinition> class_properties) {
  return make_zone_properties(merge_properties(
      std::move(class_properties),
      {
          make_verb_property("Use"),
          {"extra_verbs", PropertyType::string_list, "",
           "Additional verbs. The prompt shows the first for the X button.", Type::phrase},
          {"display_name", PropertyType::string, "",
           "The name that is shown above the entity and on its dialogue lines.", Type::phrase},
          {"range",
           PropertyType::decimal,
           "",
           "The interaction range in metres. It overrides the world's default.",
           {},
           0.1,
           32},
          {"script", PropertyType::string, "",
           "The dialog or Yarn node that runs when a player uses the entity.", Type::script},
          {"dialogue", PropertyType::string, "",
           "The dialog or Yarn node that runs on use if `script` is not set.", Type::script},
          {"on_focus", PropertyType::string, "",
           "The script that runs when the entity becomes a player's focus.", Type::hook},
          {"on_unfocus", PropertyType::string, "",
           "The script that runs when the entity stops being a player's focus.", Type::hook},
          {"open", PropertyType::boolean, "false",
           "Whether the entity starts open. Scripts change this with `open` and `close`."},
          {"open_tile",
           PropertyType::integer,
           "",
           "The id of the tile, in the same tileset, that is drawn while the entity is open.",
           {},
           0,
           Tile::id_mask},
      }));
}

PropertyDefinition make_verb_property(std::string_view default_value) {
  return {"verb", PropertyType::string, default_value,
          "The verb that the prompt shows for the A button.", Type::phrase};
}

PropertyDefinition make_facing_property(std::string_view summary) {
  return {.name = "facing",
          .type = PropertyType::choice,
          .default_value = "south",
          .summary = summary,
          .choices = {"east", "south", "west", "north"}};
}

PropertyDefinition mark_client_visible(PropertyDefinition property) {
  property.is_client_visible = true;
  return property;
}

PropertyDefinition make_key_property() {
  return {"key", PropertyType::string, "", "The item that a player must have to open the entity.",
          Type::item};
}

PropertyDefinition make_loot_property() {
  return {"loot", PropertyType::item_list, "",
          "The items that the player receives, such as `flour 2, coins 5`.", Type::item};
}

ScriptStatus check_required_key(const ScriptTransaction& transaction,
                                const EntityDefinition& entity) {
  const std::string key = entity.properties.get_string("key");
  if (!key.empty() && get_item_count(transaction.player, key) == 0) {
    return make_retryable_error(phrase::locked);
  }
  return {};
}

}  // namespace hearsay::sim
