#pragma once

// Each subcommand function returns the exit code, or throws an error whose message is for the user.

#include <string>
#include <thread>
#include <vector>

#include "server/playtest/subprocess_runner.h"
#include "server/runtime/settings.h"

namespace hearsay::runtime {
struct AdminCommand;
}  // namespace hearsay::runtime

namespace hearsay::app {

struct ServeOptions {
  std::string settings_file;
  SortedMap<std::string, std::string> flags;  // Command-line overrides, keyed by setting name.
};

struct CheckOptions {
  std::vector<std::string> paths;
  std::string data_directory;
  bool draws_graph = false;
  // The memory limit for loading. If 0, the limit is the memory that is available to the process.
  std::uint32_t max_megabytes = 0;
};

struct ConversationOptions {
  // Script paths or, if `world` is set, an entity or script name.
  std::vector<std::string> files;
  std::string world;
  std::string start_node;
  std::vector<std::string> variable_assignments;
  std::vector<std::string> item_assignments;
  std::string language;
  bool as_json = false;
};

struct ReplayOptions {
  std::string file;
  std::string world;
  bool prints_transcript = false;
  std::string listen_address;
  double start_seconds = 0;
  playtest::ResourceLimits resource_limits;
};

struct CutOptions {
  std::string file;
  std::string output_path;
  // The 1-based number of the mark to cut around. If 0, `start_seconds` and `end_seconds` apply.
  std::size_t mark_number = 0;
  double seconds_before = 60;
  double seconds_after = 10;
  double start_seconds = 0;
  double end_seconds = 1e6;
  playtest::ResourceLimits resource_limits;
};

struct ExploreOptions {
  std::string world;
  std::string output_directory = "findings";
  int player_count = 8;
  std::uint64_t seed = 1;
};

struct TestOptions {
  std::vector<std::string> paths;
  std::string world;
  std::string junit_path;
  std::size_t job_count = std::max(std::thread::hardware_concurrency(), 1U);
  bool updates_transcripts = false;
  bool lists_all_uncovered = false;
  playtest::ResourceLimits resource_limits;
};

struct StringsOptions {
  std::string world;
  std::string language;
  std::string import_path;
};

struct DefinitionsOptions {
  std::string world;
};

struct AdminOptions {
  ServeOptions server;
  const runtime::AdminCommand* command = nullptr;
  // The argument values of `command`, keyed by `AdminArgument::get_key`.
  SortedMap<std::string, std::string> arguments;
  bool as_json = false;
};

struct NewOptions {
  std::string output_directory;
  std::vector<std::string> map_paths;
};

struct PreviewOptions {
  std::string world;
  std::string image_path;
  std::string map_name;
};

struct NoOptions {};

// Returns the server settings for `options`, with defaults for the data and backup directories if
// they are unset.
runtime::DaemonSettings resolve_settings(const ServeOptions& options);

int create_world(const NewOptions& options);
int print_classes(const NoOptions& options);
int print_commands(const NoOptions& options);
int run_preview_command(const PreviewOptions& options);
int run_serve_command(const ServeOptions& options);
int print_settings(const ServeOptions& options);
int run_check_command(const CheckOptions& options);
int run_talk_command(const ConversationOptions& options);
int run_replay_command(const ReplayOptions& options);
int run_cut_command(const CutOptions& options);
int run_explore_command(const ExploreOptions& options);
int run_test_command(const TestOptions& options);
int update_strings(const StringsOptions& options);
int write_definitions(const DefinitionsOptions& options);
int run_admin_command(const AdminOptions& options);

}  // namespace hearsay::app
