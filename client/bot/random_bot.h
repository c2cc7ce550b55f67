#pragma once

#include <optional>
#include <vector>

#include "client/core/client.h"
#include "shared/core/random.h"

namespace hearsay::bot {

// Counters that the bots accumulate during a load test.
struct BotStats {
  int press_count = 0;
  int panel_count = 0;
  int dialogue_step_count = 0;        // The number of conversation steps received.
  std::vector<Time> press_latencies;  // The latency of each press of A at a prompt.
};

// A bot that plays at random. It turns about once per second, presses A about every two seconds if
// there is a prompt, picks random dialogue options, selects one row of each panel, and then resumes
// walking.
class RandomBot {
 public:
  RandomBot(client::Client& client, std::uint64_t seed);
  RandomBot(const RandomBot&) = delete;
  RandomBot& operator=(const RandomBot&) = delete;
  ~RandomBot() { client_.movement_input_callback = nullptr; }

  // Performs any action that is due and records it in `stats`. Call this after each update of the
  // client. Returns the time by which the next call is needed if no packet arrives.
  Time update(Time now, BotStats& stats);

 private:
  // When exceeded, the bot ends the conversation.
  static constexpr int max_steps_per_conversation = 8;

  void perform_action(client::WorldConnection& connection, Time now, BotStats& stats);
  void handle_dialogue(client::WorldConnection& connection, const DialogueView& dialogue_view);
  void handle_panel(client::WorldConnection& connection, const Panel& panel);
  Time sample_duration(Time min_duration, Time max_duration);

  client::Client& client_;
  Random rng_;
  Heading heading_ = Heading::south;
  Time next_turn_time_{};
  std::optional<Time> next_press_time_;
  std::optional<Time> last_press_time_;
  int conversation_step_count_ = 0;
  bool has_chosen_row_ = false;
};

}  // namespace hearsay::bot
