#pragma once

// Source files that world authors write, and the errors and warnings that are reported in them.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "shared/core/strings.h"

namespace hearsay {

// A position in a source file. `line` and `column` are 1-based.
struct SourceLocation {
  std::string file;
  int line = 1;
  int column = 1;  // In characters, or in bytes after the first 4096 bytes of a line.
};

// Formats `position` as "file:line:column".
std::string to_string(const SourceLocation& position);

// An error or a warning at a source location.
struct Diagnostic {
  enum class Severity : std::uint8_t { error, warning };

  Severity severity = Severity::error;
  SourceLocation position;
  std::string message;
  std::string excerpt;
};

// Formats `diagnostic` as "file:line:column: SEVERITY: message", where SEVERITY is "error" or
// "warning".
std::string to_string(const Diagnostic& diagnostic);

// Collects the errors and warnings of one load or compilation.
class Diagnostics {
 public:
  void add_error(SourceLocation position, std::string message);
  void add_warning(SourceLocation position, std::string message);

  [[nodiscard]] int get_error_count() const { return error_count_; }

  // Returns the diagnostics sorted by file, line and column, without duplicates.
  [[nodiscard]] std::vector<Diagnostic> get_sorted() const;

 private:
  std::vector<Diagnostic> diagnostics_;
  int error_count_ = 0;
};

// A non-owning view of a file's text, without any byte-order mark, that maps offsets to locations.
class SourceFile {
 public:
  // Returns a `SourceFile` named `file` that views `bytes`. If `bytes` is not valid UTF-8, reports
  // an error to `diagnostics` and returns `std::nullopt`.
  static std::optional<SourceFile> open(std::string file, std::string_view bytes,
                                        Diagnostics& diagnostics);

  [[nodiscard]] const std::string& get_file_name() const { return file_; }
  [[nodiscard]] std::string_view get_text() const { return text_; }

  // Returns the location of the byte at `offset`, which is clamped to the end of the text.
  [[nodiscard]] SourceLocation get_location_at_offset(std::size_t offset) const;
  // Returns the byte offset at which the 1-based `line` starts. `line` is clamped to the file's
  // line range.
  [[nodiscard]] std::size_t get_line_offset(int line) const;

  // Returns the location of `substring`, which must be a view into this file's text.
  [[nodiscard]] std::pair<int, int> get_line_and_column(std::string_view substring) const;
  [[nodiscard]] SourceLocation get_location(std::string_view substring) const;

  // Returns the source line at `position`, with a caret under `position.column`. Returns an empty
  // string if the line is blank or the column is beyond the truncated excerpt.
  [[nodiscard]] std::string format_excerpt(const SourceLocation& position) const;

 private:
  SourceFile(std::string file, std::string_view text);

  std::string file_;
  std::string_view text_;
  std::vector<std::size_t> line_starts_;
};

// Returns the edit distance between `a` and `b`, in bytes. A transposition of adjacent bytes counts
// as one edit.
std::size_t compute_edit_distance(std::string_view a, std::string_view b);

// Returns a suffix such as `; did you mean "work"?` if one of `known_names` is within a small edit
// distance of `unknown_name`, and otherwise an empty string.
std::string format_suggestion_from_list(std::string_view unknown_name,
                                        std::span<const std::string_view> known_names);

// Like `format_suggestion_from_list`, for any range of `known_names`.
template <class Names>
std::string format_suggestion(std::string_view unknown_name, Names&& known_names) {
  std::vector<std::string_view> names;
  for (const auto& name : std::forward<Names>(known_names)) {
    names.emplace_back(name);
  }
  return format_suggestion_from_list(unknown_name, names);
}

}  // namespace hearsay
