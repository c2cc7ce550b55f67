#include "server/script/program/markup.h"

#include <algorithm>
#include <array>
#include <optional>

#include <fmt/core.h>

#include "server/diagnostics/diagnostics.h"
#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

constexpr std::string_view markup_escapes = "[]{}\\:\"%";

// The names of the selector markers, in the order of `PatternSegment::Kind`.
constexpr std::array<std::string_view, 3> selector_marker_names{"select", "plural", "ordinal"};

// A parsed markup tag, such as [wave size=2], [/wave] or [pause/].
struct Marker {
  std::string_view name;
  bool is_closing = false;
  bool is_self_closing = false;
  std::vector<std::pair<std::string_view, std::string_view>> properties;
  std::size_t length = 0;
};

class MarkerReader {
 public:
  explicit MarkerReader(std::string_view text) : text_{text}, remaining_{text.substr(1)} {}

  std::optional<Marker> read_marker() {
    Marker marker{.is_closing = try_consume('/')};
    marker.name = read_word();
    for (std::string_view name = marker.name; !marker.is_closing; name = read_word()) {
      if (try_consume('=')) {
        marker.properties.emplace_back(name, read_property_value());
      } else if (name.empty()) {
        break;
      } else if (name.begin() != marker.name.begin()) {
        return std::nullopt;
      }
    }

    marker.is_self_closing = try_consume('/');
    if (!try_consume(']') || (marker.name.empty() && !marker.is_closing)) {
      return std::nullopt;
    }
    marker.length = text_.size() - remaining_.size();
    return marker;
  }

 private:
  void skip_whitespace() {
    remaining_.remove_prefix(std::min(remaining_.find_first_not_of(" \t"), remaining_.size()));
  }

  std::string_view consume_bytes(std::size_t length) {
    const std::string_view prefix = remaining_.substr(0, length);
    remaining_.remove_prefix(prefix.size());
    return prefix;
  }

  bool try_consume(char character) {
    skip_whitespace();
    return !consume_bytes(remaining_.starts_with(character) ? 1 : 0).empty();
  }

  std::string_view read_word() {
    skip_whitespace();
    return consume_bytes(remaining_.find_first_of(" \t=/[]\",!?'"));
  }

  std::string_view read_property_value() {
    if (!try_consume('"')) {
      return read_word();
    }
    std::size_t end = 0;
    while (end < remaining_.size() && remaining_[end] != '"') {
      end += remaining_[end] == '\\' ? 2 : 1;
    }
    const std::string_view quoted_text = consume_bytes(end);
    try_consume('"');
    return quoted_text;
  }

  std::string_view text_;
  std::string_view remaining_;
};

class MarkupParser {
 public:
  explicit MarkupParser(std::size_t value_count) : value_count_{value_count} {}

  Markup parse(std::string_view source) && {
    Pattern pattern;
    for (std::size_t offset = 0; offset < source.size();) {
      const bool follows_whitespace =
          offset == 0 || source[offset - 1] == ' ' || source[offset - 1] == '\t';
      offset += source[offset] == '['
                    ? read_marker(source.substr(offset), follows_whitespace, pattern)
                    : read_text(source.substr(offset), pattern);
    }
    if (!open_markers_.empty()) {
      record_error(fmt::format(R"([{}] is never closed; write \[ for a plain bracket)",
                               open_markers_.front()));
    }
    return {std::move(pattern), std::move(error_)};
  }

 private:
  static void append_literal(std::string_view literal_text, Pattern& pattern) {
    if (pattern.empty() || pattern.back().kind != PatternSegment::Kind::literal) {
      pattern.emplace_back();
    }
    pattern.back().text += literal_text;
  }

  void record_error(std::string error) {
    if (error_.empty()) {
      error_ = std::move(error);
    }
  }

