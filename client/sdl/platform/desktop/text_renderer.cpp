#include "client/sdl/platform/desktop/text_renderer.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <pango/pangocairo.h>

namespace hearsay::sdl {
namespace {

using PangoLayoutHandle = UniqueHandle<PangoLayout, g_object_unref>;

constexpr int max_text_dimension_pixels = 4096;  // Text beyond this size is clipped.

PangoLayoutHandle create_pango_layout(const Label& label, const std::string& family, double scale) {
  const UniqueHandle<PangoContext, g_object_unref> context{
      pango_font_map_create_context(pango_cairo_font_map_get_default())};
  PangoLayoutHandle layout{pango_layout_new(context.get())};

  const UniqueHandle<PangoFontDescription, pango_font_description_free> font{
      pango_font_description_new()};
  pango_font_description_set_family(font.get(),
                                    family.empty() ? "Sans" : (family + ",Sans").c_str());
  pango_font_description_set_weight(font.get(),
                                    label.is_bold ? PANGO_WEIGHT_BOLD : PANGO_WEIGHT_NORMAL);
  pango_font_description_set_absolute_size(font.get(), label.font_size * scale * PANGO_SCALE);
  pango_layout_set_font_description(layout.get(), font.get());

  pango_layout_set_text(layout.get(), label.text.c_str(), -1);
  pango_layout_set_width(
      layout.get(),
      label.wrap_width > 0 ? static_cast<int>(label.wrap_width * scale) * PANGO_SCALE : -1);
  pango_layout_set_wrap(layout.get(), PANGO_WRAP_WORD_CHAR);
  return layout;
}

// Returns the rectangles that cover the first `end_offset` bytes of the text in `layout`. In
// right-to-left text, the rectangles start at the right edge.
std::vector<SDL_Rect> get_prefix_areas(PangoLayout* layout, int end_offset) {
  std::vector<SDL_Rect> areas;
  const UniqueHandle<PangoLayoutIter, pango_layout_iter_free> iterator{
      pango_layout_get_iter(layout)};
  do {
    PangoLayoutLine* line = pango_layout_iter_get_line_readonly(iterator.get());
    if (line->start_index >= end_offset) {
      break;
    }

    int top = 0;
    int bottom = 0;
    pango_layout_iter_get_line_yrange(iterator.get(), &top, &bottom);
    int* edges = nullptr;
    int range_count = 0;
    pango_layout_line_get_x_ranges(line, line->start_index,
                                   std::min(end_offset, line->start_index + line->length), &edges,
                                   &range_count);
    const UniqueHandle<int, g_free> edges_owner{edges};
    for (const int* edge = edges; range_count > 0; --range_count, edge += 2) {
      areas.push_back(to_rect({{PANGO_PIXELS(edge[0]), PANGO_PIXELS(top)},
                               {PANGO_PIXELS(edge[1]), PANGO_PIXELS(bottom)}}));
    }
  } while (pango_layout_iter_next_line(iterator.get()) != 0);
  return areas;
}

}  // namespace

void TextRenderer::set_font(const std::string& family) {
  if (std::exchange(font_family_, family) != family) {
    cache_.clear();
  }
}

SDL_Point TextRenderer::measure(const Label& label) {
  const SDL_Rect extent = shape_label(label).extent;
  return {static_cast<int>(std::ceil(extent.w / canvas_.scale)),
          static_cast<int>(std::ceil(extent.h / canvas_.scale))};
}

void TextRenderer::draw(const Label& label, SDL_Point corner, Colour colour,
                        std::size_t visible_byte_count) {
  ShapedText& shaped_text = shape_label(label);
  SDL_Texture* texture = get_texture(shaped_text, colour);
  const SDL_Rect origin = canvas_.to_pixels({corner.x, corner.y, 0, 0});
  const std::vector<SDL_Rect> areas =
      visible_byte_count < label.text.size()
          ? get_prefix_areas(static_cast<PangoLayout*>(shaped_text.layout.get()),
                             static_cast<int>(visible_byte_count))
          : std::vector{shaped_text.extent};
  for (const SDL_Rect& area : areas) {
    if (SDL_Rect source{}; SDL_IntersectRect(&area, &shaped_text.extent, &source) == SDL_TRUE) {
      source.x -= shaped_text.extent.x;
      source.y -= shaped_text.extent.y;
      const SDL_Rect target{origin.x + source.x, origin.y + source.y, source.w, source.h};
      SDL_RenderCopy(canvas_.get_renderer(), texture, &source, &target);
    }
  }
}

void TextRenderer::end_frame() {
  for (auto entry = cache_.begin(); entry != cache_.end();) {
    entry = std::exchange(entry->second.is_in_use, false) ? std::next(entry) : cache_.erase(entry);
  }
}

TextRenderer::ShapedText& TextRenderer::shape_label(const Label& label) {
  ShapedText& shaped_text = cache_[{label, canvas_.scale}];
  shaped_text.is_in_use = true;
  if (!shaped_text.layout) {
    PangoLayoutHandle layout = create_pango_layout(label, font_family_, canvas_.scale);
    PangoRectangle extent{};
    pango_layout_get_pixel_extents(layout.get(), nullptr, &extent);
    shaped_text.extent = {extent.x, extent.y,
                          std::clamp(extent.width, 1, max_text_dimension_pixels),
                          std::clamp(extent.height, 1, max_text_dimension_pixels)};
    shaped_text.layout = std::move(layout);
  }
  return shaped_text;
}

SDL_Texture* TextRenderer::get_texture(ShapedText& shaped_text, Colour colour) {
  Texture& texture = shaped_text.textures[std::bit_cast<std::uint32_t>(colour)];
  if (texture) {
    return texture.get();
  }

  const auto [x, y, width, height] = shaped_text.extent;
  std::vector<std::uint32_t> pixels(static_cast<std::size_t>(width) * height);
  const UniqueHandle<cairo_surface_t, cairo_surface_destroy> surface{
      cairo_image_surface_create_for_data(reinterpret_cast<unsigned char*>(pixels.data()),
                                          CAIRO_FORMAT_ARGB32, width, height, width * 4)};
  const UniqueHandle<cairo_t, cairo_destroy> cairo{cairo_create(surface.get())};
  cairo_set_source_rgb(cairo.get(), colour.red / 255.0, colour.green / 255.0, colour.blue / 255.0);
  cairo_move_to(cairo.get(), -x, -y);
  pango_cairo_show_layout(cairo.get(), static_cast<PangoLayout*>(shaped_text.layout.get()));
  cairo_surface_flush(surface.get());

  unpremultiply_alpha(pixels);
  texture = canvas_.make_texture(pixels, {width, height});
  return texture.get();
}

bool is_right_to_left(const std::string& text) {
  const PangoLayoutHandle layout = create_pango_layout({text}, "", 1);
  return pango_layout_get_line_readonly(layout.get(), 0)->resolved_dir == PANGO_DIRECTION_RTL;
}

const char* get_direction_mark(bool right_to_left) {
  return right_to_left ? "\xe2\x80\x8f" : "\xe2\x80\x8e";
}

std::vector<std::size_t> find_grapheme_ends(const std::string& text) {
  const PangoLayoutHandle layout = create_pango_layout({text}, "", 1);
  int attribute_count = 0;
  const PangoLogAttr* boundaries =
      pango_layout_get_log_attrs_readonly(layout.get(), &attribute_count);

  std::vector<std::size_t> ends;
  const char* end = text.c_str();
  for (int character_index = 1; character_index < attribute_count; ++character_index) {
    end = g_utf8_offset_to_pointer(end, 1);
    if (boundaries[character_index].is_cursor_position != 0) {
      ends.push_back(end - text.c_str());
    }
  }
  return ends;
}

}  // namespace hearsay::sdl
