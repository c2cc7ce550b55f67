#pragma once

#include <filesystem>

#include "client/core/client.h"

namespace hearsay::sdl {

// Joins the server without a window, and saves the player's entire map to `output_file` as a PNG at
// its native resolution. Throws on failure.
void export_map_image(client::Client& client, client::Profile& profile,
                      const std::filesystem::path& output_file);

// Saves a designer's preview of the compiled map `map_file` to `output_file`. The preview shows
// collision, ranges and NPCs, and at each action point the first pose (translucent) and the last.
// The map's images must be cached in `profile`.
void export_map_preview(const std::filesystem::path& map_file, client::Profile& profile,
                        const std::filesystem::path& output_file);

}  // namespace hearsay::sdl
