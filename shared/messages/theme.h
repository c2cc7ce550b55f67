#pragma once

#include <array>
#include <string>
#include <vector>

#include "shared/core/bytes.h"
#include "shared/core/reflection.h"
#include "shared/core/sorted_map.h"
#include "shared/messages/image_region.h"

namespace hearsay {

// The user interface colours. The member names are the keys of a theme file.
struct Palette {
  Colour night{24, 22, 32};       // The window background.
  Colour shade{30, 26, 40, 215};  // The background of text that is drawn over the world.
  // The background of boxes, and the colour of text on `shade`.
  Colour paper{250, 242, 222};
  Colour ink{48, 36, 40};
  Colour faint{140, 126, 116};
  Colour accent{158, 62, 44};
  Colour gold{246, 204, 96};  // The colour of buttons and highlights.
  HEARSAY_NAMED_FIELDS((night, "night"), (shade, "shade"), (paper, "paper"), (ink, "ink"),
                       (faint, "faint"), (accent, "accent"), (gold, "gold"))
};

// The settings of cosmetic animations that run only on the client.
struct TransitionSettings {
  // The duration of a stationary body's half turn.
  std::chrono::milliseconds turn_duration = 300ms;
  // The duration of a camera blend to a conversation's or a zone's shot.
  std::chrono::milliseconds blend_in_duration = 600ms;
  std::chrono::milliseconds blend_out_duration = 500ms;
  // The time between the two positions of a bobbing pointer.
  std::chrono::milliseconds bob_interval = 300ms;
  int bob_pixels = 2;
  // The height of a carried object above the carrier's head.
  Millimetres carry_height = 250;
  HEARSAY_NAMED_FIELDS((turn_duration, "turn_time"), (blend_in_duration, "blend_in_time"),
                       (blend_out_duration, "blend_out_time"), (bob_interval, "bob_time"),
                       (bob_pixels, "bob_pixels"), (carry_height, "carry_height"))

  [[nodiscard]] int get_bob_offset(Time now) const {
    return now / bob_interval % 2 == 0 ? 0 : bob_pixels;
  }
};

// A world's settings for the appearance and sounds of the client.
struct Theme {
  Palette palette;
  std::string font;

  // The hash of each theme file, by a key such as "figures/wren", "portraits/wren", "icons/bread",
  // "sounds/choose" or "frame".
  SortedMap<std::string, FileHash> files;

  // The available languages, with the world's source language first.
  std::vector<std::string> languages;
  TransitionSettings transitions;
  HEARSAY_NAMED_FIELDS((palette, "palette"), (font, "font"), (files, "files"),
                       (languages, "languages"), (transitions, "choreography"))
};

}  // namespace hearsay
