#include "server/content/localization/string_extraction.h"

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "server/content/localization/speakers.h"
#include "server/script/analysis/traversal.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/scripting/extension.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

std::string compute_source_hash(std::string_view source) {
  return fmt::format("v{:08x}", compute_stable_hash(source) >> 32);
}

// Returns `text.speaker` if the speaker is a single literal segment, and otherwise an empty string.
std::string get_literal_speaker(const script::LineText& text) {
  const bool is_literal =
      text.speaker.size() == 1 && text.speaker[0].kind == script::PatternSegment::Kind::literal;
  return is_literal ? std::string{trim_whitespace(text.speaker[0].text)} : "";
}

class StringExtractor {
 public:
  explicit StringExtractor(const Content& content)
      : program_{content.program}, default_speakers_{find_default_speakers(content)} {}

  void add_statement(script::Address address) {
    const script::Statement& statement = program_[address];
    script::for_each_expression(
        statement, [&](const script::Expression& expression) { add_arguments(expression); });

    const auto it = program_.texts.find(statement.id);
    if (it == program_.texts.end() || it->second.shadowed_line != LineId::none ||
        !seen_line_ids_.insert(statement.id).second) {
      return;
    }
    const script::LineText& text = it->second;
    const script::Node& node = program_.nodes[address.node];
    const std::string id =
        text.tag.empty() ? fmt::format("auto:{:016x}", std::to_underlying(statement.id)) : text.tag;
    const std::string speaker = get_literal_speaker(text);
    const std::string displayed_speaker =
        text.speaker.empty() ? default_speakers_[address.node] : speaker;
    const bool is_option = program_.find_line(address)->kind == script::Line::Kind::option;

    lines_.push_back(
        {SourceString::Kind::line,
         {.id = id,
          .context = node.is_yarn ? node.name.substr(0, node.name.find('.')) : node.name,
          .speaker = is_option ? "(option)" : displayed_speaker,
          .source = text.source,
          .source_hash = compute_source_hash(text.source)},
         address});
    add_phrase(SourceString::Kind::phrase, "(name)", speaker == "Player" ? "" : speaker);
  }

  void add_phrase(SourceString::Kind kind, const std::string& context, const std::string& source) {
    if (source.empty()) {
      return;
    }
    const auto [index, is_new] = phrase_indexes_.try_emplace(source, phrases_.size());
    if (is_new) {
      phrases_.push_back({kind,
                          {.id = fmt::format("text:{:016x}", compute_stable_hash(source)),
                           .context = context,
                           .source = source,
                           .source_hash = compute_source_hash(source)}});
    }
    phrases_[index->second].kind = std::max(phrases_[index->second].kind, kind);
  }

  std::vector<SourceString> take_strings() && {
    std::ranges::move(phrases_, std::back_inserter(lines_));
    return std::move(lines_);
  }

 private:
  void add_arguments(const script::Expression& call) {
    for (std::size_t index = 0;
         call.kind == script::Expression::Kind::call && index < call.operands.size(); ++index) {
      if (program_.get_signature(call).parameters[index].type == script::Type::phrase &&
          call.operands[index].kind == script::Expression::Kind::constant) {
        add_phrase(SourceString::Kind::phrase, "(banner)",
                   std::get<std::string>(call.operands[index].value));
      }
    }
  }

  const script::Program& program_;
  std::map<script::NodeId, std::string> default_speakers_;
  std::vector<SourceString> lines_;
  std::vector<SourceString> phrases_;
  std::unordered_set<LineId> seen_line_ids_;
  std::unordered_map<std::string, std::size_t> phrase_indexes_;
};

void extract_definition_strings(StringExtractor& extractor, const Content& content) {
  using enum SourceString::Kind;
  for (const auto& [name, quest] : content.quests) {
    extractor.add_phrase(phrase, name, quest.title);
    extractor.add_phrase(phrase, name, quest.description);
    for (const QuestStage& stage : quest.stages) {
      for (const Objective& objective : stage.objectives) {
        extractor.add_phrase(phrase, name, objective.text);
      }
    }
  }

  const auto add_names = [&](const auto& tables) {
    for (const auto& [name, table] : tables) {
      extractor.add_phrase(phrase, "(name)", table.display_name);
    }
  };
  add_names(content.shops);
  add_names(content.trades);
  add_names(content.members);
  add_names(content.calendar.holidays);

  for (const auto& [name, type] : content.events) {
    extractor.add_phrase(phrase, name, type.recap);
    extractor.add_phrase(phrase, name, type.headline);
  }
  for (const Map& map : content.maps) {
    extractor.add_phrase(phrase, "(place)", map.name);
  }
  extractor.add_phrase(phrase, "(recap)", content.recap_title);
  extractor.add_phrase(phrase, "(newspaper)", content.newspaper.title);
  for (const auto& [weather, forecast] : content.newspaper.forecasts) {
    extractor.add_phrase(phrase, "(newspaper)", forecast);
  }
}

}  // namespace

std::vector<SourceString> extract_source_strings(const Content& content) {
  using enum SourceString::Kind;
  StringExtractor extractor{content};

  const script::ControlFlowGraph control_flow_graph{content.program};
  for (const script::Address address : control_flow_graph.get_addresses()) {
    extractor.add_statement(address);
  }

  extractor.add_phrase(phrase, "(name)", content.name);
  for (const EntityDefinition& entity : content.entities) {
    extractor.add_phrase(client_phrase, "(name)", entity.display_name);
    for (const std::string& verb : entity.verbs) {
      extractor.add_phrase(client_phrase, "(verb)", verb);
    }
    for (const sim::PropertyDefinition& property_definition : entity.entity_class->properties) {
      if (property_definition.type == sim::PropertyType::multiline_text) {
        extractor.add_phrase(phrase, entity.name,
                             entity.properties.get_string(property_definition.name));
      }
    }
  }
  for (const auto& [name, type] : content.object_types) {
    extractor.add_phrase(phrase, "(definition)", type.definition);
  }
  for (const auto& [name, item] : content.items) {
    extractor.add_phrase(phrase, "(item)", item.display_name);
  }
  extract_definition_strings(extractor, content);
  for (const std::string& text : sim::get_extension().phrases) {
    extractor.add_phrase(phrase, "(game)", text);
  }
  for (const char* text : hearsay::phrase::all_phrases) {
    extractor.add_phrase(client_phrase, interface_context, text);
  }
  return std::move(extractor).take_strings();
}

bool is_translation_current(const StringRow& row, const StringRow& source_row) {
  const bool has_same_source = row.source_hash.empty()
                                   ? row.source.empty() || row.source == source_row.source
                                   : row.source_hash == source_row.source_hash;
  return has_same_source && row.status != "changed" &&
         (row.status != "unused" || row.previous_source.empty());
}

}  // namespace hearsay::content
