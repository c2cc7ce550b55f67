#include "server/runtime/settings.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <ranges>

#include <fmt/core.h>

#include "protocol/crypto/crypto.h"
#include "protocol/transport/enet/enet_transport.h"
#include "server/content/toml/toml_tables.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {
namespace {

// The maximum size of a settings file. A larger file is rejected.
constexpr std::uintmax_t max_settings_bytes = 1 << 20;

std::string validate_password(const std::string& text) {
  return is_printable(text) && text.size() <= max_password_bytes
             ? ""
             : fmt::format("write at most {} bytes of printable text", max_password_bytes);
}

std::string validate_ticket_key(const std::string& text) {
  return text.empty() || protocol::parse_key(text)
             ? ""
             : "write an Ed25519 public key as 64 hexadecimal digits";
}

std::string validate_metrics_address(const std::string& text) {
  return text.empty() || to_lower_case(text) == "off" || protocol::parse_address(text)
             ? ""
             : "write HOST:PORT or off";
}

std::string validate_log_format(const std::string& text) {
  return to_lower_case(text) == "text" || to_lower_case(text) == "json" ? "" : "write text or json";
}

void apply_setting(const SettingDefinition& setting, const std::string& text,
                   const std::string& origin, DaemonSettings& settings) {
  if (const std::string error = setting.assign_value(settings, text); !error.empty()) {
    throw std::runtime_error{fmt::format("{}: {} is wrong; {}", origin, setting.name, error)};
  }
  settings.origins[std::string{setting.name}] = origin;
}

content::TomlTable parse_settings_file(const std::string& file) {
  if (std::filesystem::file_size(file) > max_settings_bytes) {
    throw std::runtime_error{
        fmt::format("{} is too large to be a settings file: the maximum is {} bytes", file,
                    max_settings_bytes)};
  }

  const Bytes bytes = read_file(file);
  Diagnostics diagnostics;
  content::TomlTable table;
  if (const auto source = SourceFile::open(file, to_string_view(bytes), diagnostics)) {
    content::merge_toml(*source, table, diagnostics);
  }
  for (const auto& [name, nested_table] : table.tables) {
    diagnostics.add_error(nested_table.position,
                          "settings must be top-level keys; remove this table heading");
  }
  if (diagnostics.get_error_count() > 0) {
    const Diagnostic first_diagnostic = diagnostics.get_sorted().front();
    throw std::runtime_error{
        fmt::format("{}: {}", to_string(first_diagnostic.position), first_diagnostic.message)};
  }
  return table;
}

void apply_settings_file(const std::string& file, DaemonSettings& settings) {
  for (const content::TomlTable table = parse_settings_file(file);
       const content::Field& field : table.fields) {
    std::string name = to_lower_case(field.name);
    std::ranges::replace(name, '-', '_');
    const std::string origin = to_string(field.position);
    const auto setting =
        std::ranges::find(get_setting_definitions(), name, &SettingDefinition::name);
    if (setting == get_setting_definitions().end()) {
      throw std::runtime_error{fmt::format(
          "{}: there is no setting {}{}", origin, quote_string(field.name),
          format_suggestion(
              name, std::views::transform(get_setting_definitions(), &SettingDefinition::name)))};
    }
    if (field.values.size() != 1 || settings.origins.contains(name)) {
      throw std::runtime_error{fmt::format("{}: give {} just one value", origin, name)};
    }

    const std::string& text = std::holds_alternative<std::string DaemonSettings::*>(setting->member)
                                  ? field.get_text()
                                  : field.values.front();
    const bool is_path = setting->trait == SettingDefinition::Trait::path && !text.empty();
    apply_setting(*setting,
                  is_path ? (std::filesystem::path{file}.parent_path() / text).string() : text,
                  origin, settings);
  }
}

std::string get_environment_variable_name(std::string_view name) {
  std::string variable_name = "HEARSAY_";
  std::ranges::transform(name, std::back_inserter(variable_name),
                         [](char character) { return static_cast<char>(std::toupper(character)); });
  return variable_name;
}

}  // namespace

