#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/playtest/scenario_runner.h"

namespace hearsay::playtest {

// The commands that an explorer runs at one entity. If `entity` is empty, `commands` are world
// commands instead of player commands.
struct ExplorationStep {
  std::optional<EntityId> entity;
  std::vector<std::string> commands;

  auto operator<=>(const ExplorationStep&) const = default;
};

// One player's run through a new world instance, which is recorded as a .play script.
class ExplorationRun {
 public:
  static constexpr const char* player_name = "explorer";

  ExplorationRun(std::shared_ptr<const Content> content, std::uint64_t seed);

  // These functions run `command` and append it to the script. If `command` is rejected,
  // `try_command` also appends `expect refused`; `require_command` does not, so the script fails at
  // that line.
  play::Result try_command(const std::string& command);
  play::Result require_command(const std::string& command);
  void append_comment(std::string_view comment);

  // Moves the player to the map that contains `entity`, through doors and warps. Returns false if
  // the player does not arrive.
  bool travel_to_entity(EntityId entity);

  // `begin_step` runs the commands of `step`, stopping if its entity is unreachable, and leaves any
  // conversation or panel open. `run_step` then calls `close_interaction` to close the conversation
  // or panel.
  void begin_step(const ExplorationStep& step);
  void run_step(const ExplorationStep& step);
  void close_interaction();

  // Returns whether a transcript line at or after `line_index` has a hostile NPC as its subject,
  // which indicates loot. Companions can win a fight without a player command.
  [[nodiscard]] bool has_looted_since(std::size_t line_index) const;

  [[nodiscard]] const ScenarioRunner& get_runner() const { return runner_; }
  [[nodiscard]] const Player& get_player() const {
    return *runner_.get_world().find_player(player_name);
  }
  [[nodiscard]] MapId get_map_id() const {
    return runner_.get_world().bodies[get_player().body].map;
  }
  [[nodiscard]] const client::View& get_view() {
    return runner_.find_connection(player_name)->get_view();
  }
  [[nodiscard]] const std::vector<std::string>& get_warnings() const { return warnings_; }
  [[nodiscard]] const std::string& get_script() const { return script_; }

 private:
  play::Result run_and_record(const std::string& player, const std::string& command);
  [[nodiscard]] std::vector<EntityId> find_exits_towards(MapId goal) const;

  ScenarioRunner runner_;
  std::vector<MapExit> exits_;  // All map exits, including those that may be locked.
  std::vector<std::string> warnings_;
  std::string script_;
};

}  // namespace hearsay::playtest
