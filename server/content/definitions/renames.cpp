#include "server/content/definitions/renames.h"

#include <algorithm>
#include <functional>
#include <set>

#include <fmt/core.h>

#include "server/content/external_expressions.h"
#include "server/script/analysis/traversal.h"
#include "server/script/program/values.h"

namespace hearsay::content {
namespace {

struct RenameCategory {
  std::string_view name;
  SortedMap<std::string, std::string> RenameTables::* renames;
  std::function<bool(const std::string&)> is_defined;
};

void read_rename_category(const RenameCategory& category, const TomlTable& table,
                          RenameTables& rename_tables, Diagnostics& diagnostics) {
  for (const auto& [name, subtable] : table.tables) {
    diagnostics.add_error(
        subtable.position,
        "former names must be a list, not a table; quote a name that contains a dot");
  }

  for (const Field& field : table.fields) {
    if (!category.is_defined(field.name)) {
      diagnostics.add_error(field.position,
                            fmt::format("there is no {} {}; each key must be a current name",
                                        category.name, quote_string(field.name)));
    }
    for (const std::string& old_name :
         field.literal.empty() ? field.values : std::vector{field.literal}) {
      if (category.is_defined(old_name) ||
          !(rename_tables.*category.renames).try_emplace(old_name, field.name).second) {
        diagnostics.add_error(field.position, fmt::format("{} is or was the name of another {}",
                                                          quote_string(old_name), category.name));
      } else if (category.name == "variable" &&
                 script::get_variable_scope(old_name) != script::get_variable_scope(field.name)) {
        diagnostics.add_error(
            field.position,
            fmt::format("{} has a different scope, so its saved values cannot be migrated",
                        quote_string(old_name)));
      }
    }
  }
}

}  // namespace

RenameTables read_renames(const TomlTable& formerly_table, const Content& content,
                          Diagnostics& diagnostics) {
  const script::Program& program = content.program;
  const std::set<std::string> variables = collect_used_variables(content);
  const std::array<RenameCategory, 8> categories{{
      {"quest", &RenameTables::quests, [&](auto& name) { return content.quests.contains(name); }},
      {"member", &RenameTables::members,
       [&](auto& name) { return content.members.contains(name); }},
      {"item", &RenameTables::items, [&](auto& name) { return content.items.contains(name); }},
      {"thing", &RenameTables::entities,
       [&](auto& name) { return find_by_name(content.entities, name).has_value(); }},
      {"map", &RenameTables::maps,
       [&](auto& name) { return find_by_name(content.maps, name).has_value(); }},
      {"script", &RenameTables::scripts,
       [&](auto& name) { return program.scripts.contains(name); }},
      {"state", &RenameTables::states,
       [&](auto& name) { return program.nodes_by_name.contains(name); }},
      {"variable", &RenameTables::variables, [&](auto& name) { return variables.contains(name); }},
  }};
  const std::string usage_message =
      "former names go in [formerly.KIND], for item, quest, member, thing, map, script, state or "
      "variable";

  RenameTables rename_tables;
  for (const Field& field : formerly_table.fields) {
    diagnostics.add_error(field.position, usage_message);
  }
  for (const auto& [name, table] : formerly_table.tables) {
    if (const auto* category = std::ranges::find(categories, name, &RenameCategory::name);
        category != categories.end()) {
      read_rename_category(*category, table, rename_tables, diagnostics);
    } else {
      diagnostics.add_error(table.position, usage_message);
    }
  }
  return rename_tables;
}

std::set<std::string> collect_used_variables(const Content& content) {
  std::set<std::string> names;
  const auto record_variable = [&](const script::Expression& expression) {
    if (expression.kind == script::Expression::Kind::variable ||
        expression.kind == script::Expression::Kind::assign) {
      names.insert(std::get<std::string>(expression.value));
    }
  };

  for (const script::Variable& variable : content.program.variables) {
    names.insert(variable.name);
  }
  for (const script::Node& node : content.program.nodes) {
    for (const script::Statement& statement : node.statements) {
      script::for_each_expression(statement, record_variable);
    }
  }
  for (const script::ExternalCondition& expression :
       collect_external_expressions(content, [](EntityId /*id*/) { return SourceLocation{}; })) {
    script::for_each_expression(*expression.condition, record_variable);
  }
  return names;
}

}  // namespace hearsay::content
