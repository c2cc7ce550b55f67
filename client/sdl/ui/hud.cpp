#include "client/sdl/ui/hud.h"

#include <algorithm>

#include <fmt/format.h>

#include "shared/core/strings.h"
#include "shared/core/time_of_day.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sdl {
namespace {

constexpr int hud_margin = 12;
constexpr int clock_step_minutes = 10;  // The granularity of the displayed time of day.
constexpr Time min_error_duration = 4s;
constexpr Time gain_display_duration = 4s;
constexpr std::size_t max_visible_gains = 5;  // Further gains are not displayed.
constexpr Time initial_hints_duration = 20s;

constexpr Millimetres combat_hint_range = 6 * metre;

}  // namespace

bool Hud::update(client::WorldConnection& connection,
                 std::span<const client::RenderBody> render_bodies, Time now) {
  const client::View& view = connection.get_view();
  join_time_ = join_time_.value_or(now);
  is_enemy_nearby_ = std::ranges::any_of(render_bodies, [&](const client::RenderBody& render_body) {
    return render_body.map_entity != nullptr && render_body.map_entity->range == 0 &&
           is_within_range(render_body.pose.position, render_bodies.back().pose.position,
                           combat_hint_range);
  });

  // Suppress the rate-limit rejection near an enemy, because players in combat press faster than
  // the attack cooldown allows.
  if (auto rejection_reason = connection.get_request_sender().pop_rejection_reason();
      rejection_reason &&
      !(is_enemy_nearby_ && rejection_reason == connection.translate(phrase::rate_limited))) {
    show_error(*std::move(rejection_reason), now);
  }
  if (view.banner &&
      std::exchange(last_banner_number_, view.banner->number) != view.banner->number) {
    banner_start_time_ = now;
  }

  std::erase_if(recent_gains_, [&](const ItemGain& gain) {
    return now - gain.received_at > gain_display_duration;
  });
  const auto previous_items = std::exchange(previous_items_, view.items).value_or(view.items);
  bool has_gained = false;
  for (auto [item, item_balance] : view.items) {
    item_balance.count -= previous_items.contains(item) ? previous_items.at(item).count : 0;
    if (item_balance.count > 0 && recent_gains_.size() < max_visible_gains) {
      recent_gains_.push_back({item_balance, now});
      has_gained = true;
    }
  }
  return has_gained;
}

void Hud::show_error(std::string message, Time now) {
  error_expiry_time_ = now + min_error_duration + (30ms * std::ssize(message));
  error_message_ = std::move(message);
}

void Hud::draw_status(const client::WorldConnection& connection, Time now) {
  draw_party(connection, now);
  draw_quest_tracker(connection);
}

void Hud::draw_party(const client::WorldConnection& connection, Time now) {
  const Palette& palette = widgets_.palette;
  const client::View& view = connection.get_view();
  SDL_Point corner{hud_margin, hud_margin};
  for (const PartyMemberView& party_member : view.party.members) {
    const Label label{fmt::format("\u2068{}\u2069  {}/{}", party_member.display_name,
                                  party_member.health, party_member.max_health),
                      14};
    const SDL_Point size = widgets_.measure_chip(label);
    widgets_.draw_chip(label, corner, palette.paper, palette.shade);
    widgets_.draw_gauge({corner.x, corner.y + size.y, size.x, 8},
                        1.0 * party_member.health / std::max(party_member.max_health, 1),
                        palette.accent);
    corner.y += size.y + 12;
  }

  const auto draw_item_line = [&](const ItemBalance& item_balance, const std::string& text,
                                  Colour colour) {
    const Label label{text, 15};
    widgets_.draw_chip(label, corner, colour, palette.shade,
                       widgets_.texture_cache.find_theme_image("icons", item_balance.item));
    corner.y += widgets_.measure_chip(label).y + 2;
  };
  if (const auto coins = view.items.find("coins"); coins != view.items.end()) {
    draw_item_line(coins->second,
                   fmt::format("{}  × {}", coins->second.display_name, coins->second.count),
                   palette.gold);
  }
  for (const auto& [change, received_at] : recent_gains_) {
    if (now - received_at <= gain_display_duration) {
      draw_item_line(change, fmt::format("+{} {}", change.count, change.display_name),
                     palette.paper);
    }
  }
}

