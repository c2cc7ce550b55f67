#include <fmt/core.h>

#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/runtime/loop/daemon.h"

namespace hearsay::app {

runtime::DaemonSettings resolve_settings(const ServeOptions& options) {
  runtime::DaemonSettings settings = runtime::read_settings(options.settings_file, options.flags);
  settings.data = resolve_data_directory(settings.data, settings.world);
  if (settings.backup_directory.empty()) {
    settings.backup_directory = std::filesystem::path{settings.data} / "backups";
  }
  return settings;
}

int run_serve_command(const ServeOptions& options) {
  runtime::DaemonSettings settings = resolve_settings(options);
  settings.world = resolve_world_directory(settings.world);
  runtime::run_daemon(playtest::load_world_or_throw(settings.world), settings);
  return 0;
}

int print_settings(const ServeOptions& options) {
  fmt::print("{}", runtime::format_effective_settings(resolve_settings(options)));
  return 0;
}

}  // namespace hearsay::app
