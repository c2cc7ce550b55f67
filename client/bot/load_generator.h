#pragma once

#include <deque>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <json/value.h>
#include <poll.h>

#include "client/bot/random_bot.h"
#include "protocol/transport/enet/enet_transport.h"

namespace hearsay::bot {

struct LoadSettings {
  int bot_count = 1;
  std::string password;
  // The number of bots that track remote bodies. That tracking is most of a client's work on a
  // crowded map.
  int observer_count = 0;
  int joins_per_round = 4;
  // The prefix of each bot's name, to which a 1-based index is appended. If empty, a random prefix
  // is generated.
  std::string name_prefix;
};

// Runs many `RandomBot` clients against one server, each on a real socket.
class LoadGenerator {
 public:
  // Connects `settings.bot_count` bots, and blocks until each has joined or been rejected, or the
  // join timeout expires. Throws if the first bot cannot join.
  LoadGenerator(protocol::Address server_address, const LoadSettings& settings,
                client::Profile profile = client::Profile{});

  // Adds bots until there are `bot_count`, and blocks until each has joined or been rejected, or
  // the join timeout expires.
  void add_bots_up_to(int bot_count);

  // Returns the time from when the first bot had downloaded the map until the last bot had joined.
  [[nodiscard]] Time get_join_duration() const { return join_duration_; }

  // The callback that `run` invokes ten times per second for each observer.
  using FrameCallback = std::function<void(client::WorldConnection&, Time)>;

  // Runs the bots for `duration`, and returns the metrics for that interval as a JSON object.
  Json::Value run(Time duration, const FrameCallback& on_frame = {});

  // Disconnects the bot at `index`, which then rejoins. This does not count as a dropped
  // connection.
  void reconnect_bot(std::size_t index) {
    bots_.at(index).client.drop_connection();
    ++bots_[index].reconnect_count;
  }

 private:
  struct BotClient {
    BotClient(const protocol::Address& server_address, client::Profile& profile,
              const client::JoinSettings& settings);

    protocol::ClientEndpoint endpoint;
    client::Client client;
    RandomBot random_bot;
    int reconnect_count = 0;
  };

  struct Totals {
    std::uint64_t bytes_received = 0;
    int position_correction_count = 0;
    int playing_count = 0;
    int dropped_count = 0;
  };

  void run_round(const FrameCallback& on_frame);
  Totals compute_totals();

  protocol::Address server_address_;
  LoadSettings settings_;
  client::Profile profile_;
  std::deque<BotClient> bots_;

  // `sockets_` and `next_update_times_` hold one element per bot, so that `run_round` can skip idle
  // bots.
  std::vector<pollfd> sockets_;
  std::vector<Time> next_update_times_;

  std::vector<Time> next_frame_times_;  // One element per observer.
  BotStats stats_;
  std::vector<Time> round_durations_;
  Time join_duration_{};
};

}  // namespace hearsay::bot
