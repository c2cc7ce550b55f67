#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "client/sdl/input/preferences.h"
#include "client/sdl/ui/list_box.h"

namespace hearsay::sdl {

// Translates one of the client's built-in strings into the player's language.
using TranslateFunction = std::function<std::string(std::string_view)>;

// The settings page and its key bindings page. Each change is applied to the preferences
// immediately.
class SettingsPages {
 public:
  SettingsPages(const InputMapper& input_mapper, Preferences& preferences)
      : input_mapper_{input_mapper}, preferences_{preferences} {}

  // Builds the list for the current page. `languages` holds the world's language tags, and is empty
  // when no world is joined. `on_close` is called when the player closes the settings.
  List build_list(const TranslateFunction& translate, std::span<const std::string> languages,
                  std::function<void()> on_close);

  // Returns true if a key was being rebound and `event` completes or cancels the rebinding.
  bool handle_event(const SDL_Event& event);

 private:
  List build_key_bindings_list(const TranslateFunction& translate);

  const InputMapper& input_mapper_;
  Preferences& preferences_;
  bool shows_key_bindings_ = false;
  std::optional<Control> rebinding_control_;
};

}  // namespace hearsay::sdl
