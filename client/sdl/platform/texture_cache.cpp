#include "client/sdl/platform/texture_cache.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "shared/core/strings.h"

namespace hearsay::sdl {
namespace {

// Limits on the cache of scaled textures. An image drawn larger than `max_scaled_dimension` pixels
// is scaled on each draw instead. The cache is cleared when it holds `max_scaled_textures` entries.
constexpr int max_scaled_dimension = 160;
constexpr std::size_t max_scaled_textures = 4000;

bool is_recolourable_pixel(std::uint32_t pixel) {
  return pixel >> 24 != 0 && (pixel & 0xff00) == 0 && (pixel & 0xff) >= 0x80 &&
         (pixel & 0xff) == ((pixel >> 16) & 0xff);
}

bool is_region_inside(SDL_Rect region, const Surface& image) {
  return region.h > 0 && region.x + region.w <= image->w && region.y + region.h <= image->h;
}

std::vector<std::uint32_t> recolour_pixels(const Surface& image,
                                           std::optional<std::uint32_t> recolour_rgb) {
  std::vector<std::uint32_t> pixels(get_pixels(image).begin(), get_pixels(image).end());
  for (std::uint32_t& pixel : pixels) {
    const auto recolour_channel = [&](int shift) {
      return (((recolour_rgb.value_or(0) >> shift) & 0xff) * (pixel & 0xff) / 255) << shift;
    };
    pixel = recolour_rgb && is_recolourable_pixel(pixel)
                ? (pixel & 0xff00'0000) | recolour_channel(16) | recolour_channel(8) |
                      recolour_channel(0)
                : pixel;
  }
  return pixels;
}

}  // namespace

void TextureCache::set_theme(const Theme& theme) {
  theme_files_ = theme.files;
  player_sprite_count_ = 0;
  while (find_theme_image("figures", fmt::format("player{}", player_sprite_count_ + 1))) {
    ++player_sprite_count_;
  }
}

std::optional<ImageRegion> TextureCache::find_theme_image(std::string_view directory,
                                                          std::string_view name) const {
  return find_theme_file(fmt::format("{}/{}", directory, to_lower_case(name)));
}

std::optional<ImageRegion> TextureCache::find_theme_file(const std::string& name) const {
  const auto it = theme_files_.find(name);
  return it == theme_files_.end() ? std::nullopt : std::optional{ImageRegion{it->second}};
}

Point TextureCache::get_size(const ImageRegion& image_region) {
  const CachedImage* full_image = image_region.width == 0 ? load_image(image_region) : nullptr;
  return full_image != nullptr && full_image->surface
             ? Point{full_image->surface->w, full_image->surface->h}
             : Point{image_region.width, image_region.height};
}

void TextureCache::draw(const ImageRegion& image_region, const DrawParameters& parameters) {
  CachedImage* image = load_image(image_region);
  SDL_Texture* texture =
      image != nullptr && image->surface ? get_texture(*image, parameters.recolour_rgb) : nullptr;
  SDL_Rect target = to_rect(parameters.target);
  if (texture == nullptr) {
    if (image != nullptr) {
      draw_placeholder(image_region.image, target);
    }
    return;
  }

  SDL_Rect source = image_region.width == 0 ? SDL_Rect{0, 0, image->surface->w, image->surface->h}
                                            : SDL_Rect{image_region.x, image_region.y,
                                                       image_region.width, image_region.height};
  const auto [red, green, blue, alpha] = parameters.tint;
  const bool is_fully_opaque =
      alpha == 255 && parameters.rotation_degrees == 0 && is_opaque(*image, source);

  // Use a pre-scaled texture, because SDL's software renderer is slow when it blends and scales in
  // one operation.
  const SDL_Rect size = canvas_.to_pixels(target);
  if (!is_fully_opaque && is_zoom_steady && canvas_.is_software_renderer() &&
      is_region_inside(source, image->surface) && std::min(size.w, size.h) > 0 &&
      std::max(size.w, size.h) <= max_scaled_dimension) {
    texture = get_scaled_texture(*image, source, {size.w, size.h}, parameters.recolour_rgb);
    source = {0, 0, size.w, size.h};
  }
  SDL_SetTextureBlendMode(texture, is_fully_opaque ? SDL_BLENDMODE_NONE : SDL_BLENDMODE_BLEND);
  SDL_SetTextureColorMod(texture, red, green, blue);
  SDL_SetTextureAlphaMod(texture, alpha);

  // SDL flips before it rotates, and a transposition is a vertical flip followed by a 90-degree
  // rotation.
  const Tile tile = parameters.tile;
  const bool flips_horizontally =
      tile.is_transposed() ? tile.is_flipped_vertically() : tile.is_flipped_horizontally();
  const bool flips_vertically =
      tile.is_transposed() ? !tile.is_flipped_horizontally() : tile.is_flipped_vertically();
  const auto flip = static_cast<SDL_RendererFlip>((flips_horizontally ? SDL_FLIP_HORIZONTAL : 0) |
                                                  (flips_vertically ? SDL_FLIP_VERTICAL : 0));
  if (tile.is_transposed()) {
    const int half_difference = (target.w - target.h) / 2;
    target = {target.x + half_difference, target.y - half_difference, target.h, target.w};
  }
  canvas_.draw_texture(texture, &source, target,
                       parameters.rotation_degrees + (tile.is_transposed() ? 90.0 : 0.0), flip);
}

// Returns the cached image for `image_region`, loading it on first use, or null if the image may
// still be downloading. A missing or corrupt image has a null `surface`.
TextureCache::CachedImage* TextureCache::load_image(const ImageRegion& image_region) {
  const std::pair key{image_region.image, image_region.transparent_colour};
  if (const auto it = images_.find(key);
      it != images_.end() && (it->second.surface || !is_download_pending)) {
    return &it->second;
  }

  const auto file = profile_.load_cached_file(image_region.image);
  if (!file && is_download_pending) {
    images_.erase(key);
    return nullptr;
  }

  CachedImage& image = images_[key];
  image.surface = file ? decode_image(*file, image_region.transparent_colour) : nullptr;
  image.is_recolourable =
      image.surface && std::ranges::any_of(get_pixels(image.surface), is_recolourable_pixel);
  has_corrupt_image = has_corrupt_image || (file && !image.surface);
  return &image;
}

SDL_Texture* TextureCache::get_texture(CachedImage& image,
                                       std::optional<std::uint32_t> recolour_rgb) {
  const auto [entry, is_new] =
      image.textures.try_emplace(image.is_recolourable ? recolour_rgb : std::nullopt);
  if (is_new) {
    entry->second = canvas_.make_texture(recolour_pixels(image.surface, recolour_rgb),
                                         {image.surface->w, image.surface->h});
  }
  return entry->second.get();
}

SDL_Texture* TextureCache::get_scaled_texture(const CachedImage& image, SDL_Rect region,
                                              SDL_Point size,
                                              std::optional<std::uint32_t> recolour_rgb) {
  if (scaled_textures_.size() >= max_scaled_textures) {
    scaled_textures_.clear();
  }

  recolour_rgb = image.is_recolourable ? recolour_rgb : std::nullopt;
  Texture& texture = scaled_textures_[{
      &image, {region.x, region.y, region.w, region.h, size.x, size.y}, recolour_rgb}];
  if (!texture) {
    const Surface scaled_surface{
        SDL_CreateRGBSurfaceWithFormat(0, size.x, size.y, 32, SDL_PIXELFORMAT_ARGB8888)};
    SDL_SoftStretch(image.surface.get(), &region, scaled_surface.get(), nullptr);
    texture = canvas_.make_texture(recolour_pixels(scaled_surface, recolour_rgb), size);
  }
  return texture.get();
}

bool TextureCache::is_opaque(CachedImage& image, SDL_Rect region) {
  const auto [it, is_new] =
      image.is_opaque_by_region.try_emplace({region.x, region.y, region.w, region.h});
  if (is_new && is_region_inside(region, image.surface)) {
    it->second =
        std::ranges::all_of(std::views::iota(region.y, region.y + region.h), [&](std::size_t row) {
          return std::ranges::all_of(
              get_pixels(image.surface).subspan((row * image.surface->w) + region.x, region.w),
              [](std::uint32_t pixel) { return pixel >> 24 == 255; });
        });
  }
  return it->second;
}

void TextureCache::draw_placeholder(const FileHash& file, SDL_Rect area) {
  if (reported_missing_files_.insert(file).second) {
    fmt::print(stderr, "hearsay-client: the image {} is missing or too large for a texture\n",
               to_hex(file));
  }

  constexpr Colour magenta{255, 0, 255};
  const auto [x, y, width, height] = area;
  canvas_.fill_rect(area, {0, 0, 0});
  canvas_.fill_rect({x, y, width / 2, height / 2}, magenta);
  canvas_.fill_rect({x + (width / 2), y + (height / 2), width - (width / 2), height - (height / 2)},
                    magenta);
}

}  // namespace hearsay::sdl
