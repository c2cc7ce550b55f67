#pragma once

#include <string>

#include "client/sdl/platform/desktop/text_field.h"
#include "client/sdl/screens/settings_pages.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sdl {

// The screen on which the player enters a name and a server address.
class StartScreen {
 public:
  enum class ScreenTransition : std::uint8_t { none, join, quit };

  StartScreen(Widgets& widgets, const Preferences& preferences, SettingsPages& settings_pages);

  // Returns the text field of the highlighted row, or null if that row has none.
  TextField* get_active_field();
  // Applies `command` to the current page, and returns the transition that the player requested.
  ScreenTransition handle_command(Command command);
  void draw(Time now);

  // `get_player_name` and `get_address` return the field's text without leading and trailing
  // whitespace.
  [[nodiscard]] std::string get_player_name() const {
    return std::string{trim_whitespace(name_field.text)};
  }
  [[nodiscard]] std::string get_address() const {
    return std::string{trim_whitespace(address_field.text)};
  }

  TextField name_field{max_name_bytes};
  TextField address_field{255};
  TextField password_field{max_password_bytes, TextField::EchoMode::masked};
  TextField account_code_field{40};
  std::string error_message;      // The error to display, such as a rejection reason.
  TranslationTable translations;  // Cached from the last session on the selected server.

 private:
  [[nodiscard]] std::string translate(std::string_view text) const {
    return translate_text(translations, text);
  }
  List build_list();
  List build_credentials_list();
  void draw_background_characters(Time now);

  Widgets& widgets_;
  const Preferences& preferences_;
  SettingsPages& settings_pages_;
  ListBox list_box_{widgets_};
  bool shows_settings_ = false;
  bool shows_credentials_ = false;
  ScreenTransition requested_transition_ = ScreenTransition::none;
};

}  // namespace hearsay::sdl
