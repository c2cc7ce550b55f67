#include "client/sdl/platform/desktop/text_field.h"

#include "client/sdl/platform/desktop/text_renderer.h"
#include "shared/core/strings.h"

namespace hearsay::sdl {

bool TextField::handle_event(const SDL_Event& event) {
  if (event.type == SDL_TEXTINPUT) {
    composition_text_.clear();
    append_text(static_cast<const char*>(event.text.text));
    return true;
  }
  if (event.type == SDL_TEXTEDITING) {
    const std::string_view composition = static_cast<const char*>(event.edit.text);
    composition_text_ = composition.substr(0, get_valid_utf8_length(composition));
    return true;
  }
  if (event.type != SDL_KEYDOWN) {
    return false;
  }

  // During composition, the input method handles Enter, Backspace and the arrow keys.
  const SDL_Keysym key = event.key.keysym;
  if (!composition_text_.empty()) {
    return true;
  }
  if (key.scancode == SDL_SCANCODE_BACKSPACE) {
    const std::vector<std::size_t> grapheme_end_offsets = find_grapheme_ends(text);
    text.resize(grapheme_end_offsets.size() < 2
                    ? 0
                    : grapheme_end_offsets[grapheme_end_offsets.size() - 2]);
    return true;
  }
  if (key.sym == SDLK_v && (key.mod & (KMOD_CTRL | KMOD_GUI)) != 0) {
    const UniqueHandle<char, SDL_free> clipboard_text{SDL_GetClipboardText()};
    append_text(trim_whitespace(clipboard_text.get()));
    return true;
  }
  return false;
}

std::string TextField::get_display_text(bool is_focused) const {
  const std::string display_text =
      echo_mode_ == EchoMode::masked ? std::string(count_characters(text), '*') : text;
  return is_focused ? display_text + composition_text_ + "▏" : display_text;
}

void TextField::append_text(std::string_view new_text) {
  if (text.size() + new_text.size() <= max_bytes_ && is_printable(new_text)) {
    text += new_text;
  }
}

}  // namespace hearsay::sdl
