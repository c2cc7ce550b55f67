#include "server/content/external_expressions.h"

namespace hearsay::content {

std::vector<script::ExternalCondition> collect_external_expressions(
    const Content& content, const std::function<SourceLocation(EntityId)>& get_entity_location) {
  std::vector<script::ExternalCondition> expressions;
  for (EntityId id{}; content.entities.has_id(id); id = increment_id(id)) {
    if (const auto& condition = content.entities[id].condition) {
      expressions.push_back({&*condition, get_entity_location(id)});
    }
  }
  for (const RoutineNode& node : content.routine_nodes) {
    if (node.condition) {
      expressions.push_back({&*node.condition, node.source_location});
    }
    for (const script::Expression& action : node.actions) {
      expressions.push_back({&action, node.source_location});
    }
  }
  for (const auto& [name, quest] : content.quests) {
    if (quest.condition) {
      expressions.push_back({&*quest.condition, quest.source_location});
    }
  }
  return expressions;
}

}  // namespace hearsay::content
