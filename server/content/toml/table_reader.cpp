#include "server/content/toml/table_reader.h"

#include <algorithm>

#include <fmt/format.h>

#include "server/script/analysis/traversal.h"
#include "server/script/dialog/dialog_string.h"

namespace hearsay::content {

void TableReader::report_error(const std::string& message) const {
  compilation_.diagnostics.add_error(get_source_location(), owner_ + ' ' + message);
}

std::optional<ItemCount> TableReader::read_count(std::string_view name, ItemCount min_value,
                                                 ItemCount max_value) {
  return read_integer(name, {1.0 * min_value, 1.0 * max_value});
}

std::optional<std::string> TableReader::read_reference(std::string_view name, script::Type type) {
  auto referenced_name = read_text(name);
  if (referenced_name) {
    compilation_.content_references.push_back(
        {type, *referenced_name, find_field(name)->position, owner_});
  }
  return referenced_name;
}

std::optional<script::Expression> TableReader::read_condition(std::string_view name) {
  return read_text(name, max_text_bytes).transform([&](const std::string& source_text) {
    return compile_condition(source_text, find_field(name)->position, compilation_);
  });
}

std::optional<script::Expression> TableReader::read_random_condition(std::string_view name) {
  return read_text(name, max_text_bytes).transform([&](const std::string& source_text) {
    return script::parse_condition(
        source_text, [&](std::string_view /*substring*/) { return find_field(name)->position; },
        compilation_);
  });
}

Items TableReader::read_item_counts(std::string_view name, script::Type type) {
  Items items = read_count_list(name);
  for (const auto& [item, count] : items) {
    compilation_.content_references.push_back({type, item, find_field(name)->position});
  }
  if (const TomlTable* table = find_subtable(name)) {
    TableReader subtable_reader{*table, fmt::format("the {} of {}", name, owner_), compilation_};
    for (const Field& field : table->fields) {
      items[field.name] = subtable_reader.read_count(field.name, 1).value_or(1);
      compilation_.content_references.push_back({type, field.name, field.position});
    }
    subtable_reader.report_unknown_keys();
  }
  return items;
}

void TableReader::for_each_in_list(std::string_view name, std::size_t max_size,
                                   const TableCallback& read_table) {
  const Field* field = find_field(name);
  const auto list = table_.lists.find(name);
  if (field != nullptr &&
      (list == table_.lists.end() ? !field->values.empty() : list->second.size() > max_size)) {
    reject_field(name, fmt::format("a list of at most {} tables, each in braces", max_size));
    return;
  }
  if (const TomlTable* single_table = find_subtable(name)) {
    compilation_.diagnostics.add_error(
        single_table->position,
        fmt::format("{} of {} is a list, so it needs another pair of square brackets",
                    quote_string(name), owner_));
  }

  for (const TomlTable& table :
       list == table_.lists.end() ? std::span<const TomlTable>{} : list->second) {
    TableReader subtable_reader{table,
                                owner_.starts_with("this entry")
                                    ? owner_
                                    : fmt::format("this entry in the {} of {}", name, owner_),
                                compilation_};
    read_table(subtable_reader);
    subtable_reader.report_unknown_keys();
  }
}

void TableReader::for_each_named_table(std::string_view name,
                                       const NamedTableCallback& read_table) {
  const TomlTable* parent = find_subtable(name);
  if (parent == nullptr) {
    return;
  }

  for (const Field& field : parent->fields) {
    compilation_.diagnostics.add_error(
        field.position, fmt::format("each {0} is a table, such as [{0}.{1}]", name, field.name));
  }
  for (const auto& [key, table] : parent->tables) {
    TableReader subtable_reader{table, fmt::format("{} {}", name, quote_string(key)), compilation_};
    if (key.empty() || key.size() > max_name_bytes || key.contains("//")) {
      subtable_reader.report_error(
          fmt::format(R"(needs a name of 1 to {} bytes, with no "//")", max_name_bytes));
    }
    read_table(key, subtable_reader);
    subtable_reader.report_unknown_keys();
  }
}

void TableReader::report_unknown_keys() {
  report_unknown_fields(Diagnostic::Severity::error);
  for (const auto& [name, table] : table_.tables) {
    if (std::ranges::count(requested_tables_, name) == 0) {
      compilation_.diagnostics.add_error(
          table.position, fmt::format("there is no table {} here{}", quote_string(name),
                                      format_suggestion_from_list(name, requested_tables_)));
    }
  }
}

const TomlTable* TableReader::find_subtable(std::string_view name) {
  requested_tables_.push_back(name);
  const auto it = table_.tables.find(name);
  return it == table_.tables.end() ? nullptr : &it->second;
}

script::Expression compile_condition(std::string_view source_text, const SourceLocation& position,
                                     script::Compilation& compilation) {
  script::Expression condition = script::parse_condition(
      source_text, [&](std::string_view /*substring*/) { return position; }, compilation);
  if (script::uses_rng(condition, compilation.program)) {
    compilation.diagnostics.add_error(position,
                                      "a condition outside a script cannot call a random function");
  }
  return condition;
}

}  // namespace hearsay::content
