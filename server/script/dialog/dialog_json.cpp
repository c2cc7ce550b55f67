#include "server/script/dialog/dialog_json.h"

#include <algorithm>
#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <json/json.h>

#include "server/diagnostics/json_parser.h"
#include "server/script/analysis/lints.h"
#include "server/script/dialog/dialog_string.h"
#include "server/script/program/reactions.h"
#include "server/script/program/statement_lookup.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

class DialogCompiler {
 public:
  DialogCompiler(const SourceFile& source, const std::string& name, Compilation& compilation)
      : source_{source}, name_{name}, compilation_{compilation}, program_{compilation.program} {}

  void compile(const Json::Value& root) {
    if (!root.isObject()) {
      report_error(root, R"(a dialog is an object of states, such as {"entry": ["Hello."]})");
      return;
    }

    std::vector<std::string> state_names = root.getMemberNames();
    std::ranges::sort(state_names, {},
                      [&](const std::string& state) { return root[state].getOffsetStart(); });
    std::vector<ReactionHeader> headers;
    for (const std::string& state : state_names) {
      if (const Json::Value& value = root[state];
          is_reaction_header(state) && (value.isString() || value.isBool())) {
        headers.push_back({state, value.asString(), get_location(value)});
        continue;
      }
      const std::string node_name = name_ + '/' + state;
      states_[state] = program_.nodes_by_name[node_name] =
          program_.nodes.add({node_name, source_.get_file_name()});
    }
    if (!states_.contains("entry")) {
      report_error(root, R"(this dialog has no "entry" state to start at)");
    } else if (!program_.scripts.try_emplace(name_, states_.at("entry")).second) {
      report_error(root, fmt::format("a Yarn node is also named {}; rename one of them",
                                     quote_string(name_)));
    }

    add_reaction(name_, headers, compilation_);
    for (const auto& [state, node] : states_) {
      compile_state(root[state], program_.nodes[node]);
    }
  }

 private:
  void compile_state(const Json::Value& strings, Node& node) {
    if (!strings.isArray()) {
      report_error(strings, "a state is an array of strings");
    }

    std::unordered_map<std::uint64_t, int> occurrence_counts;

    for (const Json::Value& string : strings) {
      if (!string.isString()) {
        report_error(string, "a state can contain only strings");
        continue;
      }

      auto [line, line_text] = compile_string(string);
      const bool is_silent = line.kind == Line::Kind::silent;
      const std::uint64_t hash = compute_stable_hash(is_silent ? string.asString() : line_text,
                                                     std::to_underlying(line.kind));
      const LineId id{hash + occurrence_counts[hash]++};
      const SourceLocation position = get_location(string);
      if (!is_silent) {
        program_.texts[id] = {line_text, make_literal_pattern(line_text)};
        warn_if_long(program_.texts[id].pattern, position, compilation_.diagnostics);
      }
      node.statements.push_back(
          {std::move(line), position.line, position.column, id, LineId::none, hash});
    }
    node.statements.push_back({EndOfState{}, get_location(strings).line});
    index_statements(node);
  }

  std::pair<Line, std::string> compile_string(const Json::Value& string) {
    const std::string text = string.asString();
    if (text.size() > max_text_bytes) {
      report_error(string, fmt::format("this string is over {} bytes long", max_text_bytes));
      return {};
    }
    if (!is_utf8(text)) {
      report_error(string,
                   "this string has an unpaired \\u surrogate; add the other half of the pair, or "
                   "write the character itself");
      return {};
    }

    const LocateFunction locate = [&](std::string_view substring) {
      return locate_substring(string, text, substring);
    };
    auto [line, line_text, jump] = parse_dialog_string(text, locate, compilation_);

    if (jump) {
      line.jump = find_state(*jump, locate(*jump));
    }
    if (line_text.empty() && line.kind == Line::Kind::option) {
      report_error(string, "this option has no text");
    } else if (line_text.empty()) {
      line.kind = Line::Kind::silent;
    }
    return {std::move(line), std::move(line_text)};
  }

  std::optional<Address> find_state(std::string_view name, const SourceLocation& position) {
    if (const auto state = states_.find(name); state != states_.end()) {
      return Address{state->second};
    }
    const std::string hint = format_suggestion(name, std::views::keys(states_));
    compilation_.diagnostics.add_error(
        position, fmt::format("no state {} in this dialog{}", quote_string(name),
                              hint.empty() ? R"(; write \\@ for a plain @)" : hint));
    return std::nullopt;
  }

  // Returns the location of `substring`, a view into the unescaped `text` of `string`. JSON escapes
  // only lengthen the raw string, so `substring` is at or after its offset in `text`.
  [[nodiscard]] SourceLocation locate_substring(const Json::Value& string, std::string_view text,
                                                std::string_view substring) const {
    const std::size_t start = string.getOffsetStart();
    const std::string_view raw_json =
        source_.get_text().substr(start, string.getOffsetLimit() - start);
    const std::size_t offset = raw_json.find(substring, 1 + (substring.data() - text.data()));
    return source_.get_location_at_offset(start + (offset == std::string_view::npos ? 0 : offset));
  }

  [[nodiscard]] SourceLocation get_location(const Json::Value& value) const {
    return source_.get_location_at_offset(value.getOffsetStart());
  }

  void report_error(const Json::Value& value, std::string message) {
    compilation_.diagnostics.add_error(get_location(value), std::move(message));
  }

  const SourceFile& source_;
  const std::string& name_;
  Compilation& compilation_;
  Program& program_;
  std::map<std::string, NodeId, std::less<>> states_;
};

}  // namespace

void compile_dialog(const SourceFile& source, const std::string& name, Compilation& compilation) {
  if (const auto root = parse_json(source, source.get_text(), compilation.diagnostics)) {
    DialogCompiler{source, name, compilation}.compile(*root);
  }
}

}  // namespace hearsay::script
