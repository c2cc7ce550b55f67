#include "server/playtest/script_query.h"

#include <algorithm>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "server/script/analysis/traversal.h"
#include "server/script/interpreter/evaluator.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"
#include "server/sim/scripting/hooks.h"
#include "server/sim/scripting/script_transaction.h"
#include "shared/core/strings.h"

namespace hearsay::playtest {
namespace {

Json::Value convert_to_json(const Value& value) {
  return std::visit([](const auto& alternative) { return Json::Value{alternative}; }, value);
}

// Removes the quotes from `path`, and splits it at the last slash into a qualifier and a name. The
// qualifier is empty if there is no slash.
std::pair<std::string, std::string> split_qualifier(std::string_view path) {
  std::string text{path};
  std::erase(text, '"');
  const std::size_t slash_index = text.rfind('/');
  if (slash_index == std::string::npos) {
    return {"", text};
  }
  return {text.substr(0, slash_index), text.substr(slash_index + 1)};
}

void require_known_name(bool exists, std::string_view category, std::string_view name) {
  if (!exists) {
    script::throw_script_error(fmt::format("there is no {} {}", category, quote_string(name)));
  }
}

// Throws if `content` has no definition of `type` called `name`. Script functions return 0 or false
// for an unknown name, so a misspelt expectation could otherwise pass.
void validate_query_argument(script::Type type, const std::string& name, const Content& content) {
  using enum script::Type;
  if (type == item) {
    require_known_name(content.items.contains(name), "item", name);
  } else if (type == quest) {
    require_known_name(content.quests.contains(name), "quest", name);
  } else if (type == party_member) {
    require_known_name(content.members.contains(name), "member", name);
  } else if (type == event) {
    require_known_name(content.events.contains(name), "type of event", name);
  } else if (type == object) {
    require_known_name(content.object_types.contains(name), "type of object", name);
  } else if (type == node) {
    require_known_name(content.program.nodes_by_name.contains(name), "node", name);
  } else if (type == entity || type == npc || type == slot || type == point) {
    require_known_name(find_by_name(content.entities, name).has_value(), "entity", name);
  }
}

// Evaluates `expression` in a copy of the world, so that an expectation has no side effects.
Json::Value evaluate_in_world_copy(const script::Expression& expression, World world,
                                   const Content& content, const std::string& player,
                                   const std::string& entity) {
  Output output;
  const sim::StepContext context{world, content, output};
  const Player* owner = world.find_player(player);
  const ActiveConversation conversation{{entity}};
  sim::ScriptTransaction transaction{
      context, owner != nullptr ? world.players.at(owner->get_account_id()) : world.null_player,
      conversation};
  return convert_to_json(script::Evaluator{content.program, transaction}.evaluate(expression));
}

Json::Value evaluate_function_query(std::string_view field, const World& world,
                                    const Content& content, const std::string& player) {
  if (!field.ends_with(')')) {
    script::throw_script_error("write a function call as NAME(ARGUMENT, ARGUMENT)");
  }
  const std::size_t open_index = field.find('(');
  const auto [entity, function] = split_qualifier(field.substr(0, open_index));
  require_known_name(entity.empty() || find_by_name(content.entities, entity), "entity", entity);

  std::vector<Value> arguments;
  for (const std::string_view token :
       script::split_quoted(field.substr(open_index + 1, field.size() - open_index - 2), ", \t")) {
    arguments.emplace_back(std::string{token});
  }
  const script::Expression call =
      sim::make_direct_call(content.program, function, false, arguments);
  const auto& parameters = content.program.get_signature(call).parameters;
  for (std::size_t index = 0; index < parameters.size(); ++index) {
    validate_query_argument(parameters[index].type, script::to_text(arguments[index]), content);
  }
  return evaluate_in_world_copy(call, world, content, player, entity);
}

bool is_variable_assigned(const script::Program& program, const std::string& variable) {
  bool is_assigned = false;
  for (const script::Node& node : program.nodes) {
    for (const script::Statement& statement : node.statements) {
      script::for_each_expression(statement, [&](const script::Expression& subexpression) {
        is_assigned = is_assigned || (subexpression.kind == script::Expression::Kind::assign &&
                                      script::to_text(subexpression.value) == variable);
      });
    }
  }
  return is_assigned;
}

Json::Value read_entity_variable(std::string_view field, const Content& content,
                                 const Player* player) {
  if (player == nullptr) {
    script::throw_script_error("a per-entity variable needs a player");
  }
  const auto [qualifier, variable] = split_qualifier(field);
  const auto [entity, script_name] =
      find_by_name(content.entities, qualifier) || !qualifier.contains('/')
          ? std::pair{qualifier, std::string{}}
          : split_qualifier(qualifier);
  require_known_name(find_by_name(content.entities, entity).has_value(), "entity", entity);
  require_known_name(script_name.empty() || content.program.scripts.contains(script_name), "script",
                     script_name);
  require_known_name(script::get_variable_scope(variable) == script::Scope::dialog &&
                         is_variable_assigned(content.program, variable),
                     "per-entity variable", variable);

  Json::Value result;
  for (const auto& [name, entry] : content.program.scripts) {
    const auto iterator =
        player->character.variables.find(script::get_storage_name(variable, {entity, name}));
    if (iterator == player->character.variables.end() ||
        (!script_name.empty() && name != script_name)) {
      continue;
    }
    if (!result.isNull()) {
      script::throw_script_error(
          fmt::format("several scripts have set {0}; write {1}/SCRIPT/{0}", variable, entity));
    }
    // Dialog JSON stores a number as a string.
    const auto number = parse_number(script::to_text(iterator->second));
    result = number ? Json::Value{*number} : convert_to_json(iterator->second);
  }
  return result;
}

}  // namespace

bool is_script_query(std::string_view field, const Content& content) {
  if (!field.starts_with('$')) {
    // A path in the player's view, such as `npcs.NAME`, may contain a parenthesis, slash or quote
    // after its first dot.
    return field.find_first_of("(/\"") < field.find('.');
  }
  const auto variable = content.program.variables_by_name.find(field);
  return variable != content.program.variables_by_name.end() &&
         content.program.variables[variable->second].formula.has_value();
}

std::expected<Json::Value, std::string> evaluate_script_query(std::string_view field,
                                                              const World& world,
                                                              const Content& content,
                                                              const std::string& player) {
  try {
    if (field.starts_with('$')) {
      return evaluate_in_world_copy(script::make_variable_expression(field, content.program), world,
                                    content, player, "");
    }
    return field.contains('(') ? evaluate_function_query(field, world, content, player)
                               : read_entity_variable(field, content, world.find_player(player));
  } catch (const script::ScriptError& error) {
    return std::unexpected{error.reason};
  }
}

}  // namespace hearsay::playtest
