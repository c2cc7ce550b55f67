#pragma once

#include <deque>
#include <optional>

#include "client/core/world_connection.h"
#include "client/sdl/platform/desktop/text_field.h"
#include "client/sdl/ui/widgets.h"

namespace hearsay::sdl {

// Displays the recent chat lines, and the chat line or bug note that the player is typing.
class ChatBox {
 public:
  explicit ChatBox(Widgets& widgets) : widgets_{widgets} {}

  // Opens the input field, for a recording marker if `is_bug_note` is set and otherwise for chat.
  void open(bool is_bug_note);

  // Returns the input field, or null unless the player is typing.
  TextField* get_active_field() { return input_field_ ? &*input_field_ : nullptr; }

  // Submits or cancels the typed text, according to `command`. Call this only while the player is
  // typing.
  void handle_command(Command command, client::WorldConnection& connection);

  // Drains the chat lines that `connection` has received into the displayed history.
  void update(client::WorldConnection& connection, Time now);

  // Draws the lines upwards from the y coordinate `bottom`.
  void draw(const client::WorldConnection& connection, int bottom, Time now);

 private:
  struct ReceivedLine {
    ChatLine line;
    Time received_at{};
  };

  Widgets& widgets_;
  std::deque<ReceivedLine> received_lines_;
  std::optional<TextField> input_field_;
  bool is_bug_note_ = false;  // Set if the text is for a recording marker instead of chat.
};

}  // namespace hearsay::sdl
