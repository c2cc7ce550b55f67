#include "client/sdl/input/preferences.h"

#include <algorithm>
#include <sstream>

#include <fmt/format.h>
#include <json/json.h>

#include "shared/core/files.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::sdl {
namespace {

void check_preference(bool is_valid, std::string_view name, std::string_view expected_description) {
  if (!is_valid) {
    throw std::runtime_error{fmt::format("{} must be {}", name, expected_description)};
  }
}

std::string parse_string_preference(const Json::Value& value, std::string_view name) {
  check_preference(value.isString() && is_printable(value.asString()), name, "a line of text");
  return value.asString();
}

int parse_integer_preference(const Json::Value& json, const char* name, int default_value,
                             std::pair<int, int> bounds) {
  const Json::Value value = json.get(name, default_value);
  check_preference(value.isInt() && value.asInt() >= bounds.first && value.asInt() <= bounds.second,
                   name, fmt::format("from {} to {}", bounds.first, bounds.second));
  return value.asInt();
}

// Parses the JSON in `file`. Throws an error that describes the first invalid value.
Preferences parse_preferences(ByteView file) {
  Json::Value json;
  std::istringstream{std::string{to_string_view(file)}} >> json;
  check_preference(json.isObject(), "the top-level value", "a JSON object");

  Preferences preferences;
  preferences.player_name =
      parse_string_preference(json.get("name", preferences.player_name), "name");
  preferences.language = parse_string_preference(json.get("language", ""), "language");
  preferences.text_size_percent =
      parse_integer_preference(json, "text_percent", preferences.text_size_percent, {50, 300});
  preferences.characters_per_second = parse_integer_preference(
      json, "letters_per_second", preferences.characters_per_second, {0, 1000});
  preferences.volume_percent =
      parse_integer_preference(json, "volume_percent", preferences.volume_percent, {0, 100});
  check_preference(json.get("full_screen", false).isBool(), "full_screen", "true or false");
  preferences.is_full_screen = json["full_screen"].asBool();
  for (const Json::Value& server : json["servers"]) {
    preferences.recent_servers.push_back(parse_string_preference(server, "each server"));
  }

  const Json::Value keys = json.get("keys", Json::objectValue);
  check_preference(keys.isObject(), "keys", "an object");
  for (const Binding& binding : bindings) {
    if (const Json::Value& key = keys[std::string{binding.name}]; !key.isNull()) {
      check_preference(
          preferences.bind_key(
              binding.control,
              SDL_GetScancodeFromName(parse_string_preference(key, binding.name).c_str())),
          binding.name, "the name of a key");
    }
  }
  return preferences;
}

}  // namespace

bool Preferences::bind_key(Control control, SDL_Scancode key) {
  const auto conflicting_binding = std::ranges::find(
      bindings, key, [&](const Binding& binding) { return get_key(binding.control); });
  if (key == SDL_SCANCODE_UNKNOWN || key == SDL_SCANCODE_ESCAPE || control == Control::back) {
    return false;
  }

  if (conflicting_binding != bindings.end()) {
    const SDL_Scancode previous_key = get_key(control);
    key_overrides[conflicting_binding->control] = previous_key;
  }
  key_overrides[control] = key;
  return true;
}

void Preferences::add_recent_server(const std::string& address) {
  std::erase(recent_servers, address);
  recent_servers.insert(recent_servers.begin(), address);
  recent_servers.resize(std::min(recent_servers.size(), max_recent_servers));
}

LoadedPreferences load_preferences(const std::filesystem::path& file) {
  if (!std::filesystem::exists(file)) {
    return {};
  }

  try {
    return {parse_preferences(read_file(file))};
  } catch (const std::exception& error) {
    const std::filesystem::path backup_path = std::filesystem::path{file} += ".damaged";
    std::error_code rename_error;
    std::filesystem::rename(file, backup_path, rename_error);
    return {{},
            fmt::format("The settings were damaged ({}), so the defaults apply. The file is {}.",
                        fmt::join(split_string(error.what(), "*\n"), " "),
                        (rename_error ? file : backup_path).string())};
  }
}

void save_preferences(const std::filesystem::path& file, const Preferences& preferences) {
  Json::Value json;
  json["name"] = preferences.player_name;
  json["language"] = preferences.language;
  json["text_percent"] = preferences.text_size_percent;
  json["letters_per_second"] = preferences.characters_per_second;
  json["volume_percent"] = preferences.volume_percent;
  json["full_screen"] = preferences.is_full_screen;
  json["servers"] = Json::arrayValue;
  for (const std::string& server : preferences.recent_servers) {
    json["servers"].append(server);
  }
  json["keys"] = Json::objectValue;
  for (const auto& [control, key] : preferences.key_overrides) {
    json["keys"][std::string{get_binding(control).name}] = SDL_GetScancodeName(key);
  }
  write_private_file(file, to_byte_view(json.toStyledString()));
}

}  // namespace hearsay::sdl