  // `read_text` and `read_marker` append to `pattern`, and return the number of bytes that they
  // consumed from the start of `text`.
  std::size_t read_text(std::string_view text, Pattern& pattern) {
    if (text.size() > 1 && text[0] == '\\' && markup_escapes.contains(text[1])) {
      append_literal(text.substr(1, 1), pattern);
      return 2;
    }

    const std::size_t end = text[0] == '{' ? text.find('}') : std::string_view::npos;
    const auto index = end < 5 ? parse_number(text.substr(1, end - 1)) : std::nullopt;
    if (index && *index >= 0 && *index < static_cast<double>(value_count_)) {
      pattern.push_back({PatternSegment::Kind::value, static_cast<std::uint32_t>(*index)});
      return end + 1;
    }
    if (text[0] == '{') {
      record_error(fmt::format("the line has no value {}",
                               quote_string(text.substr(0, std::min<std::size_t>(end, 20) + 1))));
    }

    const std::string_view literal_text = text.substr(0, text.find_first_of("\\{[%", 1));
    append_literal(literal_text, pattern);
    return literal_text.size();
  }

  Pattern read_without_markers(std::string_view text, Pattern pattern, bool has_subject) {
    while (!text.empty()) {
      if (has_subject && text[0] == '%') {
        pattern.push_back({PatternSegment::Kind::subject});
        text.remove_prefix(1);
      } else {
        text.remove_prefix(read_text(text, pattern));
      }
    }
    return pattern;
  }

  std::size_t read_marker(std::string_view text, bool follows_whitespace, Pattern& pattern) {
    const auto marker = MarkerReader{text}.read_marker();
    if (!marker) {
      record_error(R"(this is not valid markup; write \[ for a plain bracket)");
      return read_text(text, pattern);
    }

    const std::string_view remaining = text.substr(marker->length);
    if (marker->is_closing) {
      close_marker(marker->name);
    } else if (std::ranges::count(selector_marker_names, marker->name) > 0) {
      pattern.push_back(read_selector(*marker));
    } else if (marker->is_self_closing) {
      const bool trims_whitespace =
          std::ranges::count(marker->properties, std::pair<std::string_view, std::string_view>{
                                                     "trimwhitespace", "false"}) == 0;
      return marker->length +
             (trims_whitespace && follows_whitespace && remaining.starts_with(' ') ? 1 : 0);
    } else {
      open_markers_.push_back(marker->name);
    }

    if (marker->name != "nomarkup" || marker->is_closing) {
      return marker->length;
    }
    const std::string_view literal_text = remaining.substr(0, remaining.find("[/nomarkup]"));
    pattern = read_without_markers(literal_text, std::move(pattern), false);
    return marker->length + literal_text.size();
  }

  void close_marker(std::string_view name) {
    if (const auto it = std::ranges::find(open_markers_, name); it != open_markers_.end()) {
      open_markers_.erase(it);
    } else if (name.empty()) {
      open_markers_.clear();
    } else if (std::ranges::count(selector_marker_names, name) == 0) {
      record_error(fmt::format("[/{}] has no matching opening marker", name));
    }
  }

  PatternSegment read_selector(const Marker& marker) {
    const auto offset =
        std::ranges::find(selector_marker_names, marker.name) - selector_marker_names.begin();
    PatternSegment selector{
        static_cast<PatternSegment::Kind>(static_cast<int>(PatternSegment::Kind::select) + offset)};
    for (const auto& [name, value] : marker.properties) {
      selector.children.push_back({PatternSegment::Kind::property, 0, std::string{name},
                                   read_without_markers(value, {}, name != "value")});
    }
    if (std::ranges::count(selector.children, "value", &PatternSegment::text) == 0) {
      record_error(
          fmt::format("[{}] has no value property; add one, as in value={{$count}}", marker.name));
    }
    return selector;
  }

  std::size_t value_count_;
  std::vector<std::string_view> open_markers_;
  std::string error_;
};

bool has_visible_text(std::string_view source) {
  return std::ranges::any_of(MarkupParser{0}.parse(source).pattern,
                             [](const PatternSegment& segment) {
                               return segment.kind != PatternSegment::Kind::literal ||
                                      !trim_whitespace(segment.text).empty();
                             });
}

