#include "client/sdl/ui/dialogue_box.h"

#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "shared/core/strings.h"

namespace hearsay::sdl {
namespace {

// The oldest entry is evicted at this limit.
constexpr std::size_t max_dialogue_log_entries = 200;
constexpr int dialogue_padding = 16;
constexpr int dialogue_margin = 8;
constexpr int dialogue_portrait_size = 64;
constexpr int dialogue_row_gap = 7;
constexpr int default_text_width = 440;
constexpr int tail_height = 10;

}  // namespace

struct DialogueBox::Layout {
  struct Row {
    Label label;
    SDL_Point corner{};  // The top-left corner, relative to the box.
    std::optional<std::size_t> option_index;
  };

  std::vector<Row> rows;
  SDL_Point size{};
};

void DialogueBox::update(const std::optional<DialogueView>& dialogue_view, Time now) {
  if (dialogue_view != dialogue_view_) {
    dialogue_view_ = dialogue_view;
    grapheme_ends_ = find_grapheme_ends(dialogue_view ? dialogue_view->text : "");
    if (dialogue_view) {
      const bool has_only_options = dialogue_view->text.empty() && !dialogue_view->options.empty();
      is_right_to_left_ = is_right_to_left(has_only_options ? dialogue_view->options.front().text
                                                            : dialogue_view->text);
    }
    line_start_time_ = now;
    revealed_grapheme_count_ = 0;
    highlighted_index_ =
        dialogue_view && !dialogue_view->options.empty() ? dialogue_view->options.size() - 1 : 0;
    move_highlight(1);
    if (dialogue_view && !dialogue_view->text.empty()) {
      append_to_log({dialogue_view->speaker, dialogue_view->text});
    }
  }

  const int characters_per_second = preferences_.characters_per_second;
  revealed_grapheme_count_ = std::clamp<std::size_t>(
      characters_per_second == 0 ? grapheme_ends_.size()
                                 : (now - line_start_time_) * characters_per_second / 1s,
      revealed_grapheme_count_, grapheme_ends_.size());
}

void DialogueBox::handle_cue(std::string_view cue) {
  static const std::map<std::string_view, const char*> mood_emojis{
      {"angry", "💢"}, {"sad", "💧"},   {"amused", "😄"},
      {"neutral", ""}, {"bored", "💤"}, {"scared", "😨"}};
  if (const auto it = mood_emojis.find(cue); it != mood_emojis.end()) {
    mood_emoji_ = it->second;
  }
}

void DialogueBox::handle_command(Command command, client::WorldConnection& connection) {
  if (command.control == Control::up || command.control == Control::down) {
    move_highlight(command.control == Control::up ? -1 : 1);
  }
  if (command.control != Control::a || connection.get_request_sender().has_pending_requests() ||
      !dialogue_view_) {
    return;
  }

  const std::size_t option_index = command.row_index.value_or(highlighted_index_);
  if (is_revealing_text()) {
    revealed_grapheme_count_ = grapheme_ends_.size();
  } else if (option_index < dialogue_view_->options.size()) {
    if (dialogue_view_->options[option_index].enabled) {
      append_to_log({std::string{connection.get_body_sampler().get_local_body().player},
                     dialogue_view_->options[option_index].text});
    }
    connection.get_request_sender().choose_option(static_cast<std::uint8_t>(option_index));
  } else if (!command.row_index) {
    connection.press_button(client::Button::a);
  }
}

void DialogueBox::move_highlight(int delta) {
  const std::size_t option_count = dialogue_view_ ? dialogue_view_->options.size() : 0;
  for (std::size_t attempt = 0; dialogue_view_ && attempt < option_count; ++attempt) {
    highlighted_index_ = (highlighted_index_ + option_count + delta) % option_count;
    if (dialogue_view_->options[highlighted_index_].enabled) {
      return;
    }
  }
}

void DialogueBox::append_to_log(DialogueLogEntry entry) {
  log_.push_back(std::move(entry));
  if (log_.size() > max_dialogue_log_entries) {
    log_.pop_front();
  }
}

// Computes the rows and the size of the box. If the box is too tall for the screen, the number of
// visible options is reduced first, and then the font size.
DialogueBox::Layout DialogueBox::compute_layout(bool has_portrait) {
  const DialogueView& dialogue_view = dialogue_view_.value();
  const SDL_Point available_size{
      widgets_.canvas.get_logical_size().x - (2 * dialogue_margin),
      widgets_.canvas.get_logical_size().y - (2 * dialogue_margin) - tail_height};
  const int indent = has_portrait ? dialogue_portrait_size + 12 : 0;
  const int max_text_width = available_size.x - (2 * dialogue_padding) - indent - 12;
  const char* direction_mark = get_direction_mark(is_right_to_left_);

  Layout layout;
  std::size_t visible_option_count = dialogue_view.options.size();
  for (int font_size = 20;
       font_size > 6 && (layout.rows.empty() || layout.size.y > available_size.y);) {
    const int width =
        font_size < 20 ? max_text_width : std::min(default_text_width, max_text_width);
    layout = {.size = {160, dialogue_padding}};
    const auto add_row = [&](const Label& label, int left,
                             std::optional<std::size_t> option_index) {
      const SDL_Point extent = widgets_.text_renderer.measure(label);
      layout.rows.push_back({label, {dialogue_padding + left, layout.size.y}, option_index});
      layout.size = {std::max(layout.size.x, left + extent.x + (2 * dialogue_padding) + 12),
                     layout.size.y + extent.y + dialogue_row_gap};
    };

    if (const std::string heading{trim_whitespace(dialogue_view.speaker + ' ' + mood_emoji_)};
        !dialogue_view.text.empty() && !heading.empty()) {
      add_row({direction_mark + heading, 16, true, width}, indent, {});
    }
    if (!dialogue_view.text.empty()) {
      add_row({dialogue_view.text, font_size, false, width}, indent, {});
    }
    layout.size.y =
        std::max(layout.size.y,
                 has_portrait ? dialogue_padding + dialogue_portrait_size + dialogue_row_gap : 0);

    const std::size_t first_option_index =
        std::min(highlighted_index_ - std::min(highlighted_index_, visible_option_count / 2),
                 dialogue_view.options.size() - visible_option_count);
    for (std::size_t index = first_option_index; index < first_option_index + visible_option_count;
         ++index) {
      add_row(
          {fmt::format("{}{}  {}", direction_mark, index + 1, dialogue_view.options[index].text),
           font_size - 2, false, width + indent},
          0, index);
    }
    layout.size.y += dialogue_padding - dialogue_row_gap;

    font_size -= visible_option_count > 3 ? 0 : 1;
    visible_option_count -= visible_option_count > 3 ? 1 : 0;
  }
  return layout;
}

void DialogueBox::draw(client::WorldConnection& connection, const client::Viewport& viewport,
                       Time now) {
  if (!dialogue_view_ || dialogue_view_->is_pause) {
    return;
  }

  const MapEntity* npc = dialogue_view_->is_player_speaking || dialogue_view_->text.empty()
                             ? nullptr
                             : connection.get_entity_index().get_conversation_partner();
  const client::RenderBody speaker = npc != nullptr
                                         ? client::RenderBody{.map_entity = npc}
                                         : connection.get_body_sampler().get_local_body();
  const Point base_position =
      npc != nullptr ? connection.get_body_sampler().get_position(*npc) : speaker.pose.position;
  const Point head_position =
      viewport.to_screen(base_position - Point{0, npc != nullptr && npc->body
                                                      ? npc->properties.get_number("box_height")
                                                      : body_height});
  const bool is_player = npc == nullptr && speaker.member.empty();
  const bool has_portrait =
      !dialogue_view_->text.empty() &&
      widgets_.body_renderer.has_portrait(speaker.get_appearance_name(), is_player);

  const Layout layout = compute_layout(has_portrait);
  const SDL_Point screen_size = widgets_.canvas.get_logical_size();
  const SDL_Rect box{std::max(std::min(head_position.x - (layout.size.x / 2),
                                       screen_size.x - layout.size.x - dialogue_margin),
                              dialogue_margin),
                     std::max(std::min(head_position.y, screen_size.y - dialogue_margin) -
                                  tail_height - layout.size.y,
                              dialogue_margin),
                     layout.size.x, layout.size.y};
  const Palette& palette = widgets_.palette;
  widgets_.draw_box(box);
  const SDL_Point tip{std::clamp(head_position.x, box.x + 24, box.x + box.w - 24),
                      box.y + box.h + tail_height};
  widgets_.canvas.draw_arrow(tip, tail_height, palette.ink);
  widgets_.canvas.draw_arrow({tip.x, tip.y - 3}, tail_height + 1, palette.paper);
  if (has_portrait) {
    const int portrait_x =
        is_right_to_left_ ? box.w - dialogue_padding - dialogue_portrait_size : dialogue_padding;
    widgets_.body_renderer.draw_portrait(speaker.get_appearance_name(), is_player,
                                         {box.x + portrait_x, box.y + dialogue_padding,
                                          dialogue_portrait_size, dialogue_portrait_size});
  }

  // A click anywhere advances the dialogue, but never selects an option.
  const bool has_choice = !is_revealing_text() && !dialogue_view_->options.empty();
  widgets_.input_mapper.add_hotspot({0, 0, screen_size.x, screen_size.y},
                                    has_choice ? std::nullopt : std::optional{Command{Control::a}});
  draw_rows(layout, box);
  if (!is_revealing_text() && !has_choice) {
    widgets_.canvas.draw_arrow(
        {box.x + (is_right_to_left_ ? 18 : box.w - 18),
         box.y + box.h - 10 - connection.get_map().theme.transitions.get_bob_offset(now)},
        6, palette.accent);
  }
}

void DialogueBox::draw_rows(const Layout& layout, SDL_Rect box) {
  const Palette& palette = widgets_.palette;
  for (const auto& [label, corner, option_index] : layout.rows) {
    const SDL_Point extent = widgets_.text_renderer.measure(label);
    const SDL_Point position{box.x + (is_right_to_left_ ? box.w - corner.x - extent.x : corner.x),
                             box.y + corner.y};
    if (label.is_bold) {
      widgets_.text_renderer.draw(label, position, palette.accent);
    } else if (!option_index) {
      widgets_.text_renderer.draw(
          label, position, palette.ink,
          revealed_grapheme_count_ == 0 ? 0 : grapheme_ends_[revealed_grapheme_count_ - 1]);
    } else if (!is_revealing_text()) {
      const SDL_Rect highlight_area{box.x + 9, position.y - 3, box.w - 18, extent.y + 6};
      if (option_index == highlighted_index_) {
        widgets_.canvas.fill_rect(highlight_area, palette.gold);
      }
      widgets_.text_renderer.draw(
          label, position,
          dialogue_view_.value().options[*option_index].enabled ? palette.ink : palette.faint);
      widgets_.input_mapper.add_hotspot(highlight_area, Command{Control::a, option_index});
    }
  }
}

}  // namespace hearsay::sdl
