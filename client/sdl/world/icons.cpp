#include "client/sdl/world/icons.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "shared/core/random.h"

namespace hearsay::sdl {
namespace {

constexpr int icon_size = 12;

// The entity kind of each icon in `icon_sheet`, in column order. A kind that is listed twice has a
// closed icon followed by an open icon.
constexpr std::array<std::string_view, 10> icon_kinds{
    "chest", "chest", "lever", "lever", "door", "sign", "pickup", "slot", "object", "hazard"};

// The letters w, g, s and t select wood, gold, stone and the tint. An uppercase letter selects a
// darker shade.
// clang-format off
constexpr std::array<std::string_view, icon_size> icon_sheet{
  "............" ".##########." "............" "............" "############" "............" "............" "............" "....####...." "............",
  "............" "#WWWWWWWWWW#" ".##........." ".........##." "#wwWwwWwwWw#" ".##########." "............" "............" "...#tttt#..." "..#.....#...",
  ".##########." "#WwwwwwwwwW#" "#tt#........" "........#tt#" "#wwWwwWwwWw#" ".#wwwwwwww#." "....#..#...." "............" "..#tttttt#.." ".#s#...#s#..",
  "#wwwwwwwwww#" "#WWWWWWWWWW#" "#tt#........" "........#tt#" "#SSSSSSSSSS#" ".#wWWwWWWw#." "....#ww#...." "............" ".#ttggggtt#." ".#sS#..#sS#.",
  "#wwwwwwwwww#" "############" ".##w#......." ".......#w##." "#wwWwwWwwWw#" ".#wwwwwwww#." "....#gg#...." "............" ".#ttgttttT#." "#ssS#.#ssS#.",
  "#WWWWggWWWW#" "############" "...#w#......" "......#w#..." "#wwWwwWwwWw#" ".#wWWWwWWw#." "...#wwww#..." "..########.." ".#ttgggttT#." "#####.#####.",
  "#####gg#####" "############" "....#w#....." ".....#w#...." "#wwWwwWwggw#" ".#wwwwwwww#." "..#wwwwww#.." ".#ssssssss#." ".#ttttgttT#." "............",
  "#wwwwggwwww#" "#wwwwggwwww#" "....#ww#...." "....#ww#...." "#wwWwwWwwWw#" ".##########." ".#wwwwwwwW#." "#ssSSSSSSss#" ".#ttgggtTT#." ".....#......",
  "#wwwwwwwwww#" "#wwwwwwwwww#" "..########.." "..########.." "#SSSSSSSSSS#" "....#ww#...." ".#wwwwwwwW#." "#ssSSSSSSss#" "..#ttttTT#.." "....#s#.....",
  "#wwwwwwwwww#" "#wwwwwwwwww#" ".#ssssssss#." ".#ssssssss#." "#wwWwwWwwWw#" "....#ww#...." ".#wwwwwwWW#." "#SssssssssS#" "...######..." "....#sS#....",
  "#WWWWWWWWWW#" "#WWWWWWWWWW#" ".#SSSSSSSS#." ".#SSSSSSSS#." "#wwWwwWwwWw#" "....#ww#...." "..#WWWWWW#.." ".#SSSSSSSS#." "............" "...#ssS#....",
  "############" "############" ".##########." ".##########." "############" "....####...." "...######..." "..########.." "............" "...#####....",
};
// clang-format on

constexpr std::array<std::uint32_t, 6> icon_tints{0xc4453c, 0x3f74c4, 0x2f9c95,
                                                  0x8a56b8, 0xe07b39, 0x5c9e50};

std::uint32_t get_icon_pixel_colour(char letter, std::uint32_t tint) {
  constexpr std::string_view letters = "#wgstWGST";
  const std::size_t index = letters.find(letter);
  if (index == std::string_view::npos) {
    return 0;
  }
  const std::uint32_t colour = std::array<std::uint32_t, 5>{0x241c26, 0xbb8850, 0xf2c94c, 0xc2beb3,
                                                            tint}[index > 4 ? index - 4 : index];
  return 0xff00'0000 | (index > 4 ? darken_colour(colour) : colour);
}

}  // namespace

void IconRenderer::draw(std::string_view kind, bool is_open, std::string_view appearance_name,
                        Box target) {
  if (const auto theme_icon =
          texture_cache_.find_theme_image("icons", std::string{kind} + (is_open ? "_open" : ""))) {
    texture_cache_.draw(*theme_icon, {target});
    return;
  }

  const auto it = std::ranges::find(icon_kinds, kind);
  if (it == icon_kinds.end()) {
    return;
  }
  const std::size_t icon_index =
      (it - icon_kinds.begin()) + (is_open ? std::ranges::count(icon_kinds, kind) - 1 : 0);
  const std::uint32_t tint = icon_tints[compute_stable_hash(appearance_name) % icon_tints.size()];

  Texture& texture = textures_[{icon_index, tint}];
  if (!texture) {
    std::vector<std::uint32_t> pixels;
    for (const std::string_view row : icon_sheet) {
      for (const char letter : row.substr(icon_index * icon_size, icon_size)) {
        pixels.push_back(get_icon_pixel_colour(letter, tint));
      }
    }
    texture = canvas_.make_texture(pixels, {icon_size, icon_size});
  }
  canvas_.draw_texture(texture.get(), nullptr, to_rect(target));
}

}  // namespace hearsay::sdl
