#pragma once

#include <array>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "client/core/profile.h"
#include "client/sdl/platform/canvas.h"
#include "shared/messages/client_map.h"

namespace hearsay::sdl {

// Specifies how an image is drawn on the screen.
struct DrawParameters {
  Box target;  // The destination rectangle, before rotation.
  Tile tile;
  float rotation_degrees = 0;
  Colour tint;
  // The RGB colour that replaces pixels that are a shade of pure magenta.
  std::optional<std::uint32_t> recolour_rgb;
};

// Caches the downloaded images as textures. A missing image is drawn as a placeholder.
class TextureCache {
 public:
  TextureCache(Canvas& canvas, client::Profile& profile) : canvas_{canvas}, profile_{profile} {}

  void clear() {
    scaled_textures_.clear();
    images_.clear();
  }

  void set_theme(const Theme& theme);
  // Returns the theme's image `directory`/`name`, or `std::nullopt` if the theme has none.
  [[nodiscard]] std::optional<ImageRegion> find_theme_image(std::string_view directory,
                                                            std::string_view name) const;
  [[nodiscard]] std::optional<ImageRegion> find_frame_image() const {
    return find_theme_file("frame");
  }
  [[nodiscard]] std::size_t get_player_sprite_count() const { return player_sprite_count_; }

  // Returns the size of `image_region` in pixels. A region of width 0 covers the entire image.
  Point get_size(const ImageRegion& image_region);
  void draw(const ImageRegion& image_region, const DrawParameters& parameters);

  // Whether the zoom is stable, so that scaled textures are likely to be reused.
  bool is_zoom_steady = false;
  bool is_download_pending = false;  // If true, an uncached image may still be downloading.
  bool has_corrupt_image = false;    // Set when a file could not be decoded as an image.

 private:
  struct CachedImage {
    Surface surface;
    // The image's textures, keyed by replacement colour.
    std::map<std::optional<std::uint32_t>, Texture> textures;
    std::map<std::array<int, 4>, bool> is_opaque_by_region;
    bool is_recolourable = false;
  };

  [[nodiscard]] std::optional<ImageRegion> find_theme_file(const std::string& name) const;
  CachedImage* load_image(const ImageRegion& image_region);
  SDL_Texture* get_texture(CachedImage& image, std::optional<std::uint32_t> recolour_rgb);
  SDL_Texture* get_scaled_texture(const CachedImage& image, SDL_Rect region, SDL_Point size,
                                  std::optional<std::uint32_t> recolour_rgb);
  static bool is_opaque(CachedImage& image, SDL_Rect region);
  void draw_placeholder(const FileHash& file_hash, SDL_Rect area);

  Canvas& canvas_;
  client::Profile& profile_;
  SortedMap<std::string, FileHash> theme_files_;
  std::size_t player_sprite_count_ = 0;
  std::map<std::pair<FileHash, std::optional<std::uint32_t>>, CachedImage> images_;
  std::map<std::tuple<const CachedImage*, std::array<int, 6>, std::optional<std::uint32_t>>,
           Texture>
      scaled_textures_;
  std::set<FileHash> reported_missing_files_;
};

}  // namespace hearsay::sdl
