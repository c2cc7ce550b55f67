#include "server/content/definitions/quests.h"

#include <algorithm>

#include <fmt/format.h>

namespace hearsay::content {
namespace {

Objective read_objective(TableReader& fields) {
  Objective objective{.count = fields.read_count("count", 1).value_or(1),
                      .source_location = fields.get_source_location()};
  int kind_count = 0;
  for (std::size_t kind_index = 0; kind_index < Objective::kind_names.size(); ++kind_index) {
    const std::string_view name = Objective::kind_names[kind_index];
    if (const auto target = name == "collect" ? fields.read_reference(name, script::Type::item)
                                              : fields.read_text(name)) {
      objective.kind = static_cast<Objective::Kind>(kind_index);
      objective.target = *target;
      ++kind_count;
    }
  }
  if (kind_count != 1) {
    fields.report_error(
        fmt::format("needs exactly one of {}", fmt::join(Objective::kind_names, ", ")));
  }
  objective.text = fields.read_text("text", max_text_bytes).value_or(objective.target);
  return objective;
}

QuestStage read_stage(TableReader& fields) {
  constexpr std::array<std::string_view, 2> completion_modes{"all", "any"};
  QuestStage stage{.requires_all_objectives =
                       fields.read_choice("needs", completion_modes).value_or(0) == 0};
  fields.for_each_in_list("objectives", max_objectives, [&](TableReader& entry) {
    Objective objective = read_objective(entry);
    const auto is_duplicate = [&](const Objective& other) {
      return other.kind == objective.kind && other.target == objective.target;
    };
    if (!objective.target.empty() && std::ranges::any_of(stage.objectives, is_duplicate)) {
      entry.report_error(
          "duplicates another objective of its stage; keep one of them and set its `count`");
    }
    stage.objectives.push_back(std::move(objective));
  });
  if (stage.objectives.empty()) {
    fields.report_error("needs objectives");
  }
  return stage;
}

Reward read_reward(TableReader& fields) {
  return {fields.read_items("rewards"),
          fields.read_count("experience", 0, max_stat_value).value_or(0)};
}

Quest read_quest(const std::string& name, TableReader& fields) {
  Quest quest{.title = fields.read_text("title").value_or(name),
              .description = fields.read_text("description", max_text_bytes).value_or(""),
              .condition = fields.read_condition("condition"),
              .reward = read_reward(fields),
              .is_repeatable = fields.read_flag("repeatable").value_or(false),
              .can_be_abandoned = fields.read_flag("can_abandon").value_or(true),
              .source_location = fields.get_source_location()};
  for (const std::string& prerequisite : fields.read_list("after")) {
    const std::size_t colon_index = std::min(prerequisite.find(':'), prerequisite.size());
    quest.prerequisites.push_back(
        {prerequisite.substr(0, colon_index),
         prerequisite.substr(std::min(colon_index + 1, prerequisite.size()))});
    fields.get_compilation().content_references.push_back({script::Type::quest,
                                                           quest.prerequisites.back().quest,
                                                           fields.find_field("after")->position});
  }
  fields.for_each_in_list("stage", max_stages,
                          [&](TableReader& stage) { quest.stages.push_back(read_stage(stage)); });
  fields.for_each_named_table("outcome",
                              [&](const std::string& outcome, TableReader& outcome_fields) {
                                quest.outcomes[outcome] = read_reward(outcome_fields);
                              });
  return quest;
}

}  // namespace

void read_quests(TableReader& root, Content& content) {
  root.for_each_named_table("quest", [&](const std::string& name, TableReader& fields) {
    content.quests[name] = read_quest(name, fields);
  });
}

}  // namespace hearsay::content
