#include "client/sdl/ui/widgets.h"

#include <algorithm>

namespace hearsay::sdl {
namespace {

constexpr SDL_Point chip_padding{9, 4};
constexpr int chip_icon_width = 22;
constexpr int frame_corner_size = 12;
constexpr int hint_gap = 8;

Label make_hint_verb_label(const Hint& hint) {
  return {hint.verb, 15, true};
}

}  // namespace

void Widgets::set_theme(const Theme& theme) {
  palette = theme.palette;
  texture_cache.set_theme(theme);
  text_renderer.set_font(theme.font);
}

// A theme's frame is a nine-slice image: the corners keep their size, and the edges are stretched.
void Widgets::draw_box(SDL_Rect area) {
  const auto frame = texture_cache.find_frame_image();
  if (!frame) {
    canvas.draw_panel(area, palette.paper, palette.ink);
    return;
  }

  canvas.fill_rect({area.x + 4, area.y + 4, area.w - 8, area.h - 8}, palette.paper);
  const Point image_size = texture_cache.get_size(*frame);
  const Point slice_size{std::max(image_size.x / 3, 1), std::max(image_size.y / 3, 1)};
  const std::array x_edges{area.x, area.x + frame_corner_size, area.x + area.w - frame_corner_size,
                           area.x + area.w};
  const std::array y_edges{area.y, area.y + frame_corner_size, area.y + area.h - frame_corner_size,
                           area.y + area.h};
  for (const int slice_index : {0, 1, 2, 3, 5, 6, 7, 8}) {
    const auto [row, column] = std::div(slice_index, 3);
    texture_cache.draw(
        {frame->image, {}, column * slice_size.x, row * slice_size.y, slice_size.x, slice_size.y},
        {{{x_edges[column], y_edges[row]}, {x_edges[column + 1], y_edges[row + 1]}}});
  }
}

void Widgets::draw_gauge(SDL_Rect area, double fraction, Colour colour) const {
  canvas.draw_panel(area, palette.night, palette.night);
  canvas.fill_rect({area.x + 2, area.y + 2,
                    static_cast<int>((area.w - 4) * std::clamp(fraction, 0.0, 1.0)), area.h - 4},
                   colour);
}

SDL_Point Widgets::measure_chip(const Label& label, bool has_icon) {
  const SDL_Point text_size = text_renderer.measure(label);
  return {text_size.x + (2 * chip_padding.x) + (has_icon ? chip_icon_width : 0),
          text_size.y + (2 * chip_padding.y)};
}

void Widgets::draw_chip(const Label& label, SDL_Point corner, Colour text_colour,
                        Colour background_colour, const std::optional<ImageRegion>& icon) {
  const SDL_Point size = measure_chip(label, icon.has_value());
  canvas.fill_rect({corner.x + 2, corner.y, size.x - 4, size.y}, background_colour);
  canvas.fill_rect({corner.x, corner.y + 2, 2, size.y - 4}, background_colour);
  canvas.fill_rect({corner.x + size.x - 2, corner.y + 2, 2, size.y - 4}, background_colour);
  if (icon) {
    texture_cache.draw(*icon, {make_centred_box({corner.x + 16, corner.y + (size.y / 2)}, 12)});
  }
  text_renderer.draw(
      label, {corner.x + chip_padding.x + (icon ? chip_icon_width : 0), corner.y + chip_padding.y},
      text_colour);
}

int Widgets::draw_notification(Label label, int bottom, Colour colour) {
  label.wrap_width = std::min(600, canvas.get_logical_size().x - 48);
  const SDL_Point size = measure_chip(label);
  draw_chip(label, {(canvas.get_logical_size().x - size.x) / 2, bottom - size.y}, colour,
            palette.shade);
  return bottom - size.y;
}

Label Widgets::make_key_label(const Hint& hint) const {
  return {hint.key_name.empty() ? input_mapper.get_button_name(hint.control) : hint.key_name, 15,
          true};
}

SDL_Point Widgets::measure_hint(const Hint& hint) {
  const SDL_Point key_size = measure_chip(make_key_label(hint));
  const SDL_Point verb_size =
      hint.verb.empty() ? SDL_Point{} : measure_chip(make_hint_verb_label(hint));
  return {key_size.x + verb_size.x, std::max(key_size.y, verb_size.y)};
}

void Widgets::draw_hint(const Hint& hint, SDL_Point corner) {
  draw_chip(make_key_label(hint), corner, palette.ink, palette.gold);
  if (!hint.verb.empty()) {
    draw_chip(make_hint_verb_label(hint),
              {corner.x + measure_chip(make_key_label(hint)).x, corner.y}, palette.paper,
              palette.shade);
  }

  const SDL_Point size = measure_hint(hint);
  input_mapper.add_hotspot({corner.x, corner.y, size.x, size.y}, Command{hint.control});
}

int Widgets::layout_hints(std::span<const Hint> hints, int centre_x, int width,
                          std::optional<int> top) {
  int height = 0;
  while (!hints.empty()) {
    std::size_t hint_count = 0;
    SDL_Point row_size{-hint_gap, 0};
    for (; hint_count < hints.size() &&
           (hint_count == 0 || row_size.x + hint_gap + measure_hint(hints[hint_count]).x <= width);
         ++hint_count) {
      row_size = {row_size.x + hint_gap + measure_hint(hints[hint_count]).x,
                  std::max(row_size.y, measure_hint(hints[hint_count]).y)};
    }

    int left = centre_x - (row_size.x / 2);
    for (const Hint& hint : hints.first(top ? hint_count : 0)) {
      draw_hint(hint, {left, top.value_or(0) + height});
      left += measure_hint(hint).x + hint_gap;
    }
    height += row_size.y + 4;
    hints = hints.subspan(hint_count);
  }
  return height;
}

}  // namespace hearsay::sdl
