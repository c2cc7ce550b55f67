#pragma once

// An `EntityClass` defines the properties and the behaviour of one class of Tiled object. Each
// class is one file in sim/entity_classes. Its property definitions are used by the loader, and to
// generate the Tiled project and the reference page.

#include <array>
#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "entity_classes_generated.h"
#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

enum class PropertyType : std::uint8_t {
  boolean,
  integer,
  decimal,
  seconds,
  choice,
  string,
  string_list,  // The values are separated by commas.
  name_list,    // The values are separated by commas or, if there are none, by spaces.
  multiline_text,
  item_list,  // The value lists items and counts, such as "flour 2, coins 5".
  condition,
};

// Defines one custom property of an entity class.
struct PropertyDefinition {
  std::string_view name;
  PropertyType type = PropertyType::string;
  std::string_view default_value;  // The default value, in the property's source syntax.
  std::string_view summary;

  // The kind of definition that the property's strings refer to, such as entities or phrases.
  script::Type reference_type = script::Type::no_value;
  double min_value = 0;
  double max_value = 86'400;
  std::vector<std::string_view> choices;
  bool is_required = false;
  bool is_client_visible = false;
};

enum class EntityRole : std::uint8_t {
  passive,  // The entity only marks a position or an area.
  usable,   // The entity is in the spatial grid, and so can appear in the prompt.
  zone,     // The entity's callbacks run for the players inside its area.
};

// The priority of an interaction for the primary button (A), highest first.
enum class InteractionPriority : std::uint8_t { slot, object, common_property };
inline constexpr std::size_t interaction_priority_count = 3;

enum class PointEvent : std::uint8_t { assigned, use_started, leave_started, left, interrupted };

struct EntityClass {
  std::string_view name;
  std::string_view summary;
  EntityRole role = EntityRole::usable;
  std::vector<PropertyDefinition> properties;

  InteractionPriority priority = InteractionPriority::common_property;
  bool has_body = false;
  bool is_drawn = true;        // The entity is rendered as a tile object.
  bool is_single_use = false;  // Using the entity disables it.
  bool is_hidden_when_disabled = false;

  // Each of the following callbacks may be null.

  // Runs once, after the entity's properties have been read.
  void (*initialize)(EntityDefinition&) = nullptr;

  // Returns the interaction that overrides the entity's default verbs. Called only if the entity is
  // available to the player.
  std::optional<Interaction> (*get_interaction)(const StepContext&, const Player&,
                                                EntityId) = nullptr;

  // Runs when the primary button (A) is pressed, before the entity's script.
  std::function<ScriptStatus(ScriptTransaction&, EntityId)> on_use;

  // Callbacks for zones. `on_enter` runs when a player enters the zone, and `on_touch` runs on each
  // tick while the player is inside.
  std::function<void(const StepContext&, Player&, EntityId)> on_enter;
  void (*on_touch)(const StepContext&, Player&, EntityId, Ticks) = nullptr;
  // Runs for each event of an action point, and receives the NPC that uses the point.
  void (*on_point_event)(const StepContext&, EntityId, BodyId, PointEvent) = nullptr;
};

inline bool is_hidden_when_disabled(const EntityDefinition& entity) {
  return entity.entity_class->is_hidden_when_disabled || entity.properties.get_flag("hostile");
}

// The names of the properties that the simulation reads from an entity of any class.
inline constexpr auto reserved_property_names = std::to_array<std::string_view>(
    {"bubble", "holds", "home", "hostile", "loot", "on_leave", "prop", "quest", "shop", "to"});

// Returns the built-in classes in name order, followed by the game's own classes.
std::span<const EntityClass> get_entity_classes();

// Appends `new_classes` to the registry. Must be called before any world is loaded.
void register_entity_classes(std::span<const EntityClass> new_classes);

// Returns the entity class named `name`, or null if there is none.
const EntityClass* find_entity_class(std::string_view name);

// These functions return `class_properties`, followed by the role's common properties that
// `class_properties` does not override.
std::vector<PropertyDefinition> make_usable_properties(
    std::vector<PropertyDefinition> class_properties);
std::vector<PropertyDefinition> make_zone_properties(
    std::vector<PropertyDefinition> class_properties);

PropertyDefinition make_verb_property(std::string_view default_value);
PropertyDefinition make_facing_property(std::string_view summary);
PropertyDefinition mark_client_visible(PropertyDefinition property);
PropertyDefinition make_key_property();
PropertyDefinition make_loot_property();

// Returns a retryable error if `entity` has a `key` property and the player does not have that
// item.
ScriptStatus check_required_key(const ScriptTransaction& transaction,
                                const EntityDefinition& entity);

}  // namespace hearsay::sim
