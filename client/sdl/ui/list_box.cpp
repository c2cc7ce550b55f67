#include "client/sdl/ui/list_box.h"

#include <algorithm>

namespace hearsay::sdl {
namespace {

constexpr int list_width = 580;
constexpr int list_padding = 20;
constexpr int list_margin = 10;
constexpr int list_portrait_size = 64;
constexpr int row_padding = 5;
constexpr int row_icon_width = 32;
constexpr int scroll_step = 60;

int get_row_indent(const ListRow& row) {
  return (row.icon ? row_icon_width : 0) + (row.is_indented ? 16 : 0);
}

// Returns the action for `control`, or null if there is none. If `row` is null, `Control::a` maps
// to `list.back_action`.
const ListAction* find_list_action(Control control, const List& list, const ListRow* row) {
  if (control == Control::back || (control == Control::a && row == nullptr)) {
    return &list.back_action;
  }
  if (row == nullptr || (control != Control::a && control != Control::x)) {
    return nullptr;
  }
  return control == Control::a ? &row->primary_action : &row->secondary_action;
}

Label make_list_text_label(const List& list, int width) {
  return {list.text, 18, false, width};
}

}  // namespace

const ListRow* ListBox::update_highlight(const List& list) {
  if (std::exchange(list_id_, list.id) != list.id) {
    highlighted_index_ = 0;
    highlighted_row_id_.clear();
    scroll_offset_ = list.starts_at_end ? std::numeric_limits<int>::max() / 2 : 0;
    row_offsets_.clear();
  }

  const auto is_highlighted_row = [&](const ListRow& row) {
    return row.is_selectable() && row.id == highlighted_row_id_;
  };
  auto it = std::ranges::find_if(list.rows, is_highlighted_row);
  it = it != list.rows.end() ? it : std::ranges::find_if(list.rows, &ListRow::is_selectable);
  if (it == list.rows.end()) {
    return nullptr;
  }
  set_highlight(list, it - list.rows.begin());
  return &*it;
}

void ListBox::set_highlight(const List& list, std::size_t row_index) {
  highlighted_index_ = row_index;
  highlighted_row_id_ = list.rows[row_index].id;
}

void ListBox::handle_command(Command command, const List& list) {
  const ListRow* row = update_highlight(list);
  if (command.row_index) {
    if (*command.row_index >= list.rows.size() || !list.rows[*command.row_index].is_selectable()) {
      return;
    }

    // If a row has a secondary action, an amount or a text field, the first click only highlights
    // the row.
    const ListRow* previous_row = std::exchange(row, &list.rows[*command.row_index]);
    set_highlight(list, *command.row_index);
    if (row != previous_row &&
        (row->secondary_action.on_select || !row->amount_text.empty() || row->field != nullptr)) {
      return;
    }
  }

  const Control control = command.control;
  if (const ListAction* action = find_list_action(control, list, row);
      action != nullptr && action->on_select) {
    action->on_select();
  } else if (control == Control::up || control == Control::down || control == Control::next) {
    move_highlight(list, control == Control::up ? -1 : 1);
  } else if (row != nullptr && row->on_adjust &&
             (control == Control::left || control == Control::right)) {
    row->on_adjust(control == Control::left ? -1 : 1);
  }
}

// Moves the highlight to the next selectable row if that row is within one scroll step of the view,
// and scrolls otherwise.
void ListBox::move_highlight(const List& list, int delta) {
  const std::size_t row_count = list.rows.size();
  const bool fits_without_scrolling =
      row_offsets_.size() != row_count + 1 || row_offsets_.back() <= visible_height_;
  for (std::size_t step = 1, next_index = highlighted_index_ + delta;
       step < row_count && (fits_without_scrolling || next_index < row_count);
       ++step, next_index += delta) {
    const std::size_t row_index = (next_index + row_count) % row_count;
    if (list.rows[row_index].is_selectable() &&
        (fits_without_scrolling ||
         (row_offsets_[row_index + 1] > scroll_offset_ - scroll_step &&
          row_offsets_[row_index] < scroll_offset_ + visible_height_ + scroll_step))) {
      set_highlight(list, row_index);
      scroll_offset_ =
          fits_without_scrolling
              ? 0
              : std::min(std::max(scroll_offset_, row_offsets_[row_index + 1] - visible_height_),
                         row_offsets_[row_index]);
      return;
    }
  }
  scroll_offset_ += delta * scroll_step;
}

std::vector<Hint> ListBox::build_hints(const List& list) {
  std::vector<Hint> hints;
  const ListRow* row = update_highlight(list);
  if (row != nullptr && row->on_adjust) {
    hints.push_back({Control::left, row->amount_text, "◂"});
    hints.push_back({Control::right, "", "▸"});
  }
  if (row != nullptr && row->primary_action.on_select) {
    hints.push_back(
        {Control::a, row->primary_action.verb,
         row->field != nullptr && !widgets_.input_mapper.is_using_controller() ? "Enter" : ""});
  }
  if (row != nullptr && row->secondary_action.on_select) {
    hints.push_back({Control::x, row->secondary_action.verb});
  }
  if (list.back_action.on_select) {
    hints.push_back({Control::back, list.back_action.verb});
  }
  return hints;
}

void ListBox::draw(const List& list, int top) {
  const SDL_Point screen_size = widgets_.canvas.get_logical_size();
  const int width = std::min(list_width, screen_size.x - (2 * list_margin));
  const int inner_width = width - (2 * list_padding);
  const int indent = list.draw_portrait ? list_portrait_size + 14 : 0;
  const Label note{list.note, 16, true};
  const SDL_Point note_size = widgets_.text_renderer.measure(note);
  const Label title{list.title, 22, true, inner_width - indent - note_size.x};
  const int title_height = list.title.empty() ? 0 : widgets_.text_renderer.measure(title).y;
  const int heading_height =
      std::max(title_height, list.draw_portrait ? list_portrait_size : 0) + 10;

  const std::vector<Hint> hints = build_hints(list);
  const int frame_height = heading_height +
                           widgets_.layout_hints(hints, 0, inner_width, std::nullopt) +
                           (2 * list_padding) + 4;
  const int content_height = measure_rows(list, inner_width);
  visible_height_ = std::min(content_height,
                             std::max(screen_size.y - top - frame_height - (2 * list_margin), 40));
  scroll_offset_ = std::clamp(scroll_offset_, 0, content_height - visible_height_);

  const int height = frame_height + visible_height_;
  const SDL_Rect box{(screen_size.x - width) / 2,
                     top + std::max((screen_size.y - top - height) / 3, list_margin), width,
                     height};
  widgets_.input_mapper.add_hotspot({0, 0, screen_size.x, screen_size.y}, std::nullopt);
  widgets_.draw_box(box);

  const SDL_Point corner{box.x + list_padding, box.y + list_padding};
  if (list.draw_portrait) {
    list.draw_portrait({corner.x, corner.y, list_portrait_size, list_portrait_size});
  }
  widgets_.text_renderer.draw(
      title, {corner.x + indent, corner.y + ((heading_height - 10 - title_height) / 2)},
      widgets_.palette.accent);
  widgets_.text_renderer.draw(
      note,
      {corner.x + inner_width - note_size.x, corner.y + ((heading_height - 10 - note_size.y) / 2)},
      widgets_.palette.ink);
  draw_body(list, {corner.x, corner.y + heading_height, inner_width, visible_height_});
  widgets_.layout_hints(hints, screen_size.x / 2, inner_width,
                        corner.y + heading_height + visible_height_ + 12);
}

// Computes `row_offsets_`, and returns the total height of the text and the rows.
int ListBox::measure_rows(const List& list, int width) {
  row_offsets_ = {list.text.empty()
                      ? 0
                      : widgets_.text_renderer.measure(make_list_text_label(list, width)).y + 10};
  for (const ListRow& row : list.rows) {
    const auto [label, note] = make_row_labels(row, width);
    row_offsets_.push_back(
        row_offsets_.back() +
        std::max(widgets_.text_renderer.measure(label).y, widgets_.text_renderer.measure(note).y) +
        (2 * row_padding));
  }
  return row_offsets_.back();
}

void ListBox::draw_body(const List& list, SDL_Rect area) {
  const SDL_Rect clip_area{area.x - 8, area.y, area.w + 16, area.h};
  const ListRow* highlighted_row = update_highlight(list);
  widgets_.canvas.set_clip_area(clip_area);
  widgets_.text_renderer.draw(make_list_text_label(list, area.w), {area.x, area.y - scroll_offset_},
                              widgets_.palette.ink);
  for (std::size_t index = 0; index < list.rows.size(); ++index) {
    const SDL_Rect row_area{area.x, area.y + row_offsets_[index] - scroll_offset_, area.w,
                            row_offsets_[index + 1] - row_offsets_[index]};
    if (SDL_Rect visible_area{};
        SDL_IntersectRect(&row_area, &clip_area, &visible_area) == SDL_TRUE) {
      draw_row(list.rows[index], row_area, &list.rows[index] == highlighted_row);
      widgets_.input_mapper.add_hotspot(visible_area, Command{Control::a, index});
    }
  }
  widgets_.canvas.set_clip_area(std::nullopt);

  if (const int content_height = row_offsets_.back(); content_height > visible_height_) {
    widgets_.canvas.fill_rect({clip_area.x + clip_area.w + 1,
                               area.y + (scroll_offset_ * visible_height_ / content_height), 4,
                               std::max(visible_height_ * visible_height_ / content_height, 6)},
                              widgets_.palette.faint);
  }
}

void ListBox::draw_row(const ListRow& row, SDL_Rect area, bool is_highlighted) {
  if (is_highlighted) {
    widgets_.canvas.set_text_input_area(area);
    widgets_.canvas.fill_rect({area.x - 8, area.y + 1, area.w + 16, area.h - 2},
                              widgets_.palette.gold);
  }
  if (row.icon) {
    widgets_.texture_cache.draw(*row.icon, {make_centred_box({area.x + 12, area.y + 16}, 16)});
  }

  const auto [label, note] = make_row_labels(row, area.w);
  widgets_.text_renderer.draw(label, {area.x + get_row_indent(row), area.y + row_padding},
                              widgets_.palette.ink);
  widgets_.text_renderer.draw(
      note, {area.x + area.w - widgets_.text_renderer.measure(note).x, area.y + row_padding + 2},
      widgets_.palette.accent);
}

// Returns the label and the note of `row`. The note uses up to half of `width` (two thirds for a
// text field), and the label uses the remainder.
std::pair<Label, Label> ListBox::make_row_labels(const ListRow& row, int width) {
  Label note{row.note, 16, false, width / 2};
  if (row.field != nullptr) {
    note = {row.field->get_display_text(row.id == highlighted_row_id_), 16, true, width * 2 / 3};
  }
  const int label_width = width - get_row_indent(row) -
                          (note.text.empty() ? 0 : widgets_.text_renderer.measure(note).x + 12);
  return {{row.label, 18, row.is_bold, label_width}, note};
}

}  // namespace hearsay::sdl
