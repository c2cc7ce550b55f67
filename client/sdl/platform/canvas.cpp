#include "client/sdl/platform/canvas.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <span>
#include <stdexcept>
#include <string_view>

#include <SDL_image.h>
#include <fmt/core.h>

namespace hearsay::sdl {
namespace {

// Throws if SDL has fallen back to a headless video driver. A driver that is selected explicitly
// with SDL_VIDEODRIVER is accepted.
void require_display() {
  const char* const requested_driver = SDL_GetHint(SDL_HINT_VIDEODRIVER);
  const bool is_explicit = requested_driver != nullptr && *requested_driver != '\0';
  const std::string_view driver = SDL_GetCurrentVideoDriver();
  if (!is_explicit && (driver == "offscreen" || driver == "dummy" || driver == "evdev")) {
    SDL_Quit();
    throw std::runtime_error{
        "there is no display; check DISPLAY or WAYLAND_DISPLAY, or use hearsay-bot, which needs "
        "none"};
  }
}

}  // namespace

void unpremultiply_alpha(std::span<std::uint32_t> pixels) {
  for (std::uint32_t& pixel : pixels) {
    const std::uint32_t alpha = std::max(pixel >> 24, 1U);
    const auto unpremultiply_channel = [&](int shift) {
      return std::min(((pixel >> shift) & 0xff) * 255 / alpha, 255U) << shift;
    };
    pixel = (pixel & 0xff00'0000) | unpremultiply_channel(16) | unpremultiply_channel(8) |
            unpremultiply_channel(0);
  }
}

// The limit is needed because a small image file can declare any dimensions, and SDL does not limit
// its allocations.
void set_allocation_limit() {
  static constexpr std::size_t max_allocation_bytes = 1 << 30;
  // NOLINTBEGIN(*-no-malloc,*-owning-memory)
  SDL_SetMemoryFunctions(
      [](std::size_t bytes) { return bytes > max_allocation_bytes ? nullptr : std::malloc(bytes); },
      std::calloc, std::realloc, std::free);
  // NOLINTEND(*-no-malloc,*-owning-memory)
}

Surface decode_image(ByteView file, std::optional<std::uint32_t> transparent_colour) {
  const Surface decoded_surface{
      IMG_Load_RW(SDL_RWFromConstMem(file.data(), static_cast<int>(file.size())), SDL_TRUE)};
  Surface surface{decoded_surface
                      ? SDL_ConvertSurfaceFormat(decoded_surface.get(), SDL_PIXELFORMAT_ARGB8888, 0)
                      : nullptr};
  if (surface && transparent_colour) {
    std::ranges::replace(get_pixels(surface), 0xff00'0000 | *transparent_colour, 0U);
  }
  return surface;
}

Canvas::Canvas() {
  SDL_SetHint(SDL_HINT_WINDOWS_DPI_SCALING, "1");
  SDL_SetHint(SDL_HINT_IME_SHOW_UI, "1");  // Otherwise Windows shows no candidate list.
  if (SDL_Init(SDL_INIT_VIDEO) == 0) {
    require_display();
    window_.reset(SDL_CreateWindow("Hearsay", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                                   1280, 720, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI));
  }
  if (window_) {
    renderer_.reset(SDL_CreateRenderer(window_.get(), -1, SDL_RENDERER_PRESENTVSYNC));
  }
  if (!renderer_) {
    throw std::runtime_error{
        fmt::format("cannot open a window ({}); hearsay-bot plays without one", SDL_GetError())};
  }
  SDL_SetWindowMinimumSize(window_.get(), 640, 400);
  SDL_SetRenderDrawBlendMode(get_renderer(), SDL_BLENDMODE_BLEND);
}

Canvas::Canvas(Point size)
    : surface_{SDL_CreateRGBSurfaceWithFormat(0, size.x, size.y, 32, SDL_PIXELFORMAT_ARGB8888)} {
  if (surface_) {
    renderer_.reset(SDL_CreateSoftwareRenderer(surface_.get()));
  }
  if (!renderer_) {
    throw std::runtime_error{fmt::format("cannot create an image of {} by {} pixels ({})", size.x,
                                         size.y, SDL_GetError())};
  }
  SDL_SetRenderDrawBlendMode(get_renderer(), SDL_BLENDMODE_BLEND);
}

void Canvas::save_png(const std::filesystem::path& file) const {
  SDL_RenderFlush(get_renderer());
  unpremultiply_alpha(get_pixels(surface_));
  if (IMG_SavePNG(surface_.get(), file.string().c_str()) != 0) {
    throw std::runtime_error{fmt::format("cannot write {} ({})", file.string(), SDL_GetError())};
  }
}

Canvas::~Canvas() {
  fill_textures_.clear();
  renderer_.reset();
  window_.reset();
  SDL_Quit();
}

void Canvas::set_full_screen(bool is_full_screen) {
  SDL_SetWindowFullscreen(window_.get(), is_full_screen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
}

void Canvas::set_text_input_area(SDL_Rect area) const {
  const auto scale_length = [&](int length) {
    return static_cast<int>(length * scale / get_pixel_density());
  };
  const SDL_Rect window_area{scale_length(area.x), scale_length(area.y), scale_length(area.w),
                             scale_length(area.h)};
  if (window_ && SDL_IsTextInputActive() == SDL_TRUE) {
    SDL_SetTextInputRect(&window_area);
  }
}

bool Canvas::is_software_renderer() const {
  SDL_RendererInfo info{};
  SDL_GetRendererInfo(get_renderer(), &info);
  return (info.flags & SDL_RENDERER_SOFTWARE) != 0;
}

bool Canvas::is_minimized() const {
  return window_ && (SDL_GetWindowFlags(window_.get()) & SDL_WINDOW_MINIMIZED) != 0;
}

// Converts `area` from logical units to pixels. Each edge is rounded separately, so that adjacent
// rectangles have no gap between them.
SDL_Rect Canvas::to_pixels(SDL_Rect area) const {
  const auto scale_length = [&](int length) {
    return static_cast<int>(std::lround(length * scale));
  };
  return {scale_length(area.x), scale_length(area.y),
          scale_length(area.x + area.w) - scale_length(area.x),
          scale_length(area.y + area.h) - scale_length(area.y)};
}

SDL_Point Canvas::get_logical_size() const {
  const SDL_Point pixels = get_size_in_pixels();
  return {static_cast<int>(std::ceil(pixels.x / scale)),
          static_cast<int>(std::ceil(pixels.y / scale))};
}

double Canvas::get_pixel_density() const {
  int width = 0;
  if (window_) {
    SDL_GetWindowSize(window_.get(), &width, nullptr);
  }
  return width > 0 ? 1.0 * get_size_in_pixels().x / width : 1;
}

void Canvas::set_clip_area(std::optional<SDL_Rect> area) const {
  const SDL_Rect pixels = to_pixels(area.value_or(SDL_Rect{}));
  SDL_RenderSetClipRect(get_renderer(), area ? &pixels : nullptr);
}

SDL_Point Canvas::get_size_in_pixels() const {
  SDL_Point size{};
  SDL_GetRendererOutputSize(get_renderer(), &size.x, &size.y);
  return size;
}

void Canvas::clear(Colour colour) const {
  SDL_SetRenderDrawColor(get_renderer(), colour.red, colour.green, colour.blue, colour.alpha);
  SDL_RenderClear(get_renderer());
}

void Canvas::fill_rect(SDL_Rect area, Colour colour) const {
  SDL_SetRenderDrawColor(get_renderer(), colour.red, colour.green, colour.blue, colour.alpha);
  const SDL_Rect pixels = to_pixels(area);
  if (colour.alpha < 255 && std::min(pixels.w, pixels.h) >= 16) {
    fill_translucent(pixels, colour);
    return;
  }
  SDL_SetRenderDrawBlendMode(get_renderer(),
                             colour.alpha == 255 ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
  SDL_RenderFillRect(get_renderer(), &pixels);
}

// Fills `pixels` by tiling a texture of `colour`, because SDL's software renderer blends a texture
// several times faster than a solid colour.
void Canvas::fill_translucent(SDL_Rect pixels, Colour colour) const {
  constexpr int tile_size = 128;
  constexpr std::size_t max_fill_textures = 16;  // The cache is cleared at this limit.
  const auto argb = std::uint32_t{colour.alpha} << 24 | std::uint32_t{colour.red} << 16 |
                    std::uint32_t{colour.green} << 8 | colour.blue;
  if (!fill_textures_.contains(argb)) {
    if (fill_textures_.size() == max_fill_textures) {
      fill_textures_.clear();
    }
    fill_textures_[argb] =
        make_texture(std::vector(std::size_t{tile_size} * tile_size, argb), {tile_size, tile_size});
  }

  const SDL_Point size = get_size_in_pixels();
  const SDL_Rect screen_area{0, 0, size.x, size.y};
  SDL_Rect visible_area{};
  SDL_IntersectRect(&pixels, &screen_area, &visible_area);
  for (int y = 0; y < visible_area.h; y += tile_size) {
    for (int x = 0; x < visible_area.w; x += tile_size) {
      const SDL_Rect source{0, 0, std::min(tile_size, visible_area.w - x),
                            std::min(tile_size, visible_area.h - y)};
      const SDL_Rect target{visible_area.x + x, visible_area.y + y, source.w, source.h};
      SDL_RenderCopy(get_renderer(), fill_textures_[argb].get(), &source, &target);
    }
  }
}

void Canvas::draw_panel(SDL_Rect area, Colour fill_colour, Colour border_colour) const {
  constexpr int border_width = 2;
  const auto [x, y, width, height] = area;
  fill_rect(
      {x + border_width, y + border_width, width - (2 * border_width), height - (2 * border_width)},
      fill_colour);
  fill_rect({x + border_width, y, width - (2 * border_width), border_width}, border_colour);
  fill_rect({x + border_width, y + height - border_width, width - (2 * border_width), border_width},
            border_colour);
  fill_rect({x, y + border_width, border_width, height - (2 * border_width)}, border_colour);
  fill_rect({x + width - border_width, y + border_width, border_width, height - (2 * border_width)},
            border_colour);
}

void Canvas::draw_ellipse(SDL_Rect area, Colour colour) const {
  std::array<SDL_Point, 65> points{};
  SDL_SetRenderDrawColor(get_renderer(), colour.red, colour.green, colour.blue, colour.alpha);
  for (const int inset : {0, 1}) {
    for (int index = 0; index < std::ssize(points); ++index) {
      const Heading heading = rotate_heading(Heading::east, index * heading_count / 64);
      points[index] = {area.x + (area.w / 2) + compute_offset(heading, (area.w / 2) - inset).x,
                       area.y + (area.h / 2) + compute_offset(heading, (area.h / 2) - inset).y};
    }
    SDL_RenderDrawLines(get_renderer(), points.data(), points.size());
  }
}

void Canvas::draw_arrow(SDL_Point tip, int height, Colour colour) const {
  for (int row = 1; row <= height; ++row) {
    fill_rect({tip.x - row, tip.y - row, 2 * row, 1}, colour);
  }
}

void Canvas::draw_texture(SDL_Texture* texture, const SDL_Rect* source, SDL_Rect target,
                          double rotation_degrees, SDL_RendererFlip flip) const {
  const SDL_Rect pixels = to_pixels(target);
  SDL_RenderCopyEx(get_renderer(), texture, source, &pixels, rotation_degrees, nullptr, flip);
}

Texture Canvas::make_texture(std::span<const std::uint32_t> pixels, SDL_Point size) const {
  Texture texture{SDL_CreateTexture(get_renderer(), SDL_PIXELFORMAT_ARGB8888,
                                    SDL_TEXTUREACCESS_STATIC, size.x, size.y)};
  SDL_UpdateTexture(texture.get(), nullptr, pixels.data(), size.x * 4);
  SDL_SetTextureBlendMode(texture.get(), SDL_BLENDMODE_BLEND);
  return texture;
}

}  // namespace hearsay::sdl
