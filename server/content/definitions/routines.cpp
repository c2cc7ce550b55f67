#include "server/content/definitions/routines.h"

#include <algorithm>
#include <ranges>
#include <regex>
#include <set>

#include <fmt/format.h>

#include "server/content/definitions/builtin_routines.h"
#include "server/model/calendar.h"
#include "server/script/analysis/traversal.h"
#include "server/script/dialog/dialog_string.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

using NodeKind = RoutineNode::Kind;

std::optional<TimeWindow> read_time_window(TableReader& fields) {
  static const std::regex pattern{R"((\d\d?)(?::([0-5]\d))? *(?:-|–|to) *(\d\d?)(?::([0-5]\d))?)"};
  const auto raw_text = fields.read_text("during");
  std::smatch groups;
  const bool is_match = raw_text && std::regex_match(*raw_text, groups, pattern);
  const auto parse_minute_of_day = [&](int group_index) {
    return (minutes_per_hour * std::stoi(groups[group_index])) +
           (groups[group_index + 1].matched ? std::stoi(groups[group_index + 1]) : 0);
  };
  if (is_match && std::max(parse_minute_of_day(1), parse_minute_of_day(3)) <= minutes_per_day) {
    return TimeWindow{parse_minute_of_day(1) % minutes_per_day,
                      parse_minute_of_day(3) % minutes_per_day};
  }
  if (raw_text) {
    fields.reject_field("during", R"(two times of day, such as "22:00-06:00")");
  }
  return std::nullopt;
}

class RoutineTreeReader {
 public:
  explicit RoutineTreeReader(Content& content) : content_{content} {}

  RoutineNodeId read_node(TableReader& fields) {
    RoutineNode node{.time_window = read_time_window(fields),
                     .condition = fields.read_random_condition("if"),
                     .source_location = fields.get_source_location()};
    const int kind_count = read_branches(fields, node) + read_leaf(fields, node);
    if (kind_count > 1 || (kind_count == 0 && fields.find_field("if") == nullptr &&
                           fields.find_field("during") == nullptr)) {
      fields.report_error(
          "needs exactly one of do, wait, sequence, selector, random, repeat and subtree");
    }
    for (const char* guard : {"during", "if"}) {
      node.label += fields.read_text(guard, max_text_bytes)
                        .transform([&](const std::string& text) {
                          return fmt::format(" {} {}", guard, text);
                        })
                        .value_or("");
    }
    if (node.condition) {
      report_player_dependency(*node.condition, node.source_location, fields.get_compilation());
    }
    return content_.routine_nodes.add(std::move(node));
  }

  void link_subtrees(Diagnostics& diagnostics) {
    auto& nodes = content_.routine_nodes;
    script::Graph graph;
    for (RoutineNode& node : nodes) {
      if (const auto it = content_.routines.find(node.name);
          node.kind == NodeKind::subtree && it != content_.routines.end()) {
        node.children = {it->second};
      }
      std::ranges::transform(node.children, std::back_inserter(graph.emplace_back()),
                             std::to_underlying<RoutineNodeId>);
    }

    const script::StronglyConnectedComponents components =
        script::find_strongly_connected_components(graph);
    for (RoutineNodeId id{}; nodes.has_id(id); id = increment_id(id)) {
      if (nodes[id].kind == NodeKind::subtree && components.is_on_cycle(std::to_underlying(id))) {
        diagnostics.add_error(
            nodes[id].source_location,
            fmt::format("the routine {} includes itself", quote_string(nodes[id].name)));
      }
    }
  }

 private:
  // Reads the child nodes in `fields` into `node`. Returns the number of composite node kinds that
  // `fields` specifies.
  int read_branches(TableReader& fields, RoutineNode& node) {
    int kind_count = 0;
    for (const auto& [name, kind] : {std::pair{"sequence", NodeKind::sequence},
                                     {"selector", NodeKind::selector},
                                     {"random", NodeKind::random},
                                     {"repeat", NodeKind::repeat}}) {
      fields.for_each_in_list(name, max_branches, [&](TableReader& child) {
        node.children.push_back(read_node(child));
      });
      if (fields.find_field(name) != nullptr) {
        node.kind = kind;
        node.label = name;
        ++kind_count;
      }
    }
    if (kind_count > 0 && node.children.empty()) {
      fields.report_error("has no nodes in its " + node.label);
    }
    node.repeat_count =
        node.kind == NodeKind::repeat ? fields.read_count("times", 1).value_or(0) : 0;
    return kind_count;
  }

