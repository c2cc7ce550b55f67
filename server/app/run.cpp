#include "server/app/run.h"

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "protocol/transport/address.h"
#include "server/app/subcommands.h"
#include "server/runtime/admin/commands.h"
#include "server/runtime/observability/log.h"
#include "server/sim/scripting/extension.h"
#include "shared/core/cli_main.h"
#include "shared/core/strings.h"

namespace hearsay::app {
namespace {

using SubcommandJob = std::function<int()>;

// Creates and returns the options of `command`. If the command line selects `command`, `*job` is
// set to call `action` with those options.
template <class Options>
Options& bind_subcommand(CLI::App& command, int (*action)(const Options&),
                         const std::shared_ptr<SubcommandJob>& job) {
  const auto options = std::make_shared<Options>();
  command.callback([=] { *job = [=] { return action(*options); }; });
  return *options;
}

void define_settings_file_option(CLI::App& command, ServeOptions& options) {
  command.add_option("--settings", options.settings_file, "The server's settings file")
      ->envname("HEARSAY_SETTINGS");
}

CLI::Option* define_table_option(CLI::App& command, const std::string& flag,
                                 std::string_view summary,
                                 SortedMap<std::string, std::string>& entries,
                                 const std::string& key) {
  return command.add_option_function<std::string>(
      flag, [&entries, key](const std::string& text) { entries[key] = text; },
      std::string{summary});
}

// Adds the command-line option for `setting` to `command`. A secret setting has no option, because
// every user of the machine can read a process's arguments.
void define_setting_option(CLI::App& command, const runtime::SettingDefinition& setting,
                           ServeOptions& options) {
  const std::string name{setting.name};
  std::string flag = name;
  std::ranges::replace(flag, '_', '-');

  if (std::holds_alternative<bool runtime::DaemonSettings::*>(setting.member)) {
    command.add_flag_function(
        "--" + flag + ",!--no-" + flag,
        [&options, name](std::int64_t count) {
          options.flags[name] = count > 0 ? "true" : "false";
        },
        std::string{setting.summary});
  } else if (setting.trait != runtime::SettingDefinition::Trait::secret) {
    define_table_option(command, name == "world" ? name : "--" + flag, setting.summary,
                        options.flags, name)
        ->check([&setting](const std::string& text) {
          runtime::DaemonSettings validation_settings;
          return setting.assign_value(validation_settings, text);
        });
  }
}

void define_serve_subcommands(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  for (const auto& [name, summary, action] :
       {std::tuple{"serve", "Host a world", &run_serve_command},
        {"settings", "Print the settings that `serve` would have", &print_settings}}) {
    CLI::App& command = *app.add_subcommand(name, summary);
    ServeOptions& options = bind_subcommand(command, action, job);
    define_settings_file_option(command, options);
    for (const runtime::SettingDefinition& setting : runtime::get_setting_definitions()) {
      define_setting_option(command, setting, options);
    }
  }
}

void define_new_subcommand(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command = *app.add_subcommand("new", "Make a small world to start from");
  NewOptions& options = bind_subcommand(command, create_world, job);
  command.add_option("folder", options.output_directory, "The directory to create")->required();
  command.add_option(
      "--map", options.map_paths,
      "Make it from copies of these Tiled maps, directories of maps or .world files");
}

void define_preview_subcommand(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command =
      *app.add_subcommand("preview", "Draw a map with its walls, ranges and action points' poses");
  PreviewOptions& options = bind_subcommand(command, run_preview_command, job);
  command.add_option("world", options.world, "The world directory")->required();
  command.add_option("picture", options.image_path, "The PNG to write")->required();
  command.add_option("--map", options.map_name, "The map to draw (default: the start map)");
}

void define_reference_subcommands(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  bind_subcommand(
      *app.add_subcommand("commands", "List the commands and functions that scripts have"),
      print_commands, job);
  bind_subcommand(
      *app.add_subcommand("classes", "List the classes of object for maps, with their settings"),
      print_classes, job);
}

void define_check_subcommand(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command =
      *app.add_subcommand("check", "Report every problem in a world or in single files");
  CheckOptions& options = bind_subcommand(command, run_check_command, job);
  command.add_option("paths", options.paths, "World directories, scripts, maps or string tables")
      ->required();
  command.add_option("--data", options.data_directory,
                     "Also report what the world would orphan in this data directory");
  command.add_flag("--graph", options.draws_graph, "Print the scripts as a Graphviz graph");
  command.add_option("--max-megabytes", options.max_megabytes,
                     "Report an error if loading needs more memory than this");
}

void define_talk_subcommand(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command = *app.add_subcommand("talk", "Play a script in the terminal");
  ConversationOptions& options = bind_subcommand(command, run_talk_command, job);
  command
      .add_option("files", options.files,
                  "The script file and its dependencies; with --world, an entity or script name")
      ->required();
  command.add_option("--world", options.world, "Play within this world");
  command.add_option("--start", options.start_node, "The node or dialog to start at");
  command.add_option("--set", options.variable_assignments, "Start with a variable, as NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--give", options.item_assignments, "Start with an item, as ITEM=COUNT")
      ->allow_extra_args(false);
  command.add_option("--language", options.language, "Read the world in this language");
  command.add_flag("--json", options.as_json, "Answer each play command with one line of JSON");
}

void define_limit_options(CLI::App& command, playtest::ResourceLimits& resource_limits) {
  command
      .add_option("--max-seconds", resource_limits.max_cpu_seconds,
                  "The CPU time limit for each file")
      ->capture_default_str()
      ->check(CLI::Range(1, 1'000'000));
  command
      .add_option("--max-megabytes", resource_limits.max_megabytes,
                  "The memory limit for each file")
      ->capture_default_str()
      ->check(CLI::Range(64, 1'000'000));
}

CLI::Option* define_seconds_option(CLI::App& command, const std::string& name, double& seconds,
                                   const std::string& summary) {
  return command.add_option(name, seconds, summary)->check(CLI::Range(0.0, 1e6));
}

void define_replay_subcommand(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command =
      *app.add_subcommand("replay", "Replay a recording and see whether it matches");
  ReplayOptions& options = bind_subcommand(command, run_replay_command, job);
  command.add_option("file", options.file, "A .rec file")->required();
  command.add_option("--world", options.world, "Replay on this world in place of the recorded one");
  command.add_flag("--transcript", options.prints_transcript,
                   "Print what each player was shown and given");
  CLI::Option* listen_option = command
                                   .add_option("--listen", options.listen_address,
                                               "Serve it to clients to watch, at HOST:PORT")
                                   ->expected(0, 1)
                                   ->default_str(std::string{protocol::default_address})
                                   ->check(protocol::validate_address);
  define_seconds_option(command, "--from", options.start_seconds,
                        "The playback start time, in seconds")
      ->needs(listen_option);
  define_limit_options(command, options.resource_limits);
}

void define_cut_subcommand(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command = *app.add_subcommand(
      "cut", "Extract part of a recording as a standalone recording or a script");
  CutOptions& options = bind_subcommand(command, run_cut_command, job);
  command.add_option("file", options.file, "A .rec file")->required();
  command.add_option("output", options.output_path, "The .rec or .play file to make")->required();
  CLI::Option* mark_option = command
                                 .add_option("--mark", options.mark_number,
                                             "Cut around this mark, as numbered by `replay`")
                                 ->check(CLI::Range(1, 1'000'000));
  define_seconds_option(command, "--before", options.seconds_before, "Seconds before the mark")
      ->capture_default_str()
      ->needs(mark_option);
  define_seconds_option(command, "--after", options.seconds_after, "Seconds after the mark")
      ->capture_default_str()
      ->needs(mark_option);
  define_seconds_option(command, "--from", options.start_seconds,
                        "The start time in seconds, instead of --mark")
      ->excludes(mark_option);
  define_seconds_option(command, "--to", options.end_seconds, "The end time in seconds")
      ->excludes(mark_option);
  define_limit_options(command, options.resource_limits);
}

void define_test_subcommand(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command =
      *app.add_subcommand("test", "Run .play scripts, recordings and Yarn test plans");
  TestOptions& options = bind_subcommand(command, run_test_command, job);
  command
      .add_option("paths", options.paths, "Test files, or directories or worlds that contain them")
      ->required();
  command.add_option("--world", options.world, "The world, for tests outside a world directory");
  command.add_flag("--update", options.updates_transcripts,
                   "Overwrite the transcript files with the current output");
  command.add_flag("--coverage", options.lists_all_uncovered,
                   "List every line, option and quest that was not reached");
  command.add_option("--junit", options.junit_path, "Write the results to this file, as JUnit XML");
  command.add_option("--jobs", options.job_count, "The number of tests to run in parallel")
      ->capture_default_str()
      ->check(CLI::Range(1, 256));
  define_limit_options(command, options.resource_limits);
}

void define_explore_subcommand(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command = *app.add_subcommand(
      "explore", "Have players try everything in a world, and report what goes wrong");
  ExploreOptions& options = bind_subcommand(command, run_explore_command, job);
  command.add_option("world", options.world, "The world directory")->required();
  command
      .add_option("--output", options.output_directory,
                  "The directory for the scripts that reproduce the findings")
      ->capture_default_str();
  command
      .add_option("--players", options.player_count,
                  "The number of players, each in a separate world instance")
      ->capture_default_str()
      ->check(CLI::Range(1, 10'000));
  command.add_option("--seed", options.seed, "The random seed of the first player")
      ->capture_default_str();
}

void define_strings_subcommands(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& strings_command =
      *app.add_subcommand("strings", "Manage a world's translations")->require_subcommand(1);
  const auto define_strings_subcommand = [&](const std::string& name, const std::string& summary) {
    CLI::App& command = *strings_command.add_subcommand(name, summary);
    StringsOptions& options = bind_subcommand(command, update_strings, job);
    command.add_option("world", options.world, "The world directory")->required();
    command.add_option("language", options.language, "A tag such as fr or pt-BR")
        ->required()
        ->check([](const std::string& tag) {
          return is_language_tag(tag) ? "" : "write a tag such as fr or pt-BR";
        });
    return std::pair{&command, &options};
  };

  define_strings_subcommand("export", "Create or update the string table for a language");
  const auto [import_command, options] =
      define_strings_subcommand("import", "Merge a translator's file into the string table");
  import_command->add_option("file", options->import_path, "The CSV file")->required();
}

void define_definitions_subcommand(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command = *app.add_subcommand(
      "definitions", "Write Hearsay's definition files for Tiled and the Yarn editor");
  command
      .add_option("world", bind_subcommand(command, write_definitions, job).world,
                  "The world directory")
      ->required();
}

void define_admin_subcommands(CLI::App& app, const std::shared_ptr<SubcommandJob>& job) {
  CLI::App& command =
      *app.add_subcommand("admin", "Administer a running server")->require_subcommand(1);
  AdminOptions& options = bind_subcommand(command, run_admin_command, job);
  for (const runtime::AdminCommand& entry : runtime::get_admin_commands()) {
    CLI::App& subcommand =
        *command.add_subcommand(std::string{entry.name}, std::string{entry.summary});
    subcommand.fallthrough()->callback([&] { options.command = &entry; });
    for (const runtime::AdminArgument& argument : entry.arguments) {
      const std::string key = argument.get_key();
      define_table_option(subcommand, argument.is_option() ? "--" + key : key, argument.summary,
                          options.arguments, key)
          ->required(argument.is_required())
          ->check([&](const std::string& text) { return argument.validate_value(text); });
    }
  }

  define_table_option(command, "--data", "The server's data directory", options.server.flags,
                      "data");
  define_table_option(command, "--world", "The server's world, if it was started without --data",
                      options.server.flags, "world");
  define_settings_file_option(command, options.server);
  command.add_flag("--json", options.as_json, "Answer with one line of JSON");
}

SubcommandJob define_subcommands(CLI::App& app) {
  const auto job = std::make_shared<SubcommandJob>();
  if (const sim::Extension& game = sim::get_extension(); !game.name.empty()) {
    app.set_version_flag("--version", game.get_identity() + ", on hearsay " HEARSAY_VERSION);
  }
  app.require_subcommand(1);
  for (const auto define_subcommand :
       {define_serve_subcommands, define_new_subcommand, define_check_subcommand,
        define_preview_subcommand, define_reference_subcommands, define_talk_subcommand,
        define_test_subcommand, define_explore_subcommand, define_replay_subcommand,
        define_cut_subcommand, define_strings_subcommands, define_definitions_subcommand,
        define_admin_subcommands}) {
    define_subcommand(app, job);
  }

  return [job] {
    spdlog::set_default_logger(spdlog::stderr_logger_mt("hearsay"));
    spdlog::set_pattern(runtime::text_log_pattern);
    return (*job)();
  };
}

}  // namespace

int run_command_line(int argc, char** argv) {
  const std::string& game = sim::get_extension().name;
  return run_program(game.empty() ? "hearsay" : game, "An authoritative server for online RPGs.",
                     argc, argv, define_subcommands);
}

}  // namespace hearsay::app
