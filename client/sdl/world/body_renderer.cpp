#include "client/sdl/world/body_renderer.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "shared/core/random.h"

namespace hearsay::sdl {
namespace {

constexpr int body_sprite_width = 12;
constexpr int body_sprite_height = 18;
constexpr int leg_row_count = 4;
constexpr int walk_frame_count = 3;  // One standing frame and one frame per foot.

// The built-in sprite's head and torso pixels, with the front, right and back views side by side.
// The letters h, s, c and t select the hair, skin, coat and trouser colours.
constexpr std::array<std::string_view, body_sprite_height - leg_row_count> torso_pixel_rows{
    "...######......######......######...", "..#hhhhhh#....#hhhhhh#....#hhhhhh#..",
    ".#hhhhhhhh#..#hhhhhhhh#..#hhhhhhhh#.", ".#hhhhhhhh#..#hhhhhhhh#..#hhhhhhhh#.",
    ".#hhsshssh#..#hhhhssss#..#hhhhhhhh#.", ".#hs#ss#sh#..#hhhsss#s#..#hhhhhhhh#.",
    ".#ss#ss#ss#..#hhssss#s#..#hhhhhhhh#.", "..#ssssss#....#hsssss#....#hhhhhh#..",
    "..##cssc##.....#cccc#.....##cccc##..", ".#cccccccc#...#cccccc#...#cccccccc#.",
    "#ccCccccCcc#..#cCccCc#..#ccCccccCcc#", "#ccCccccCcc#..#cCccCc#..#ccCccccCcc#",
    "#ss#CCCC#ss#..#CCssCC#..#ss#CCCC#ss#", ".##tttttt##...#tttttt#...##tttttt##.",
};

// The built-in sprite's leg pixels, with the walk frames side by side.
constexpr std::array<std::string_view, leg_row_count> leg_pixel_rows{
    "..#tt##tt#....#tt##tt#....#tt##tt#..",
    "..#tt##tt#....#tt#####....#####tt#..",
    ".,########,..,#tt#,,,,,..,,,,,#tt#,.",
    "..,,,,,,,,....####,,,,....,,,,####..",
};

constexpr std::array<std::uint32_t, 6> hair_colours{0x3b2a20, 0x7a4a26, 0xd9a94a,
                                                    0xa8432b, 0xcfcfd6, 0x24242e};
constexpr std::array<std::uint32_t, 4> skin_colours{0xf6d2b0, 0xe0ac7e, 0xb57c52, 0x7d5236};
constexpr std::array<std::uint32_t, 8> coat_colours{0xc4453c, 0x3f74c4, 0xe0b040, 0x8a56b8,
                                                    0x2f9c95, 0xe07b39, 0xe8e2d0, 0xd46a9a};

std::uint32_t get_body_pixel_colour(char letter, std::uint64_t palette_index) {
  constexpr std::uint32_t opaque_alpha = 0xff00'0000;
  const std::uint32_t coat_colour = coat_colours[palette_index % coat_colours.size()];
  switch (letter) {
    case '#':
      return opaque_alpha | 0x241c26;
    case ',':
      return 0x4000'0000;
    case 'h':
      return opaque_alpha | hair_colours[palette_index / coat_colours.size() % hair_colours.size()];
    case 's':
      return opaque_alpha | skin_colours[palette_index / coat_colours.size() / hair_colours.size()];
    case 'c':
      return opaque_alpha | coat_colour;
    case 'C':
      return opaque_alpha | darken_colour(coat_colour);
    case 't':
      return opaque_alpha | 0x4a4058;
    default:
      return 0;
  }
}

struct IdleAnimation {
  int turn_angle = 0;
  Millimetres vertical_offset = 0;
  int squash_pixels = 0;
  int hidden_row_count = 0;  // The number of leg rows that are not drawn.
};

// The column and row counts of a theme's sprite sheet. The rows are east, south, west and north.
// The columns are standing, one step with each foot, sitting, crouching, raising and striking.
constexpr Point sheet_grid_size{7, 4};

int get_sheet_column(const client::RenderBody& render_body, int walking_frame) {
  constexpr std::array<int, stance_names.size()> stance_columns{0, 3, 0, 4, 5, 6};
  if (render_body.animation_frame) {
    return stance_columns[std::to_underlying(render_body.animation_frame->stance)];
  }
  return render_body.is_striking ? stance_columns.back() : walking_frame;
}

// Returns one of 48 hues for `player`, to distinguish the players who share a sprite sheet.
std::uint32_t compute_player_colour(std::string_view player) {
  constexpr int hue_count = 48;
  const auto hue = static_cast<int>(compute_stable_hash(player, 3) % hue_count);
  std::uint32_t rgb = 0;
  for (const int channel : {0, 1, 2}) {
    rgb = (rgb << 8) |
          (150 + compute_offset(rotate_heading(Heading::east, (hue * heading_count / hue_count) -
                                                                  (channel * heading_count / 3)),
                                90)
                     .x);
  }
  return rgb;
}

IdleAnimation compute_idle_animation(const client::RenderBody& render_body, Time now) {
  const MovementState movement = render_body.pose.movement;
  if (render_body.animation_frame) {
    // The pose adjustment for each `Stance`: standing, sitting, lying, crouching, raising and
    // striking.
    constexpr std::array<IdleAnimation, stance_names.size()> stance_animations{
        {{}, {0, 0, 0, 3}, {0, -450}, {0, 0, 2, 2}, {0, 60}, {0, 0, 1}}};
    IdleAnimation idle_animation =
        stance_animations[std::to_underlying(render_body.animation_frame->stance)];
    idle_animation.vertical_offset += render_body.animation_frame->action_point != nullptr &&
                                              render_body.animation_frame->action_point->body
                                          ? 500
                                          : 0;
    return idle_animation;
  }
  if (render_body.map_entity == nullptr || movement.speed_per_tick != 0) {
    return {};
  }

  const std::string idle_style = render_body.map_entity->properties.get_string("idle");
  const auto animation_step = (now / 250ms) + std::to_underlying(render_body.body);
  return {idle_style == "look_about" && !movement.is_talking
              ? std::array{0, 1, 0, -1}[animation_step / 6 % 4] * heading_count / 4
              : 0,
          idle_style == "hop" && animation_step % 4 == 0 ? 150 : 0,
          idle_style == "breathe" && animation_step % 8 < 4 ? 1 : 0};
}

}  // namespace

void BodyRenderer::draw(const client::RenderBody& render_body, const client::Viewport& viewport,
                        Time now, std::uint8_t opacity) {
  const IdleAnimation idle_animation = compute_idle_animation(render_body, now);
  const Heading facing =
      rotate_heading(render_body.pose.movement.heading, idle_animation.turn_angle);

  const int quadrant =
      std::to_underlying(rotate_heading(facing, heading_count / 8)) / (heading_count / 4);
  const int frame = render_body.pose.movement.speed_per_tick == 0 || render_body.animation_frame
                        ? 0
                        : std::array{1, 0, 2, 0}[now / 110ms % 4];
  const bool is_down = render_body.percent_hurt == 100;
  const bool is_horizontal =
      is_down || (render_body.animation_frame &&
                  render_body.animation_frame->stance == Stance::lie && quadrant % 2 == 0);
  const Point attack_offset = compute_offset(facing, render_body.is_striking ? 350 : 0);
  const Point base_position = viewport.to_screen(
      render_body.pose.position + attack_offset -
      Point{0, is_down ? -400 : render_body.height + idle_animation.vertical_offset});
  const std::uint8_t green_blue_level = render_body.is_flashing && now / 100ms % 2 == 0 ? 40 : 255;

  // Sizes are in sixteenths of a metre, and the feet are two units above the bottom edge.
  const auto compute_target_box = [&](double columns, double rows) {
    const auto scale_length = [&](double length) {
      return static_cast<int>(length * viewport.pixels_per_metre_x / 16);
    };
    const Point corner = base_position - Point{scale_length(columns / 2), scale_length(rows - 2)};
    return Box{corner, corner + Point{scale_length(columns), scale_length(rows)}};
  };

  const bool is_player = render_body.map_entity == nullptr && render_body.member.empty();
  if (auto cell = find_theme_image("figures", render_body.get_appearance_name(), is_player)) {
    const Point sheet_size = texture_cache_.get_size(*cell);
    cell->width = std::max(sheet_size.x / sheet_grid_size.x, 1);
    cell->height = std::max(sheet_size.y / sheet_grid_size.y, 1);
    cell->x = get_sheet_column(render_body, frame) * cell->width;
    cell->y = (is_horizontal ? 1 : quadrant) * cell->height;
    const double rows = std::min(16.0 * cell->height / cell->width, 64.0) -
                        (render_body.animation_frame ? 0 : idle_animation.squash_pixels);
    texture_cache_.draw(*cell, {compute_target_box(16, rows),
                                {},
                                is_horizontal ? 90.0F : 0.0F,
                                {255, green_blue_level, green_blue_level, opacity},
                                compute_player_colour(render_body.get_appearance_name())});
    return;
  }

  // The built-in sheet's column for east, south, west and north. The west view is the east view
  // mirrored.
  constexpr std::array view_columns{1, 0, 1, 2};
  const SDL_Rect source{view_columns[quadrant] * body_sprite_width, frame * body_sprite_height,
                        body_sprite_width, body_sprite_height - idle_animation.hidden_row_count};
  SDL_Texture* sheet = get_generated_sheet(render_body.get_appearance_name());
  SDL_SetTextureColorMod(sheet, 255, green_blue_level, green_blue_level);
  SDL_SetTextureAlphaMod(sheet, opacity);
  canvas_.draw_texture(
      sheet, &source,
      to_rect(compute_target_box(body_sprite_width, source.h - idle_animation.squash_pixels)),
      is_horizontal ? 90 : 0, quadrant == 2 ? SDL_FLIP_HORIZONTAL : SDL_FLIP_NONE);
}

// Returns the theme image for `appearance_name` in `directory`, if any. If `is_player` is set, a
// hash of `appearance_name` selects one of the shared images player1, player2 and so on.
std::optional<ImageRegion> BodyRenderer::find_theme_image(std::string_view directory,
                                                          std::string_view appearance_name,
                                                          bool is_player) const {
  if (!is_player) {
    return texture_cache_.find_theme_image(directory, appearance_name);
  }
  const std::size_t sprite_count = texture_cache_.get_player_sprite_count();
  return sprite_count == 0
             ? std::nullopt
             : texture_cache_.find_theme_image(
                   directory, fmt::format("player{}", 1 + (compute_stable_hash(appearance_name) %
                                                           sprite_count)));
}

void BodyRenderer::draw_portrait(std::string_view appearance_name, bool is_player, SDL_Rect area) {
  if (const auto portrait = find_theme_image("portraits", appearance_name, is_player)) {
    texture_cache_.draw(*portrait, {.target = to_box(area),
                                    .recolour_rgb = compute_player_colour(appearance_name)});
    return;
  }

  const SDL_Rect portrait_region{0, 0, body_sprite_width, body_sprite_width};
  SDL_SetTextureColorMod(get_generated_sheet(appearance_name), 255, 255, 255);
  canvas_.draw_texture(get_generated_sheet(appearance_name), &portrait_region, area);
}

SDL_Texture* BodyRenderer::get_generated_sheet(std::string_view appearance_name) {
  const std::uint64_t palette_index =
      compute_stable_hash(appearance_name) %
      (coat_colours.size() * hair_colours.size() * skin_colours.size());
  Texture& sheet = generated_sheets_[palette_index];
  if (sheet) {
    return sheet.get();
  }

  constexpr SDL_Point size{3 * body_sprite_width, walk_frame_count * body_sprite_height};
  std::vector<std::uint32_t> pixels;
  for (int y = 0; y < size.y; ++y) {
    const std::size_t row = y % body_sprite_height;
    for (int x = 0; x < size.x; ++x) {
      const int leg_column = (y / body_sprite_height * body_sprite_width) + (x % body_sprite_width);
      pixels.push_back(get_body_pixel_colour(
          row < torso_pixel_rows.size() ? torso_pixel_rows[row][x]
                                        : leg_pixel_rows[row - torso_pixel_rows.size()][leg_column],
          palette_index));
    }
  }
  sheet = canvas_.make_texture(pixels, size);
  return sheet.get();
}

}  // namespace hearsay::sdl
