#include "client/sdl/ui/chat_box.h"

#include <ranges>

#include <fmt/format.h>

#include "client/core/chat.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sdl {
namespace {

constexpr std::size_t max_visible_chat_lines = 8;
constexpr Time chat_line_duration = 20s;

// Formats `line` for display. The text is wrapped in Unicode isolate marks, so that right-to-left
// text does not reorder the speaker's name.
std::string format_chat_line(const ChatLine& line) {
  if (line.speaker.empty()) {
    return line.text;
  }
  return fmt::format("{}{}: \u2068{}\u2069", line.speaker,
                     line.recipient.empty() ? "" : " → " + line.recipient, line.text);
}

}  // namespace

void ChatBox::open(bool is_bug_note) {
  input_field_.emplace(max_chat_bytes);
  is_bug_note_ = is_bug_note;
}

// An invalid chat command stays in the field, so that the player can correct it.
void ChatBox::handle_command(Command command, client::WorldConnection& connection) {
  const std::string text = input_field_.value().text;
  const bool is_command = text.starts_with('/') && !is_bug_note_;
  const std::optional<Intent> intent =
      is_bug_note_ ? AddRecordingMarker{text}
                   : client::parse_chat_command(is_command ? text.substr(1) : "say " + text);
  if (command.control == Control::a && intent) {
    connection.get_request_sender().send_intent(*intent);
  }
  if (command.control == Control::back ||
      (command.control == Control::a && (intent || !is_command))) {
    input_field_.reset();
  }
}

void ChatBox::update(client::WorldConnection& connection, Time now) {
  for (ChatLine& line : connection.get_replica().drain_chat_lines()) {
    received_lines_.push_back({std::move(line), now});
    if (received_lines_.size() > max_visible_chat_lines) {
      received_lines_.pop_front();
    }
  }
}

void ChatBox::draw(const client::WorldConnection& connection, int bottom, Time now) {
  const Palette& palette = widgets_.palette;
  const auto draw_next_line = [&](const std::string& text, Colour colour) {
    const Label label{text, 15, false, 420};
    const SDL_Point size = widgets_.measure_chip(label);
    bottom -= size.y + 2;
    widgets_.draw_chip(label, {12, bottom}, colour, palette.shade);
    return SDL_Rect{12, bottom, size.x, size.y};
  };

  if (input_field_) {
    draw_next_line(is_bug_note_ ? connection.translate(phrase::bug_marker_prompt)
                                : connection.translate(phrase::chat_help),
                   palette.paper);
    widgets_.canvas.set_text_input_area(
        draw_next_line("> " + input_field_->get_display_text(), palette.gold));
  }
  for (const auto& [line, received_at] : received_lines_ | std::views::reverse) {
    if ((input_field_ || now - received_at < chat_line_duration) &&
        bottom > widgets_.canvas.get_logical_size().y / 3) {
      // A player's line starts with a name, so it uses the text direction of the UI.
      const char* direction_mark =
          line.speaker.empty()
              ? ""
              : get_direction_mark(is_right_to_left(connection.translate(phrase::chat)));
      draw_next_line(
          direction_mark + format_chat_line(line),
          line.scope == ChatScope::nearby && !line.speaker.empty() ? palette.paper : palette.gold);
    }
  }
}

}  // namespace hearsay::sdl
