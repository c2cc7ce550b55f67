#pragma once

#include <cstdint>
#include <optional>

#include "client/core/world_connection.h"
#include "client/sdl/screens/settings_pages.h"
#include "client/sdl/ui/dialogue_box.h"
#include "client/sdl/ui/list_box.h"

namespace hearsay::sdl {

// A player's request to leave the game screen.
enum class GameTransition : std::uint8_t { none, leave, quit };

// The in-game menu and its pages: the settings, the conversation log and the account code.
class GameMenu {
 public:
  enum class Page : std::uint8_t { none, menu, settings, log, account_code };

  // `dialogue_box` provides the entries of the conversation log page.
  GameMenu(Widgets& widgets, SettingsPages& settings_pages, const DialogueBox& dialogue_box)
      : widgets_{widgets}, settings_pages_{settings_pages}, dialogue_box_{dialogue_box} {}

  void open_page(Page page) { page_ = page; }
  [[nodiscard]] Page get_page() const { return page_; }
  [[nodiscard]] bool is_open() const { return page_ != Page::none; }

  // Applies `command` to the open page. If `command` selects a row that maps to a `Control`, such
  // as `Control::bag`, closes the menu and returns that control.
  std::optional<Control> handle_command(Command command, client::WorldConnection& connection);
  // Draws the open page. Call this in every frame, so that a closed menu resets its selection.
  void draw(client::WorldConnection& connection);

  GameTransition requested_transition = GameTransition::none;

 private:
  List build_page_list(client::WorldConnection& connection);
  List build_menu_list(const client::WorldConnection& connection);
  List build_log_list(const client::WorldConnection& connection);
  List build_account_code_list(client::WorldConnection& connection);

  Widgets& widgets_;
  SettingsPages& settings_pages_;
  const DialogueBox& dialogue_box_;
  ListBox list_box_{widgets_};
  Page page_ = Page::none;
  std::optional<Control> selected_control_;
};

}  // namespace hearsay::sdl
