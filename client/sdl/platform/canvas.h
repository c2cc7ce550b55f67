#pragma once

// The window and its drawing primitives. Sizes are in logical units, which `Canvas::scale` converts
// to pixels.

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <SDL.h>

#include "shared/core/bytes.h"
#include "shared/messages/image_region.h"
#include "shared/spatial/geometry.h"

namespace hearsay::sdl {

template <auto Destroy>
struct Deleter {
  void operator()(auto* pointer) const { Destroy(pointer); }
};

// Owns an object from a C library, and frees it with `Destroy`.
template <class T, auto Destroy>
using UniqueHandle = std::unique_ptr<T, Deleter<Destroy>>;

using Texture = UniqueHandle<SDL_Texture, SDL_DestroyTexture>;

using Surface = UniqueHandle<SDL_Surface, SDL_FreeSurface>;

inline std::span<std::uint32_t> get_pixels(const Surface& surface) {
  return {static_cast<std::uint32_t*>(surface->pixels),
          static_cast<std::size_t>(surface->w) * surface->h};
}

// Converts `pixels` from premultiplied alpha, which Cairo and SDL's blending produce, to the
// straight alpha that textures and PNG use.
void unpremultiply_alpha(std::span<std::uint32_t> pixels);

// Limits the size of each `SDL_malloc` allocation. Call this before any other SDL function.
void set_allocation_limit();

// Decodes `file` to an ARGB8888 surface in which pixels of `transparent_colour` are transparent.
// Returns null if `file` is not an image.
Surface decode_image(ByteView file, std::optional<std::uint32_t> transparent_colour);

inline SDL_Rect to_rect(Box pixels) {
  return {pixels.min_corner.x, pixels.min_corner.y, pixels.max_corner.x - pixels.min_corner.x,
          pixels.max_corner.y - pixels.min_corner.y};
}

inline Box to_box(SDL_Rect area) {
  return {{area.x, area.y}, {area.x + area.w, area.y + area.h}};
}

// Returns the RGB `colour` at three quarters of its brightness.
constexpr std::uint32_t darken_colour(std::uint32_t colour) {
  return colour - ((colour >> 2) & 0x3f3f3f);
}

// A render target, which is either a window or an off-screen surface.
class Canvas {
 public:
  // Opens a window. Throws if there is no display.
  Canvas();
  // Creates an initially transparent off-screen canvas of `size` pixels, which `save_png` can save.
  explicit Canvas(Point size);
  void save_png(const std::filesystem::path& file) const;

  Canvas(const Canvas&) = delete;
  Canvas& operator=(const Canvas&) = delete;
  ~Canvas();

  void set_title(const std::string& title) { SDL_SetWindowTitle(window_.get(), title.c_str()); }
  void set_full_screen(bool is_full_screen);
  [[nodiscard]] bool is_minimized() const;
  [[nodiscard]] bool is_software_renderer() const;

  // Sets the text input rectangle to `area`, so that the input method positions its candidate
  // window beside the text.
  void set_text_input_area(SDL_Rect area) const;

  // Pixels per logical unit. The UI is scaled up on a high-density screen, and its text is
  // rasterized at the final size.
  double scale = 1;
  [[nodiscard]] SDL_Rect to_pixels(SDL_Rect area) const;
  [[nodiscard]] SDL_Point get_size_in_pixels() const;
  [[nodiscard]] SDL_Point get_logical_size() const;

  // Returns the number of pixels per window unit. Mouse coordinates are in window units.
  [[nodiscard]] double get_pixel_density() const;
  [[nodiscard]] SDL_Renderer* get_renderer() const { return renderer_.get(); }

  // Restricts drawing to `area`, or removes the restriction if `area` is `std::nullopt`.
  void set_clip_area(std::optional<SDL_Rect> area) const;
  void clear(Colour colour) const;
  void present() { SDL_RenderPresent(renderer_.get()); }

  void fill_rect(SDL_Rect area, Colour colour) const;

  // Draws a filled rectangle with a border and notched corners.
  void draw_panel(SDL_Rect area, Colour fill_colour, Colour border_colour) const;

  // Draws the outline of the ellipse that is inscribed in `area`, which is in pixels.
  void draw_ellipse(SDL_Rect area, Colour colour) const;
  // Draws a triangle that points down to `tip`.
  void draw_arrow(SDL_Point tip, int height, Colour colour) const;

  // Draws the `source` region of `texture` into `target`. A null `source` selects the entire
  // texture.
  void draw_texture(SDL_Texture* texture, const SDL_Rect* source, SDL_Rect target,
                    double rotation_degrees = 0, SDL_RendererFlip flip = SDL_FLIP_NONE) const;

  // Creates a texture from ARGB8888 `pixels`. Returns null if `size` is too large.
  [[nodiscard]] Texture make_texture(std::span<const std::uint32_t> pixels, SDL_Point size) const;

 private:
  void fill_translucent(SDL_Rect pixels, Colour colour) const;
  UniqueHandle<SDL_Window, SDL_DestroyWindow> window_;
  Surface surface_;
  UniqueHandle<SDL_Renderer, SDL_DestroyRenderer> renderer_;
  mutable std::map<std::uint32_t, Texture> fill_textures_;
};

}  // namespace hearsay::sdl