std::span<const SettingDefinition> get_setting_definitions() {
  using Settings = DaemonSettings;
  using enum SettingDefinition::Trait;
  constexpr int max_setting_value = 100'000'000;
  static const auto definitions = std::to_array<SettingDefinition>({
      {"world", &Settings::world, "The world directory; the sample town if none is named", 0, 0,
       path},
      {"listen", &Settings::listen, "The UDP HOST:PORT for players; port 0 picks a free one", 0, 0,
       none, protocol::validate_address},
      {"data", &Settings::data, "The directory for the database, recordings, backups and logs", 0,
       0, path},
      {"watch", &Settings::watch, "Reload the world whenever its files change"},
      {"max_players", &Settings::max_players, "The maximum number of connected players", 1,
       protocol::max_supported_players},
      {"max_per_address", &Settings::max_per_address, "The maximum number of players per address",
       1, protocol::max_supported_players},
      {"password", &Settings::password, "The password that is required to join", 0, 0, secret,
       validate_password},
      {"allow_list", &Settings::allow_list, "Admit only players added with `hearsay admin allow`"},
      {"ticket_key", &Settings::ticket_key, "Admit only players with a ticket signed with this key",
       0, 0, none, validate_ticket_key},
      {"ticket_audience", &Settings::ticket_audience,
       "The value that the `aud` claim of a ticket must include"},
      {"record", &Settings::record, "Keep recordings"},
      {"recordings_megabytes", &Settings::recordings_megabytes,
       "Above this total size, the oldest recordings are deleted", 1, max_setting_value},
      {"ledger_days", &Settings::ledger_days, "How long ledger entries are retained", 1, 36'500},
      {"backup_minutes", &Settings::backup_minutes, "The time between backups; 0 for none", 0,
       max_setting_value},
      {"backups_kept", &Settings::max_backup_count,
       "Above this count, the oldest backups are deleted", 1, max_setting_value},
      {"backup_folder", &Settings::backup_directory,
       "The backup directory; by default `backups` in the data directory", 0, 0, path},
      {"reserve_megabytes", &Settings::reserve_megabytes,
       "Free space that recordings, logs and backups leave to the database", 0, max_setting_value},
      {"metrics", &Settings::metrics,
       "The TCP HOST:PORT for metrics and health, or off; by default 127.0.0.1 and the players' "
       "port",
       0, 0, none, validate_metrics_address},
      {"log_format", &Settings::log_format, "text or json, for standard error", 0, 0, none,
       validate_log_format},
  });
  return definitions;
}

std::string SettingDefinition::assign_value(DaemonSettings& settings,
                                            const std::string& text) const {
  const auto store_if_valid = [&](auto field, auto value, const std::string& error) {
    if (error.empty()) {
      settings.*field = std::move(value);
    }
    return error;
  };
  return std::visit(
      Overloaded{[&](std::string DaemonSettings::* field) {
                   return store_if_valid(field, text, validator != nullptr ? validator(text) : "");
                 },
                 [&](int DaemonSettings::* field) {
                   const std::int64_t number = parse_integer(trim_whitespace(text)).value_or(-1);
                   return store_if_valid(field, static_cast<int>(number),
                                         number >= min_value && number <= max_value
                                             ? ""
                                             : fmt::format("write a whole number from {} to {}",
                                                           min_value, max_value));
                 },
                 [&](bool DaemonSettings::* field) {
                   const std::string normalized_text = to_lower_case(trim_whitespace(text));
                   const bool is_enabled = normalized_text == "true" || normalized_text == "1";
                   return store_if_valid(
                       field, is_enabled,
                       is_enabled || normalized_text == "false" || normalized_text == "0"
                           ? ""
                           : "write true or false");
                 }},
      member);
}

std::string SettingDefinition::format_value(const DaemonSettings& settings) const {
  return std::visit(
      Overloaded{[&](std::string DaemonSettings::* field) { return quote_string(settings.*field); },
                 [&](auto field) { return fmt::format("{}", settings.*field); }},
      member);
}

DaemonSettings read_settings(const std::string& file,
                             const SortedMap<std::string, std::string>& flags) {
  DaemonSettings settings;
  if (!file.empty()) {
    apply_settings_file(file, settings);
  }

  for (const SettingDefinition& setting : get_setting_definitions()) {
    const std::string variable_name = get_environment_variable_name(setting.name);
    if (const auto flag = flags.find(setting.name); flag != flags.end()) {
      apply_setting(setting, flag->second, "the command line", settings);
    } else if (const char* text = std::getenv(variable_name.c_str());
               text != nullptr && *text != '\0') {
      apply_setting(setting, text, variable_name, settings);
    }
  }
  return settings;
}

std::string format_effective_settings(const DaemonSettings& settings) {
  std::string text;
  for (const SettingDefinition& setting : get_setting_definitions()) {
    const auto origin = settings.origins.find(setting.name);
    const std::string value = setting.format_value(settings);
    const bool is_hidden =
        setting.trait == SettingDefinition::Trait::secret && value != quote_string("");
    text += is_hidden ? fmt::format("# {} is set", setting.name)
                      : fmt::format("{} = {}", setting.name, value);
    text += origin == settings.origins.end() ? "\n" : fmt::format("  # from {}\n", origin->second);
  }
  return text;
}

}  // namespace hearsay::runtime
