#include "server/script/yarn/line_table.h"

#include <algorithm>

#include <fmt/core.h>

#include "server/script/analysis/lints.h"
#include "shared/core/random.h"
#include "shared/core/strings.h"

namespace hearsay::script::yarn {
namespace {

LineText parse_line_text(const StatementNode& line, const SourceLocation& position,
                         Diagnostics& diagnostics) {
  const std::string_view full_text = line.text;
  Markup markup = parse_markup(full_text, line.expressions.size());
  if (!markup.error.empty()) {
    diagnostics.add_warning(position, markup.error);
  }

  // An option displays no speaker name, so its speaker prefix stays in the text unless the speaker
  // is "Player".
  const auto speaker_split = split_speaker(full_text);
  if (!speaker_split ||
      (line.kind == StatementNode::Kind::option && speaker_split->speaker != "Player")) {
    return {.source = line.text, .pattern = std::move(markup.pattern), .has_markup = true};
  }
  return {.source = speaker_split->text,
          .pattern = parse_markup(speaker_split->text, line.expressions.size()).pattern,
          .speaker = parse_markup(speaker_split->speaker, line.expressions.size()).pattern,
          .has_markup = true};
}

}  // namespace

LineId LineTable::add_line(const StatementNode& line, LineId untagged_id,
                           const SourceFile& source) {
  Diagnostics& diagnostics = compilation_.diagnostics;
  const SourceLocation position = source.get_location(line.source_text);
  LineText text = parse_line_text(line, position, diagnostics);
  warn_if_long(text.pattern, position, diagnostics);
  if (compilation_.are_commands_cues) {
    text.full_line = parse_markup(line.text, line.expressions.size()).pattern;
  }

  LineId id = untagged_id;
  int id_tag_count = 0;
  for (const std::string_view tag : line.tags) {
    if (tag.starts_with("shadow:")) {
      shadow_lines_.push_back({&line, fmt::format("line:{}", tag.substr(tag.find(':') + 1)),
                               source.get_location(tag), id});
    } else if (tag.starts_with("line:")) {
      text.tag = tag;
      id = LineId{compute_stable_hash(tag, ~0ULL)};
      const auto [first_it, is_new] =
          lines_by_tag_.try_emplace(text.tag, TaggedLine{&line, text.tag, position, id});
      if (!is_new) {
        diagnostics.add_error(source.get_location(tag),
                              fmt::format("#{} is already the tag of the line at {}", tag,
                                          to_string(first_it->second.position)));
      }
    } else {
      continue;
    }
    if (++id_tag_count > 1) {
      diagnostics.add_error(source.get_location(tag), "a line has only one #line: or #shadow: tag");
    }
  }

  compilation_.program.texts.try_emplace(id, std::move(text));
  return id;
}

void LineTable::link_shadow_lines() {
  for (const auto& [line, tag, position, id] : shadow_lines_) {
    const auto original = lines_by_tag_.find(tag);
    if (original == lines_by_tag_.end()) {
      compilation_.diagnostics.add_error(position, fmt::format("no line has the tag #{}", tag));
    } else if (!line->expressions.empty()) {
      compilation_.diagnostics.add_error(position, "a shadow line cannot have expressions");
    } else if (line->text != original->second.line->text) {
      compilation_.diagnostics.add_error(
          position, fmt::format("a shadow line must have the same text as its original line, at {}",
                                to_string(original->second.position)));
    } else {
      compilation_.program.texts[id].shadowed_line = original->second.id;
    }
  }
}

}  // namespace hearsay::script::yarn
