#pragma once

// Converts values between a game's C++ code and the scripts.

#include <cmath>

#include <fmt/core.h>
#include <hearsay/game.h>

#include "server/script/interpreter/host.h"
#include "server/script/program/numbers.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::game {

inline Value to_game_value(const hearsay::Value& value) {
  return std::visit([](const auto& alternative) { return Value{alternative}; }, value);
}

// Converts `value` to a script value, without validation.
inline hearsay::Value to_script_value(const Value& value) {
  return std::visit(
      Overloaded{[&](float number) -> hearsay::Value {
                   return script::to_script_number(value.to_double()).value_or(number);
                 },
                 [](const auto& other) -> hearsay::Value { return other; }},
      value.held());
}

// Returns whether `text` is valid UTF-8 of at most `max_text_bytes` bytes. A client disconnects if
// the server sends invalid text.
inline bool is_valid_text(std::string_view text) {
  return text.size() <= max_text_bytes && is_utf8(text);
}

// Converts `value` to a script value. Throws `script::ScriptError` for a non-finite number or
// invalid text, because neither can be saved or sent.
inline hearsay::Value to_checked_script_value(const Value& value) {
  if (const auto* number = std::get_if<float>(&value.held());
      number != nullptr && !std::isfinite(*number)) {
    script::throw_script_error("a number must be finite");
  }
  if (const auto* text = std::get_if<std::string>(&value.held());
      text != nullptr && !is_valid_text(*text)) {
    script::throw_script_error(
        fmt::format("a text must be UTF-8, of at most {} bytes", max_text_bytes));
  }
  return to_script_value(value);
}

}  // namespace hearsay::game
