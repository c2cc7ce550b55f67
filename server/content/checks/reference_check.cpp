#include "server/content/checks/reference_check.h"

#include <algorithm>
#include <cstdint>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "server/script/analysis/traversal.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/movement/warping.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

using script::Type;

class ReferenceChecker {
 public:
  ReferenceChecker(const Content& content, const AssetLoader& assets,
                   const FailedInputs& failed_inputs, Diagnostics& diagnostics)
      : content_{content},
        assets_{assets},
        failed_inputs_{failed_inputs},
        diagnostics_{diagnostics} {}

  void check_reference(const script::ContentReference& reference) const {
    const auto& scripts = content_.program.scripts;
    switch (reference.type) {
      case Type::item:
        expect_definition(content_.items, reference, "item");
        break;
      case Type::object:
        expect_definition(content_.object_types, reference, "type of object");
        break;
      case Type::routine:
        expect_exists(content_.routines.contains(reference.name) ||
                          to_lower_case(reference.name) == "none" ||
                          to_lower_case(reference.name) == "wander" || failed_inputs_.settings,
                      reference, "routine", std::views::keys(content_.routines));
        break;
      case Type::animation:
        expect_exists(find_by_name(content_.animations, reference.name) || failed_inputs_.settings,
                      reference, "animation",
                      std::views::transform(content_.animations, &Animation::name));
        break;
      case Type::point:
        check_entity(reference, "action point or mount", [](const EntityDefinition& entity) {
          return entity.action_point.has_value();
        });
        break;
      case Type::point_type:
        check_point_type(reference);
        break;
      case Type::npc_hook:
      case Type::hook:
        check_hook_script(reference);
        [[fallthrough]];
      case Type::script:
        expect_exists(
            scripts.contains(reference.name) || failed_inputs_.scripts.contains(reference.name),
            reference, "dialog or node", std::views::keys(scripts));
        break;
      case Type::node:
        check_node(reference);
        break;
      case Type::sound:
      case Type::voice:
        expect_exists(content_.sounds.contains(reference.name) || is_built_in_sound(reference.name),
                      reference, "sound", assets_.get_sound_names());
        break;
      case Type::world_variable:
        expect_exists(reference.name.starts_with("$world_"), reference, "$world_ variable",
                      std::views::keys(content_.program.variables_by_name));
        break;
      case Type::quest:
        expect_definition(content_.quests, reference, "quest");
        break;
      case Type::shop:
        expect_definition(content_.shops, reference, "shop");
        break;
      case Type::trade:
        expect_definition(content_.trades, reference, "trade table");
        break;
      case Type::party_member:
        expect_definition(content_.members, reference, "member");
        break;
      case Type::event:
      case Type::recorded_event:
        expect_definition(content_.events, reference, "type of event");
        break;
      case Type::event_field:
        check_field(reference);
        break;
      case Type::text:
      case Type::signal:
        break;
      case Type::entity_or_map:
        check_destination(reference);
        break;
      case Type::npc:
        check_entity(reference, "NPC",
                     [](const EntityDefinition& entity) { return entity.body.has_value(); });
        break;
      case Type::slot:
        check_entity(reference, "slot", [](const EntityDefinition& entity) {
          return entity.entity_class->name == "slot";
        });
        break;
      default:
        check_entity(reference, "thing or NPC",
                     [](const EntityDefinition& /*entity*/) { return true; });
        break;
    }
  }

 private:
  static bool is_built_in_sound(std::string_view name) {
    return std::ranges::count(builtin_sounds, name) > 0;
  }

  void expect_exists(bool exists, const script::ContentReference& reference,
                     std::string_view type_name, auto&& known_names) const {
    if (!exists) {
      diagnostics_.add_error(reference.position,
                             fmt::format("no {} {}{}", type_name, quote_string(reference.name),
                                         format_suggestion(reference.name, known_names)));
    }
  }

  void expect_definition(const auto& definitions, const script::ContentReference& reference,
                         std::string_view type_name) const {
    expect_exists(definitions.contains(reference.name) || failed_inputs_.settings, reference,
                  type_name, std::views::keys(definitions));
  }

  // Reports a warning if the node `reference.name` does not exist. This is not an error, because
  // Yarn allows a script to query an undefined node.
  void check_node(const script::ContentReference& reference) const {
    if (!content_.program.nodes_by_name.contains(reference.name)) {
      diagnostics_.add_warning(
          reference.position,
          fmt::format(
              "no node {}{}", quote_string(reference.name),
              format_suggestion(reference.name, std::views::keys(content_.program.scripts))));
    }
  }

