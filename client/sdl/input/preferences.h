#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "client/sdl/input/bindings.h"

namespace hearsay::sdl {

// The settings that the player has chosen in the menu and on the start screen.
struct Preferences {
  static constexpr std::size_t max_recent_servers = 5;  // The oldest entry is dropped beyond this.

  std::string player_name = "Player";
  std::vector<std::string> recent_servers;  // The most recent is first.
  std::string language;                     // A language tag, or empty for the system language.
  int text_size_percent = 100;
  int characters_per_second = 45;  // The text reveal rate, or 0 for no delay.
  int volume_percent = 80;
  bool is_full_screen = false;
  std::map<Control, SDL_Scancode> key_overrides;  // Holds the bindings that override the defaults.

  [[nodiscard]] SDL_Scancode get_key(Control control) const {
    return key_overrides.contains(control) ? key_overrides.at(control) : get_binding(control).key;
  }

  // Binds `key` to `control`. If another control is bound to `key`, the two controls swap keys.
  // Returns false if `key` or `control` cannot be rebound.
  bool bind_key(Control control, SDL_Scancode key);

  // Moves `address` to the front of `recent_servers`, inserting it if necessary.
  void add_recent_server(const std::string& address);

  bool operator==(const Preferences&) const = default;
};

struct LoadedPreferences {
  Preferences preferences;
  std::string error_message;  // Non-empty if the file was corrupt or unreadable.
};

// Reads the preferences from `file`, or returns the defaults if `file` is missing. A corrupt file
// is renamed with the suffix ".damaged", and the defaults are returned with an error message.
LoadedPreferences load_preferences(const std::filesystem::path& file);
void save_preferences(const std::filesystem::path& file, const Preferences& preferences);

}  // namespace hearsay::sdl
