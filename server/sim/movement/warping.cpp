#include "server/sim/movement/warping.h"

#include <string_view>

#include <fmt/core.h>

#include "server/sim/conversation/conversation.h"
#include "server/sim/interaction/focus_hooks.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/player_input.h"
#include "server/sim/party/following.h"
#include "server/sim/players/autosave.h"
#include "server/sim/players/lifecycle.h"

namespace hearsay::sim {

std::optional<Location> find_free_location(const Content& content, Location target) {
  const CollisionMap collision_map{content.maps[target.map].static_collision,
                                   content.rules.body_radius};
  const auto free_position =
      find_nearest_point(target.position, max_landing_distance,
                         [&](Point candidate) { return collision_map.can_fit_body(candidate); });
  return free_position.transform([&](Point position) { return Location{target.map, position}; });
}

std::optional<Location> resolve_warp_destination(const Content& content,
                                                 std::string_view destination_name) {
  if (const auto id = find_by_name(content.entities, destination_name)) {
    return find_free_location(content, {content.entities[*id].map, content.entities[*id].position});
  }

  const auto map = find_by_name(content.maps, destination_name);
  if (!map || content.maps[*map].spawn_points.empty()) {
    return std::nullopt;
  }
  return Location{*map, content.maps[*map].spawn_points.front()};
}

void warp_party(const StepContext& context, Player& player, std::string_view destination_name) {
  const auto destination = resolve_warp_destination(context.content, destination_name);
  if (!destination) {
    context.output.warnings.push_back(
        fmt::format("cannot warp {} to {}: the destination must be an entity with free space near "
                    "it, or a map with a start",
                    quote_string(player.character.name), quote_string(destination_name)));
    return;
  }

  teleport_player(context, player, *destination);
  teleport_companions_to_leader(context, player);
}

void teleport_player(const StepContext& context, Player& player, Location destination) {
  close_conversation(context, player);
  clear_focus(context, player);
  player.prompt.replaced_interactions.clear();

  teleport_body(context, player.body, destination);
  wait_for_map_load(context, player);
  save_character_state(context, player);
  send_map_entry(context, player);
  context.world.stale_prompts.insert(player.get_account_id());
}

}  // namespace hearsay::sim
