#include "server/script/program/reactions.h"

#include <algorithm>

#include <fmt/format.h>

#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

std::vector<std::string> split_name_list(std::string_view text) {
  std::vector<std::string> names;
  for (const std::string_view name : split_string(text, text.contains(',') ? "," : " \t")) {
    names.emplace_back(trim_whitespace(name));
  }
  return names;
}

// Returns whether `header.value` equals `true_spelling`, ignoring case. Reports an error to
// `diagnostics` if the value is neither `true_spelling` nor `false_spelling`.
bool parse_boolean_header(const ReactionHeader& header, std::string_view true_spelling,
                          std::string_view false_spelling, Diagnostics& diagnostics) {
  const std::string value = to_lower_case(header.value);
  if (value != true_spelling && value != false_spelling) {
    diagnostics.add_error(header.position, fmt::format("{} is either {} or {}", header.key,
                                                       true_spelling, false_spelling));
  }
  return value == true_spelling;
}

}  // namespace

bool is_reaction_header(std::string_view key) {
  constexpr std::array<std::string_view, 6> keys{"reacts_to", "npcs",    "subject",
                                                 "about",     "repeats", "overhead"};
  return std::ranges::count(keys, key) > 0;
}

void add_reaction(const std::string& script, std::span<const ReactionHeader> headers,
                  Compilation& compilation) {
  const auto event_header = std::ranges::find(headers, "reacts_to", &ReactionHeader::key);
  if (event_header == headers.end()) {
    return;
  }

  Diagnostics& diagnostics = compilation.diagnostics;
  Reaction reaction{.script = script, .position = event_header->position};
  for (const ReactionHeader& header : headers) {
    if (header.key == "npcs") {
      reaction.npcs = split_name_list(header.value);
    } else if (header.key == "subject") {
      reaction.subject = header.value;
    } else if (header.key == "about") {
      reaction.is_about_listener = parse_boolean_header(header, "you", "others", diagnostics);
    } else if (header.key == "repeats") {
      reaction.repeats = parse_boolean_header(header, "true", "false", diagnostics);
    } else if (header.key == "overhead") {
      reaction.is_overhead = parse_boolean_header(header, "true", "false", diagnostics);
    }
  }

  compilation.content_references.push_back(
      {Type::event, event_header->value, event_header->position});
  compilation.content_references.push_back({Type::script, script, event_header->position});
  compilation.program.reactions[event_header->value].push_back(std::move(reaction));
}

}  // namespace hearsay::script
