#include "server/sim/step.h"

#include <algorithm>
#include <variant>

#include "server/model/calendar.h"
#include "server/sim/carrying/carrying.h"
#include "server/sim/chat/chat.h"
#include "server/sim/combat/attacks.h"
#include "server/sim/combat/hostiles.h"
#include "server/sim/conversation/conversation.h"
#include "server/sim/entities/resets.h"
#include "server/sim/entities/zones.h"
#include "server/sim/events/gossip.h"
#include "server/sim/events/reactions.h"
#include "server/sim/events/recap.h"
#include "server/sim/events/record_event.h"
#include "server/sim/interaction/banners.h"
#include "server/sim/interaction/focus_hooks.h"
#include "server/sim/interaction/panels.h"
#include "server/sim/interaction/prompt.h"
#include "server/sim/interaction/use_entity.h"
#include "server/sim/movement/barriers.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/jumping.h"
#include "server/sim/movement/player_input.h"
#include "server/sim/party/following.h"
#include "server/sim/party/party_bodies.h"
#include "server/sim/players/autosave.h"
#include "server/sim/players/erasure.h"
#include "server/sim/players/lifecycle.h"
#include "server/sim/reload/reload.h"
#include "server/sim/routines/npcs.h"
#include "server/sim/scripting/extension.h"
#include "server/sim/scripting/hooks.h"

