#include <algorithm>
#include <filesystem>
#include <future>
#include <map>
#include <set>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "db/reports/record_counts.h"
#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/content/files/yarn_project.h"
#include "server/content/load.h"
#include "server/runtime/data_directory.h"
#include "server/runtime/loop/memory_limit.h"
#include "server/runtime/loop/orphan_report.h"
#include "server/script/analysis/graphviz_export.h"

namespace hearsay::app {
namespace {

namespace fs = std::filesystem;

// A group of files that are loaded together.
struct CheckTarget {
  fs::path world_directory;  // Empty for the target that holds the standalone files.
  // The files named on the command line. If `world_directory` is set, the paths are relative to
  // that directory.
  std::vector<std::string> files;
  bool is_entire_world = false;  // True if the command line named `world_directory` itself.
};

// Returns the names of the files that the world in `directory` loads. Tests and excluded scripts
// are omitted.
std::set<std::string> list_world_files(const fs::path& directory) {
  auto files = content::WorldFiles::create_from_directory(directory);
  Diagnostics ignored_diagnostics;  // Loading the world reports these diagnostics again.
  const auto scripts =
      content::select_yarn_files(files, content::list_yarn_projects(files), ignored_diagnostics);

  std::set<std::string> file_names{scripts.begin(), scripts.end()};
  for (const std::string& name : files.get_names()) {
    const content::FileKind kind = files.detect_kind(name);
    if (kind != content::FileKind::other && kind != content::FileKind::yarn) {
      file_names.insert(name);
    }
  }
  return file_names;
}

// Groups command-line paths into one target for each world, and one for all other files.
class CheckTargets {
 public:
  void add_path(const fs::path& path) {
    if (fs::is_directory(path)) {
      get_target(path).is_entire_world = true;
      return;
    }
    if (const auto location = find_enclosing_world(path);
        location && get_world_files(location->world_directory).contains(location->name)) {
      get_target(location->world_directory).files.push_back(location->name);
    } else {
      add_standalone_file(path);
      add_project_scripts(path);
    }
  }

  [[nodiscard]] const std::vector<CheckTarget>& get_targets() const { return targets_; }

 private:
  CheckTarget& get_target(const fs::path& directory) {
    const auto [entry, is_new] = target_indexes_.try_emplace(
        directory.empty() ? directory : fs::canonical(directory), targets_.size());
    if (is_new) {
      targets_.push_back({directory});
    }
    return targets_[entry->second];
  }

  const std::set<std::string>& get_world_files(const fs::path& directory) {
    const auto [entry, is_new] = files_by_world_.try_emplace(directory);
    if (is_new) {
      entry->second = list_world_files(directory);
    }
    return entry->second;
  }

  void add_standalone_file(const fs::path& path) {
    if (standalone_paths_.insert(fs::absolute(path).lexically_normal()).second) {
      get_target({}).files.push_back(path.string());
    }
  }

  // If `path` is a .yarnproject, adds the scripts that it selects under its directory.
  void add_project_scripts(const fs::path& path) {
    if (content::get_file_kind(path.string()) != content::FileKind::yarn_project ||
        !fs::exists(path)) {
      return;
    }
    auto files = content::WorldFiles::create_from_directory(fs::absolute(path).parent_path());
    const std::vector<std::string> projects{path.filename().string()};
    // Loading the project reports these diagnostics again.
    Diagnostics ignored_diagnostics;
    for (const std::string& name :
         content::select_yarn_files(files, projects, ignored_diagnostics)) {
      add_standalone_file(path.parent_path() / name);
    }
  }

  std::vector<CheckTarget> targets_;
  std::map<fs::path, std::size_t> target_indexes_;
  std::map<fs::path, std::set<std::string>> files_by_world_;
  std::set<fs::path> standalone_paths_;
};

// Loads `target`. Unless `target.is_entire_world` is set, drops the warnings of files that were not
// named on the command line. Errors are kept, because they determine the exit code.
content::LoadResult load_check_target(const CheckTarget& target) {
  if (target.world_directory.empty()) {
    return content::load_standalone_files(content::WorldFiles::create_standalone(target.files));
  }
  content::LoadResult load_result =
      content::load_world(content::WorldFiles::create_from_directory(target.world_directory));
  std::erase_if(load_result.diagnostics, [&](const Diagnostic& diagnostic) {
    return !target.is_entire_world && diagnostic.severity == Diagnostic::Severity::warning &&
           std::ranges::count(target.files, diagnostic.position.file) == 0;
  });
  return load_result;
}

}  // namespace

int run_check_command(const CheckOptions& options) {
  std::FILE* const report_stream = options.draws_graph ? stderr : stdout;

  if (options.max_megabytes > 0) {
    runtime::limit_memory_growth(std::uint64_t{options.max_megabytes} << 20);
  } else if (const auto headroom = runtime::get_memory_headroom()) {
    runtime::limit_memory_growth(*headroom);
  }

  // The database is read concurrently with the world, because reading a large database takes as
  // long as loading the world.
  const std::filesystem::path database_path = runtime::make_database_path(options.data_directory);
  std::shared_future<std::vector<db::RecordCount>> record_counts;
  if (!options.data_directory.empty()) {
    record_counts = std::async(std::launch::async, db::count_saved_records, database_path);
  }

  CheckTargets targets;
  for (const std::string& path : options.paths) {
    targets.add_path(path);
  }

  bool is_valid = true;
  for (const CheckTarget& target : targets.get_targets()) {
    if (target.world_directory.empty() && record_counts.valid()) {
      throw std::runtime_error{"--data requires a world directory, not individual files"};
    }
    const content::LoadResult load_result = load_check_target(target);
    fmt::print(report_stream, "{}",
               content::format_diagnostics(load_result.diagnostics, target.world_directory));
    is_valid = is_valid && load_result.content != nullptr;

    if (load_result.content && record_counts.valid()) {
      fmt::print(
          report_stream, "{}",
          content::format_diagnostics(
              runtime::list_orphans(*load_result.content, record_counts.get(), database_path), ""));
    }
    if (load_result.content && options.draws_graph) {
      fmt::print("{}", script::to_graphviz(
                           load_result.content->program,
                           target.is_entire_world ? std::vector<std::string>{} : target.files));
    }
  }
  return is_valid ? 0 : 1;
}

}  // namespace hearsay::app
