#pragma once

#include <algorithm>
#include <string_view>

#include "server/script/yarn/ast.h"

namespace hearsay::script::yarn {

inline bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

inline bool is_identifier_character(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         character == '_' || is_digit(character) || static_cast<unsigned char>(character) >= 0x80;
}

inline bool is_identifier(std::string_view text) {
  return !text.empty() && !is_digit(text[0]) && std::ranges::all_of(text, is_identifier_character);
}

// A left-to-right scanner for one line. Every function that reads input, except `consume_bytes`,
// first skips spaces and tabs.
struct Scanner {
  std::string_view remaining;

  // Removes up to `length` bytes from the start of `remaining`, and returns them.
  std::string_view consume_bytes(std::size_t length) {
    const std::string_view prefix = remaining.substr(0, length);
    remaining.remove_prefix(prefix.size());
    return prefix;
  }

  bool has_prefix(std::string_view prefix) {
    consume_bytes(remaining.find_first_not_of(" \t"));
    return remaining.starts_with(prefix);
  }

  // Returns whether `remaining` contains only whitespace or a comment.
  bool is_at_end() { return has_prefix("//") || remaining.empty(); }

  // Consumes `token` and returns true if the input starts with `token`. A keyword matches only a
  // complete identifier.
  bool try_consume(std::string_view token) {
    const bool is_match = is_identifier_character(token.back())
                              ? has_prefix(token) && Scanner{remaining}.read_identifier() == token
                              : has_prefix(token);
    consume_bytes(is_match ? token.size() : 0);
    return is_match;
  }

  // Consumes and returns the next run of identifier characters, which may be empty or start with a
  // digit.
  std::string_view read_identifier() {
    has_prefix("");
    return consume_bytes(std::ranges::find_if_not(remaining, is_identifier_character) -
                         remaining.begin());
  }

  // Consumes `token`, or throws `SyntaxError` with `message` if the input does not start with
  // `token`.
  void expect_token(std::string_view token, std::string_view message) {
    if (!try_consume(token)) {
      throw_syntax_error(message);
    }
  }

  [[noreturn]] void throw_syntax_error(std::string_view message) const {
    throw SyntaxError{remaining, std::string{message}};
  }
};

}  // namespace hearsay::script::yarn
