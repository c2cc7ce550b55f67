#pragma once

// The limits that several components share.

#include <cstddef>

#include "shared/core/units.h"

namespace hearsay {

// The maximum width or height of a map. A larger map is rejected.
inline constexpr int max_map_side_tiles = 2048;
// The maximum size of a world file. A larger file is rejected.
inline constexpr std::size_t max_file_bytes = 64 << 20;
// The maximum length of a name or verb. A longer one is rejected.
inline constexpr std::size_t max_name_bytes = 100;
// The maximum length of a line of text. A longer line is rejected.
inline constexpr std::size_t max_text_bytes = 4000;
// The maximum option count of a dialogue step. A step with more options fails.
inline constexpr std::size_t max_options = 32;
// The maximum length of a player name. A player with a longer name cannot join.
inline constexpr int max_player_name_characters = 24;
// The maximum number of verbs in a prompt: one for the A button and one for the X button.
inline constexpr std::size_t max_verbs = 2;

// The maximum length of a password. A longer password cannot be set.
inline constexpr std::size_t max_password_bytes = 100;
// The maximum length of a chat message. A longer message is rejected.
inline constexpr std::size_t max_chat_bytes = 400;
// The maximum character level. Experience beyond this level is discarded.
inline constexpr int max_level = 99;

// The maximum distance of a drawing coordinate from the map's origin. Larger values are clamped.
inline constexpr Millimetres max_offset = 100'000 * metre;

// The maximum count of one item. A grant that would exceed this count is rejected.
inline constexpr ItemCount max_item_count = 9'999'999;

// The minimum time on the ground between two jumps.
inline constexpr Ticks landing_duration{3};

// The maximum number of ticks by which `Walk::tick` may lag or lead the server's tick. A tick
// outside this range is clamped, and the sender receives a Correction.
inline constexpr Ticks max_heading_lateness{10};
inline constexpr Ticks max_heading_lead{40};

}  // namespace hearsay
