#include "server/recording/format/validation.h"

#include <algorithm>

#include "shared/core/limits.h"
#include "shared/core/reflection_visitor.h"
#include "shared/core/strings.h"

namespace hearsay::recording {
namespace {

// The upper bounds for recorded values. They far exceed the values of any real game, and are low
// enough that the simulation's sums do not overflow.
constexpr int max_valid_integer = 4 * max_offset;
constexpr Ticks max_valid_time = std::chrono::years{10'000};
constexpr Millimetres max_valid_speed_per_tick = 8 * metre;
constexpr Millimetres max_valid_distance = 2 * max_map_side_tiles * metre;

template <class T>
constexpr bool is_between(T value, T min_value, T max_value) {
  return value >= min_value && value <= max_value;
}

bool is_valid_time(Ticks time) {
  return is_between(time, Ticks{}, max_valid_time);
}

bool is_within_map_bounds(Point point) {
  return contains(make_centred_box({}, max_valid_distance), point);
}

// The range check for each field type. Dispatch by type also covers fields that are added later.
constexpr Overloaded is_in_range{
    [](const int* number) { return is_between(*number, -max_valid_integer, max_valid_integer); },
    [](const Ticks* time) { return is_between(*time, -max_valid_time, max_valid_time); },
    [](const MovementState* movement) {
      return is_between(movement->speed_per_tick, 0, max_valid_speed_per_tick);
    },
    [](const Body* body) { return is_within_map_bounds(body->position); },
    [](const MovementInputState* movement_input) {
      return std::ranges::all_of(movement_input->position_history, is_within_map_bounds);
    },
    [](const NavigationState* navigation) {
      return is_between(navigation->goal_radius, 0, max_valid_distance);
    },
    [](const BehaviourTreeState* behaviour_tree) {
      return behaviour_tree->consecutive_failure_count >= 0;
    },
    [](const PartyMemberState* party_member) {
      return is_between(party_member->level, 1, max_level);
    }};

// Returns whether the ticks in `movement_input` are within a tolerance of `now`. Movement is
// simulated one tick at a time up to each heading's tick, so a distant tick would hang the
// simulation.
bool has_valid_heading_ticks(Ticks now, const MovementInputState& movement_input) {
  constexpr Ticks tolerance = 2 * max_heading_lead;
  return movement_input.earliest_input_tick <= now + tolerance &&
         std::ranges::all_of(movement_input.pending_walks, [&](const Walk& walk) {
           return is_between(walk.tick, now - tolerance, now + tolerance);
         });
}

bool has_saved_conversation_step(const Player& player) {
  return !player.conversation ||
         (player.character.character_state.conversation &&
          player.character.script_cursors.contains(player.get_displayed_script()));
}

}  // namespace

bool is_valid_checkpoint(const WorldState& checkpoint) {
  const auto is_valid_player_entry = [&](const auto& entry) {
    const auto& [account, player] = entry;
    return account == player.get_account_id() && account != AccountId::world &&
           !checkpoint.npcs.has_id(player.body) && is_valid_player_name(player.character.name) &&
           has_saved_conversation_step(player) &&
           has_valid_heading_ticks(checkpoint.now, player.movement_input);
  };
  return is_valid_time(checkpoint.now) && is_valid_time(checkpoint.saved_world.clock.now) &&
         checkpoint.npcs.size() <= checkpoint.bodies.size() &&
         std::ranges::all_of(checkpoint.players, is_valid_player_entry) &&
         visit_recursively(
             checkpoint,
             Overloaded{is_in_range,
                        [&](const BodyId* id) { return checkpoint.bodies.has_id(*id); },
                        [&](const MapId* id) { return checkpoint.map_names.has_id(*id); }});
}

bool has_only_known_entities(const Content& content, const WorldState& checkpoint) {
  return visit_recursively(checkpoint,
                           [&](const EntityId* id) { return content.entities.has_id(*id); });
}

bool is_valid_batch(const Batch& batch) {
  const auto is_tick_input = [](const Input& input) { return std::holds_alternative<Tick>(input); };
  const auto is_valid_join = [](const Join* join) {
    return join->character.account != AccountId::world &&
           is_valid_player_name(join->character.name) &&
           visit_recursively(join->character, is_in_range);
  };
  return std::ranges::count_if(batch.inputs, is_tick_input) <= 1 &&
         visit_recursively(batch.position_samples, is_in_range) &&
         visit_recursively(batch.inputs, Overloaded{is_valid_join, [](const Ticks* time) {
                                                      return is_valid_time(*time);
                                                    }});
}

}  // namespace hearsay::recording
