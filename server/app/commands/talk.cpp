#include <algorithm>
#include <iostream>
#include <map>
#include <random>
#include <ranges>

#include <fmt/format.h>
#include <spdlog/spdlog.h>

#include "client/play/report.h"
#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/content/dialogue_sandbox.h"
#include "server/playtest/in_process_server.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"
#include "server/sim/conversation/default_script.h"
#include "shared/core/strings.h"

namespace hearsay::app {
namespace {

// The timeout for a script pause. When it expires, the command returns with the script still
// suspended.
constexpr Time max_pause_duration = 10min;

ScriptKey find_script_in_files(const Content& content, const ConversationOptions& options) {
  const std::string& file = options.files.front();
  const script::Program& program = content.program;
  const auto first_node = std::ranges::find(program.nodes, file, &script::Node::file);
  if (first_node == program.nodes.end()) {
    throw std::runtime_error{fmt::format("{} contains no script", file)};
  }

  const std::string stem = content::get_file_stem(file);
  if (!first_node->is_yarn) {
    return {stem, stem};
  }
  return {stem, program.scripts.contains("Start") ? "Start" : first_node->name};
}

// Returns the entity and script that `name` identifies. `name` is an entity name or a script name.
ScriptKey find_script_in_world(const Content& content, const std::string& name) {
  if (const auto entity = find_by_name(content.entities, name)) {
    const EntityDefinition& speaker = content.entities[*entity];
    return {name, speaker.script == sim::default_script_name
                      ? speaker.properties.get_string("dialogue")
                      : speaker.script};
  }
  const auto script_owner = std::ranges::find(content.entities, name, &EntityDefinition::script);
  return {script_owner == content.entities.end() ? name : script_owner->name, name};
}

std::pair<std::string, std::string> split_assignment(const std::string& assignment,
                                                     const std::string& default_value) {
  const std::size_t equals_index = assignment.find('=');
  return {assignment.substr(0, equals_index),
          equals_index == std::string::npos ? default_value : assignment.substr(equals_index + 1)};
}

// Returns the record changes for --set and --give. They apply to account id 1, because the player
// is the first to join.
std::vector<RecordChange> build_initial_records(const ConversationOptions& options,
                                                const ScriptKey& key, Content& content) {
  constexpr AccountId player{1};
  std::vector<RecordChange> changes;

  for (const std::string& assignment : options.variable_assignments) {
    auto [name, value] = split_assignment(assignment, "true");
    if (!name.starts_with('$') && content.program.variables_by_name.contains('$' + name)) {
      name.insert(0, 1, '$');
    }
    const auto declaration_index =
        script::make_variable_expression(name, content.program).declaration;
    if (declaration_index &&
        !script::convert_value(value, content.program.variables[*declaration_index])) {
      throw std::runtime_error{
          fmt::format("cannot set {} to {}: the value does not match the declared type", name,
                      quote_string(value))};
    }
    changes.push_back(
        {script::get_variable_scope(name) == script::Scope::world ? AccountId::world : player,
         TableRow<Variables>{script::get_storage_name(name, key), value}});
  }

  for (const std::string& assignment : options.item_assignments) {
    const auto [item, count] = split_assignment(assignment, "1");
    if (options.world.empty()) {
      content.items.try_emplace(item, item);
    }
    const auto number = script::convert_value(count, script::Type::count);
    if (!number || !content.items.contains(item)) {
      throw std::runtime_error{
          fmt::format("cannot give {}{}", quote_string(assignment),
                      number ? format_suggestion(item, std::views::keys(content.items)) : "")};
    }
    changes.push_back(
        {player, TableRow<Items>{item, static_cast<ItemCount>(std::get<double>(*number))}});
  }
  return changes;
}

class DialogueConsole {
 public:
  DialogueConsole(Content content, std::vector<RecordChange> records, const std::string& language)
      : server_{std::make_shared<const Content>(std::move(content)),
                {.seed = std::random_device{}()}},
        client_{server_.add_player("Player", language)} {
    server_.get_writer().submit({std::move(records)});
    server_.get_writer().collect_results();
    server_.restart_server();
    view_ = play::build_report(client_.client, client_.command_runner.run_command("look"));
  }

