#include "server/text/localizer.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include <fmt/format.h>

#include "server/text/direction.h"
#include "server/text/language_matching.h"
#include "server/text/message_format.h"
#include "shared/core/strings.h"

namespace hearsay::text {
namespace {

std::string format_trimmed_line(const script::Pattern& pattern, const DisplayedLine& line,
                                const std::string& language) {
  std::string text = format_pattern(pattern, line.values, language);
  if (trim_whitespace(text).size() < text.size()) {
    text = std::string{trim_whitespace(text)};
  }
  return text;
}

}  // namespace

Localizer::Localizer(const Content& content, std::string_view player, std::string_view language)
    : content_{content}, player_{player}, translation_{find_translation(content, language)} {}

DialogueView Localizer::localize_step(const DialogueStep& step, EntityId partner,
                                      std::uint32_t step_number) const {
  const auto& texts = content_.program.texts;
  const EntityDefinition& entity = content_.entities[partner];
  DialogueView view{.step_number = step_number,
                    .partner = entity.name,
                    .is_pause = !step.line && step.options.empty()};

  const script::LineText* text = step.line ? &texts.at(step.line->id) : nullptr;
  if (text != nullptr) {
    view.text = localize_line(*text, *step.line);
    view.speaker = format_trimmed_line(text->speaker, *step.line, content_.language);
  }

  // An interpolated speaker name is displayed verbatim, even if the name is "Player" or has a
  // translation.
  if (view.speaker.empty()) {
    view.speaker = translate_phrase(entity.display_name);
  } else if (text->speaker.size() == 1 &&
             text->speaker[0].kind == script::PatternSegment::Kind::literal) {
    view.is_player_speaking = view.speaker == std::string_view{"Player"};
    if (view.is_player_speaking) {
      view.speaker = player_;
    } else if (translation_ != nullptr) {
      view.speaker = translate_phrase(view.speaker);
    }
  }

  view.options.reserve(step.options.size());
  for (const DisplayedLine& option : step.options) {
    view.options.push_back({localize_line(option), option.enabled});
  }
  return view;
}

Update Localizer::localize_event(const Event& event) const {
  return std::visit(
      Overloaded{
          [&](const MapEntered& map_entered) -> Update {
            return MapEntry{
                translate_phrase(content_.name),
                content_.maps[map_entered.map].client_map_hash,
                map_entered.body,
                map_entered.motion,
                content_.rules.player_speed_per_tick,
                content_.rules.body_radius,
                translation_ != nullptr ? translation_->client_phrases : TranslationTable{},
                map_entered.arrival_sequence,
                content_.rules.jump_duration,
                content_.rules.jump_delay_after_prompt,
                map_entered.world_clock_offset,
                content_.rules.day_length};
          },
          [&](const UiElementUpdate<ConversationStep>& update) -> Update {
            return UiElementUpdate<DialogueView>{
                update.element.transform([&](const ConversationStep& conversation_step) {
                  return localize_step(conversation_step.step, conversation_step.partner,
                                       conversation_step.step_number);
                })};
          },
          [&](const UiElementUpdate<Banner>& update) -> Update {
            return UiElementUpdate<Banner>{update.element.transform([&](const Banner& banner) {
              return Banner{banner.number, translate_paragraph(banner.text)};
            })};
          },
          [&](UiElementUpdate<Prompt> update) -> Update {
            if (update.element && !update.element->definition.empty()) {
              update.element->definition = translate_paragraph(update.element->definition);
            }
            return update;
          },
          [&](const UiElementUpdate<Panel>& update) -> Update {
            return UiElementUpdate<Panel>{update.element.transform(
                [&](const Panel& panel) { return localize_panel(panel); })};
          },
          [&](QuestView quest) -> Update {
            quest.title = translate_paragraph(quest.title);
            localize_rows(quest.objectives);
            return quest;
          },
          [&](PartyView party) -> Update {
            for (PartyMemberView& member : party.members) {
              member.display_name = translate_phrase(member.display_name);
            }
            return party;
          },
          [&](ChatLine line) -> Update {
            line.text = line.speaker.empty() ? translate_paragraph(line.text) : line.text;
            return line;
          },
          [&](const OverheadLine& overhead_line) -> Update {
            return Cue{fmt::format("overhead {} {}", std::to_underlying(overhead_line.speaker),
                                   overhead_line.line ? localize_line(*overhead_line.line) : "…")};
          },
          [&](const Cue& cue) -> Update { return attach_sound(cue); },
          [&](const ItemCountChanged& count_change) -> Update {
            return ItemBalance{count_change.item,
                               translate_phrase(content_.items.at(count_change.item).display_name),
                               count_change.count};
          },
          [&](const RequestResult& result) -> Update {
            return RequestResult{translate_paragraph(result.rejection_reason)};
          },
          [](const TranscriptEvent& /*event*/) -> Update {
            throw std::logic_error{"a TranscriptEvent cannot be converted to a client update"};
          },
          [](const auto& event_without_text) -> Update { return event_without_text; }},
      event);
}

std::string Localizer::localize_line(const script::LineText& text, DisplayedLine line) const {
  for (Value& value : line.values) {
    if (auto* string_value = std::get_if<std::string>(&value);
        string_value != nullptr && has_embedded_phrase(*string_value)) {
      *string_value = translate_phrase(*string_value);
    }
  }
  if (translation_ != nullptr) {
    const auto it =
        translation_->lines.find(text.shadowed_line == LineId::none ? line.id : text.shadowed_line);
    if (it != translation_->lines.end()) {
      return mark_direction(format_trimmed_line(it->second, line, translation_->language),
                            get_language_direction(translation_->language));
    }
  }
  return mark_direction(format_trimmed_line(text.pattern, line, content_.language),
                        get_source_direction(text.source, content_.language));
}

Panel Localizer::localize_panel(Panel panel) const {
  panel.title = translate_paragraph(panel.title);
  panel.text = translate_paragraph(panel.text);
  localize_rows(panel.rows);
  return panel;
}

void Localizer::localize_rows(std::vector<PanelRow>& rows) const {
  for (PanelRow& row : rows) {
    row.label = translate_paragraph(row.label);
    row.detail = translate_phrase(row.detail);
  }
}

Cue Localizer::attach_sound(Cue cue) const {
  if (cue.text.starts_with("sound ") || cue.text.starts_with("voice ")) {
    const auto it = content_.sounds.find(cue.text.substr(cue.text.find(' ') + 1));
    cue.sound = it == content_.sounds.end() ? std::nullopt : std::optional{it->second};
  }
  return cue;
}

std::string Localizer::translate_paragraph(std::string_view phrase) const {
  std::string paragraph = translate_phrase(phrase);
  const bool is_translated = translation_ != nullptr && paragraph != translate_text({}, phrase);
  const Direction direction =
      get_source_direction(paragraph, is_translated ? translation_->language : content_.language);
  return mark_direction(std::move(paragraph), direction);
}

std::string Localizer::translate_phrase(std::string_view phrase) const {
  static const TranslationTable empty_table;
  return translate_text(translation_ != nullptr ? translation_->phrases : empty_table, phrase);
}

}  // namespace hearsay::text
