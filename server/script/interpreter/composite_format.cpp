#include "server/script/interpreter/composite_format.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "server/script/interpreter/host.h"
#include "server/script/program/numbers.h"
#include "server/script/program/values.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

// The maximum precision of a style. A larger precision is clamped.
constexpr std::int64_t max_format_precision = 20;

// Represents the magnitude 0.`digits` times 10 to the power of `exponent`. Zero has no digits.
struct DecimalDigits {
  std::string digits;
  int exponent = 0;

  [[nodiscard]] char get_digit(int index) const {
    return index >= 0 && std::cmp_less(index, digits.size()) ? digits[index] : '0';
  }

  // Rounds to `digit_count` significant digits. A tie is rounded away from zero.
  void round_digits(int digit_count) {
    const bool rounds_up = get_digit(digit_count) >= '5';
    digits.resize(std::clamp(digit_count, 0, static_cast<int>(digits.size())));
    digits.erase(digits.find_last_not_of(rounds_up ? '9' : '0') + 1);
    if (rounds_up && digits.empty()) {
      digits = "1";
      ++exponent;
    } else if (rounds_up) {
      ++digits.back();
    }
  }
};

// Returns the shortest decimal representation that round-trips to the magnitude of `number`.
DecimalDigits to_decimal_digits(double number) {
  if (number == 0) {
    return {};
  }
  std::array<char, 32> buffer{};
  const auto result = std::to_chars(buffer.begin(), buffer.end(), std::max(number, -number),
                                    std::chars_format::scientific);
  const std::string_view text{buffer.data(), result.ptr};
  const std::size_t separator = text.find('e');
  const auto power = static_cast<int>(parse_integer(text.substr(separator + 2)).value_or(0));

  DecimalDigits decimal{std::string{text.substr(0, separator)},
                        1 + (text[separator + 1] == '-' ? -power : power)};
  std::erase(decimal.digits, '.');
  return decimal;
}

[[noreturn]] void reject_style(std::string_view style) {
  throw_script_error(fmt::format("format does not support the style {}", quote_string(style)));
}

// One of the semicolon-separated sections of a custom style, such as "#,##0.0#".
struct StyleSection {
  struct Token {
    char symbol = 0;  // '0' for a digit placeholder, '.' for the decimal point, 0 for a literal.
    std::string_view literal;
  };

  std::vector<Token> tokens;
  int integer_placeholder_count = 0;
  int fraction_placeholder_count = 0;
  int min_integer_digits = 0;
  int min_fraction_digits = 0;
  int percent_count = 0;
  // The number of commas directly before the decimal point. Each comma divides the formatted number
  // by 1000.
  int trailing_comma_count = 0;
  bool has_point = false;
  bool has_grouping = false;

  void add_placeholder(bool is_required) {
    tokens.push_back({'0'});
    if (has_point) {
      ++fraction_placeholder_count;
      min_fraction_digits = is_required ? fraction_placeholder_count : min_fraction_digits;
    } else {
      ++integer_placeholder_count;
      min_integer_digits += is_required || min_integer_digits > 0 ? 1 : 0;
      has_grouping = std::exchange(trailing_comma_count, 0) > 0 || has_grouping;
    }
  }

  // Parses the token at the start of `text` into this section, and returns the token's length in
  // bytes.
  std::size_t read_token(std::string_view text) {
    const char symbol = text[0];
    if (symbol == '\'' || symbol == '"') {
      const std::size_t end = std::min(text.find(symbol, 1), text.size());
      tokens.push_back({0, text.substr(1, end - 1)});
      return end + 1;
    }
    if (symbol == '\\') {
      tokens.push_back({0, text.substr(1, 1)});
      return 2;
    }

    if (symbol == '0' || symbol == '#') {
      add_placeholder(symbol == '0');
    } else if (symbol == ',') {
      trailing_comma_count += !has_point && integer_placeholder_count > 0 ? 1 : 0;
    } else if (symbol != '.') {
      percent_count += symbol == '%' ? 1 : 0;
      tokens.push_back({0, text.substr(0, 1)});
    } else if (!std::exchange(has_point, true)) {
      tokens.push_back({'.'});
    }
    return 1;
  }

  [[nodiscard]] DecimalDigits scale_and_round(double number) const {
    DecimalDigits decimal = to_decimal_digits(number);
    decimal.exponent += (2 * percent_count) - (3 * trailing_comma_count);
    decimal.round_digits(decimal.exponent + fraction_placeholder_count);
    decimal.exponent = decimal.digits.empty() ? 0 : decimal.exponent;
    return decimal;
  }

  [[nodiscard]] std::string render_digits(const DecimalDigits& decimal) const {
    const int fraction_length =
        std::max(static_cast<int>(decimal.digits.size()) - decimal.exponent, min_fraction_digits);
    int next_power = std::max(decimal.exponent, min_integer_digits) - 1;

    std::string text;
    const auto append_down_to = [&](int last_power) {
      for (; next_power >= std::max(last_power, -fraction_length); --next_power) {
        text += decimal.get_digit(decimal.exponent - 1 - next_power);
        text += has_grouping && next_power > 0 && next_power % 3 == 0 ? "," : "";
      }
    };
    int placeholder_power = integer_placeholder_count;
    for (const Token& token : tokens) {
      if (token.symbol == '0') {
        append_down_to(--placeholder_power);
      } else if (token.symbol == '.') {
        append_down_to(0);
        text += fraction_length > 0 ? "." : "";
      } else {
        text += token.literal;
      }
    }
    return text;
  }
};