  void run_json_loop() {
    for (std::string line; std::getline(std::cin, line);) {
      if (!trim_whitespace(line).empty()) {
        std::cout << play::to_json_line(run_command(line)) << std::flush;
      }
    }
  }

  void run_text_loop() {
    std::cout << "(Enter goes on, a number chooses, and Ctrl+D quits.)\n";
    std::string input_line;
    do {
      const Json::Value previous_view = view_;
      const Json::Value response = run_command(expand_shorthand(trim_whitespace(input_line)));
      std::cout << format_item_changes(previous_view, view_) << play::format_report_text(response)
                << (response["speech"].isNull() ? "(The talk is over. Enter starts the next.)\n"
                                                : "")
                << std::flush;
    } while (std::getline(std::cin, input_line));
  }

 private:
  // Expands an empty line to "press a", and a number to "choose NUMBER".
  static std::string expand_shorthand(std::string_view input_line) {
    if (input_line.empty()) {
      return "press a";
    }
    return parse_number(input_line) ? fmt::format("choose {}", input_line)
                                    : std::string{input_line};
  }

  static std::string format_item_changes(const Json::Value& previous_view,
                                         const Json::Value& current_view) {
    std::map<std::string, int> changes;
    for (const auto& [view, sign] : {std::pair{&previous_view, -1}, {&current_view, 1}}) {
      changes["coins"] += sign * (*view)["coins"].asInt();
      for (const std::string& item : (*view)["items"].getMemberNames()) {
        changes[item] += sign * (*view)["items"][item].asInt();
      }
    }

    std::string text;
    for (const auto& [item, change] : changes) {
      text += change == 0 ? "" : fmt::format("({:+} {})\n", change, item);
    }
    return text;
  }

  // Runs `command` and returns the response. The console does not display the world, so waits are
  // fast-forwarded and a banner is reported as a cue.
  Json::Value run_command(std::string_view command) {
    const play::Result result = client_.command_runner.run_command(command);
    for (const Time deadline = server_.get_network().get_time() + max_pause_duration;
         is_paused() && server_.advance_one_batch() < deadline;) {
    }
    view_ = play::build_report(client_.client, result);

    Json::Value response;
    for (const char* name : {"ok", "error", "speech", "cues"}) {
      if (view_.isMember(name)) {
        response[name] = view_[name];
      }
    }
    while (view_["banner"].isString() && view_["speech"].isNull() && !is_paused()) {
      response["cues"].append("banner " + view_["banner"].asString());
      view_ = play::build_report(client_.client, client_.command_runner.run_command("press a"));
    }
    return response;
  }

  bool is_paused() {
    const client::WorldConnection* connection = client_.client.get_connection();
    return connection != nullptr && connection->get_view().dialogue_view &&
           connection->get_view().dialogue_view->is_pause;
  }

  playtest::InProcessServer server_;
  playtest::InProcessServer::InProcessClient& client_;
  Json::Value view_;
};

}  // namespace

int run_talk_command(const ConversationOptions& options) {
  spdlog::set_level(spdlog::level::warn);
  spdlog::set_pattern("%v");

  const bool has_world = !options.world.empty();
  const auto loaded_content =
      has_world
          ? playtest::load_world_or_throw(resolve_world_directory(options.world))
          : playtest::require_content(content::load_standalone_files(
                                          content::WorldFiles::create_standalone(options.files)),
                                      "");
  ScriptKey key = has_world ? find_script_in_world(*loaded_content, options.files.front())
                            : find_script_in_files(*loaded_content, options);
  key.script = options.start_node.empty() ? key.script : InternedString{options.start_node};
  if (const auto& scripts = loaded_content->program.scripts; !scripts.contains(key.script)) {
    throw std::runtime_error{fmt::format("there is no script {}{}", quote_string(key.script),
                                         format_suggestion(key.script, std::views::keys(scripts)))};
  }

  Content content = content::create_dialogue_sandbox(*loaded_content, key.entity, key.script);
  std::vector<RecordChange> records = build_initial_records(options, key, content);
  DialogueConsole console{std::move(content), std::move(records), options.language};
  options.as_json ? console.run_json_loop() : console.run_text_loop();
  return 0;
}

}  // namespace hearsay::app
