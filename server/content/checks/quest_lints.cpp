#include "server/content/checks/quest_lints.h"

#include <map>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "server/script/analysis/traversal.h"
#include "server/script/program/values.h"
#include "server/sim/conversation/default_script.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/scripting/extension.h"

namespace hearsay::content {
namespace {

// An index of the command calls in user-defined scripts, keyed by command name and first argument.
// A call of `end_quest` is also indexed under the argument "quest:outcome".
class CommandCallIndex {
 public:
  CommandCallIndex(const Content& content, Diagnostics& diagnostics) : content_{content} {
    constant_calls_.insert(sim::get_extension().declared_calls.begin(),
                           sim::get_extension().declared_calls.end());

    const script::Program& program = content.program;
    const script::ControlFlowGraph control_flow_graph{program};
    for (const script::Address address : control_flow_graph.get_addresses()) {
      script::for_each_expression(program[address], [&](const script::Expression& expression) {
        if (expression.kind == script::Expression::Kind::call && !expression.operands.empty() &&
            program.nodes[address.node].name != sim::default_script_name) {
          record_call(expression, [&](const std::string& message) {
            diagnostics.add_error(program.get_location(address), message);
          });
        }
      });
    }
  }

  // Returns whether a script may call `command` with `name` as its first argument. An argument that
  // is computed at run time matches every `name`.
  [[nodiscard]] bool can_call(std::string_view command, const std::string& name) const {
    return constant_calls_.contains({command, name}) || dynamic_commands_.contains(command);
  }

 private:
  void record_call(const script::Expression& call,
                   const std::function<void(const std::string&)>& report_error) {
    const std::string_view command = content_.program.get_signature(call).name;
    const auto is_constant = [&](std::size_t index) {
      return call.operands[index].kind == script::Expression::Kind::constant;
    };
    const std::string name = script::to_text(call.operands[0].value);
    if (!is_constant(0) || (command == "end_quest" && !is_constant(1))) {
      dynamic_commands_.insert(command);
      return;
    }

    constant_calls_.emplace(command, name);
    if (command == "end_quest") {
      const std::string outcome = script::to_text(call.operands[1].value);
      const auto& outcomes = content_.quests.at(name).outcomes;
      constant_calls_.emplace(command, name + ':' + outcome);
      if (!outcomes.contains(outcome)) {
        report_error(fmt::format("quest {} has no outcome {}{}", quote_string(name),
                                 quote_string(outcome),
                                 format_suggestion(outcome, std::views::keys(outcomes))));
      }
    }
  }

  const Content& content_;
  std::set<std::pair<std::string_view, std::string>> constant_calls_;
  std::set<std::string_view> dynamic_commands_;
};

class QuestLinter {
 public:
  QuestLinter(const Content& content, Diagnostics& diagnostics)
      : content_{content}, diagnostics_{diagnostics}, calls_{content, diagnostics} {
    for (const EntityDefinition& entity : content.entities) {
      record_entity(entity);
    }
    record_table_item_sources();
  }

  void check_quest(const std::string& name, const Quest& quest) {
    const auto add_warning = [&](std::string_view message) {
      diagnostics_.add_warning(quest.source_location,
                               fmt::format("quest {} {}", quote_string(name), message));
    };
    const bool has_quest_giver = quests_with_giver_.contains(name);
    if (!has_quest_giver && !calls_.can_call("offer_quest", name) &&
        !calls_.can_call("start_quest", name)) {
      add_warning("can never start; give it to an NPC as its `quest`, or have a script offer it");
    } else if (!has_quest_giver && !calls_.can_call("turn_in", name) &&
               !calls_.can_call("end_quest", name)) {
      add_warning(
          "can never finish, because no NPC has it as its `quest` and no script calls turn_in or "
          "end_quest");
    }
    for (const auto& [outcome, reward] : quest.outcomes) {
      if (!calls_.can_call("end_quest", fmt::format("{}:{}", name, outcome))) {
        add_warning(
            fmt::format("never ends in {}; have a script call end_quest", quote_string(outcome)));
      }
    }

    check_prerequisites(name, quest);
    for (const QuestStage& stage : quest.stages) {
      for (const Objective& objective : stage.objectives) {
        check_objective(objective);
      }
    }
  }

  void check_for_cycles() const {
    std::map<std::string_view, std::uint32_t> vertex_indexes;
    for (const auto& [name, quest] : content_.quests) {
      vertex_indexes.emplace(name, vertex_indexes.size());
    }
    script::Graph graph(vertex_indexes.size());
    for (const auto& [name, quest] : content_.quests) {
      for (const Prerequisite& prerequisite : quest.prerequisites) {
        graph[vertex_indexes[name]].push_back(vertex_indexes[prerequisite.quest]);
      }
    }

    const script::StronglyConnectedComponents components =
        script::find_strongly_connected_components(graph);
    for (const auto& [name, quest] : content_.quests) {
      if (components.is_on_cycle(vertex_indexes[name])) {
        diagnostics_.add_error(
            quest.source_location,
            fmt::format("quest {} is in a cycle of prerequisites, so it can never start",
                        quote_string(name)));
      }
    }
  }

