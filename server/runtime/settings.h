#pragma once

// The server's settings. Each value comes from a command-line flag, the environment or the settings
// file, in that order of precedence.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "db/records/persistent_state.h"
#include "db/sqlite/store.h"
#include "protocol/transport/address.h"
#include "server/recording/format/recorder.h"
#include "server/session/admission.h"

namespace hearsay::runtime {

struct DaemonSettings {
  std::string world;
  std::string listen{protocol::default_address};
  std::string data;
  bool watch = false;

  int max_players = static_cast<int>(session::AdmissionRules{}.max_players);
  int max_per_address = session::AdmissionRules{}.max_per_address;
  std::string password;
  bool allow_list = false;
  std::string ticket_key;
  std::string ticket_audience;

  bool record = true;
  int recordings_megabytes = static_cast<int>(recording::RetentionPolicy{}.max_total_bytes >> 20);
  int ledger_days = static_cast<int>(db::Store::default_ledger_retention.count());
  int backup_minutes = 360;
  int max_backup_count = 8;
  std::string backup_directory;
  int reserve_megabytes = 256;

  std::string metrics;
  std::string log_format = "text";

  // The source of each value that was set explicitly, by setting name.
  SortedMap<std::string, std::string> origins;
};

struct SettingDefinition {
  enum class Trait : std::uint8_t { none, path, secret };

  std::string_view name;
  std::variant<std::string DaemonSettings::*, int DaemonSettings::*, bool DaemonSettings::*> member;
  std::string_view summary;
  int min_value = 0;
  int max_value = 0;
  Trait trait = Trait::none;
  std::string (*validator)(const std::string&) = nullptr;

  // Parses `text` into this setting's member of `settings`. Returns an empty string on success. On
  // failure, returns an error message and leaves `settings` unchanged.
  std::string assign_value(DaemonSettings& settings, const std::string& text) const;

  // Returns this setting's value in `settings`, in the syntax of the settings file.
  [[nodiscard]] std::string format_value(const DaemonSettings& settings) const;
};

std::span<const SettingDefinition> get_setting_definitions();

// Merges the settings file at `file` (none if `file` is empty), the environment, and `flags`, which
// is keyed by setting name. Throws an error that names an invalid setting and its source.
DaemonSettings read_settings(const std::string& file,
                             const SortedMap<std::string, std::string>& flags);

// Formats `settings` as a settings file that gives the source of each explicitly set value and
// omits secrets.
std::string format_effective_settings(const DaemonSettings& settings);

}  // namespace hearsay::runtime
