#include "server/diagnostics/diagnostics.h"

#include <algorithm>
#include <limits>
#include <numeric>
#include <tuple>

#include <fmt/format.h>

#include "shared/core/strings.h"

namespace hearsay {
namespace {

template <class Sequence>
std::size_t count_edits(const Sequence& a, const Sequence& b) {
  std::vector<std::size_t> second_previous_row(b.size() + 1);
  std::vector<std::size_t> previous_row(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);

  for (std::size_t i = 1; i <= a.size(); ++i) {
    second_previous_row.swap(previous_row);
    previous_row.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({previous_row[j] + 1, row[j - 1] + 1,
                         previous_row[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], second_previous_row[j - 2] + 1);
      }
    }
  }
  return row.back();
}

// Returns `name` in lower case, with the UTF-8 bytes of each character packed into one element.
std::u32string pack_characters(std::string_view name) {
  std::u32string characters;
  for (const char byte : to_lower_case(name)) {
    const char32_t bits = static_cast<unsigned char>(byte);
    if ((bits & 0xC0U) == 0x80U && !characters.empty()) {
      characters.back() = (characters.back() << 8U) | bits;
    } else {
      characters.push_back(bits);
    }
  }
  return characters;
}

// Returns the edit distance between `typed_name` and `known_name`, or `std::nullopt` if the
// distance is too large for a typo.
std::optional<std::size_t> get_typo_distance(const std::u32string& typed_name,
                                             const std::u32string& known_name) {
  const std::size_t length = std::max(typed_name.size(), known_name.size());
  const std::size_t max_distance = length >= 12 ? 3 : std::min<std::size_t>(length / 3, 2);
  if (typed_name.empty() || known_name.empty() ||
      length - std::min(typed_name.size(), known_name.size()) > max_distance) {
    return std::nullopt;
  }

  // Replacing the first letter usually makes another word, as in "light" and "sight", so it counts
  // as two edits.
  const bool is_initial_replaced = typed_name[0] != known_name[0] &&
                                   typed_name[0] != known_name[1] && typed_name[1] != known_name[0];
  const std::size_t distance = count_edits(typed_name, known_name) + (is_initial_replaced ? 1 : 0);
  return distance <= max_distance ? std::optional{distance} : std::nullopt;
}

}  // namespace

std::size_t compute_edit_distance(std::string_view a, std::string_view b) {
  return count_edits(a, b);
}

std::string to_string(const SourceLocation& position) {
  return fmt::format("{}:{}:{}", position.file, position.line, position.column);
}

std::string to_string(const Diagnostic& diagnostic) {
  const bool is_error = diagnostic.severity == Diagnostic::Severity::error;
  return fmt::format("{}: {}: {}", to_string(diagnostic.position), is_error ? "error" : "warning",
                     diagnostic.message);
}

void Diagnostics::add_error(SourceLocation position, std::string message) {
  diagnostics_.push_back({Diagnostic::Severity::error, std::move(position), std::move(message)});
  ++error_count_;
}

void Diagnostics::add_warning(SourceLocation position, std::string message) {
  diagnostics_.push_back({Diagnostic::Severity::warning, std::move(position), std::move(message)});
}

std::vector<Diagnostic> Diagnostics::get_sorted() const {
  const auto get_sort_key = [](const Diagnostic& diagnostic) {
    const auto& [file, line, column] = diagnostic.position;
    return std::tie(file, line, column, diagnostic.message);
  };
  std::vector<Diagnostic> diagnostics = diagnostics_;
  std::ranges::sort(diagnostics, {}, get_sort_key);
  diagnostics.erase(std::ranges::unique(diagnostics, {}, get_sort_key).begin(), diagnostics.end());
  return diagnostics;
}

std::optional<SourceFile> SourceFile::open(std::string file, std::string_view bytes,
                                           Diagnostics& diagnostics) {
  bytes = strip_byte_order_mark(bytes);

  SourceFile source{std::move(file), bytes};
  if (const std::size_t valid_length = get_valid_utf8_length(bytes); valid_length < bytes.size()) {
    diagnostics.add_error(source.get_location_at_offset(valid_length),
                          "this file is not UTF-8; save it again as UTF-8");
    return std::nullopt;
  }
  return source;
}

SourceFile::SourceFile(std::string file, std::string_view text)
    : file_{std::move(file)}, text_{text}, line_starts_{0} {
  for (std::size_t end = text.find('\n'); end != std::string_view::npos;
       end = text.find('\n', end + 1)) {
    line_starts_.push_back(end + 1);
  }
}

SourceLocation SourceFile::get_location_at_offset(std::size_t offset) const {
  return get_location(text_.substr(std::min(offset, text_.size())));
}

std::pair<int, int> SourceFile::get_line_and_column(std::string_view substring) const {
  // The maximum line prefix length for which the column is counted in characters. A longer prefix
  // is counted in bytes, to avoid quadratic time in a single-line file.
  constexpr std::size_t max_counted_line_bytes = 4096;

  const std::size_t offset = substring.data() - text_.data();
  const auto next_line = std::ranges::upper_bound(line_starts_, offset);
  const std::size_t start = *std::prev(next_line);
  const std::string_view line_prefix = text_.substr(start, offset - start);
  const int column = line_prefix.size() > max_counted_line_bytes
                         ? static_cast<int>(line_prefix.size())
                         : count_characters(line_prefix);
  return {static_cast<int>(next_line - line_starts_.begin()), column + 1};
}

SourceLocation SourceFile::get_location(std::string_view substring) const {
  const auto [line, column] = get_line_and_column(substring);
  return {file_, line, column};
}

std::string SourceFile::format_excerpt(const SourceLocation& position) const {
  constexpr std::size_t max_excerpt_bytes = 300;

  std::string line{text_.substr(get_line_offset(position.line), max_excerpt_bytes)};
  line.resize(std::min(line.find_first_of("\r\n"), get_valid_utf8_length(line)));
  std::ranges::replace_if(line, [](unsigned char byte) { return byte < ' '; }, ' ');
  if (trim_whitespace(line).empty() || position.column > count_characters(line) + 1) {
    return {};
  }
  return fmt::format("{:>5} | {}\n      | {:>{}}\n", position.line, line, '^', position.column);
}

std::size_t SourceFile::get_line_offset(int line) const {
  return line_starts_[std::clamp<std::ptrdiff_t>(line, 1, std::ssize(line_starts_)) - 1];
}

std::string format_suggestion_from_list(std::string_view unknown_name,
                                        std::span<const std::string_view> known_names) {
  const std::u32string typed_name = pack_characters(unknown_name);
  std::size_t min_distance = std::numeric_limits<std::size_t>::max();
  std::optional<std::string_view> nearest_name;
  for (const std::string_view name : known_names) {
    const auto distance = get_typo_distance(typed_name, pack_characters(name));
    if (distance && *distance < min_distance && name != unknown_name) {
      min_distance = *distance;
      nearest_name = name;
    }
  }
  return nearest_name ? fmt::format("; did you mean {}?", quote_string(*nearest_name)) : "";
}

}  // namespace hearsay
