#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "server/model/content.h"
#include "server/model/output.h"

namespace hearsay::text {

// Converts simulation events to localized updates for one player. Text that has no translation
// stays in the world's source language.
class Localizer {
 public:
  // Creates a localizer for `player`, using the translation that best matches the client's
  // requested tag `language`.
  Localizer(const Content& content, std::string_view player, std::string_view language = {});

  // Returns the view of `step` in a conversation with `partner`. `step_number` identifies the step
  // to the client.
  [[nodiscard]] DialogueView localize_step(const DialogueStep& step, EntityId partner,
                                           std::uint32_t step_number = 0) const;
  // Returns the client update for `event`. Throws `std::logic_error` if `event` is a
  // `TranscriptEvent`, which is never sent to a client.
  [[nodiscard]] Update localize_event(const Event& event) const;

  // Returns the translated text of `line`, with its values substituted.
  [[nodiscard]] std::string localize_line(const DisplayedLine& line) const {
    return localize_line(content_.program.texts.at(line.id), line);
  }

  // Returns the translation of `phrase`, with a directional mark before each paragraph that would
  // otherwise have the wrong base direction.
  [[nodiscard]] std::string translate_paragraph(std::string_view phrase) const;

 private:
  [[nodiscard]] std::string localize_line(const script::LineText& text, DisplayedLine line) const;
  [[nodiscard]] Panel localize_panel(Panel panel) const;
  void localize_rows(std::vector<PanelRow>& rows) const;
  [[nodiscard]] Cue attach_sound(Cue cue) const;
  [[nodiscard]] std::string translate_phrase(std::string_view phrase) const;

  const Content& content_;
  std::string_view player_;
  const Translation* translation_ = nullptr;
};

}  // namespace hearsay::text
