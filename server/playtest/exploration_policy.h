#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/playtest/exploration_run.h"
#include "shared/core/random.h"

namespace hearsay::playtest {

// Chooses an explorer's actions. Prefers the least frequently tried actions, and prioritizes those
// that active quests require.
class ExplorationPolicy {
 public:
  ExplorationPolicy(ExplorationRun& exploration_run, std::uint64_t seed);

  // Returns the number of entities that the explorer can visit.
  [[nodiscard]] std::size_t get_target_count() const { return visit_counts_.size(); }
  EntityId choose_next_entity();

  // These functions return the next play command to run. `choose_use_command` requires that
  // `entity` has the focus.
  std::string choose_use_command(const EntityDefinition& entity);
  std::string choose_option_command();
  std::string choose_panel_command(const Panel& panel);

  // Returns a command for the carried object, or nullopt to do nothing.
  std::optional<std::string> choose_carry_command();

  // Returns true with a probability of 1 / `odds`.
  bool sample_with_odds(int odds) { return random_.generate_below(odds) == 0; }

 private:
  [[nodiscard]] std::vector<const Objective*> get_active_objectives() const;
  [[nodiscard]] bool accepts_carried_object(EntityId id) const;
  [[nodiscard]] bool is_quest_relevant(const EntityDefinition& entity,
                                       std::span<const Objective* const> active_objectives) const;

  ExplorationRun& run_;
  const Content& content_;
  Random random_;
  std::map<EntityId, int> visit_counts_;
  std::map<LineId, int> selection_counts_;
  QuestStates quests_;  // The quest states at the last call of `choose_next_entity`.
  std::ptrdiff_t open_entity_count_ = 0;
  // The entities visited since `quests_` last changed or `open_entity_count_` last increased.
  std::set<EntityId> recently_visited_entities_;
};

}  // namespace hearsay::playtest
