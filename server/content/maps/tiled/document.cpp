#include "server/content/maps/tiled/document.h"

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <utility>

#include <fmt/core.h>

#include "server/content/maps/tiled/from_json.h"
#include "shared/core/strings.h"

namespace hearsay::content::tiled {

Node Document::parse_root(const char* expected_root) {
  if (!source_ || !parse(expected_root)) {
    return {};
  }
  if (tree_.child(expected_root).empty()) {
    report_error(tree_.document_element(), fmt::format("this is not a Tiled {}", expected_root));
  }
  return tree_.child(expected_root);
}

bool Document::parse(const char* expected_root) {
  const std::string_view text = source_->get_text();
  if (is_json_text(text)) {
    return read_json_as_tmx(*source_, expected_root, tree_, diagnostics_);
  }

  const pugi::xml_parse_result result =
      tree_.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) {
    diagnostics_.add_error(source_->get_location_at_offset(result.offset),
                           fmt::format("this is not valid XML: {}", result.description()));
  }
  return static_cast<bool>(result);
}

SourceLocation Document::get_source_location(Node node) const {
  const auto xml_offset = std::max<std::ptrdiff_t>(node.offset_debug() - 1, 0);
  return source_->get_location_at_offset(node.attribute(offset_attribute).as_ullong(xml_offset));
}

std::string Document::resolve_file_attribute(Node node, const char* attribute) const {
  return resolve_reference(name_, node.attribute(attribute).value());
}

void Document::report_error(Node node, std::string message) const {
  diagnostics_.add_error(get_source_location(node), std::move(message));
}

double Document::read_number(Node node, const char* name, Bounds bounds,
                             double default_value) const {
  const pugi::xml_attribute attribute = node.attribute(name);
  const auto value =
      attribute.empty() ? default_value : parse_number(trim_whitespace(attribute.value()));
  if (!value || *value < bounds.min || *value > bounds.max) {
    report_error(node, fmt::format("the {} of this {} must be a number from {} to {}", name,
                                   node.name(), bounds.min, bounds.max));
    return default_value;
  }
  return *value;
}

int Document::read_integer(Node node, const char* name, int min_value, int max_value,
                           int default_value) const {
  return static_cast<int>(read_number(
      node, name, {static_cast<double>(min_value), static_cast<double>(max_value)}, default_value));
}

Pixels Document::read_pixels(Node node, const char* x_attribute, const char* y_attribute,
                             Pixels default_value) const {
  return {read_number(node, x_attribute, coordinate_bounds, default_value.x),
          read_number(node, y_attribute, coordinate_bounds, default_value.y)};
}

std::optional<Colour> Document::read_colour(Node node, const char* name) {
  return parse_colour(node.attribute(name).value());
}

std::optional<Image> Document::read_image(Node owner) const {
  const Node image = owner.child("image");
  if (!image.child("data").empty()) {
    report_error(image, "this picture is embedded; save it as a separate file");
  }
  if (*image.attribute("source").value() == '\0') {
    return std::nullopt;
  }

  const auto to_rgb = [](Colour colour_key) {
    return (std::uint32_t{colour_key.red} << 16) | (std::uint32_t{colour_key.green} << 8) |
           colour_key.blue;
  };
  return Image{resolve_file_attribute(image, "source"),
               read_colour(image, "trans").transform(to_rgb), get_source_location(image)};
}

}  // namespace hearsay::content::tiled
