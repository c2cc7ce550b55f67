#include "server/sim/players/lifecycle.h"

#include <cstdint>
#include <utility>
#include <vector>

#include "server/model/calendar.h"
#include "server/sim/carrying/carrying.h"
#include "server/sim/conversation/conversation.h"
#include "server/sim/entities/replication.h"
#include "server/sim/entities/resets.h"
#include "server/sim/entities/zones.h"
#include "server/sim/interaction/focus_hooks.h"
#include "server/sim/interaction/panels.h"
#include "server/sim/interaction/prompt.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/player_input.h"
#include "server/sim/party/party.h"
#include "server/sim/party/party_bodies.h"
#include "server/sim/players/autosave.h"
#include "server/sim/quests/journal.h"
#include "server/sim/reload/record_migration.h"

namespace hearsay::sim {

void add_player(const StepContext& context, Character character) {
  World& world = context.world;
  migrate_records(context.content, character, context.output.changes);
  if (character.character_state.map.empty()) {
    character.character_state.random = {
        compute_stable_hash(character.name, ~world.saved_world.seed)};
  }
  const Body body = create_player_body(context.content, character);

  Player& player = world.players[character.account];
  player.tick_offset = static_cast<std::uint32_t>(compute_stable_hash(character.name));
  player.character = std::move(character);
  player.body = add_body(context, body);
  player.movement_input.position_history.fill(body.position);
  player.movement_input.earliest_input_tick = world.now;
  player.last_activity_tick = world.now;
  player.is_recap_pending = std::chrono::minutes{player.character.minutes_offline} >=
                            context.content.rules.min_absence_for_recap;
  restore_reset_timers(context.content, world, player.get_account_id(),
                       player.character.entity_states);
  index_open_quests(player);
  player.party_state.leader = select_effective_leader(context.content, player);
  spawn_party(context, player);
  send_map_entry(context, player);
  restore_player_ui(context, player);
}

void remove_player(const StepContext& context, Player& player) {
  stop_movement(context, player);
  clear_focus(context, player);
  release_carried_object(context, player);
  save_character_state(context, player);
  release_conversation_partner(context, player);
  discard_panel_state(context, player);
  for (const Companion& companion : player.party_state.companions) {
    remove_body(context, companion.body);
  }
  remove_body(context, player.body);
  context.output.changes.push_back({AccountId::world, context.world.saved_world.clock});
  context.world.players.erase(player.get_account_id());
}

Body create_player_body(const Content& content, Character& character) {
  CharacterState& saved_state = character.character_state;
  const auto map = find_by_name(content.maps, saved_state.map);
  if (map) {
    const Point position = saved_state.position - content.maps[*map].origin;
    if (CollisionMap{content.maps[*map].static_collision, content.rules.body_radius}.can_fit_body(
            position)) {
      return {*map, position, {saved_state.facing}, character.account};
    }
  }

  const auto [spawn_map, spawn_position] = choose_spawn_location(content, saved_state.random);
  return {spawn_map, spawn_position, {}, character.account};
}

Location choose_spawn_location(const Content& content, Random& rng) {
  const std::vector<Point>& spawn_points = content.maps[content.start_map].spawn_points;
  return {content.start_map, spawn_points[rng.generate_below(spawn_points.size())]};
}

void send_map_entry(const StepContext& context, Player& player) {
  const Body& body = context.get_body(player);
  player.prompt.displayed_interaction.reset();
  player.prompt.secondary_targets.clear();
  player.prompt.quest_markers = {};
  discard_panel_state(context, player);
  player.zones = find_zones_at(context, context.get_location(player));

  context.send_event(player,
                     MapEntered{body.map,
                                player.body,
                                {context.world.now, body.position, body.movement},
                                player.movement_input.arrival_sequence,
                                get_time_since_first_midnight(context.content.rules,
                                                              context.world.saved_world.clock) -
                                    context.world.now});
  send_weather(context, player);
  replicate_map_entities(context, player);
  send_party_view(context, player);

  send_all_quest_views(context, player);

  for (const auto& [item, count] : player.character.items) {
    // An item that was removed from the content is not sent. Its record is retained, in case a
    // later content edit restores the item.
    if (context.content.items.contains(item)) {
      context.send_event(player, ItemCountChanged{item, count});
    }
  }
}

void send_weather(const StepContext& context, const Player& player) {
  const SavedWorld& saved_world = context.world.saved_world;
  context.send_event(
      player, Weather{compute_weather(context.content.calendar, saved_world.seed,
                                      get_day_number(context.content.rules, saved_world.clock))});
}

Output capture_player_ui(World world, const Content& content, AccountId account) {
  Output output;
  const StepContext context{world, content, output};
  Player& player = world.players.at(account);
  const std::optional<OpenPanel> panel = player.panel;
  send_map_entry(context, player);

  player.panel = panel;
  context.send_event(player, UiElementUpdate<Panel>{panel.transform(
                                 [](const OpenPanel& panel_state) { return panel_state.view; })});
  context.send_event(player, player.banners.empty()
                                 ? UiElementUpdate<Banner>{}
                                 : UiElementUpdate<Banner>{player.banners.back().banner});
  if (player.conversation) {
    context.send_event(player, UiElementUpdate<ConversationStep>{ConversationStep{
                                   player.displayed_step_count, player.conversation->partner,
                                   get_displayed_step(player)}});
  }
  refresh_prompt(context, player);
  return output;
}

void restore_player_ui(const StepContext& context, Player& player) {
  restore_conversation(context, player);
  refresh_prompt(context, player);
}

}  // namespace hearsay::sim
