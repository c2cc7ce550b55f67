#pragma once

// Reads named settings from a TOML table or a Tiled object. Both formats use the same reader, so an
// invalid value or a misspelt name produces the same diagnostic in each.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "db/records/persistent_state.h"
#include "server/diagnostics/diagnostics.h"
#include "shared/core/limits.h"
#include "shared/core/units.h"

namespace hearsay::content {

// One named setting, with its values as strings.
struct Field {
  std::string name;
  // The values as strings, with numbers in decimal notation. A TOML array can have any number of
  // values.
  std::vector<std::string> values;
  SourceLocation position;
  // The source text of a single TOML number, such as 1.50 or 0x10. Empty for any other value.
  std::string literal;

  // Returns the field's single value as text, with a number in its source form.
  [[nodiscard]] const std::string& get_text() const {
    return literal.empty() ? values[0] : literal;
  }
};

// An inclusive range of valid values.
struct Bounds {
  double min = 0;
  double max = 0;
};

// The minimum and maximum interaction range of an entity, in metres.
inline constexpr Bounds range_bounds{0.1, 32};

// Reads and validates typed values from a list of fields, and records which names were requested.
class FieldsReader {
 public:
  // Creates a reader for `fields`. `owner` is the description of the enclosing object in
  // diagnostics, such as `npc "mara"`.
  FieldsReader(std::span<const Field> fields, std::string owner, Diagnostics& diagnostics)
      : fields_{fields}, owner_{std::move(owner)}, diagnostics_{diagnostics} {}

  // Each of the following functions returns null or nullopt if the field `name` is absent. The
  // typed read functions also treat a blank value as absent, and report an error if the value is
  // invalid.
  const Field* find_field(std::string_view name);
  std::optional<std::string> read_text(std::string_view name,
                                       std::size_t max_bytes = max_name_bytes);
  std::optional<bool> read_flag(std::string_view name);
  std::optional<double> read_number(std::string_view name, Bounds bounds);
  std::optional<std::int32_t> read_integer(std::string_view name, Bounds bounds);
  std::optional<std::size_t> read_choice(std::string_view name,
                                         std::span<const std::string_view> choices);

  // Returns the elements of the field `name`, which is an array or a string delimited by
  // `separators`.
  std::vector<std::string> read_list(std::string_view name, std::string_view separators = ",\n");

  // Returns the elements of the field `name`, as `read_list` does, except that a single string
  // without a comma is split at whitespace.
  std::vector<std::string> read_names(std::string_view name);

  // Parses the field `name` as a list of item names and counts, such as "flour 2, coins 5". An
  // omitted count defaults to 1.
  Items read_count_list(std::string_view name);

  // Each of the following functions reads the field `name` and converts its unit: metres to
  // millimetres, metres per second to millimetres per tick, and seconds to ticks, respectively.
  std::optional<Millimetres> read_distance(std::string_view name, Bounds bounds);
  std::optional<Millimetres> read_speed(std::string_view name);
  std::optional<Ticks> read_duration(std::string_view name, double min_seconds);

  // Reports a diagnostic with `severity` for each field that was never requested. A field whose
  // name is similar to a requested name is always an error. Must be called after all reads.
  void report_unknown_fields(Diagnostic::Severity severity);

  // Reports that the field `name`, which must exist, is invalid. `expected` describes the valid
  // values.
  void reject_field(std::string_view name, std::string_view expected);

 private:
  std::span<const Field> fields_;
  std::string owner_;
  Diagnostics& diagnostics_;
  std::vector<std::string_view> requested_names_;
};

}  // namespace hearsay::content