  // Reads the action, wait or subtree in `fields` into `node`. Returns the number of leaf node
  // kinds that `fields` specifies.
  static int read_leaf(TableReader& fields, RoutineNode& node) {
    int kind_count = 0;
    const auto set_node_kind = [&](NodeKind kind, std::string_view keyword,
                                   const std::string& argument) {
      node.kind = kind;
      node.label = fmt::format("{} {}", keyword, argument);
      ++kind_count;
    };

    if (const auto command = fields.read_text("do", max_text_bytes)) {
      set_node_kind(NodeKind::action, "do", *command);
      read_action(*command, fields, node);
    }
    if (const auto duration_text = fields.read_text("wait")) {
      set_node_kind(NodeKind::wait, "wait", *duration_text);
      node.name = *duration_text == "stay" ? *duration_text : "";
      node.duration = *duration_text == "stay" || *duration_text == "ever"
                          ? std::nullopt
                          : fields.read_duration("wait", 0.05);
    }
    if (const auto routine = fields.read_reference("subtree", script::Type::routine)) {
      set_node_kind(NodeKind::subtree, "subtree", node.name = *routine);
    }
    return kind_count;
  }

  static void read_action(const std::string& command, TableReader& fields, RoutineNode& node) {
    const SourceLocation& position = fields.find_field("do")->position;
    node.waits_for_completion = fields.read_flag("waits").value_or(true);
    node.actions = script::parse_dialog_string(
                       '!' + command, [&](std::string_view /*substring*/) { return position; },
                       fields.get_compilation())
                       .line.actions;
    for (const script::Expression& action : node.actions) {
      report_player_dependency(action, position, fields.get_compilation());
    }
  }

  static void report_player_dependency(const script::Expression& expression,
                                       const SourceLocation& position,
                                       script::Compilation& compilation) {
    script::for_each_expression(expression, [&](const script::Expression& subexpression) {
      if (const std::string name =
              script::find_player_dependency(subexpression, compilation.program);
          !name.empty()) {
        compilation.diagnostics.add_error(
            position, fmt::format("{} needs a player, and a routine has none", quote_string(name)));
      }
    });
  }

  Content& content_;
};

Animation read_animation(const std::string& name, TableReader& fields) {
  Animation animation{.name = name,
                      .prop_tick = fields.read_duration("prop_at", 0).value_or(Ticks{}),
                      .sound_tick = fields.read_duration("sound_at", 0),
                      .particles_tick = fields.read_duration("particles_at", 0)};
  animation.duration = fields.read_duration("length", 0.05).value_or(animation.duration);
  for (const std::string& stance : fields.read_list("stances")) {
    const auto* it = std::ranges::find(stance_names, stance);
    if (it == stance_names.end()) {
      fields.reject_field("stances", fmt::format("a list of {}", fmt::join(stance_names, ", ")));
    } else {
      animation.stances.push_back(static_cast<Stance>(it - stance_names.begin()));
    }
  }
  if (animation.stances.empty()) {
    animation.stances = {Stance::stand};
  }
  return animation;
}

void read_calendar(TableReader& root, Calendar& calendar) {
  if (const TomlTable* table = root.find_subtable("calendar")) {
    TableReader fields{*table, "[calendar]", root.get_compilation()};
    calendar.days_in_year = fields.read_count("days_in_year", 1).value_or(calendar.days_in_year);
    if (Items weather = fields.read_item_counts("weather", script::Type::text); !weather.empty()) {
      calendar.weather_weights = std::move(weather);
    }
    fields.report_unknown_keys();
  }

  std::set<int> holiday_days;
  root.for_each_named_table("holiday", [&](const std::string& name, TableReader& fields) {
    const auto day = fields.read_count("day", 1, calendar.days_in_year);
    calendar.holidays[name] = {fields.read_text("name").value_or(name), day.value_or(1)};
    if (fields.find_field("day") == nullptr || (day && !holiday_days.insert(*day).second)) {
      fields.report_error("needs a `day` that no other holiday uses");
    }
  });
}

}  // namespace

void read_routines(TableReader& root, Content& content) {
  script::Compilation& compilation = root.get_compilation();
  RoutineTreeReader tree_reader{content};
  SortedMap<std::string, Animation> animations;
  const auto read_definitions = [&](TableReader& tables) {
    tables.for_each_named_table("routine", [&](const std::string& name, TableReader& fields) {
      content.routines[name] = tree_reader.read_node(fields);
    });
    tables.for_each_named_table("animation", [&](const std::string& name, TableReader& fields) {
      animations[name] = read_animation(name, fields);
    });
  };

  // The built-in routines are compiled with an empty `compilation.cues`, so that a user-defined cue
  // cannot shadow a command that they call.
  TomlTable builtin_table;
  merge_toml(
      SourceFile::open("(ready-made)", builtin_routines_toml, compilation.diagnostics).value(),
      builtin_table, compilation.diagnostics);
  TableReader builtin_reader{builtin_table, "a world", compilation};
  const auto cues = std::exchange(compilation.cues, {});
  read_definitions(builtin_reader);
  compilation.cues = cues;

  read_definitions(root);
  tree_reader.link_subtrees(compilation.diagnostics);
  std::ranges::move(std::views::values(animations), std::back_inserter(content.animations));
  read_calendar(root, content.calendar);
}

}  // namespace hearsay::content
