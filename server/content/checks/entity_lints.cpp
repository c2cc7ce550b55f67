#include "server/content/checks/entity_lints.h"

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/script/analysis/traversal.h"
#include "server/script/program/values.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/movement/warping.h"
#include "server/sim/scripting/command.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

// Returns a map from the name of each script that a non-NPC entity runs to a description of the
// first such entity.
std::map<std::string, std::string> find_scripts_without_npc(const Content& content) {
  std::map<std::string, std::string> owners;
  for (const EntityDefinition& entity : content.entities) {
    for (const sim::PropertyDefinition& property_definition : entity.entity_class->properties) {
      const bool is_script = property_definition.reference_type == script::Type::script ||
                             property_definition.reference_type == script::Type::hook;
      if (is_script && !entity.body &&
          !entity.properties.get_string(property_definition.name).empty()) {
        owners.try_emplace(
            entity.properties.get_string(property_definition.name),
            fmt::format("{} {}", entity.entity_class->name, quote_string(entity.name)));
      }
    }
  }
  return owners;
}

class NpcCommandLinter {
 public:
  NpcCommandLinter(const script::Program& program, Diagnostics& diagnostics)
      : program_{program}, diagnostics_{diagnostics} {
    for (const sim::Command& command : sim::get_own_npc_commands()) {
      npc_commands_.insert(command.signature.name);
    }
  }

  // Checks every statement that is reachable from the script `name`. `owner` describes the entity
  // that runs the script. A statement that is reachable from several scripts is reported once.
  void check_script(const std::string& name, const std::string& owner) {
    enqueue_script(name);
    while (!pending_addresses_.empty()) {
      const script::Address address = pending_addresses_.back();
      pending_addresses_.pop_back();
      if (visited_addresses_.emplace(address.node, address.index).second) {
        script::for_each_expression(program_[address], [&](const script::Expression& expression) {
          check_expression(expression, address, owner);
        });
        const std::vector<script::Address> successors =
            script::get_successor_addresses(program_, address);
        pending_addresses_.insert(pending_addresses_.end(), successors.begin(), successors.end());
      }
    }
  }

 private:
  void enqueue_script(const std::string& name) {
    if (const auto entry = program_.scripts.find(name); entry != program_.scripts.end()) {
      pending_addresses_.push_back({entry->second});
    }
  }

  void check_expression(const script::Expression& expression, script::Address address,
                        const std::string& owner) {
    if (expression.kind != script::Expression::Kind::call) {
      return;
    }
    const std::string_view command = program_.get_signature(expression).name;
    if (npc_commands_.contains(command)) {
      diagnostics_.add_warning(
          program_.get_location(address),
          fmt::format("{} needs an NPC, but {} runs this script; move the command to "
                      "an NPC's script or routine",
                      quote_string(command), owner));
    } else if (command == "play_lines" &&
               expression.operands.at(0).kind == script::Expression::Kind::constant) {
      enqueue_script(script::to_text(expression.operands[0].value));
    }
  }

  const script::Program& program_;
  Diagnostics& diagnostics_;
  std::set<std::string_view> npc_commands_;
  std::set<std::pair<script::NodeId, std::uint32_t>> visited_addresses_;
  std::vector<script::Address> pending_addresses_;
};

// Returns the locations of the `start` entities on the start map and of the warp destinations in
// `references`, keyed by entity or map name.
std::map<std::string, Location> find_arrival_points(
    const Content& content, std::span<const script::ContentReference> references) {
  std::map<std::string, Location> points;
  for (const EntityDefinition& entity : content.entities) {
    if (entity.entity_class->name == "start" && entity.map == content.start_map) {
      points.emplace(entity.name, Location{entity.map, entity.position});
    }
  }
  for (const script::ContentReference& reference : references) {
    if (reference.type != script::Type::entity_or_map || points.contains(reference.name)) {
      continue;
    }
    if (const auto location = sim::resolve_warp_destination(content, reference.name)) {
      points.emplace(reference.name, *location);
    }
  }
  return points;
}

}  // namespace

void lint_entities(const Content& content, const MapLoader& map_loader,
                   std::span<const script::ContentReference> references, Diagnostics& diagnostics) {
  NpcCommandLinter linter{content.program, diagnostics};
  for (const auto& [name, owner] : find_scripts_without_npc(content)) {
    linter.check_script(name, owner);
  }

  const auto arrival_points = find_arrival_points(content, references);
  for (EntityId id{}; content.entities.has_id(id); id = increment_id(id)) {
    const EntityDefinition& entity = content.entities[id];
    if (entity.entity_class->name != "trigger" || entity.script.empty()) {
      continue;
    }
    for (const auto& [name, location] : arrival_points) {
      if (location.map == entity.map && is_in_zone(entity, location.position)) {
        diagnostics.add_warning(
            map_loader.get_source_location(id),
            fmt::format("trigger {} contains the arrival point {}, and does not run for "
                        "a player who arrives inside it; move one of them",
                        quote_string(entity.name), quote_string(name)));
      }
    }
  }
}

}  // namespace hearsay::content
