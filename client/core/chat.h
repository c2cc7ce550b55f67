#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "shared/core/limits.h"
#include "shared/messages/intents.h"

namespace hearsay::client {

inline constexpr std::array<std::string_view, 5> chat_commands{"say", "shout", "tell", "ignore",
                                                               "unignore"};

// Parses `line` as one of `chat_commands` and its arguments, such as `tell "Ann Lee" hello`.
// Returns `std::nullopt` if the command or its arguments are invalid.
std::optional<Intent> parse_chat_command(std::string_view line);

}  // namespace hearsay::client
