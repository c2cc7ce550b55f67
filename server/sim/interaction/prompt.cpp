#include "server/sim/interaction/prompt.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <expected>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "server/sim/carrying/objects.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/state.h"
#include "server/sim/interaction/panels.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/party/ally_interactions.h"
#include "server/sim/party/party.h"
#include "server/sim/quests/journal.h"

namespace hearsay::sim {
namespace {

bool is_in_interaction_range(const Rules& rules, const Body& body, const EntityDefinition& entity,
                             Point entity_position) {
  if (rules.interaction_shape == InteractionShape::radial) {
    return is_within_range(body.position, entity_position, entity.range);
  }

  const Point forward = compute_offset(body.movement.heading, rules.interaction_box_offset);
  const Point sideways{-forward.y, forward.x};
  const Point offset_from_centre = entity_position - (body.position + forward);
  return std::max(std::abs(compute_dot_product(offset_from_centre, forward)),
                  std::abs(compute_dot_product(offset_from_centre, sideways))) <=
         std::int64_t{rules.interaction_box_offset} * rules.interaction_box_size / 2;
}

Millimetres get_max_interaction_range(const Content& content, MapId map) {
  const Rules& rules = content.rules;
  return rules.interaction_shape == InteractionShape::radial
             ? content.maps[map].max_interaction_range
             : rules.interaction_box_offset + rules.interaction_box_size;
}

std::optional<Interaction> find_entity_interaction(const StepContext& context, Player& player,
                                                   EntityId id) {
  const EntityDefinition& entity = context.content.entities[id];
  if (entity.entity_class->role != EntityRole::usable || entity.range == 0 ||
      is_npc_recruited(player, entity) || !is_available(context, player, entity)) {
    return std::nullopt;
  }
  return entity.entity_class->get_interaction == nullptr
             ? Interaction{id}
             : entity.entity_class->get_interaction(context, player, id);
}

struct NearestInteraction {
  // The squared distance and the entity id, which breaks ties. Ids are in name order, so the result
  // is deterministic.
  std::pair<std::int64_t, EntityId> sort_key{std::numeric_limits<std::int64_t>::max(), {}};
  std::optional<Interaction> interaction;
};

// Returns the nearest interaction of each priority. Appends to `quest_givers` the NPCs in range
// that may have a quest marker.
std::array<NearestInteraction, interaction_priority_count> find_nearest_interactions(
    const StepContext& context, Player& player, std::vector<EntityId>& quest_givers) {
  const Body& body = context.get_body(player);
  std::array<NearestInteraction, interaction_priority_count> nearest_by_priority;

  const Millimetres max_range = get_max_interaction_range(context.content, body.map);
  context.world.usable_entity_grids[body.map].for_each_near(
      body.position, max_range, [&](EntityId id) {
        // `EntityDefinition` is large, so the `max_range` test runs first and rejects most entities
        // without reading `entity`.
        const EntityDefinition& entity = context.content.entities[id];
        const Point entity_position = context.get_entity_position(id);
        if (!is_within_range(body.position, entity_position, max_range) ||
            !is_in_interaction_range(context.content.rules, body, entity, entity_position)) {
          return;
        }

        if (entity.has_quest_marker) {
          quest_givers.push_back(id);
        }

        NearestInteraction& nearest =
            nearest_by_priority[std::to_underlying(entity.entity_class->priority)];
        const std::pair sort_key{compute_distance_squared(body.position, entity_position), id};
        if (sort_key < nearest.sort_key &&
            context.get_collision_map(player).can_see(body.position, entity_position)) {
          if (auto interaction = find_entity_interaction(context, player, id)) {
            nearest = {sort_key, std::move(interaction)};
          }
        }
      });
  return nearest_by_priority;
}

bool matches_prompt(const Press& press, const Prompt& prompt) {
  return prompt.target == press.target && std::ranges::count(prompt.verbs, press.verb) > 0 &&
         prompt.object == press.object;
}

// Returns the interaction to display. Reviving has the highest priority, and talking to a companion
// has the lowest.
std::optional<Interaction> find_focus(const StepContext& context, Player& player,
                                      std::vector<EntityId>& secondary_targets) {
  std::vector<EntityId> quest_givers;
  std::optional<Interaction> focus = find_revive_interaction(context, player);
  for (NearestInteraction& nearest : find_nearest_interactions(context, player, quest_givers)) {
    if (!focus) {
      focus = std::move(nearest.interaction);
    } else if (nearest.interaction) {
      secondary_targets.push_back(nearest.interaction->entity);
    }
  }
  refresh_quest_markers(context, player, std::move(quest_givers));
  return focus ? focus : find_companion_interaction(context, player);
}

}  // namespace

Prompt build_prompt(const StepContext& context, const Interaction& interaction,
                    std::span<const EntityId> secondary_targets) {
  if (interaction.verb == phrase::revive) {
    return {get_ally_name(context, interaction.ally.value()), {interaction.verb}};
  }

  const auto& entities = context.content.entities;
  Prompt prompt{entities[interaction.entity].name, entities[interaction.entity].verbs,
                interaction.object ? entities[*interaction.object].name : ""};
  if (!interaction.verb.empty()) {
    prompt.verbs.front() = interaction.verb;
  }
  if (interaction.ally) {
    prompt.verbs.resize(1);
  }
  if (const auto slot_object = find_object_in_slot(context.world, interaction.entity)) {
    prompt.definition = get_object_type(context.content, *slot_object).definition;
  }
  for (const EntityId target : secondary_targets) {
    prompt.secondary_targets.push_back(entities[target].name);
  }
  return prompt;
}

void refresh_prompt(const StepContext& context, Player& player) {
  context.world.stale_prompts.erase(player.get_account_id());

  std::vector<EntityId> secondary_targets;
  std::optional<Interaction> focus =
      is_prompt_hidden(player) ? std::nullopt : find_focus(context, player, secondary_targets);

  PromptState& prompt_state = player.prompt;
  if (focus == prompt_state.displayed_interaction &&
      secondary_targets == prompt_state.secondary_targets) {
    return;
  }

  const Ticks now = context.world.now;
  std::erase_if(prompt_state.replaced_interactions, [&](const ExpiringInteraction& replaced) {
    return replaced.expiry_tick < now || replaced.interaction == prompt_state.displayed_interaction;
  });
  if (!prompt_state.displayed_interaction) {
    prompt_state.display_start_tick = now;
  } else if (!player.conversation && !player.panel) {
    prompt_state.replaced_interactions.push_back(
        {*prompt_state.displayed_interaction,
         now + context.content.rules.interaction_grace_period});
  }
  prompt_state.displayed_interaction = std::move(focus);
  prompt_state.secondary_targets = std::move(secondary_targets);

  context.send_event(
      player, UiElementUpdate<Prompt>{
                  prompt_state.displayed_interaction.transform([&](const Interaction& interaction) {
                    return build_prompt(context, interaction, prompt_state.secondary_targets);
                  })});
}

void invalidate_prompts_near(const StepContext& context, Location change_location) {
  for (const Player* player :
       find_players_near(context, change_location,
                         get_max_interaction_range(context.content, change_location.map))) {
    context.world.stale_prompts.insert(player->get_account_id());
  }
}

void refresh_stale_prompts(const StepContext& context) {
  auto& stale_accounts = context.world.stale_prompts;
  while (!stale_accounts.empty()) {
    if (Player* player =
            context.find_player(stale_accounts.extract(stale_accounts.begin()).value())) {
      refresh_panel(context, *player);
      refresh_prompt(context, *player);
    }
  }
}

std::expected<Interaction, std::string> consume_interaction(const StepContext& context,
                                                            Player& player, const Press& press) {
  const auto matches_press = [&](const Interaction& interaction) {
    const bool is_still_available =
        interaction.ally
            ? is_ally_interaction_available(context, player, interaction)
            : find_entity_interaction(context, player, interaction.entity) == interaction;
    return is_still_available && matches_prompt(press, build_prompt(context, interaction));
  };

  std::optional<Interaction> matched_interaction;
  for (const auto& [interaction, expiry_tick] : player.prompt.replaced_interactions) {
    matched_interaction = context.world.now <= expiry_tick && matches_press(interaction)
                              ? interaction
                              : matched_interaction;
  }
  if (const auto& displayed_interaction = player.prompt.displayed_interaction;
      displayed_interaction && matches_press(*displayed_interaction)) {
    matched_interaction = displayed_interaction;
  }
  // A trigger may have started a conversation while `press` was in flight.
  if (!matched_interaction || player.is_down() || player.conversation) {
    return reject_intent(phrase::offer_unavailable);
  }
  player.prompt.replaced_interactions.clear();
  return *std::move(matched_interaction);
}

}  // namespace hearsay::sim
