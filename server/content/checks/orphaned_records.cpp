#include "server/content/checks/orphaned_records.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/core.h>

#include "server/content/definitions/renames.h"
#include "server/script/program/statement_lookup.h"
#include "server/sim/reload/record_migration.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

std::string describe_if_missing(bool exists, std::string_view kind, std::string_view name) {
  return exists ? "" : fmt::format("the {} {} is gone", kind, quote_string(name));
}

}  // namespace

OrphanCounter::OrphanCounter(const Content& content)
    : content_{content}, used_variables_{collect_used_variables(content)} {}

void OrphanCounter::count_orphans(Character records, int player_count) {
  std::vector<RecordChange> discarded_changes;
  sim::migrate_records(content_, records, discarded_changes);

  const auto record_orphan = [&](const std::string& description) {
    if (!description.empty()) {
      counts_[description] += player_count;
    }
  };
  const std::string& map = records.character_state.map;
  record_orphan(describe_if_missing(map.empty() || find_by_name(content_.maps, map), "map", map));
  for (const auto& [item, count] : records.items) {
    record_orphan(describe_if_missing(content_.items.contains(item), "item", item));
  }
  for (const auto& [quest, state] : records.quests) {
    record_orphan(describe_if_missing(content_.quests.contains(quest), "quest", quest));
  }
  for (const auto& [stock, state] : records.stock_states) {
    const std::string shop = stock.substr(0, stock.find('/'));
    const std::string item = stock.substr(stock.find('/') + 1);
    record_orphan(content_.shops.contains(shop)
                      ? describe_if_missing(content_.items.contains(item), "item", item)
                      : describe_if_missing(false, "shop", shop));
  }
  for (const auto& [member, member_state] : records.party) {
    record_orphan(
        describe_if_missing(member.empty() || content_.members.contains(member), "member", member));
  }
  for (const auto& [variable, value] : records.variables) {
    record_orphan(describe_orphan(variable));
  }
  for (const auto& [key, cursor] : records.script_cursors) {
    record_orphan(describe_orphan(key, cursor));
  }
  for (const auto& [entity, state] : records.entity_states) {
    record_orphan(
        describe_if_missing(find_by_name(content_.entities, entity).has_value(), "thing", entity));
  }
  for (const auto& [npc, dialog] : records.dialogs) {
    record_orphan(describe_orphan({npc, dialog}, {}));
  }
}

std::string OrphanCounter::describe_orphan(const ScriptKey& key, const ScriptCursor& cursor) const {
  const script::Program& program = content_.program;
  const auto entry = program.scripts.find(key.script);
  if (entry == program.scripts.end()) {
    return describe_if_missing(false, "script", key.script);
  }

  const auto is_unresolved = [&](const StatementReference& statement_reference) {
    return !resolve_statement_reference(program, entry->second, statement_reference);
  };
  if (!cursor.is_finished && (is_unresolved(cursor.current_statement) ||
                              std::ranges::any_of(cursor.detour_stack, is_unresolved))) {
    return describe_if_missing(false, "saved place in", cursor.current_statement.node);
  }
  return describe_if_missing(find_by_name(content_.entities, key.entity).has_value(), "thing",
                             key.entity);
}

std::string OrphanCounter::describe_orphan(const std::string& variable) const {
  const std::vector<std::string_view> segments = split_string(variable, "/");
  if (segments.size() < 2 || segments[0] == "$seen") {
    return describe_if_missing(segments.size() > 1 || used_variables_.contains(variable),
                               "variable", variable);
  }
  if (segments[0] == "$once") {
    return describe_if_missing(used_variables_.contains(variable), "once in", segments[1]);
  }
  if (segments[0] == "$visits") {
    return describe_if_missing(content_.program.nodes_by_name.contains(std::string{segments[1]}),
                               "node", segments[1]);
  }
  return describe_if_missing(used_variables_.contains(std::string{segments.back()}), "variable",
                             segments.back());
}

}  // namespace hearsay::content