void Hud::draw_quest_tracker(const client::WorldConnection& connection) {
  const Palette& palette = widgets_.palette;
  const SDL_Point screen_size = widgets_.canvas.get_logical_size();
  const int width = std::min(280, screen_size.x / 3);
  int top = hud_margin;
  const auto draw_tracker_line = [&](const Label& label, Colour colour) {
    const SDL_Point size = widgets_.measure_chip(label);
    if (top < screen_size.y / 2) {
      widgets_.draw_chip(
          label, {screen_size.x - hud_margin - size.x, std::exchange(top, top + size.y + 2)},
          colour, palette.shade);
    }
  };

  const auto [day, minute] = connection.get_time_of_day();
  draw_tracker_line(
      {connection.translate(format_phrase(
           phrase::day_and_time,
           {std::to_string(day), format_time_of_day(minute - (minute % clock_step_minutes))})),
       14},
      palette.paper);

  // Quests are hidden while a dialogue box or a panel is open, to leave screen space for it.
  for (const auto& [name, quest] : connection.get_view().quests) {
    if (quest.objectives.empty() || connection.get_view().dialogue_view ||
        connection.get_view().panel) {
      continue;
    }
    top += 6;
    draw_tracker_line({quest.title, 15, true, width}, palette.gold);
    for (const PanelRow& objective : quest.objectives) {
      draw_tracker_line({std::string{trim_whitespace(objective.label + "  " + objective.detail)},
                         14, false, width},
                        palette.paper);
    }
  }
}

std::vector<Hint> Hud::build_hints(const client::WorldConnection& connection, Time now) const {
  if (connection.get_view().playhead) {
    return {{Control::attack, connection.translate(phrase::replay_pause)},
            {Control::left, connection.translate(phrase::replay_seek_step), "◂"},
            {Control::right, connection.translate(phrase::replay_seek_step), "▸"},
            {Control::up, connection.translate(phrase::replay_faster), "▴"},
            {Control::down, connection.translate(phrase::replay_slower), "▾"},
            {Control::next, connection.translate(phrase::replay_next_player)}};
  }
  if (connection.get_view().dialogue_view || connection.get_view().panel) {
    return {};
  }

  std::vector<Hint> hints;
  const bool shows_initial_hints = now - join_time_.value_or(now) < initial_hints_duration;
  if (shows_initial_hints) {
    hints.push_back({Control::up, connection.translate(phrase::walk),
                     widgets_.input_mapper.get_movement_button_names()});
  }
  if (connection.get_replica().get_carried_entity() != nullptr) {
    hints.push_back({Control::drop, connection.translate(phrase::drop)});
    hints.push_back({Control::split, connection.translate(phrase::split)});
  }
  if (is_enemy_nearby_) {
    hints.push_back({Control::attack, connection.translate(phrase::attack)});
  }
  if (shows_initial_hints && !widgets_.input_mapper.is_using_controller()) {
    hints.push_back({Control::chat, connection.translate(phrase::chat)});
  }
  hints.push_back({Control::menu, connection.translate(phrase::menu)});
  return hints;
}

int Hud::draw_hints(const client::WorldConnection& connection, Time now) {
  const SDL_Point screen_size = widgets_.canvas.get_logical_size();
  const std::vector<Hint> hints = build_hints(connection, now);
  const int width = screen_size.x - (2 * hud_margin);
  int top = screen_size.y - hud_margin - widgets_.layout_hints(hints, 0, width, std::nullopt);
  widgets_.layout_hints(hints, screen_size.x / 2, width, top);

  const client::View& view = connection.get_view();
  if (view.playhead) {
    top = draw_playhead(connection, *view.playhead, top - 4);
  }
  if (const EntityView* carried_entity = connection.get_replica().get_carried_entity()) {
    top = widgets_.draw_notification({connection.translate(carried_entity->display_name), 15, true},
                                     top - 4, widgets_.palette.gold);
  }
  if (view.prompt && !view.prompt->definition.empty()) {
    top =
        widgets_.draw_notification({view.prompt->definition, 17}, top - 4, widgets_.palette.paper);
  }
  return top;
}

