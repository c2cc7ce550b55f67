#pragma once

// This file tracks object locations. Each object has one record with one location, so an object
// cannot be lost or duplicated.

#include <optional>
#include <string>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// Returns the name of child `child_number` (1-based) of `parent_name`. A child is a part of an
// object, or the initial object of a slot, whose `child_number` is always 1.
inline std::string make_child_object_name(const std::string& parent_name,
                                          std::size_t child_number) {
  return parent_name + "//" + std::to_string(child_number);
}

const ObjectType& get_object_type(const Content& content, EntityId object);
std::optional<EntityId> find_object_in_slot(const World& world, EntityId slot);

ObjectLocation get_initial_object_location(const Content& content, EntityId object);
// Returns the saved location of `object`, or its initial location if none is saved.
ObjectLocation get_object_location(const Content& content, const WorldState& world,
                                   EntityId object);

ObjectLocation make_loose_location(const Content& content, Location location);
ObjectLocation make_slot_location(const Content& content, EntityId slot);
ObjectLocation make_carried_location(const StepContext& context, const Player& player);

// Moves `object` to `object_location` and notifies clients. Every object move, except in
// `repair_object_locations`, uses this function. If the target slot holds another object, that
// object is dropped nearby.
void set_object_location(const StepContext& context, EntityId object,
                         const ObjectLocation& object_location);

// Adds `object` to the spatial grid, to its slot or to its carrier, according to its record.
void index_object(const Content& content, World& world, EntityId object);

}  // namespace hearsay::sim
