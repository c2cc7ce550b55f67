#include "server/content/toml/fields_reader.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "server/script/program/calls.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::content {

const Field* FieldsReader::find_field(std::string_view name) {
  requested_names_.push_back(name);
  const auto it = std::ranges::find(fields_, name, &Field::name);
  return it == fields_.end() ? nullptr : &*it;
}

std::optional<std::string> FieldsReader::read_text(std::string_view name, std::size_t max_bytes) {
  const Field* field = find_field(name);
  if (field == nullptr) {
    return std::nullopt;
  }
  if (field->values.size() != 1 || field->values[0].size() > max_bytes) {
    reject_field(name, fmt::format("one value of at most {} bytes", max_bytes));
    return std::nullopt;
  }

  // Tiled stores a cleared property as an empty string, so an empty value counts as absent.
  std::string value{trim_whitespace(field->get_text())};
  std::erase(value, '\r');
  return value.empty() ? std::nullopt : std::optional{std::move(value)};
}

std::optional<bool> FieldsReader::read_flag(std::string_view name) {
  constexpr std::array<std::string_view, 2> boolean_names{"false", "true"};
  return read_choice(name, boolean_names).transform([](std::size_t index) { return index == 1; });
}

std::optional<double> FieldsReader::read_number(std::string_view name, Bounds bounds) {
  const auto raw_text = read_text(name);
  const auto value =
      raw_text ? parse_number(trim_whitespace(find_field(name)->values[0])) : std::nullopt;
  if (raw_text && (!value || *value < bounds.min || *value > bounds.max)) {
    reject_field(name, fmt::format("a number from {} to {}", bounds.min, bounds.max));
    return std::nullopt;
  }
  return value;
}

std::optional<std::int32_t> FieldsReader::read_integer(std::string_view name, Bounds bounds) {
  const auto value = read_number(name, bounds);
  if (value && *value != static_cast<std::int32_t>(*value)) {
    reject_field(name, "an integer");
  }
  return value.transform([](double real_value) { return static_cast<std::int32_t>(real_value); });
}

std::optional<std::size_t> FieldsReader::read_choice(std::string_view name,
                                                     std::span<const std::string_view> choices) {
  const auto raw_text = read_text(name);
  if (!raw_text) {
    return std::nullopt;
  }
  const auto it = std::ranges::find(choices, to_lower_case(*raw_text));
  if (it == choices.end()) {
    reject_field(name, fmt::format("{}", fmt::join(choices, " or ")));
    return std::nullopt;
  }
  return it - choices.begin();
}

std::vector<std::string> FieldsReader::read_names(std::string_view name) {
  const Field* field = find_field(name);
  const bool is_space_separated =
      field != nullptr && field->values.size() == 1 && !field->values[0].contains(',');
  return is_space_separated ? read_list(name, " \t\n") : read_list(name);
}

std::vector<std::string> FieldsReader::read_list(std::string_view name,
                                                 std::string_view separators) {
  const Field* field = find_field(name);
  if (field == nullptr) {
    return {};
  }

  std::vector<std::string> elements;
  for (const std::string& value : field->values) {
    for (const std::string_view element :
         split_string(field->literal.empty() ? value : field->literal, separators)) {
      if (element.size() > max_name_bytes) {
        reject_field(name, fmt::format("names of at most {} bytes", max_name_bytes));
      }
      elements.emplace_back(element);
    }
  }
  return elements;
}

Items FieldsReader::read_count_list(std::string_view name) {
  Items items;
  for (const std::string& element : read_list(name)) {
    const std::vector<std::string_view> tokens = split_string(element, " \t");
    const auto count = tokens.size() == 1
                           ? Value{1.0}
                           : script::convert_value(std::string{tokens.back()}, script::Type::count);
    if (tokens.size() > 2 || !count ||
        !items.emplace(tokens[0], static_cast<ItemCount>(std::get<double>(*count))).second) {
      reject_field(
          name, fmt::format(
                    R"(items, each once and with a count from 1 to {}, such as "flour 2, coins 5")",
                    max_item_count));
      return {};
    }
  }
  return items;
}

std::optional<Millimetres> FieldsReader::read_distance(std::string_view name, Bounds bounds) {
  return read_number(name, bounds).transform([](double metres) {
    return static_cast<Millimetres>(std::lround(metres * metre));
  });
}

std::optional<Millimetres> FieldsReader::read_speed(std::string_view name) {
  return read_distance(name, {0.1, 20}).transform([](Millimetres distance_per_second) {
    return distance_per_second / ticks_per_second;
  });
}

std::optional<Ticks> FieldsReader::read_duration(std::string_view name, double min_seconds) {
  return read_number(name, {min_seconds, 86'400}).transform([](double seconds) {
    return Ticks{std::lround(seconds * ticks_per_second)};
  });
}

void FieldsReader::report_unknown_fields(Diagnostic::Severity severity) {
  for (const Field& field : fields_) {
    if (std::ranges::count(requested_names_, field.name) > 0) {
      continue;
    }
    const std::string hint = format_suggestion_from_list(field.name, requested_names_);
    std::string message =
        fmt::format("{} has no setting {}{}", owner_, quote_string(field.name), hint);
    if (severity == Diagnostic::Severity::error || !hint.empty()) {
      diagnostics_.add_error(field.position, std::move(message));
    } else {
      diagnostics_.add_warning(field.position, std::move(message));
    }
  }
}

void FieldsReader::reject_field(std::string_view name, std::string_view expected) {
  diagnostics_.add_error(find_field(name)->position,
                         fmt::format("{} of {} must be {}", quote_string(name), owner_, expected));
}

}  // namespace hearsay::content
