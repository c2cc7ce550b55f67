#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>

#include <pugixml.hpp>

#include "server/content/files/world_files.h"
#include "server/content/maps/tiled/map.h"

namespace hearsay::content::tiled {

// The maximum width or height of a tile or an image, in pixels. A larger stored value is a load
// error.
inline constexpr int max_pixels = 16'384;
// The valid range of object coordinates, in pixels. A coordinate outside this range is a load
// error.
inline constexpr Bounds coordinate_bounds{-1e8, 1e8};

using Node = pugi::xml_node;

// Returns whether `text` is JSON rather than XML, that is, whether `{` occurs before any `<`.
inline bool is_json_text(std::string_view text) {
  return text.substr(std::min(text.find_first_of("{<"), text.size())).starts_with('{');
}

// A Tiled XML or JSON file, represented as a tree of TMX elements. Errors are reported at their
// source location in the file.
class Document {
 public:
  Document(const std::string& name, WorldFiles& files, Diagnostics& diagnostics)
      : name_{name}, source_{files.read_text(name, diagnostics)}, diagnostics_{diagnostics} {}

  // Parses the file and returns its root element. Reports an error and returns an empty node if
  // parsing fails or the root is not named `expected_root`.
  Node parse_root(const char* expected_root);

  [[nodiscard]] SourceLocation get_source_location(Node node) const;
  // Returns the world-relative name of the file to which `attribute` of `node` refers.
  [[nodiscard]] std::string resolve_file_attribute(Node node, const char* attribute) const;
  void report_error(Node node, std::string message) const;

  // Each of the following three functions reads numeric attributes of `node`, and returns
  // `default_value` for an absent attribute. For an invalid or out-of-range attribute, each reports
  // an error and returns `default_value`.
  double read_number(Node node, const char* name, Bounds bounds, double default_value = 0) const;
  int read_integer(Node node, const char* name, int min_value, int max_value,
                   int default_value = 0) const;
  Pixels read_pixels(Node node, const char* x_attribute, const char* y_attribute,
                     Pixels default_value = {}) const;

  static std::optional<Colour> read_colour(Node node, const char* name);

  // Returns the image of the element `owner`, or nullopt if `owner` references no image file.
  // Reports an error for an embedded image.
  [[nodiscard]] std::optional<Image> read_image(Node owner) const;

 private:
  bool parse(const char* expected_root);

  std::string name_;
  std::optional<SourceFile> source_;
  Diagnostics& diagnostics_;
  pugi::xml_document tree_;
};

}  // namespace hearsay::content::tiled