int Hud::draw_playhead(const client::WorldConnection& connection, const Playhead& playhead,
                       int bottom) {
  const SDL_Point screen_size = widgets_.canvas.get_logical_size();
  widgets_.draw_gauge(
      {0, screen_size.y - 8, screen_size.x, 8},
      std::chrono::duration<double>{playhead.elapsed} / std::max(playhead.duration, Ticks{1}),
      widgets_.palette.gold);

  const auto format_time = [](Ticks time) {
    return fmt::format("{}:{:02}", time / 1min, time / 1s % 60);
  };
  const std::string speed_text = playhead.speed_percent == 0
                                     ? connection.translate(phrase::replay_paused)
                                     : fmt::format("× {}", playhead.speed_percent / 100.0);
  const std::string position_text = connection.translate(format_phrase(
      phrase::replay_position, {format_time(playhead.elapsed), format_time(playhead.duration)}));
  return widgets_.draw_notification(
      {fmt::format("{}  ·  {}  ·  {}", playhead.player, position_text, speed_text), 15, true},
      bottom, widgets_.palette.gold);
}

void Hud::draw_notifications(const client::WorldConnection& connection, Time now) {
  const int height = widgets_.canvas.get_logical_size().y;
  if (connection.get_view().is_down()) {
    widgets_.draw_notification({connection.translate(phrase::player_downed), 20, true}, height / 3,
                               widgets_.palette.paper);
  }
  if (const auto& banner = connection.get_view().banner) {
    draw_banner(*banner, now);
  }
  if (now < error_expiry_time_) {
    widgets_.draw_notification({error_message_, 18}, height - 52, widgets_.palette.paper);
  }
}

// Draws `banner`, which slides down from the top of the screen. The first line of its text is drawn
// as a heading.
void Hud::draw_banner(const Banner& banner, Time now) {
  const SDL_Point screen_size = widgets_.canvas.get_logical_size();
  const std::size_t heading_end = std::min(banner.text.find('\n'), banner.text.size());
  const int width = std::min(560, screen_size.x - 100);
  const Label heading{banner.text.substr(0, heading_end), 24, true, width};
  const Label body_label{std::string{trim_whitespace(banner.text.substr(heading_end))}, 18, false,
                         width};
  const SDL_Point heading_size = widgets_.text_renderer.measure(heading);
  const SDL_Point body_size =
      body_label.text.empty() ? SDL_Point{} : widgets_.text_renderer.measure(body_label);

  const SDL_Point size{std::max(heading_size.x, body_size.x) + 56,
                       heading_size.y + body_size.y + 32};
  const double remaining_fraction =
      1 - std::min(std::chrono::duration<double>{now - banner_start_time_} / banner_slide_duration,
                   1.0);
  const int top = (screen_size.y / 9) - static_cast<int>(remaining_fraction * remaining_fraction *
                                                         ((screen_size.y / 9.0) + size.y));
  const SDL_Rect box{(screen_size.x - size.x) / 2, top, size.x, size.y};
  widgets_.draw_box(box);
  widgets_.text_renderer.draw(heading, {(screen_size.x - heading_size.x) / 2, top + 15},
                              widgets_.palette.accent);
  widgets_.text_renderer.draw(body_label,
                              {(screen_size.x - body_size.x) / 2, top + 17 + heading_size.y},
                              widgets_.palette.ink);
  widgets_.input_mapper.add_hotspot(box, Command{Control::a});
}

}  // namespace hearsay::sdl
