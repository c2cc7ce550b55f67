#include "client/bot/random_bot.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <utility>

namespace hearsay::bot {

RandomBot::RandomBot(client::Client& client, std::uint64_t seed) : client_{client}, rng_{seed} {
  client_.movement_input_callback = [this](Point /*position*/) { return heading_; };
}

Time RandomBot::update(Time now, BotStats& stats) {
  client::WorldConnection* connection = client_.get_connection();
  if (connection == nullptr || connection->get_request_sender().has_pending_requests()) {
    return now + protocol::client_resend_interval;
  }
  perform_action(*connection, now, stats);
  client_.flush();

  // A new heading takes effect at the start of the next tick.
  const MovementState movement = connection->get_movement_controller().get_movement();
  if (movement.heading != heading_ || movement.speed_per_tick == 0) {
    return now + Ticks{1} - (connection->get_clock().get_prediction_time() % Ticks{1});
  }
  return std::min({next_turn_time_,
                   next_press_time_ > now ? next_press_time_.value() : next_turn_time_,
                   now + 500ms});
}

void RandomBot::perform_action(client::WorldConnection& connection, Time now, BotStats& stats) {
  connection.get_replica().drain_cues();
  connection.get_replica().drain_chat_lines();
  if (const auto last_press_time = std::exchange(last_press_time_, std::nullopt)) {
    stats.press_latencies.push_back(now - *last_press_time);
  }

  if (now >= next_turn_time_) {
    heading_ = rotate_heading(Heading::east, rng_.generate_below(heading_count));
    next_turn_time_ = now + sample_duration(500ms, 1500ms);
  }
  if (!next_press_time_) {
    next_press_time_ = now + sample_duration(0s, 2s);
  }

  if (const auto& panel = connection.get_view().panel) {
    stats.panel_count += has_chosen_row_ ? 0 : 1;
    handle_panel(connection, *panel);
  } else if (const auto& dialogue_view = connection.get_view().dialogue_view) {
    ++stats.dialogue_step_count;
    handle_dialogue(connection, *dialogue_view);
  } else if (now >= *next_press_time_ && connection.get_view().prompt) {
    ++stats.press_count;
    connection.press_button(client::Button::a);
    last_press_time_ = now;
    next_press_time_ = now + sample_duration(1s, 3s);
    conversation_step_count_ = 0;
    has_chosen_row_ = false;
  }
}

void RandomBot::handle_panel(client::WorldConnection& connection, const Panel& panel) {
  const auto rows = client::get_selectable_rows(panel);
  if (std::exchange(has_chosen_row_, true) || rows.empty()) {
    connection.get_request_sender().end_conversation();
  } else {
    const PanelRow& row = *rows[rng_.generate_below(rows.size())];
    connection.get_request_sender().send_panel_action(row.verbs.front(), row.id);
  }
}

void RandomBot::handle_dialogue(client::WorldConnection& connection,
                                const DialogueView& dialogue_view) {
  if (++conversation_step_count_ > max_steps_per_conversation) {
    connection.get_request_sender().end_conversation();
  } else if (dialogue_view.options.empty()) {
    connection.press_button(client::Button::a);
  } else {
    connection.get_request_sender().choose_option(
        static_cast<std::uint8_t>(rng_.generate_below(dialogue_view.options.size())));
  }
}

Time RandomBot::sample_duration(Time min_duration, Time max_duration) {
  return min_duration + Time{rng_.generate_below((max_duration - min_duration).count())};
}

}  // namespace hearsay::bot
