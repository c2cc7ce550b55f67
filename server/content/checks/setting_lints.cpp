#include "server/content/checks/setting_lints.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include <fmt/format.h>

#include "server/script/analysis/traversal.h"
#include "server/script/program/values.h"
#include "server/sim/conversation/default_script.h"
#include "server/sim/entities/entity_class.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

struct IgnoreRule {
  // The name of the entity class to which the rule applies. An empty name matches every class.
  std::string_view class_name;
  bool (*is_applicable)(const EntityDefinition&) = nullptr;
  std::string_view reason;
  std::vector<std::string_view> settings;
};

bool has_text_setting(const EntityDefinition& entity, std::string_view name) {
  return !entity.properties.get_string(name).empty();
}

bool has_custom_script(const EntityDefinition& entity) {
  return has_text_setting(entity, "script") && entity.script != sim::default_script_name;
}

// Returns the rules that identify ignored settings. For each setting, the first applicable rule
// supplies the `reason` in the warning.
std::vector<IgnoreRule> make_ignore_rules() {
  return {
      {"npc",
       [](const EntityDefinition& npc) { return !npc.properties.get_flag("hostile"); },
       "it is not hostile",
       {"health", "attack", "cooldown", "speed", "sight", "leash", "respawn", "experience",
        "loot"}},
      {"npc",
       [](const EntityDefinition& npc) { return npc.properties.get_flag("hostile"); },
       "a hostile NPC cannot be talked to",
       {"verb", "extra_verbs", "range", "script", "dialogue", "quest", "accepted_dialogue",
        "declined_dialogue", "in_progress_dialogue", "turn_in_dialogue", "shop", "trade", "recruit",
        "recruit_after", "on_focus", "on_unfocus"}},
      {"npc",
       [](const EntityDefinition& npc) { return npc.properties.get_flag("hostile"); },
       "a hostile NPC uses `respawn`",
       {"reset"}},
      {"npc",
       has_custom_script,
       "its `script` replaces the standard talk",
       {"accepted_dialogue", "declined_dialogue", "in_progress_dialogue", "turn_in_dialogue",
        "shop", "recruit", "recruit_after"}},
      {"npc",
       [](const EntityDefinition& npc) { return !has_text_setting(npc, "quest"); },
       "it has no `quest`",
       {"accepted_dialogue", "declined_dialogue", "in_progress_dialogue", "turn_in_dialogue"}},
      {"npc",
       [](const EntityDefinition& npc) { return !has_text_setting(npc, "recruit"); },
       "it has no `recruit`",
       {"recruit_after"}},
      {"", has_custom_script, "it has a `script`", {"dialogue"}},
      {"door",
       [](const EntityDefinition& door) { return has_text_setting(door, "to"); },
       "a door with `to` is not a barrier",
       {"low"}},
      {"slot",
       [](const EntityDefinition& slot) { return slot.properties.get_flag("home"); },
       "a `home` slot accepts only its own object",
       {"accepts"}},
      {"object",
       [](const EntityDefinition& /*object*/) { return true; },
       "it is always shared",
       {"shared"}},
      {"action_point",
       [](const EntityDefinition& point) { return !has_text_setting(point, "prop"); },
       "it has no `prop`",
       {"hand"}},
  };
}

bool has_default_value(const EntityDefinition& entity,
                       const sim::PropertyDefinition& property_definition) {
  const std::int32_t number = entity.properties.get_number(property_definition.name);
  const double default_number = parse_number(property_definition.default_value).value_or(0);
  switch (property_definition.type) {
    case sim::PropertyType::boolean:
      return (number != 0) == (property_definition.default_value == "true");
    case sim::PropertyType::integer:
      return number == std::lround(default_number);
    case sim::PropertyType::decimal:
      return number == std::lround(default_number * metre);
    case sim::PropertyType::seconds:
      return number == std::lround(default_number * ticks_per_second);
    case sim::PropertyType::item_list:
      return entity.properties.get_items(property_definition.name).empty();
    default:
      return entity.properties.get_string(property_definition.name) ==
             property_definition.default_value;
  }
}

// The set of settings that user-defined scripts can read through the script functions `setting` and
// `lines_for`.
class ScriptSettingReads {
 public:
  explicit ScriptSettingReads(const script::Program& program) {
    for (const script::Node& node : program.nodes) {
      if (node.name == sim::default_script_name) {
        continue;
      }
      for (const script::Statement& statement : node.statements) {
        add_statement(statement, program);
      }
    }
  }

  [[nodiscard]] bool contains(const sim::PropertyDefinition& property_definition) const {
    const bool is_text = property_definition.type == sim::PropertyType::string ||
                         property_definition.type == sim::PropertyType::name_list;
    return is_text && (may_read_any_setting_ || names_.contains(property_definition.name) ||
                       (reads_dialogues_ && property_definition.name.ends_with("dialogue")));
  }

 private:
  void add_statement(const script::Statement& statement, const script::Program& program) {
    const auto* jump = std::get_if<script::Jump>(&statement.action);
    const auto* target = jump != nullptr ? std::get_if<script::NodeId>(&jump->target) : nullptr;
    if (target != nullptr && program.nodes[*target].name == sim::default_script_name) {
      may_read_any_setting_ = true;
    }
    script::for_each_expression(statement, [&](const script::Expression& subexpression) {
      if (subexpression.kind == script::Expression::Kind::call && !subexpression.operands.empty()) {
        add_call(program.get_signature(subexpression).name, subexpression.operands[0]);
      }
    });
  }

  void add_call(std::string_view function, const script::Expression& argument) {
    const bool is_constant = argument.kind == script::Expression::Kind::constant;
    const std::string text = is_constant ? script::to_text(argument.value) : "";
    if (function == "lines_for") {
      reads_dialogues_ = true;
    } else if (function == "setting" && is_constant) {
      names_.insert(text);
    } else if (function == "setting" || text == sim::default_script_name) {
      may_read_any_setting_ = true;
    }
  }

  std::set<std::string, std::less<>> names_;
  bool reads_dialogues_ = false;
  bool may_read_any_setting_ = false;
};

}  // namespace

void lint_settings(const Content& content, const MapLoader& map_loader, Diagnostics& diagnostics) {
  const std::vector<IgnoreRule> rules = make_ignore_rules();
  const ScriptSettingReads script_reads{content.program};
  for (EntityId id{}; content.entities.has_id(id); id = increment_id(id)) {
    const EntityDefinition& entity = content.entities[id];
    for (const sim::PropertyDefinition& property_definition : entity.entity_class->properties) {
      if (!entity.properties.entries.contains(property_definition.name) ||
          has_default_value(entity, property_definition) ||
          script_reads.contains(property_definition)) {
        continue;
      }
      const auto rule = std::ranges::find_if(rules, [&](const IgnoreRule& candidate) {
        return (candidate.class_name.empty() ||
                candidate.class_name == entity.entity_class->name) &&
               std::ranges::count(candidate.settings, property_definition.name) > 0 &&
               candidate.is_applicable(entity);
      });
      if (rule != rules.end()) {
        diagnostics.add_warning(map_loader.get_source_location(id),
                                fmt::format("{} {} ignores the setting {}, because {}",
                                            entity.entity_class->name, quote_string(entity.name),
                                            quote_string(property_definition.name), rule->reason));
      }
    }
  }
}

}  // namespace hearsay::content