  void check_field(const script::ContentReference& reference) const {
    std::set<std::string_view> fields{event_text_fields.begin(), event_text_fields.end()};
    fields.insert(reaction_fields.begin(), reaction_fields.end());
    expect_exists(fields.contains(reference.name), reference, "event has the field", fields);
  }

  void check_point_type(const script::ContentReference& reference) const {
    std::set<std::string> types;
    for (const EntityDefinition& entity : content_.entities) {
      if (entity.action_point && !entity.body) {
        types.insert(entity.action_point->type);
      }
    }
    expect_exists(types.contains(reference.name) || failed_inputs_.maps, reference,
                  "action point has the action", types);
  }

  void check_entity(const script::ContentReference& reference, std::string_view type_name,
                    bool (*is_expected_type)(const EntityDefinition&)) const {
    const auto id = find_by_name(content_.entities, reference.name);
    if (!(id && is_expected_type(content_.entities[*id])) && !failed_inputs_.maps) {
      expect_exists(false, reference, type_name, list_entity_names(is_expected_type));
    }
  }

  void check_destination(const script::ContentReference& reference) const {
    if (failed_inputs_.maps || sim::resolve_warp_destination(content_, reference.name)) {
      return;
    }

    if (find_by_name(content_.entities, reference.name)) {
      diagnostics_.add_error(
          reference.position,
          fmt::format("{} has no walkable area within {} m; move it out of the wall",
                      quote_string(reference.name), sim::max_landing_distance / metre));
    } else if (find_by_name(content_.maps, reference.name)) {
      diagnostics_.add_error(
          reference.position,
          fmt::format("the map {} has no start; give it one, or name a marker on it",
                      quote_string(reference.name)));
    } else {
      std::vector<std::string_view> known_names =
          list_entity_names([](const EntityDefinition& /*entity*/) { return true; });
      std::ranges::transform(content_.maps, std::back_inserter(known_names), &Map::name);
      const std::string hint = format_suggestion_from_list(reference.name, known_names);
      diagnostics_.add_error(
          reference.position,
          fmt::format("no thing or map {} for {} to lead to{}", quote_string(reference.name),
                      reference.owner.empty() ? "this" : reference.owner,
                      hint.empty() ? "; place a marker with that name" : hint));
    }
  }

  void check_hook_script(const script::ContentReference& reference) const {
    const script::Program& program = content_.program;
    const auto entry = program.scripts.find(reference.name);
    std::set<std::pair<script::NodeId, std::uint32_t>> visited_addresses;

    for (auto pending_addresses = entry == program.scripts.end()
                                      ? std::vector<script::Address>{}
                                      : std::vector{script::Address{entry->second}};
         !pending_addresses.empty();) {
      const script::Address address = pending_addresses.back();
      pending_addresses.pop_back();
      const script::Line* line = program.find_line(address);
      if ((line != nullptr && line->kind != script::Line::Kind::silent) ||
          std::holds_alternative<script::Wait>(program[address].action) ||
          script::has_trait(program[address], script::Trait::suspends, program)) {
        diagnostics_.add_error(
            reference.position,
            fmt::format("{} runs as a hook, so it cannot show a line "
                        "or wait, as it does at {}; use a banner",
                        quote_string(reference.name), to_string(program.get_location(address))));
        return;
      }
      script::for_each_expression(program[address], [&](const script::Expression& expression) {
        if (const std::string name = reference.type == Type::npc_hook
                                         ? script::find_player_dependency(expression, program)
                                         : "";
            !name.empty()) {
          diagnostics_.add_error(
              program.get_location(address),
              fmt::format("{} needs a player, and an action point's hook has none",
                          quote_string(name)));
        }
      });
      if (visited_addresses.emplace(address.node, address.index).second) {
        std::ranges::copy(script::get_successor_addresses(program, address),
                          std::back_inserter(pending_addresses));
      }
    }
  }

  [[nodiscard]] std::vector<std::string_view> list_entity_names(const auto& predicate) const {
    std::vector<std::string_view> names;
    for (const EntityDefinition& entity : content_.entities) {
      if (predicate(entity)) {
        names.emplace_back(entity.name);
      }
    }
    return names;
  }

  const Content& content_;
  const AssetLoader& assets_;
  const FailedInputs& failed_inputs_;
  Diagnostics& diagnostics_;
};

}  // namespace

void check_references(std::span<const script::ContentReference> references, const Content& content,
                      const AssetLoader& assets, const FailedInputs& failed_inputs,
                      Diagnostics& diagnostics) {
  const ReferenceChecker checker{content, assets, failed_inputs, diagnostics};
  for (const script::ContentReference& reference : references) {
    checker.check_reference(reference);
  }
}

}  // namespace hearsay::content
