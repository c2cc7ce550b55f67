#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include <SDL.h>

namespace hearsay::sdl {

// A single-line text input that supports any writing system and any input method.
class TextField {
 public:
  enum class EchoMode : std::uint8_t { plain, masked };

  // Creates an empty field. Input that would make `text` longer than `max_bytes` is ignored.
  explicit TextField(std::size_t max_bytes, EchoMode echo_mode = EchoMode::plain)
      : max_bytes_{max_bytes}, echo_mode_{echo_mode} {}

  // Applies a text input or editing event. Returns whether the field consumed `event`.
  bool handle_event(const SDL_Event& event);

  // Returns the text to draw. If `is_focused` is set, the result includes the input method's
  // composition text and a caret.
  [[nodiscard]] std::string get_display_text(bool is_focused = true) const;

  std::string text;

 private:
  void append_text(std::string_view new_text);

  std::size_t max_bytes_;
  EchoMode echo_mode_;
  std::string composition_text_;
};

}  // namespace hearsay::sdl
