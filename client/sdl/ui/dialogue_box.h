#pragma once

#include <deque>
#include <optional>
#include <string>
#include <vector>

#include "client/core/world_connection.h"
#include "client/sdl/ui/widgets.h"

namespace hearsay::sdl {

struct DialogueLogEntry {
  std::string speaker;
  std::string text;
};

// The dialogue box above the speaker. The typewriter effect and the highlighted option are local
// client state.
class DialogueBox {
 public:
  DialogueBox(Widgets& widgets, const Preferences& preferences)
      : widgets_{widgets}, preferences_{preferences} {}

  // Advances the typewriter effect, or restarts the effect if `dialogue_view` has changed. Call
  // this once per frame.
  void update(const std::optional<DialogueView>& dialogue_view, Time now);

  // If `cue` names a mood, displays its emoji beside the speaker's name until the next dialogue
  // step.
  void handle_cue(std::string_view cue);
  void clear_mood() { mood_emoji_.clear(); }

  [[nodiscard]] bool is_revealing_text() const {
    return revealed_grapheme_count_ < grapheme_ends_.size();
  }

  // Applies `command`: moves the highlight, reveals the remaining text, or sends a dialogue
  // response. Call this only while a line or a choice is displayed.
  void handle_command(Command command, client::WorldConnection& connection);
  void draw(client::WorldConnection& connection, const client::Viewport& viewport, Time now);

  // Returns the most recent lines and choices, oldest first.
  [[nodiscard]] const std::deque<DialogueLogEntry>& get_log() const { return log_; }

 private:
  struct Layout;

  void move_highlight(int delta);
  void append_to_log(DialogueLogEntry entry);
  Layout compute_layout(bool has_portrait);
  void draw_rows(const Layout& layout, SDL_Rect box);

  Widgets& widgets_;
  const Preferences& preferences_;
  std::optional<DialogueView> dialogue_view_;
  bool is_right_to_left_ = false;  // If set, the entire box is mirrored.
  std::string mood_emoji_;
  std::vector<std::size_t> grapheme_ends_;
  Time line_start_time_{};
  std::size_t revealed_grapheme_count_ = 0;
  std::size_t highlighted_index_ = 0;
  std::deque<DialogueLogEntry> log_;
};

}  // namespace hearsay::sdl
