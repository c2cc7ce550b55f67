#include "server/sim/players/autosave.h"

#include "server/sim/carrying/objects.h"

namespace hearsay::sim {

void save_character_state(const StepContext& context, Player& player) {
  const Body& body = context.get_body(player);
  CharacterState& saved_state = player.character.character_state;
  saved_state.map = context.content.maps[body.map].name;
  saved_state.position = body.position + context.content.maps[body.map].origin;
  saved_state.facing = body.movement.heading;
  player.last_save_tick = context.world.now;
  context.output.changes.push_back({player.get_account_id(), saved_state});

  // The carried object's position is also saved, so that after a crash the object is dropped at the
  // carrier's restored position.
  if (player.carried_object) {
    set_object_location(context, *player.carried_object, make_carried_location(context, player));
  }
}

void autosave_character_state(const StepContext& context, Player& player) {
  const Body& body = context.get_body(player);
  if (context.world.now - player.last_save_tick >= position_save_interval &&
      body.position + context.content.maps[body.map].origin !=
          player.character.character_state.position) {
    save_character_state(context, player);
  }
}

}  // namespace hearsay::sim