namespace hearsay::sim {
namespace {

// The interval between saves of the world clock. A crash loses at most this duration of world time.
constexpr Ticks clock_save_interval = 5s;

void advance_clocks(const StepContext& context) {
  ++context.world.now;
  if (++context.world.saved_world.clock.now % clock_save_interval == Ticks{}) {
    context.output.changes.push_back({AccountId::world, context.world.saved_world.clock});
  }

  const Rules& rules = context.content.rules;
  if (get_time_since_first_midnight(rules, context.world.saved_world.clock) % rules.day_length ==
      Ticks{}) {
    for (const auto& [account, player] : context.world.players) {
      send_weather(context, player);
    }
  }
}

void apply_input(const StepContext& context, Tick /*tick*/) {
  run_routines(context);
  propagate_gossip(context);
  update_combats(context);
  move_bodies(context);
  advance_clocks(context);
  reset_due_entities(context);

  for (auto& [account, player] : context.world.players) {
    apply_pending_walk(context, player);
    update_player_zones(context, player);
    release_carried_object_if_idle(context, player);
    update_conversation_timers(context, player);
    dismiss_expired_banner(context, player);
    update_companions(context, player);
    respawn_party_if_due(context, player);
    // The prompt is refreshed after movement, so that it never reflects the previous tick's
    // position.
    if (player.is_due(context.world.now, context.content.rules.focus_interval)) {
      alert_nearby_hostiles(context, player);
      refresh_panel(context, player);
      refresh_prompt(context, player);
      update_focus_hooks(context, player);
      show_pending_recap(context, player);
    }
    if (player.is_due(context.world.now, 1s)) {
      try_show_overhead_reaction(context, player);
    }
    autosave_character_state(context, player);
  }
  resend_motion_near_barriers(context);
}

IntentResult handle_intent(const StepContext& context, Player& player, const Press& press) {
  const auto interaction = consume_interaction(context, player, press);
  return interaction ? use_entity(context, player, *interaction, press.verb)
                     : reject_intent(interaction.error());
}

IntentResult handle_intent(const StepContext& context, Player& player,
                           const DialogueResponse& response) {
  return handle_dialogue_response(context, player, response);
}

IntentResult handle_intent(const StepContext& context, Player& player, EndConversation /*intent*/) {
  close_panel(context, player);
  close_conversation(context, player);
  return {};
}

IntentResult handle_intent(const StepContext& context, Player& player,
                           const DismissBanner& request) {
  dismiss_banner(context, player, request.banner_number);
  return {};
}

IntentResult handle_intent(const StepContext& context, Player& player,
                           const CarriedObjectAction& action) {
  return handle_carried_object_action(context, player, action);
}

IntentResult handle_intent(const StepContext& context, Player& player, const PanelAction& action) {
  return handle_panel_action(context, player, action);
}

IntentResult handle_intent(const StepContext& context, Player& player,
                           const OpenPanelRequest& request) {
  return handle_open_panel_request(context, player, request);
}

IntentResult handle_intent(const StepContext& context, Player& player, Attack /*attack*/) {
  return perform_leader_attack(context, player);
}

IntentResult handle_intent(const StepContext& context, Player& player, const SendChat& message) {
  return send_chat_message(context, player, message);
}

IntentResult handle_intent(const StepContext& context, Player& player, const Ignore& request) {
  return update_ignore_list(context, player, request);
}

IntentResult handle_intent(const StepContext& context, Player& player,
                           const AddRecordingMarker& marker) {
  return add_recording_marker(context, player, marker);
}

void dispatch_player_intent(const StepContext& context, const PlayerIntent& player_intent,
                            std::uint32_t index) {
  Player* player = context.find_player(player_intent.account);
  if (player == nullptr) {
    return;
  }

  player->last_activity_tick = context.world.now;
  std::visit(Overloaded{[&](const Walk& walk) { handle_walk_input(context, *player, walk); },
                        [&](Jump request) { handle_jump(context, *player, request); },
                        [&](MapLoaded map_loaded) { handle_map_loaded(*player, map_loaded); },
                        [&](const auto& intent) {
                          context.send_event(*player,
                                             TranscriptEvent{TranscriptEvent::Kind::intent, index});
                          const IntentResult result = handle_intent(context, *player, intent);
                          refresh_panel(context, *player);
                          refresh_prompt(context, *player);
                          context.send_event(*player, RequestResult{result ? "" : result.error()});
                        }},
             player_intent.intent);
}

void apply_input(const StepContext& context, const Join& join) {
  if (context.find_player(join.character.account) == nullptr) {
    add_player(context, join.character);
    enqueue_listener_event(context, {.id = {join.character.account},
                                     .type = get_extension().event_names.player_joined});
  }
}

void apply_input(const StepContext& context, const Leave& leave) {
  if (Player* player = context.find_player(leave.account)) {
    enqueue_listener_event(
        context, {.id = {leave.account}, .type = get_extension().event_names.player_leaving});
    dispatch_listener_events(context);
    remove_player(context, *player);
  }
}

void apply_input(const StepContext& context, Reload /*reload*/) {
  reload_world(context);
}

void apply_input(const StepContext& context, const ResetMap& reset) {
  if (const auto map = find_by_name(context.content.maps, reset.map)) {
    reset_map(context, *map);
  }
}

void apply_input(const StepContext& context, const RunCommand& run_request) {
  if (Player* player = context.find_actor(run_request.account)) {
    run_direct_command(context, *player, run_request.command, run_request.arguments);
  }
}

void apply_input(const StepContext& context, AdvanceClock clock_advance) {
  context.world.saved_world.clock.now +=
      std::clamp(clock_advance.duration, Ticks{}, max_clock_advance);
  context.output.changes.push_back({AccountId::world, context.world.saved_world.clock});
}

void apply_input(const StepContext& context, const RaiseEvent& raise_request) {
  Player* actor = context.find_actor(raise_request.account);
  if (actor != nullptr && context.content.events.contains(raise_request.type)) {
    ScriptTransaction transaction{context, *actor, no_conversation};
    record_event(transaction, {.type = raise_request.type});
    transaction.commit();
  }
}

void apply_input(const StepContext& context, const Announce& announcement) {
  for (const auto& [account, player] : context.world.players) {
    send_system_message(context, player, mark_untranslatable(announcement.text));
  }
}

void apply_input(const StepContext& context, const ErasePlayer& erase_request) {
  redact_player(context,
                {erase_request.account, erase_request.name, erase_request.is_name_in_content});
}

void apply_input(const StepContext& /*context*/, const AdminNote& /*note*/) {}

void apply_input(const StepContext& context, const ClientUnresponsive& unresponsive_client) {
  if (Player* player = context.find_player(unresponsive_client.account)) {
    stop_movement(context, *player);
  }
}

}  // namespace

void step(World& world, const Content& content, std::span<const Input> inputs, Output& output) {
  const StepContext context{world, content, output};
  for (std::uint32_t index = 0; index < inputs.size(); ++index) {
    const Ticks tick = world.now;
    try {
      std::visit(Overloaded{[&](const PlayerIntent& player_intent) {
                              dispatch_player_intent(context, player_intent, index);
                            },
                            [&](const auto& input) { sim::apply_input(context, input); }},
                 inputs[index]);
      dispatch_listener_events(context);
      refresh_stale_prompts(context);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      throw StepError{error.what(), tick, index};
    }
  }
}

}  // namespace hearsay::sim
