#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "client/sdl/platform/desktop/text_field.h"
#include "client/sdl/ui/widgets.h"

namespace hearsay::sdl {

// An action on a list or a row: the verb in its hint, and its callback.
struct ListAction {
  std::string verb;
  std::function<void()> on_select;
};

struct ListRow {
  // The row's stable identifier. The highlight tracks `id` instead of the index, so that a press
  // never applies to a different row after the list changes.
  std::string id;
  std::string label;
  std::string note;
  TextField* field = nullptr;  // If non-null, displayed instead of `note`.
  std::optional<ImageRegion> icon;
  bool is_bold = false;
  bool is_indented = false;

  ListAction primary_action;
  ListAction secondary_action;
  std::function<void(int)> on_adjust;  // Called with -1 for left and 1 for right.
  // The value that `on_adjust` changes, for display in the hint. Empty if `note` displays the
  // value.
  std::string amount_text;

  [[nodiscard]] bool is_selectable() const {
    return primary_action.on_select || secondary_action.on_select || on_adjust;
  }
};

// The current content of a panel or a menu page.
struct List {
  // The list's identifier. A change of `id` resets the highlight to the first selectable row.
  std::string id;
  std::string title;
  std::string note;  // Text that is right-aligned on the title's line.
  std::string text;
  std::function<void(SDL_Rect)> draw_portrait;
  std::vector<ListRow> rows;
  ListAction back_action;
  bool starts_at_end = false;
};

// Draws a `List` and handles its input from any device. Content that does not fit is scrolled.
class ListBox {
 public:
  explicit ListBox(Widgets& widgets) : widgets_{widgets} {}

  // Clears the current list id, so that the highlight and the scroll offset are reset when a list
  // is next displayed.
  void close() { list_id_.reset(); }

  // Applies `command` to `list` by moving the highlight, scrolling, or invoking an action.
  void handle_command(Command command, const List& list);

  // Draws `list` in the middle of the screen area below the y coordinate `top`.
  void draw(const List& list, int top = 0);

  // Synchronizes the highlight with `list` and returns the highlighted row, or null if no row is
  // selectable.
  const ListRow* update_highlight(const List& list);

 private:
  void set_highlight(const List& list, std::size_t row_index);
  void move_highlight(const List& list, int delta);

  std::vector<Hint> build_hints(const List& list);
  int measure_rows(const List& list, int width);
  void draw_body(const List& list, SDL_Rect area);
  void draw_row(const ListRow& row, SDL_Rect area, bool is_highlighted);
  std::pair<Label, Label> make_row_labels(const ListRow& row, int width);

  Widgets& widgets_;
  std::optional<std::string> list_id_;
  std::size_t highlighted_index_ = 0;
  std::string highlighted_row_id_;
  int scroll_offset_ = 0;

  // `row_offsets_` and `visible_height_` hold the layout computed by the last `draw`.
  std::vector<int> row_offsets_;  // The y offset of each row, then the total height.
  int visible_height_ = 0;
};

}  // namespace hearsay::sdl
