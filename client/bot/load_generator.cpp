#include "client/bot/load_generator.h"

#include <algorithm>
#include <thread>

#include <fmt/core.h>
#include <sys/resource.h>

#include "shared/core/clock.h"
#include "shared/core/percentile.h"
#include "shared/core/strings.h"

namespace hearsay::bot {
namespace {

using State = client::Client::State;

constexpr Time round_interval = 2ms;
constexpr Time frame_interval = 100ms;
// The timeout for joining. A bot that has not joined when it expires counts as dropped.
constexpr Time join_timeout = 30s;

// Raises the soft limit on open files to the hard limit, because each bot has its own socket.
void raise_open_file_limit() {
  if (rlimit file_limit{}; getrlimit(RLIMIT_NOFILE, &file_limit) == 0) {
    file_limit.rlim_cur = file_limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &file_limit);
  }
}

}  // namespace

LoadGenerator::BotClient::BotClient(const protocol::Address& server_address,
                                    client::Profile& profile, const client::JoinSettings& settings)
    : endpoint{protocol::open_client_endpoint(server_address)},
      client{*endpoint.transport, profile, settings},
      random_bot{client, compute_stable_hash(settings.name)} {}

LoadGenerator::LoadGenerator(protocol::Address server_address, const LoadSettings& settings,
                             client::Profile profile)
    : server_address_{std::move(server_address)},
      settings_{settings},
      profile_{std::move(profile)},
      next_frame_times_(settings.observer_count) {
  raise_open_file_limit();
  if (settings_.name_prefix.empty()) {
    settings_.name_prefix =
        fmt::format("bot-{}-", to_hex(protocol::generate_secret_key()).substr(0, 8));
  }

  // The first bot downloads the map into the profile that all the bots share.
  add_bots_up_to(1);
  if (compute_totals().playing_count == 0) {
    throw std::runtime_error{bots_.front().client.get_status_text()};
  }

  const Time start_time = read_clock();
  add_bots_up_to(settings.bot_count);
  join_duration_ = read_clock() - start_time;
}

void LoadGenerator::add_bots_up_to(int bot_count) {
  const Time deadline = read_clock() + join_timeout;
  for (int finished_count = 0;
       std::ssize(bots_) < bot_count || (finished_count < bot_count && read_clock() < deadline);) {
    for (int added_count = 0;
         added_count < settings_.joins_per_round && std::ssize(bots_) < bot_count; ++added_count) {
      const BotClient& bot = bots_.emplace_back(
          server_address_, profile_,
          client::JoinSettings{.name = settings_.name_prefix + std::to_string(bots_.size() + 1),
                               .address = server_address_.to_string(),
                               .credentials = {settings_.password},
                               .tracks_remote_bodies = bots_.size() < next_frame_times_.size()});
      sockets_.push_back({bot.endpoint.socket, POLLIN});
      next_update_times_.emplace_back();
    }

    run_round({});
    while (finished_count < std::ssize(bots_) &&
           (bots_[finished_count].client.get_state() == State::playing ||
            bots_[finished_count].client.get_state() == State::rejected)) {
      ++finished_count;
    }
  }
}

Json::Value LoadGenerator::run(Time duration, const FrameCallback& on_frame) {
  const Totals totals_before = compute_totals();
  stats_ = {};
  round_durations_.clear();
  const Time start_time = read_clock();
  while (read_clock() - start_time < duration) {
    run_round(on_frame);
  }
  const double seconds = std::chrono::duration<double>{read_clock() - start_time}.count();
  const Totals totals_after = compute_totals();

  Json::Value metrics;
  metrics["players"] = totals_after.playing_count;
  metrics["dropped"] = totals_after.dropped_count;
  metrics["seconds"] = seconds;
  metrics["presses"] = stats_.press_count;
  metrics["lines"] = stats_.dialogue_step_count;
  metrics["panels"] = stats_.panel_count;
  metrics["round_p99_ms"] = compute_percentile_ms(round_durations_, 99);
  metrics["press_p99_ms"] = compute_percentile_ms(stats_.press_latencies, 99);
  metrics["snaps"] =
      std::max(totals_after.position_correction_count - totals_before.position_correction_count, 0);
  metrics["down_bytes_per_player_s"] =
      static_cast<double>(std::max(totals_after.bytes_received, totals_before.bytes_received) -
                          totals_before.bytes_received) /
      static_cast<double>(bots_.size()) / seconds;
  return metrics;
}

void LoadGenerator::run_round(const FrameCallback& on_frame) {
  const Time start_time = read_clock();
  poll(sockets_.data(), sockets_.size(), 0);
  for (std::size_t index = 0; index < bots_.size(); ++index) {
    const bool is_frame_due =
        on_frame && index < next_frame_times_.size() && next_frame_times_[index] <= start_time;
    if (sockets_[index].revents == 0 && next_update_times_[index] > start_time && !is_frame_due) {
      continue;
    }

    BotClient& bot = bots_[index];
    const Time now = read_clock();
    bot.client.update(now);
    next_update_times_[index] = bot.random_bot.update(now, stats_);
    if (client::WorldConnection* connection = bot.client.get_connection();
        connection != nullptr && is_frame_due) {
      on_frame(*connection, now);
      next_frame_times_[index] = now + frame_interval;
    }
  }

  round_durations_.push_back(read_clock() - start_time);
  std::this_thread::sleep_for(start_time + round_interval - read_clock());
}

LoadGenerator::Totals LoadGenerator::compute_totals() {
  Totals totals;
  for (BotClient& bot : bots_) {
    const client::WorldConnection* connection = bot.client.get_connection();
    if (connection != nullptr) {
      totals.bytes_received += connection->get_secure_connection().get_bytes_received();
      totals.position_correction_count +=
          connection->get_movement_controller().get_position_correction_count();
      ++totals.playing_count;
    }
    totals.dropped_count +=
        connection == nullptr || bot.client.get_lost_connection_count() > bot.reconnect_count ? 1
                                                                                              : 0;
  }
  return totals;
}

}  // namespace hearsay::bot
