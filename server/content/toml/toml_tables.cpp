#include "server/content/toml/toml_tables.h"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include <fmt/core.h>
#include <toml++/toml.h>

namespace hearsay::content {
namespace {

SourceLocation to_toml_source_location(const SourceFile& source,
                                       const toml::source_region& region) {
  return {source.get_file_name(), std::max(static_cast<int>(region.begin.line), 1),
          std::max(static_cast<int>(region.begin.column), 1)};
}

// The maximum number of parts in a dotted key, and the maximum nesting depth of tables. Exceeding
// either limit is a load error. toml++ recurses once per key part, and does not limit that
// recursion.
constexpr int max_key_parts = 64;
constexpr int max_table_depth = 256;

// Returns the offset just past the string that starts at `start`.
std::size_t skip_toml_string(std::string_view text, std::size_t start) {
  const char quote = text[start];
  const std::string triple_quote(3, quote);
  const bool is_multiline = text.substr(start).starts_with(triple_quote);
  for (std::size_t offset = start + (is_multiline ? 3 : 1); offset < text.size(); ++offset) {
    if (text[offset] == '\\' && quote == '"') {
      ++offset;
    } else if (is_multiline && text.substr(offset).starts_with(triple_quote)) {
      return std::min(text.find_first_not_of(quote, offset), text.size());
    } else if (!is_multiline && (text[offset] == quote || text[offset] == '\n')) {
      return offset + 1;
    }
  }
  return text.size();
}

// Returns the offset in `text` of the first dot at which a key exceeds `max_key_parts`, or nullopt
// if no key does.
std::optional<std::size_t> find_overlong_key(std::string_view text) {
  int part_count = 1;
  for (std::size_t offset = 0; offset < text.size();) {
    const char byte = text[offset];
    if (byte == '"' || byte == '\'') {
      offset = skip_toml_string(text, offset);
      continue;
    }
    part_count = std::string_view{"=,[{\n"}.contains(byte) ? 1 : part_count;
    if (byte == '.' && ++part_count > max_key_parts) {
      return offset;
    }
    offset = byte == '#' ? text.find('\n', offset) : offset + 1;
  }
  return std::nullopt;
}

// Returns the source text of the number `node`. toml++ reports columns in code points, not bytes.
std::string_view get_literal(const SourceFile& source, const toml::node& node) {
  const toml::source_region& region = node.source();
  std::string_view remaining_text =
      source.get_text().substr(source.get_line_offset(static_cast<int>(region.begin.line)));
  for (std::uint32_t column = 1; column < region.begin.column && !remaining_text.empty();
       ++column) {
    do {
      remaining_text.remove_prefix(1);
    } while (!remaining_text.empty() && (remaining_text.front() & 0xc0) == 0x80);
  }
  return remaining_text.substr(0, remaining_text.find_first_of(" \t\r\n,]}#"));
}

// Appends the scalars in `node` to `values`. Returns false if `node` is or contains a type that no
// setting accepts.
bool collect_values(const toml::node& node, std::vector<std::string>& values) {
  if (const toml::array* array = node.as_array()) {
    return std::ranges::all_of(
        *array, [&](const toml::node& element) { return collect_values(element, values); });
  }

  if (const auto* text = node.as_string()) {
    values.push_back(text->get());
  } else if (const auto* flag = node.as_boolean()) {
    values.push_back(fmt::format("{}", flag->get()));
  } else if (const auto* integer = node.as_integer()) {
    values.push_back(fmt::format("{}", integer->get()));
  } else if (const auto* number = node.as_floating_point()) {
    values.push_back(fmt::format("{}", number->get()));
  } else {
    return false;
  }
  return true;
}

void merge_table(const SourceFile& source, const toml::table& parsed_table, TomlTable& merged_table,
                 int depth, Diagnostics& diagnostics) {
  if (depth > max_table_depth) {
    diagnostics.add_error(to_toml_source_location(source, parsed_table.source()),
                          fmt::format("tables nest over the limit of {} levels", max_table_depth));
    return;
  }

  // Keys within one file are distinct, so only keys from other files can conflict.
  std::unordered_map<std::string, SourceLocation> earlier_fields;
  for (const Field& field : merged_table.fields) {
    earlier_fields.emplace(field.name, field.position);
  }

  for (const auto& [key, node] : parsed_table) {
    Field field{std::string{key.str()}, {}, to_toml_source_location(source, key.source())};
    if (const toml::table* table = node.as_table()) {
      TomlTable& child = merged_table.tables.try_emplace(field.name, field.position).first->second;
      merge_table(source, *table, child, depth + 1, diagnostics);
      continue;
    }

    if (const auto earlier_field = earlier_fields.find(field.name);
        earlier_field != earlier_fields.end()) {
      diagnostics.add_error(field.position,
                            fmt::format("{} is already set at {}", quote_string(field.name),
                                        to_string(earlier_field->second)));
      continue;
    }
    if (node.is_array_of_tables()) {
      for (const toml::node& element : *node.as_array()) {
        TomlTable& entry = merged_table.lists[field.name].emplace_back(
            to_toml_source_location(source, element.source()));
        merge_table(source, *element.as_table(), entry, depth + 1, diagnostics);
      }
    } else if (!collect_values(node, field.values)) {
      field.values.clear();
    } else if (node.is_number()) {
      field.literal = get_literal(source, node);
    }
    merged_table.fields.push_back(std::move(field));
  }
}

}  // namespace

void merge_toml(const SourceFile& source, TomlTable& root, Diagnostics& diagnostics) {
  if (const auto offset = find_overlong_key(source.get_text())) {
    diagnostics.add_error(
        source.get_location_at_offset(*offset),
        fmt::format("this key has over the limit of {} dotted parts", max_key_parts));
    return;
  }
  try {
    merge_table(source, toml::parse(source.get_text()), root, 0, diagnostics);
  } catch (const toml::parse_error& error) {
    diagnostics.add_error(to_toml_source_location(source, error.source()),
                          fmt::format("this is not valid TOML: {}", error.description()));
  }
}

}  // namespace hearsay::content