// Returns the first marker at or after `start` that satisfies `predicate`, with its offset.
template <class Predicate>
std::optional<std::pair<std::size_t, Marker>> find_marker(std::string_view source,
                                                          std::size_t start, Predicate predicate) {
  for (std::size_t offset = start; offset < source.size();) {
    const auto marker =
        source[offset] == '[' ? MarkerReader{source.substr(offset)}.read_marker() : std::nullopt;
    if (!marker) {
      offset += source[offset] == '\\' ? 2 : 1;
    } else if (predicate(*marker)) {
      return std::pair{offset, *marker};
    } else if (marker->name == "nomarkup" && !marker->is_closing) {
      offset = source.find("[/nomarkup]", offset);
    } else {
      offset += marker->length;
    }
  }
  return std::nullopt;
}

std::optional<std::string_view> find_character_name(const Marker& marker) {
  for (const auto& [name, value] : marker.properties) {
    if (marker.name == "character" && name == "name") {
      return value;
    }
  }
  return std::nullopt;
}

// Splits `source` at its [character] marker, or returns `std::nullopt` if there is none. The
// enclosed text is the speaker prefix, and is removed with the marker unless the line has no other
// text.
std::optional<SpeakerSplit> split_character_marker(std::string_view source) {
  const auto opening_marker = find_marker(
      source, 0, [](const Marker& marker) { return find_character_name(marker).has_value(); });
  if (!opening_marker) {
    return std::nullopt;
  }
  const auto is_character_closing_marker = [](const Marker& marker) {
    return marker.is_closing && (marker.name.empty() || marker.name == "character");
  };
  const std::size_t inner_start = opening_marker->first + opening_marker->second.length;
  const auto closing_marker = opening_marker->second.is_self_closing
                                  ? std::nullopt
                                  : find_marker(source, inner_start, is_character_closing_marker);

  const std::string_view text_before = source.substr(0, opening_marker->first);
  std::string_view text_after = source.substr(
      closing_marker ? closing_marker->first + closing_marker->second.length : inner_start);
  text_after.remove_prefix(text_before.ends_with(' ') && text_after.starts_with(' ') ? 1 : 0);
  std::string line_text = fmt::format("{}{}", text_before, text_after);
  if (closing_marker && !has_visible_text(line_text)) {
    line_text = source.substr(inner_start, closing_marker->first - inner_start);
  }
  return SpeakerSplit{std::string{find_character_name(opening_marker->second).value_or("")},
                      std::string{trim_whitespace(line_text)}};
}

}  // namespace

Markup parse_markup(std::string_view source, std::size_t value_count) {
  return MarkupParser{value_count}.parse(source);
}

std::size_t find_speaker_colon(std::string_view source) {
  for (std::size_t offset = 0; offset < source.size(); ++offset) {
    const std::string_view remaining = source.substr(offset);
    if (remaining.starts_with("[nomarkup")) {
      break;
    }
    if (remaining[0] == '\\') {
      ++offset;
    } else if (remaining[0] == '[') {
      offset += MarkerReader{remaining}.read_marker().value_or(Marker{.length = 1}).length - 1;
    } else if (remaining[0] == ':') {
      // The colon in a time of day or a URL does not end a speaker's name.
      const bool is_name = offset > 0 && remaining.find_first_of("0123456789/") != 1;
      return is_name && has_visible_text(remaining.substr(1)) ? offset : std::string_view::npos;
    }
  }
  return std::string_view::npos;
}

std::optional<SpeakerSplit> split_speaker(std::string_view source) {
  if (auto marker_split = split_character_marker(source)) {
    return marker_split;
  }
  const std::size_t colon = find_speaker_colon(source);
  if (colon == std::string_view::npos) {
    return std::nullopt;
  }
  return SpeakerSplit{std::string{source.substr(0, colon)},
                      std::string{trim_whitespace(source.substr(colon + 1))}};
}

}  // namespace hearsay::script
