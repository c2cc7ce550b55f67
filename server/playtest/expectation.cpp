#include "server/playtest/expectation.h"

#include <algorithm>

#include <fmt/format.h>

#include "client/play/report.h"
#include "server/diagnostics/diagnostics.h"
#include "shared/core/strings.h"

namespace hearsay::playtest {
namespace {

using play::make_failure;

// The right-hand operand of a comparison. Quoted text is never interpreted as a keyword.
struct ExpectedValue {
  std::string text;
  bool is_quoted = false;
};

bool is_equal_to_expected(const Json::Value& value, const ExpectedValue& expected) {
  if (!expected.is_quoted && expected.text == "nothing") {
    return value.isString() ? value.asString().empty() : value.empty();
  }
  if (value.isBool() || value.isString()) {
    return value.asString() == expected.text;
  }
  return value.isNumeric() &&
         parse_number(expected.text) == parse_number(trim_whitespace(play::to_json_line(value)));
}

// Returns whether `expected` is a substring of the string `value`, or is a key or an element at any
// depth of the object or array `value`.
bool contains_expected(const Json::Value& value, const ExpectedValue& expected) {
  if (value.isString()) {
    return value.asString().contains(expected.text);
  }
  if (value.isObject() && value.isMember(expected.text)) {
    return true;
  }
  return std::any_of(value.begin(), value.end(), [&](const Json::Value& element) {
    return element.isArray() || element.isObject() ? contains_expected(element, expected)
                                                   : is_equal_to_expected(element, expected);
  });
}

template <class Comparator>
bool compare_with_expected(const Json::Value& value, const ExpectedValue& expected) {
  const auto number = parse_number(expected.text);
  return number && value.isNumeric() && Comparator{}(value.asDouble(), *number);
}

struct Comparison {
  std::string_view operator_text;
  bool (*predicate)(const Json::Value&, const ExpectedValue&);
  bool is_negated = false;
};

// The comparison operators. The first match is used, so "is not " must precede its prefix "is ".
constexpr auto comparisons = std::to_array<Comparison>({
    {"is not ", is_equal_to_expected, true},
    {"is at least ", compare_with_expected<std::greater_equal<>>},
    {"is at most ", compare_with_expected<std::less_equal<>>},
    {"is ", is_equal_to_expected},
    {"has ", contains_expected},
    {"lacks ", contains_expected, true},
});

// Returns whether `content` defines `name` for the view field `table`, or nullopt if `table` is not
// keyed by content names. The view cannot validate `name`, because it omits entries that the player
// does not have.
std::optional<bool> is_defined_in_world(const Content& content, std::string_view table,
                                        const std::string& name) {
  if (table == "items") {
    return content.items.contains(name) && name != "coins";
  }
  if (table == "quests" || table == "objectives") {
    return content.quests.contains(name);
  }
  if (table == "npcs" || table == "bubbles") {
    return find_by_name(content.entities, name).has_value();
  }
  return std::nullopt;
}

// Returns the field of `value` at `path`. An unknown name, other than a `$` variable, is an error,
// because otherwise a misspelt `is nothing` check would always pass.
std::expected<Json::Value, std::string> find_view_field(Json::Value value, std::string_view path,
                                                        const Content& content) {
  if (path.starts_with('$') || value.isMember(std::string{path})) {
    return value.get(std::string{path}, {});
  }

  std::string_view table;
  for (const std::string_view segment : split_string(path, ".")) {
    const std::string name{segment};
    const std::optional<bool> is_known =
        is_defined_in_world(content, std::exchange(table, segment), name);
    if (const double index = parse_number(segment).value_or(0);
        value.isArray() && index >= 1 && index < 1e6) {
      value = value.get(static_cast<Json::ArrayIndex>(index - 1), {});
    } else if (is_known.value_or(value.isNull() || (value.isObject() && value.isMember(name)))) {
      value = value.get(name, path.starts_with("items.") ? Json::Value{0} : Json::Value{});
    } else {
      return make_failure(
          fmt::format("there is no {} in the player's view{}", quote_string(path),
                      value.isObject() ? format_suggestion(name, value.getMemberNames()) : ""));
    }
  }
  return value;
}

}  // namespace

std::string_view get_expectation_field(std::string_view expectation) {
  expectation = trim_whitespace(expectation);
  bool is_quoted = false;
  bool is_in_parentheses = false;
  for (std::size_t index = 0; index < expectation.size(); ++index) {
    const char character = expectation[index];
    if (character == '"') {
      is_quoted = !is_quoted;
    } else if (!is_quoted && (character == '(' || character == ')')) {
      is_in_parentheses = character == '(';
    } else if (!is_quoted && !is_in_parentheses && (character == ' ' || character == '\t')) {
      return expectation.substr(0, index);
    }
  }
  return expectation;
}

play::Result check_expectation(std::string_view expectation, const Json::Value& view,
                               const Content& content) {
  const std::string_view path = get_expectation_field(expectation);
  const std::string_view condition =
      trim_whitespace(trim_whitespace(expectation).substr(path.size()));
  const auto* comparison = std::ranges::find_if(comparisons, [&](const Comparison& candidate) {
    return to_lower_case(condition).starts_with(candidate.operator_text);
  });
  if (comparison == comparisons.end()) {
    return make_failure(
        "write a field, then is, is not, is at least, is at most, has or lacks, and a value");
  }

  const auto value = find_view_field(view, path, content);
  if (!value) {
    return make_failure(value.error());
  }

  const std::string_view operand =
      trim_whitespace(condition.substr(comparison->operator_text.size()));
  const bool is_quoted = operand.size() > 1 && operand.starts_with('"') && operand.ends_with('"');
  const ExpectedValue expected{
      std::string{is_quoted ? operand.substr(1, operand.size() - 2) : operand}, is_quoted};
  if (comparison->predicate(*value, expected) != comparison->is_negated) {
    return {};
  }
  return make_failure(
      fmt::format("in fact, {} is {}", path,
                  value->isNull() ? "nothing" : trim_whitespace(play::to_json_line(*value))));
}

}  // namespace hearsay::playtest
