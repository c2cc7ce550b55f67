#include "client/core/chat.h"

#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::client {
namespace {

// Returns the first token of `text`, which may be quoted, and the remaining text.
std::pair<std::string, std::string> split_first_token(std::string_view text) {
  text = trim_whitespace(text);
  const bool is_quoted = text.starts_with('"');
  text.remove_prefix(is_quoted ? 1 : 0);
  const std::size_t end = std::min(text.find_first_of(is_quoted ? "\"" : " \t"), text.size());
  return {std::string{text.substr(0, end)},
          std::string{trim_whitespace(text.substr(std::min(end + 1, text.size())))}};
}

}  // namespace

std::optional<Intent> parse_chat_command(std::string_view line) {
  const auto [first_token, arguments] = split_first_token(line);
  const std::string command = to_lower_case(first_token);
  const auto [name, remaining_text] = split_first_token(arguments);
  if (arguments.empty() || arguments.size() > max_chat_bytes) {
    return std::nullopt;
  }

  if (command == "say" || command == "shout") {
    return SendChat{command == "say" ? ChatScope::nearby : ChatScope::everyone, "", arguments};
  }
  if (command == "tell" && is_valid_player_name(name)) {
    return SendChat{ChatScope::direct, name, remaining_text};
  }
  if (const std::string& player_name = remaining_text.empty() ? name : arguments;
      (command == "ignore" || command == "unignore") && is_valid_player_name(player_name)) {
    return Ignore{player_name, command == "ignore"};
  }
  return std::nullopt;
}

}  // namespace hearsay::client
