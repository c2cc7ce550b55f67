#include "server/playtest/exploration_policy.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "server/sim/carrying/carrying.h"
#include "server/sim/carrying/objects.h"
#include "server/sim/commerce/items.h"
#include "server/sim/conversation/conversation.h"
#include "server/sim/entities/entity_class.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"
#include "shared/messages/panel_kinds.h"

namespace hearsay::playtest {

ExplorationPolicy::ExplorationPolicy(ExplorationRun& exploration_run, std::uint64_t seed)
    : run_{exploration_run}, content_{exploration_run.get_runner().get_content()}, random_{seed} {
  for (EntityId id{}; content_.entities.has_id(id); id = increment_id(id)) {
    const EntityDefinition& entity = content_.entities[id];
    const bool is_exit = !entity.properties.get_string("to").empty();
    if (entity.entity_class->role == sim::EntityRole::zone
            ? entity.entity_class->name != "hazard"
            : entity.entity_class->role == sim::EntityRole::usable &&
                  (entity.range > 0 || entity.body || is_exit)) {
      visit_counts_[id] = 0;
    }
  }
}

EntityId ExplorationPolicy::choose_next_entity() {
  const World& world = run_.get_runner().get_world();
  const QuestStates& quests = run_.get_player().character.quests;
  const auto open_entity_count = std::ranges::count(
      std::views::values(world.saved_world.entity_states), true, &EntityState::open);
  if (quests != quests_ || open_entity_count > open_entity_count_) {
    recently_visited_entities_.clear();
  }
  quests_ = quests;
  open_entity_count_ = open_entity_count;
  const std::vector<const Objective*> active_objectives = get_active_objectives();
  const bool prioritizes_quests = !sample_with_odds(4);
  std::pair best_candidate{std::numeric_limits<int>::max(), EntityId{}};
  for (EntityId id{}; content_.entities.has_id(id); id = increment_id(id)) {
    const bool is_prioritized =
        prioritizes_quests && (accepts_carried_object(id) ||
                               (!recently_visited_entities_.contains(id) &&
                                is_quest_relevant(content_.entities[id], active_objectives)));
    if (is_prioritized || visit_counts_.contains(id)) {
      const int distance_penalty = world.locations[id].map == run_.get_map_id() ? 0 : 50;
      best_candidate =
          std::min(best_candidate, {(is_prioritized ? -100 : 100 * visit_counts_.at(id)) +
                                        distance_penalty + random_.generate_below(50),
                                    id});
    }
  }

  recently_visited_entities_.insert(best_candidate.second);
  ++visit_counts_[best_candidate.second];
  return best_candidate.second;
}

std::string ExplorationPolicy::choose_use_command(const EntityDefinition& entity) {
  const auto& prompt = run_.get_view().prompt;
  const bool has_two_verbs = prompt && prompt->target == entity.name && prompt->verbs.size() > 1;

  // Removing an object from the slot where it was placed is chosen with low probability.
  const bool undoes_placement = prompt && !prompt->object.empty() &&
                                prompt->verbs.front() == phrase::take_verb &&
                                !entity.properties.get_flag("home");
  if (undoes_placement && !sample_with_odds(10)) {
    return "look";
  }
  return has_two_verbs && sample_with_odds(3) ? "press x" : "press a";
}

std::optional<std::string> ExplorationPolicy::choose_carry_command() {
  const auto object = run_.get_player().carried_object;
  if (object && !content_.entities[*object].carryable.value().parts.empty() &&
      !sample_with_odds(3)) {
    return "split";
  }
  return object && sample_with_odds(6) ? std::optional{"drop"} : std::nullopt;
}

bool ExplorationPolicy::accepts_carried_object(EntityId id) const {
  const auto object = run_.get_player().carried_object;
  const EntityDefinition& entity = content_.entities[id];
  return object && entity.entity_class->name == "slot" && entity.map == run_.get_map_id() &&
         !entity.properties.get_flag("home") &&
         !sim::find_object_in_slot(run_.get_runner().get_world(), id) &&
         sim::can_slot_accept(content_, id, *object);
}

std::string ExplorationPolicy::choose_option_command() {
  const std::vector<DisplayedLine> options = sim::get_displayed_step(run_.get_player()).options;
  std::pair best_candidate{std::numeric_limits<int>::max(), 0UZ};
  for (std::size_t index = 0; index < options.size(); ++index) {
    if (options[index].enabled) {
      best_candidate = std::min(
          best_candidate,
          {(selection_counts_[options[index].id] * 100) + random_.generate_below(150), index});
    }
  }

  ++selection_counts_[options.at(best_candidate.second).id];
  const std::string& option_text =
      run_.get_view().dialogue_view.value().options.at(best_candidate.second).text;
  const bool is_unambiguous =
      is_printable(option_text) && std::ranges::count(run_.get_view().dialogue_view.value().options,
                                                      option_text, &DialogueOption::text) == 1;
  return is_unambiguous ? fmt::format("choose \"{}\"", option_text)
                        : fmt::format("choose {}", best_candidate.second + 1);
}

// Returns the command to run on `panel`. Buys the items that an active quest requires, and never
// sells them.
std::string ExplorationPolicy::choose_panel_command(const Panel& panel) {
  const PanelTraits& traits = get_panel_traits(panel.kind);
  if (traits.kind == PanelKind::quest_offer) {
    return play::format_panel_command(
        {.verb = get_verb_text(sample_with_odds(5) ? PanelVerb::decline : PanelVerb::accept)});
  }

  std::vector<const PanelRow*> rows = client::get_selectable_rows(panel);
  for (const Objective* objective : get_active_objectives()) {
    const ItemCount missing_count =
        objective->count - sim::get_item_count(run_.get_player(), objective->target);
    const auto sells_target = [&](const PanelRow* row) {
      return row->id == objective->target && row->verbs.front() == get_verb_text(PanelVerb::buy);
    };
    if (objective->kind == Objective::Kind::collect && missing_count > 0 &&
        std::ranges::any_of(rows, sells_target)) {
      return fmt::format("buy {} {}", objective->target, missing_count);
    }
    std::erase_if(rows, [&](const PanelRow* row) { return row->id == objective->target; });
  }

  if (rows.empty() || !traits.is_vendor || sample_with_odds(3)) {
    return "leave";
  }
  const PanelRow& row = *rows[random_.generate_below(rows.size())];
  return play::format_panel_command({panel.number, row.verbs.front(), row.id});
}

std::vector<const Objective*> ExplorationPolicy::get_active_objectives() const {
  std::vector<const Objective*> active_objectives;
  for (const auto& [name, state] : run_.get_player().character.quests) {
    const std::vector<QuestStage>& stages = content_.quests.at(name).stages;
    if (state.phase == QuestState::Phase::active && state.stage_index < stages.size()) {
      std::ranges::transform(stages[state.stage_index].objectives,
                             std::back_inserter(active_objectives),
                             [](const Objective& objective) { return &objective; });
    }
  }
  return active_objectives;
}

bool ExplorationPolicy::is_quest_relevant(
    const EntityDefinition& entity, std::span<const Objective* const> active_objectives) const {
  const std::string shop = entity.properties.get_string("shop");
  const auto satisfies_objective = [&](const Objective* objective) {
    if (objective->kind != Objective::Kind::collect) {
      return std::ranges::count(entity.tags, objective->target) > 0;
    }
    return entity.properties.get_items("loot").contains(objective->target) ||
           (!shop.empty() && std::ranges::count(content_.shops.at(shop).items_for_sale,
                                                objective->target, &ShopItem::item) > 0);
  };
  const auto is_accepted = [&](const std::string& quest) { return quests_.contains(quest); };
  return std::ranges::any_of(active_objectives, satisfies_objective) ||
         std::ranges::any_of(entity.properties.get_strings("quest"), is_accepted);
}

}  // namespace hearsay::playtest
