#include "server/sim/carrying/carrying.h"

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "server/sim/carrying/objects.h"
#include "server/sim/entities/resets.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/players/autosave.h"
#include "server/sim/scripting/hooks.h"

namespace hearsay::sim {
namespace {

constexpr Millimetres object_sound_range = 8 * metre;
constexpr Millimetres min_part_spacing = 3 * metre / 4;

void move_object(const StepContext& context, EntityId object, const ObjectLocation& location) {
  set_object_location(context, object, location);
  start_reset_timers(context, nullptr, object);
}

void play_sound_near_player(const StepContext& context, const Player& player,
                            const std::string& sound) {
  for (const Player* recipient :
       find_players_near(context, context.get_location(player), object_sound_range)) {
    context.send_event(*recipient, Cue{"sound " + sound});
  }
}

void attach_object_to_player(const StepContext& context, const Player& player, EntityId object) {
  move_object(context, object, make_carried_location(context, player));
  play_sound_near_player(context, player, get_object_type(context.content, object).pick_up_sound);
}

void put_down_object(const StepContext& context, const Player& player, EntityId object,
                     const ObjectLocation& location) {
  move_object(context, object, location);
  play_sound_near_player(context, player, get_object_type(context.content, object).put_down_sound);
}

// Puts down the carried object, if any, and returns the slot that the object filled. Hooks can also
// move objects, so the caller runs hooks only after all the moves of one interaction.
std::optional<EntityId> put_down_carried_object(const StepContext& context, const Player& player) {
  if (!player.carried_object) {
    return std::nullopt;
  }

  const EntityId object = *player.carried_object;
  const CarryableDefinition& carryable = *context.content.entities[object].carryable;
  const auto home_slot = carryable.returns_to_slot ? carryable.initial_slot : std::nullopt;
  put_down_object(context, player, object,
                  home_slot ? make_slot_location(context.content, *home_slot)
                            : make_loose_location(context.content, context.get_location(player)));
  return home_slot;
}

void run_fill_hook(const StepContext& context, Player& player, std::optional<EntityId> slot) {
  if (slot) {
    run_hook(context, player, *slot, "on_fill");
  }
}

// Replaces `object` with its parts. The parts are placed side by side, and only at positions that
// `player` can reach in a straight line.
void split_carried_object(const StepContext& context, const Player& player, EntityId object) {
  const Body& body = context.get_body(player);
  const Millimetres distance = context.content.rules.split_distance;
  const Point target_position = body.position + compute_offset(body.movement.heading, distance);
  const CollisionMap& collision_map = context.get_collision_map(player);

  put_down_object(context, player, object, {});
  std::vector<Point> occupied_positions;
  for (const EntityId part_id : context.content.entities[object].carryable->parts) {
    const auto free_position =
        find_nearest_point(target_position, distance + metre, [&](Point candidate) {
          return std::ranges::none_of(occupied_positions,
                                      [&](Point other) {
                                        return is_within_range(candidate, other,
                                                               min_part_spacing - 1);
                                      }) &&
                 collision_map.can_fit_body(candidate) &&
                 collision_map.can_walk_straight(body.position, candidate);
        });
    move_object(
        context, part_id,
        make_loose_location(
            context.content,
            {body.map, occupied_positions.emplace_back(free_position.value_or(body.position))}));
  }
}

}  // namespace

void pick_up_object(const StepContext& context, Player& player, EntityId object) {
  const auto home_slot = put_down_carried_object(context, player);
  attach_object_to_player(context, player, object);
  run_fill_hook(context, player, home_slot);
}

bool can_slot_accept(const Content& content, EntityId slot, EntityId object) {
  const EntityProperties& properties = content.entities[slot].properties;
  const CarryableDefinition& carryable = *content.entities[object].carryable;
  if (properties.get_flag("home")) {
    return carryable.initial_slot == slot;
  }
  const auto& accepted_types = properties.get_strings("accepts");
  return accepted_types.empty() || std::ranges::count(accepted_types, carryable.type) > 0;
}

void use_slot(const StepContext& context, Player& player, EntityId slot) {
  const auto slot_object = find_object_in_slot(context.world, slot);
  const auto carried_object = player.carried_object;

  start_reset_timers(context, &player, slot);

  std::optional<EntityId> filled_slot;
  if (carried_object && can_slot_accept(context.content, slot, *carried_object)) {
    if (slot_object) {
      set_object_location(context, *slot_object, {});
    }
    put_down_object(context, player, *carried_object, make_slot_location(context.content, slot));
    filled_slot = slot;
  } else {
    filled_slot = put_down_carried_object(context, player);
  }

  if (slot_object) {
    attach_object_to_player(context, player, *slot_object);
    run_hook(context, player, slot, "on_empty");
  }
  run_fill_hook(context, player, filled_slot);
}

IntentResult handle_carried_object_action(const StepContext& context, Player& player,
                                          const CarriedObjectAction& action) {
  if (!player.carried_object ||
      context.content.entities[*player.carried_object].name != action.object) {
    return reject_intent(phrase::not_carrying);
  }
  if (player.conversation) {
    return reject_intent(phrase::action_unavailable);
  }

  if (action.operation == CarriedObjectAction::Operation::drop) {
    release_carried_object(context, player);
  } else if (context.content.entities[*player.carried_object].carryable->parts.empty()) {
    return reject_intent(phrase::cannot_split);
  } else {
    split_carried_object(context, player, *player.carried_object);
  }
  save_character_state(context, player);
  return {};
}

void release_carried_object(const StepContext& context, Player& player) {
  run_fill_hook(context, player, put_down_carried_object(context, player));
}

void release_carried_object_if_idle(const StepContext& context, Player& player) {
  if (context.get_body(player).movement.speed_per_tick != 0) {
    player.last_activity_tick = context.world.now;
  } else if (context.world.now - player.last_activity_tick >= context.content.rules.idle_timeout) {
    release_carried_object(context, player);
  }
}

}  // namespace hearsay::sim
