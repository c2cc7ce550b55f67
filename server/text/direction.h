#pragma once

// Base direction of bidirectional text. Under Unicode's bidirectional algorithm, the first strong
// character determines a paragraph's direction, and that character may belong to an interpolated
// name. A leading directional mark sets the direction explicitly.

#include <cstdint>
#include <string>
#include <string_view>

namespace hearsay::text {

enum class Direction : std::uint8_t { left_to_right, right_to_left };

// Returns the direction of the writing system of the language tag `language`.
Direction get_language_direction(const std::string& language);

// Returns the direction of `language`, or the opposite direction if all strong characters of
// `source_text` have that direction. In that case `source_text` is not written in `language`.
Direction get_source_direction(std::string_view source_text, const std::string& language);

// Returns `text` with U+200E or U+200F inserted before each non-empty paragraph whose base
// direction differs from `direction`.
std::string mark_direction(std::string text, Direction direction);

}  // namespace hearsay::text
