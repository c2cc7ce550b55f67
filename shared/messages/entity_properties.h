#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/reflection.h"
#include "shared/core/sorted_map.h"
#include "shared/spatial/geometry.h"

namespace hearsay {

// The properties of an entity, as its class declares them. A missing property reads as false, 0 or
// empty.
class EntityProperties {
 public:
  struct Entry {
    // The numeric value, in millimetres, ticks or thousandths. A flag is 0 or 1.
    std::int32_t number = 0;
    std::vector<std::string> strings;
    Items items;
    HEARSAY_NAMED_FIELDS((number, "number"), (strings, "words"), (items, "items"))
  };

  [[nodiscard]] std::int32_t get_number(std::string_view name) const {
    return get_entry(name).number;
  }
  [[nodiscard]] bool get_flag(std::string_view name) const { return get_number(name) != 0; }
  [[nodiscard]] Ticks get_duration(std::string_view name) const { return Ticks{get_number(name)}; }
  [[nodiscard]] const Items& get_items(std::string_view name) const {
    return get_entry(name).items;
  }

  [[nodiscard]] const std::vector<std::string>& get_strings(std::string_view name) const {
    return get_entry(name).strings;
  }

  // Returns the first string of the property `name`, or an empty string.
  [[nodiscard]] std::string get_string(std::string_view name) const {
    return get_strings(name).empty() ? "" : get_strings(name).front();
  }

  SortedMap<std::string, Entry> entries;
  HEARSAY_NAMED_FIELDS((entries, "entries"))

 private:
  [[nodiscard]] const Entry& get_entry(std::string_view name) const {
    static const Entry default_entry;
    const auto it = entries.find(name);
    return it == entries.end() ? default_entry : it->second;
  }
};

// Returns the property "facing" as a heading. Its values 0 to 3 are east, south, west and north.
inline Heading get_facing_property(const EntityProperties& properties) {
  return rotate_heading(Heading::east, properties.get_number("facing") * heading_count / 4);
}

}  // namespace hearsay
