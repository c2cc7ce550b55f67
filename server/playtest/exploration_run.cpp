#include "server/playtest/exploration_run.h"

#include <algorithm>
#include <set>
#include <tuple>

#include <fmt/format.h>

#include "server/playtest/play_script.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/movement/warping.h"

namespace hearsay::playtest {

ExplorationRun::ExplorationRun(std::shared_ptr<const Content> content, std::uint64_t seed)
    : runner_{std::move(content), seed}, script_{fmt::format("seed {}\n", seed)} {
  const auto& entities = runner_.get_content().entities;
  for (EntityId id{}; entities.has_id(id); id = increment_id(id)) {
    const std::string destination_name = entities[id].properties.get_string("to");
    if (const auto destination =
            destination_name.empty()
                ? std::nullopt
                : sim::resolve_warp_destination(runner_.get_content(), destination_name)) {
      exits_.push_back({id, *destination});
    }
  }

  if (const play::Result join_result = require_command("join"); !join_result) {
    throw std::runtime_error{join_result.error()};
  }
}

play::Result ExplorationRun::run_and_record(const std::string& player, const std::string& command) {
  script_ += format_script_line(player, command);
  play::Result result = runner_.run_line(player, command);
  std::ranges::move(runner_.take_warnings(), std::back_inserter(warnings_));
  return result;
}

play::Result ExplorationRun::require_command(const std::string& command) {
  return run_and_record(player_name, command);
}

play::Result ExplorationRun::try_command(const std::string& command) {
  play::Result result = require_command(command);
  script_ += result ? "" : format_script_line(player_name, "expect refused");
  return result;
}

void ExplorationRun::append_comment(std::string_view comment) {
  script_ += fmt::format("\n# {}\n", comment);
}

bool ExplorationRun::travel_to_entity(EntityId entity) {
  constexpr int max_map_transitions = 12;
  if (get_player().is_down()) {
    std::ignore =
        try_command(fmt::format("wait {}", (runner_.get_content().rules.revive_window / 1s) + 1));
  }

  const auto get_goal_map = [&] { return runner_.get_world().locations[entity].map; };
  for (int transition_count = 0;
       transition_count < max_map_transitions && get_map_id() != get_goal_map();
       ++transition_count) {
    const MapId previous_map = get_map_id();
    for (const EntityId id : find_exits_towards(get_goal_map())) {
      const EntityDefinition& exit = runner_.get_content().entities[id];
      if (get_map_id() == previous_map && try_command("goto " + exit.name) &&
          exit.entity_class->role == sim::EntityRole::usable) {
        std::ignore = try_command("press a");
      }
      close_interaction();
    }
    if (get_map_id() == previous_map) {
      return false;
    }
  }
  return get_map_id() == get_goal_map();
}

// Returns the exits of the current map that lie on a shortest route to the map `goal`.
std::vector<EntityId> ExplorationRun::find_exits_towards(MapId goal) const {
  std::set<MapId> nearer_maps{goal};
  std::vector<EntityId> matching_exits;
  for (std::size_t previous_map_count = 0;
       matching_exits.empty() &&
       std::exchange(previous_map_count, nearer_maps.size()) != nearer_maps.size();) {
    std::set<MapId> frontier_maps;
    for (const auto& [entity, destination] : exits_) {
      const MapId source_map = runner_.get_content().entities[entity].map;
      if (nearer_maps.contains(destination.map)) {
        frontier_maps.insert(source_map);
      }
      if (nearer_maps.contains(destination.map) && source_map == get_map_id()) {
        matching_exits.push_back(entity);
      }
    }
    nearer_maps.merge(frontier_maps);
  }
  return matching_exits;
}

void ExplorationRun::begin_step(const ExplorationStep& step) {
  if (step.entity && !travel_to_entity(*step.entity)) {
    return;
  }
  for (const std::string& command : step.commands) {
    if (!step.entity) {
      std::ignore = run_and_record("", command);
    } else if (!try_command(command) && command.starts_with("goto ")) {
      return;
    }
  }
}

void ExplorationRun::run_step(const ExplorationStep& step) {
  begin_step(step);
  close_interaction();
}

bool ExplorationRun::has_looted_since(std::size_t line_index) const {
  const auto& entities = runner_.get_content().entities;
  return std::ranges::any_of(std::span{runner_.get_transcript()}.subspan(line_index),
                             [&](const recording::TranscriptLine& transcript_line) {
                               const auto source = find_by_name(entities, transcript_line.subject);
                               return source && entities[*source].properties.get_flag("hostile");
                             });
}

void ExplorationRun::close_interaction() {
  if (get_view().dialogue_view || get_view().panel) {
    std::ignore = try_command("leave");
  }
}

}  // namespace hearsay::playtest
