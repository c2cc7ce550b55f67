#pragma once

#include <optional>
#include <string>

#include "client/core/world_connection.h"
#include "client/sdl/ui/list_box.h"

namespace hearsay::sdl {

// Displays the panel that the server has opened. The highlight and the quantity are local client
// state.
class PanelBox {
 public:
  explicit PanelBox(Widgets& widgets) : widgets_{widgets}, list_box_{widgets} {}

  // Returns whether the panel is displayed. A dialogue line or a banner hides the panel, because
  // both take input priority over it.
  static bool is_open(const client::View& view) {
    return view.panel && !view.banner && !view.has_dialogue_line();
  }

  // Applies `command` to the panel. Call this only while `is_open` returns true.
  void handle_command(Command command, client::WorldConnection& connection, Time now);

  void draw(client::WorldConnection& connection, Time now);

 private:
  List build_list(client::WorldConnection& connection);
  ListRow build_row(const PanelRow& row, client::WorldConnection& connection);

  Widgets& widgets_;
  ListBox list_box_;
  // The time until which `Control::a` is ignored. Has a value only while a shop is displayed.
  std::optional<Time> ignore_confirm_until_;
  ItemCount count_ = 1;
  std::string count_row_id_;  // The id of the row that `count_` applies to.
};

}  // namespace hearsay::sdl
