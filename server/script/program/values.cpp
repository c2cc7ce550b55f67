#include "server/script/program/values.h"

#include <fmt/core.h>

#include "server/script/program/numbers.h"
#include "shared/core/strings.h"

namespace hearsay::script {

bool to_boolean(const Value& value) {
  return std::visit(
      Overloaded{[](bool flag) { return flag; }, [](double number) { return number != 0; },
                 [](const std::string& text) {
                   return !text.empty() && text != "0" && text != "false" && text != "False";
                 }},
      value);
}

std::optional<double> parse_script_number(const std::string& text) {
  return text.empty() ? 0 : parse_number(text).and_then(to_script_number);
}

std::string to_text(const Value& value) {
  return std::visit(Overloaded{[](const std::string& text) { return text; },
                               [](double number) { return format_number(number); },
                               [](bool flag) { return fmt::format("{}", flag); }},
                    value);
}

std::string to_display_text(const Value& value) {
  if (const auto* flag = std::get_if<bool>(&value)) {
    return *flag ? "True" : "False";
  }
  return to_text(value);
}

bool are_equal(const Value& a, const Value& b) {
  if (a.index() == b.index()) {
    return a == b;
  }
  if (std::holds_alternative<double>(a) || std::holds_alternative<double>(b)) {
    return to_number(a) == to_number(b);
  }
  return to_text(a) == to_text(b);
}

}  // namespace hearsay::script
