#pragma once

#include <string>
#include <vector>

#include <hearsay/game.h>

namespace hearsay::game {

// The maximum absolute value of a game-defined numeric setting. A larger value is an error.
inline constexpr double max_setting_value = 1'000'000;

// Returns an error message for each invalid command, function, entity class, listener or
// declaration in `game`. Must be called before `game` is registered; otherwise each of its names is
// reported as already in use.
std::vector<std::string> validate_game(const Game::Parts& game);

}  // namespace hearsay::game
