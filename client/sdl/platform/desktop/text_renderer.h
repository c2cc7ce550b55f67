#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "client/sdl/platform/canvas.h"

namespace hearsay::sdl {

// A string and its style. `text` is plain text and is never parsed as markup.
struct Label {
  std::string text;
  int font_size = 18;
  bool is_bold = false;
  int wrap_width = 0;  // 0 disables wrapping.

  auto operator<=>(const Label&) const = default;
};

// Shapes and wraps text with Pango, and caches the labels that were used in the last frame.
class TextRenderer {
 public:
  explicit TextRenderer(Canvas& canvas) : canvas_{canvas} {}

  // Selects the font `family`. Glyphs that are missing from `family` fall back to the system fonts.
  void set_font(const std::string& family);

  // Returns the size of `label` in the canvas's logical units.
  SDL_Point measure(const Label& label);

  // Draws `label` with its top left at `corner`. The text after `visible_byte_count` bytes is laid
  // out but not drawn.
  void draw(const Label& label, SDL_Point corner, Colour colour,
            std::size_t visible_byte_count = std::string::npos);

  // Evicts the cached labels that were not used since the last call.
  void end_frame();

 private:
  struct ShapedText {
    std::shared_ptr<void> layout;  // Holds a `PangoLayout`.
    SDL_Rect extent{};             // The layout's bounding box, in pixels.
    // One texture per colour, because tinting a shared texture would also tint emoji.
    std::map<std::uint32_t, Texture> textures;
    bool is_in_use = true;
  };

  ShapedText& shape_label(const Label& label);
  SDL_Texture* get_texture(ShapedText& shaped_text, Colour colour);

  Canvas& canvas_;
  std::string font_family_;
  // The shaped text, keyed by label and canvas scale.
  std::map<std::pair<Label, double>, ShapedText> cache_;
};

// Returns whether the first strong character of `text` is right-to-left.
bool is_right_to_left(const std::string& text);

// Returns the right-to-left mark (U+200F) if `right_to_left` is set, otherwise the left-to-right
// mark (U+200E). At the start of a paragraph, the mark sets the base direction.
const char* get_direction_mark(bool right_to_left);

// Returns the byte offset of the end of each grapheme in `text`.
std::vector<std::size_t> find_grapheme_ends(const std::string& text);

}  // namespace hearsay::sdl
