#pragma once

#include <string_view>

namespace hearsay::content {

// The TOML source of the built-in routines and animations. A world's definition overrides the
// built-in definition with the same name.
inline constexpr std::string_view builtin_routines_toml = R"(
[routine]
wander.sequence = [{ do = "stroll" }, { wait = "stay" }]
patrol.sequence = [{ do = "walk_on" }, { wait = "stay" }]
rotate.sequence = [{ do = "use_listed_point" }, { wait = "stay" }]
use_point.sequence = [{ do = "use_own_point" }, { wait = "ever" }]
use_point_intently.sequence = [{ do = "look_up false" }, { subtree = "use_point" }]

[animation]
sit_down = { length = 0.5, stances = ["stand", "crouch", "sit"], prop_at = 0.4 }
sit = { length = 2, stances = ["sit"], sound_at = 0, particles_at = 0 }
eat = { length = 1.5, stances = ["sit", "sit", "crouch"], sound_at = 1, particles_at = 0 }
stand_up = { length = 0.5, stances = ["sit", "crouch", "stand"] }
lie_down = { length = 0.75, stances = ["stand", "sit", "lie"] }
sleep = { length = 3, stances = ["lie"], sound_at = 0, particles_at = 0 }
get_up = { length = 0.75, stances = ["lie", "sit", "stand"] }
take_up = { length = 0.5, stances = ["crouch", "stand"], prop_at = 0.25 }
work = { length = 1, stances = ["raise", "strike"], sound_at = 0.5, particles_at = 0.5 }
put_away = { length = 0.5, stances = ["stand", "crouch"], prop_at = 0.25 }
wave = { length = 1, stances = ["raise", "stand", "raise", "stand"] }
)";

}  // namespace hearsay::content