std::vector<StyleSection> parse_custom_style(std::string_view style) {
  std::vector<StyleSection> sections(1);
  for (std::size_t offset = 0; offset < style.size();) {
    const std::string lookahead = to_lower_case(style.substr(offset, 3));
    if (lookahead.starts_with("e0") || lookahead == "e+0" || lookahead == "e-0") {
      reject_style(style);
    }
    if (style[offset] == ';') {
      sections.emplace_back();
      ++offset;
    } else {
      offset += sections.back().read_token(style.substr(offset));
    }
  }
  return sections;
}

// Formats `number` with the custom `style`, which has up to three sections: for positive numbers,
// negative numbers and zero.
std::string apply_custom_style(double number, std::string_view style) {
  const std::vector<StyleSection> sections = parse_custom_style(style);
  const auto select_section = [&](std::size_t index) {
    return index < sections.size() && !sections[index].tokens.empty() ? index : 0;
  };
  const std::size_t index = select_section(number < 0 ? 1 : 0);
  const DecimalDigits decimal = sections[index].scale_and_round(number);
  if (decimal.digits.empty()) {
    return sections[select_section(2)].render_digits(decimal);
  }
  return (number < 0 && index == 0 ? "-" : "") + sections[index].render_digits(decimal);
}

std::string format_scientific(double number, int precision, char exponent_letter) {
  DecimalDigits decimal = to_decimal_digits(number);
  decimal.round_digits(precision + 1);
  decimal.digits.resize(precision + 1, '0');
  return fmt::format("{}{}{}{}{}{:+04}", number < 0 ? "-" : "", decimal.digits[0],
                     precision > 0 ? "." : "", decimal.digits.substr(1), exponent_letter,
                     number == 0 ? 0 : decimal.exponent - 1);
}

// Formats `number` in the G style with `precision` significant digits, or with all digits if
// `precision` is 0.
std::string format_general(double number, int precision) {
  DecimalDigits decimal = to_decimal_digits(number);
  if (precision > 0) {
    decimal.round_digits(precision);
  }
  const int digit_count = static_cast<int>(decimal.digits.size());
  const char* sign = number < 0 ? "-" : "";
  if (decimal.exponent < -3 || (precision > 0 && decimal.exponent > precision)) {
    return fmt::format("{}{}{}{}E{:+03}", sign, decimal.digits[0], digit_count > 1 ? "." : "",
                       decimal.digits.substr(1), decimal.exponent - 1);
  }
  const std::string style = "0." + std::string(std::max(digit_count - decimal.exponent, 0), '#');
  return sign + parse_custom_style(style)[0].render_digits(decimal);
}

// Formats `number` with `style`. A letter with an optional precision is a standard style, and any
// other `style` is a custom style.
std::string apply_style(double number, std::string_view style) {
  const char letter = to_lower_case(style).front();
  if (letter < 'a' || letter > 'z' ||
      style.find_first_not_of("0123456789", 1) != std::string_view::npos) {
    return apply_custom_style(number, style);
  }
  const auto get_precision = [&](std::int64_t fallback) {
    return static_cast<int>(
        std::min(parse_integer(style.substr(1)).value_or(fallback), max_format_precision));
  };
  const std::string fraction(get_precision(2), '0');

  switch (letter) {
    case 'f':
      return apply_custom_style(number, "0." + fraction);
    case 'n':
      return apply_custom_style(number, "#,0." + fraction);
    case 'p':
      return apply_custom_style(number, "#,0." + fraction + "%");
    case 'd':
      return apply_custom_style(number, std::string(std::max(get_precision(1), 1), '0'));
    case 'e':
      return format_scientific(number, get_precision(6), style[0]);
    case 'g':
      return format_general(number, get_precision(0));
    case 'r':
      return format_general(number, 0);
    default:
      reject_style(style);
  }
}

// Formats `value` for one placeholder. `specifier` is the text between "{0" and "}".
std::string format_item(std::string_view specifier, const Value& value) {
  const std::size_t colon = std::min(specifier.find(':'), specifier.size());
  const auto* number = std::get_if<double>(&value);
  const std::string text = number != nullptr && colon + 1 < specifier.size()
                               ? apply_style(widen_number(*number), specifier.substr(colon + 1))
                               : to_display_text(value);

  constexpr auto max_width = static_cast<std::int64_t>(max_text_bytes) + 1;
  const std::int64_t width =
      specifier.starts_with(',')
          ? std::clamp(parse_integer(trim_whitespace(specifier.substr(1, colon - 1))).value_or(0),
                       -max_width, max_width)
          : 0;
  const std::string padding(
      std::max<std::int64_t>(std::max(width, -width) - count_characters(text), 0), ' ');
  return width < 0 ? text + padding : padding + text;
}

}  // namespace

std::string format_composite(std::string_view pattern, const Value& value) {
  std::string text;
  while (!pattern.empty()) {
    const std::size_t end = pattern.starts_with("{0") ? pattern.find('}') : std::string_view::npos;
    if (end != std::string_view::npos) {
      text += format_item(pattern.substr(2, end - 2), value);
      pattern.remove_prefix(end + 1);
    } else {
      text += pattern[0];
      pattern.remove_prefix(pattern.starts_with("{{") || pattern.starts_with("}}") ? 2 : 1);
    }
    if (text.size() > max_text_bytes) {
      throw_script_error(
          fmt::format("the result of format exceeds the maximum of {} bytes", max_text_bytes));
    }
  }
  return text;
}

}  // namespace hearsay::script