 private:
  void record_entity(const EntityDefinition& entity) {
    std::optional<Objective::Kind> kind;
    if (entity.properties.get_flag("hostile")) {
      kind = Objective::Kind::defeat;
    } else if (entity.entity_class->name == "location") {
      kind = Objective::Kind::reach;
    } else if (!entity.verbs.empty()) {
      kind = Objective::Kind::talk;
    }
    for (const std::string& tag : kind ? std::span{entity.tags} : std::span<const std::string>{}) {
      ++target_counts_[*kind][tag];
      if (kind == Objective::Kind::defeat && can_respawn(entity)) {
        respawning_tags_.insert(tag);
      }
    }

    const auto& quests = entity.properties.get_strings("quest");
    quests_with_giver_.insert(quests.begin(), quests.end());
    record_obtainable_items(entity.properties.get_items("loot"));
  }

  [[nodiscard]] bool can_respawn(const EntityDefinition& hostile_npc) const {
    return hostile_npc.properties.get_duration("respawn") > Ticks{} || hostile_npc.puzzle ||
           calls_.can_call("enable", hostile_npc.name) ||
           calls_.can_call("reset", hostile_npc.name);
  }

  void record_obtainable_items(const Items& items) {
    for (const auto& [item, count] : items) {
      obtainable_items_.insert(item);
    }
  }

  void record_table_item_sources() {
    for (const auto& [name, quest] : content_.quests) {
      record_obtainable_items(quest.reward.items);
      for (const auto& [outcome, reward] : quest.outcomes) {
        record_obtainable_items(reward.items);
      }
    }
    for (const auto& [name, shop] : content_.shops) {
      for (const ShopItem& shop_item : shop.items_for_sale) {
        obtainable_items_.insert(shop_item.item);
      }
      if (!shop.items_to_buy.empty()) {
        obtainable_items_.insert("coins");
      }
    }
    for (const auto& [name, table] : content_.trades) {
      for (const BarterOffer& barter_offer : table.offers) {
        record_obtainable_items(barter_offer.items_received);
      }
    }
  }

  void check_prerequisites(const std::string& name, const Quest& quest) const {
    std::map<std::string, std::string> required_outcomes;
    for (const auto& [prerequisite, outcome] : quest.prerequisites) {
      const auto& outcomes = content_.quests.at(prerequisite).outcomes;
      if (!outcome.empty() && !outcomes.contains(outcome)) {
        diagnostics_.add_error(quest.source_location,
                               fmt::format("quest {} has no outcome {}{}",
                                           quote_string(prerequisite), quote_string(outcome),
                                           format_suggestion(outcome, std::views::keys(outcomes))));
      } else if (!outcome.empty() &&
                 required_outcomes.try_emplace(prerequisite, outcome).first->second != outcome) {
        diagnostics_.add_error(
            quest.source_location,
            fmt::format("quest {} can never start, because {} cannot have two different outcomes",
                        quote_string(name), quote_string(prerequisite)));
      }
    }
  }

  void check_objective(const Objective& objective) {
    const std::string target = quote_string(objective.target);
    if (objective.kind == Objective::Kind::collect) {
      if (!obtainable_items_.contains(objective.target) &&
          !calls_.can_call("give", objective.target)) {
        diagnostics_.add_warning(
            objective.source_location,
            fmt::format("nothing gives {}, so this objective can never be finished{}", target,
                        sim::get_extension().get_checker_hint()));
      }
    } else if (objective.kind == Objective::Kind::signal) {
      const auto may_send_signal_with = [&](const char* command) {
        return calls_.can_call(command, objective.target);
      };
      if (!may_send_signal_with("signal") && !may_send_signal_with("remember") &&
          !may_send_signal_with("remember_item")) {
        diagnostics_.add_error(objective.source_location,
                               fmt::format("no script sends the signal {}{}", target,
                                           sim::get_extension().get_checker_hint()));
      }
    } else {
      check_objective_targets(objective);
    }
  }

  void check_objective_targets(const Objective& objective) {
    constexpr std::array target_descriptions{"NPC or usable thing", "location", "", "hostile NPC"};
    const auto& target_counts = target_counts_[objective.kind];
    const auto it = target_counts.find(objective.target);
    const char* target_description = target_descriptions.at(std::to_underlying(objective.kind));
    if (it == target_counts.end()) {
      diagnostics_.add_error(
          objective.source_location,
          fmt::format("no {} has the name or tag {}{}", target_description,
                      quote_string(objective.target),
                      format_suggestion(objective.target, std::views::keys(target_counts))));
    } else if (objective.kind != Objective::Kind::defeat && it->second < objective.count) {
      diagnostics_.add_error(
          objective.source_location,
          fmt::format(
              "each {} counts once and only {} of them are {}, so this can never be finished",
              target_description, it->second, quote_string(objective.target)));
    } else if (objective.kind == Objective::Kind::defeat &&
               !respawning_tags_.contains(objective.target)) {
      diagnostics_.add_warning(
          objective.source_location,
          fmt::format("{} never respawns, so no player can finish this objective after "
                      "its first defeat; set its `respawn` above 0",
                      quote_string(objective.target)));
    }
  }

  const Content& content_;
  Diagnostics& diagnostics_;
  CommandCallIndex calls_;
  std::map<Objective::Kind, Items> target_counts_;
  std::set<std::string> respawning_tags_;
  std::set<std::string> quests_with_giver_;
  std::set<std::string> obtainable_items_;
};

}  // namespace

void lint_quests(const Content& content, Diagnostics& diagnostics) {
  if (content.quests.empty()) {
    return;
  }

  QuestLinter linter{content, diagnostics};
  linter.check_for_cycles();
  for (const auto& [name, quest] : content.quests) {
    linter.check_quest(name, quest);
  }
}

}  // namespace hearsay::content
