#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/content/toml/toml_tables.h"
#include "server/script/program/program.h"

namespace hearsay::content {

// Reads a TOML table, including its subtables and arrays of tables. References to other definitions
// are recorded, and are validated after the entire world is loaded.
class TableReader : public FieldsReader {
 public:
  using TableCallback = std::function<void(TableReader&)>;
  using NamedTableCallback = std::function<void(const std::string& name, TableReader&)>;

  TableReader(const TomlTable& table, const std::string& owner, script::Compilation& compilation)
      : FieldsReader{table.fields, owner, compilation.diagnostics},
        table_{table},
        owner_{owner},
        compilation_{compilation} {}

  [[nodiscard]] const SourceLocation& get_source_location() const { return table_.position; }
  [[nodiscard]] script::Compilation& get_compilation() const { return compilation_; }
  // Reports an error at this table's source location. The error text is `owner_` followed by
  // `message`.
  void report_error(const std::string& message) const;

  // Reads the field `name` as an integer from `min_value` to `max_value`. Returns nullopt if the
  // field is absent or out of range.
  std::optional<ItemCount> read_count(std::string_view name, ItemCount min_value,
                                      ItemCount max_value = max_item_count);
  // Reads the field `name` as the name of a definition of `type`, and records the reference for
  // later validation.
  std::optional<std::string> read_reference(std::string_view name, script::Type type);
  // Compiles the field `name` as a condition that must not use the RNG.
  std::optional<script::Expression> read_condition(std::string_view name);
  // Compiles the field `name` as a condition that may use the RNG.
  std::optional<script::Expression> read_random_condition(std::string_view name);

  // Reads the field `name` as a map from names of `type` to counts, written as { flour = 2 } or as
  // "flour 2".
  Items read_item_counts(std::string_view name, script::Type type);
  Items read_items(std::string_view name) { return read_item_counts(name, script::Type::item); }

  // Each of the following two functions calls `read_table` for every table under `name`, and
  // reports the keys that the callback does not request. A list is written as [[NAME]] or NAME =
  // [{…}, {…}], and more than `max_size` entries are an error. Named tables are written as
  // [NAME.KEY].
  void for_each_in_list(std::string_view name, std::size_t max_size,
                        const TableCallback& read_table);
  void for_each_named_table(std::string_view name, const NamedTableCallback& read_table);

  // Returns the subtable `name`, or null if there is none.
  const TomlTable* find_subtable(std::string_view name);

  // Reports an error for each field and subtable that was never requested. Must be called after all
  // reads.
  void report_unknown_keys();

 private:
  const TomlTable& table_;
  std::string owner_;
  script::Compilation& compilation_;
  std::vector<std::string_view> requested_tables_;
};

// Compiles `source_text`, which is a dialog condition without its brackets. Reports an error if the
// condition uses the RNG.
script::Expression compile_condition(std::string_view source_text, const SourceLocation& position,
                                     script::Compilation& compilation);

}  // namespace hearsay::content
