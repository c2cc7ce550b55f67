#include "server/runtime/replay_server/replay_server.h"

#include <algorithm>
#include <thread>

#include <fmt/format.h>

#include "protocol/transport/enet/enet_transport.h"
#include "server/runtime/loop/server.h"
#include "server/sim/players/lifecycle.h"
#include "server/text/localizer.h"
#include "shared/core/clock.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::runtime {
namespace {

using protocol::Channel;

constexpr int max_spectators = 32;
// The maximum number of batches replayed per `run_batch` call. A long seek continues in the next
// call, so that no connection times out.
constexpr int max_batches_per_update = 5000;
constexpr int min_speed_percent = 25;
constexpr int max_speed_percent = 1600;

// Returns the replay server's secret key, creating its file on first use. The key must persist
// across runs because a client pins the key of any non-loopback server.
CryptoKey load_persistent_secret() {
  const std::filesystem::path file = get_user_data_directory() / "replay.key";
  if (!std::filesystem::exists(file)) {
    write_private_file(file, protocol::generate_secret_key());
  }
  return protocol::compute_sha256(read_file(file));
}

}  // namespace

ReplayServer::ReplayServer(ReplayServerConfig config, protocol::ServerTransport& transport,
                           const protocol::KeyPair& identity, Time now)
    : config_{std::move(config)},
      summary_{recording::summarize_recording(config_.file)},
      transport_{transport},
      connections_{*config_.content, transport, identity, *this, [](const LogEntry& /*entry*/) {}},
      now_{now} {
  if (summary_.first_join_ticks.empty()) {
    throw std::runtime_error{config_.file.string() + " has no players to spectate"};
  }
  rewind();
  seek(config_.start_tick);
}

void ReplayServer::run_batch(Time now) {
  const Time elapsed = now - std::exchange(now_, now);
  connections_.receive_messages(now, session::max_handshake_steps_per_batch);

  const bool has_spectators = std::ranges::any_of(
      connections_.get_clients(),
      [](const Spectator& spectator) { return !spectator.player_name.empty(); });
  if (has_spectators && !is_paused_ && !is_seeking_) {
    target_position_ += elapsed * speed_percent_ / 100;
  }
  advance_playback();

  const bool is_playhead_due = !is_seeking_ && now >= next_playhead_time_;
  for (Spectator& spectator : connections_.get_clients()) {
    if (!is_seeking_ && !spectator.account && find_player(spectator.player_name) != nullptr) {
      begin_segment(spectator);
    } else if (is_playhead_due && spectator.segment_number > 0) {
      send_events(spectator, {}, {make_playhead(spectator)});
    }
  }
  next_playhead_time_ = is_playhead_due ? now + 1s : next_playhead_time_;
  transport_.flush();
}

void ReplayServer::handle_hello(Spectator& spectator, const session::Hello& hello) {
  select_player(spectator, summary_.first_join_ticks.contains(hello.name) ? hello.name : "");
}

void ReplayServer::handle_request(Spectator& spectator, protocol::Request request) {
  if (const auto* intent = std::get_if<Intent>(&request)) {
    const auto* chat_message = std::get_if<SendChat>(intent);
    const RequestResult result{translate_text(
        spectator, execute_command(spectator, chat_message != nullptr ? chat_message->text : ""))};
    send_events(spectator, {}, {make_playhead(spectator), result});
  } else if (std::holds_alternative<protocol::AccountCodeRequest>(request)) {
    send_events(spectator, {}, {RequestResult{translate_text(spectator, phrase::replay_help)}});
  } else {
    spectator.viewer = {.includes_own_body = true};
    send_snapshot(spectator);
    send_events(spectator, {}, {Synced{}});
  }
}

std::string ReplayServer::translate_text(const Spectator& spectator,
                                         std::string_view phrase) const {
  return text::Localizer{playback_->get_content(), spectator.player_name, spectator.language}
      .translate_paragraph(phrase);
}

// Executes a playback command. Returns the rejection reason, or an empty string on success.
std::string ReplayServer::execute_command(Spectator& spectator, std::string_view command_text) {
  const auto [first_token, argument_text] = split_first_word(command_text);
  const std::string command_name = to_lower_case(first_token);

  const std::optional<double> number = parse_number(argument_text).transform([](double value) {
    return std::clamp(value, -1e6, 1e6);
  });

  if (command_name == "watch") {
    return select_player(spectator, argument_text);
  }
  if (command_name == "pause") {
    is_paused_ = !is_paused_;
  } else if (command_name == "faster" || command_name == "slower") {
    speed_percent_ = command_name == "faster" ? speed_percent_ * 2 : speed_percent_ / 2;
  } else if (command_name == "speed" && number) {
    speed_percent_ = static_cast<int>(*number * 100);
  } else if ((command_name == "at" || command_name == "jump") && number) {
    seek(std::chrono::round<Time>(std::chrono::duration<double>{*number}) +
         (command_name == "at" ? Time{} : target_position_));
  } else {
    return phrase::replay_help;
  }
  speed_percent_ = std::clamp(speed_percent_, min_speed_percent, max_speed_percent);
  next_playhead_time_ = {};
  return {};
}

// Selects the player called `name`. If `name` is empty, selects the next player, preferring one who
// is present. If the selected player is absent at the current position, seeks to the player's first
// join.
std::string ReplayServer::select_player(Spectator& spectator, std::string_view name) {
  const auto& players = summary_.first_join_ticks;
  auto selected_player =
      name.empty() ? players.upper_bound(spectator.player_name) : players.find(name);
  if (selected_player == players.end() && !name.empty()) {
    return phrase::replay_unknown_player;
  }
  selected_player = selected_player == players.end() ? players.begin() : selected_player;
  const auto first_present_player =
      std::ranges::find_if(selected_player, players.end(),
                           [&](const auto& entry) { return find_player(entry.first) != nullptr; });
  selected_player = name.empty() && first_present_player != players.end() ? first_present_player
                                                                          : selected_player;

  spectator.player_name = selected_player->first;
  spectator.account.reset();
  if (is_seeking_ ? target_position_ <= selected_player->second
                  : find_player(spectator.player_name) == nullptr) {
    seek(selected_player->second + Ticks{1});
  }
  return {};
}

void ReplayServer::rewind() {
  connections_.update_content(*config_.content);
  playback_.reset();
  reader_ = std::make_unique<recording::Reader>(config_.file);
  playback_ = std::make_unique<recording::Playback>(*reader_, *config_.content, config_.hooks);
}

void ReplayServer::seek(Time position) {
  target_position_ = std::clamp<Time>(position, {}, summary_.duration);
  is_seeking_ = true;
  interest_manager_ = {};
  for (Spectator& spectator : connections_.get_clients()) {
    spectator.account.reset();
  }
  if (target_position_ < playback_->get_elapsed_ticks()) {
    rewind();
  }
}

void ReplayServer::advance_playback() {
  for (int batch_count = 0; playback_->get_elapsed_ticks() + Ticks{1} <= target_position_;
       ++batch_count) {
    if (batch_count == max_batches_per_update) {
      return;
    }

    const Content* previous_content = &playback_->get_content();
    if (playback_->get_elapsed_ticks() >= summary_.duration || !playback_->advance()) {
      target_position_ = playback_->get_elapsed_ticks();
      is_paused_ = true;
      next_playhead_time_ = {};
      break;
    }
    if (previous_content != &playback_->get_content()) {
      connections_.update_content(playback_->get_content());
    }
    if (!is_seeking_) {
      publish_batch();
    }
  }
  is_seeking_ = false;
}

void ReplayServer::publish_batch() {
  const std::vector<Input>& inputs = playback_->get_batch().inputs;
  const auto has_input = [&]<class InputType>(InputType) {
    return std::ranges::any_of(
        inputs, [](const Input& input) { return std::holds_alternative<InputType>(input); });
  };
  const World& world = playback_->get_world();
  interest_manager_.record_changes(playback_->get_output(), world.now);

  for (Spectator& spectator : connections_.get_clients()) {
    if (spectator.account && !world.players.contains(*spectator.account)) {
      send_events(
          spectator, {},
          {ChatLine{.text = translate_text(
                        spectator, format_phrase(phrase::replay_player_left,
                                                 {mark_untranslatable(spectator.player_name)}))}});
      spectator.account.reset();
    } else if (has_input(Reload{})) {
      spectator.account.reset();  // A reload reassigns the body ids.
    }

    send_events(spectator, playback_->get_output());
    if (has_input(Tick{}) && world.now % session::snapshot_interval == Ticks{}) {
      send_snapshot(spectator);
    }
  }
}

// Starts a new playback segment and sends the spectated player's UI state. The client responds by
// requesting a complete snapshot.
void ReplayServer::begin_segment(Spectator& spectator) {
  spectator.account = find_player(spectator.player_name)->get_account_id();
  spectator.viewer = {.includes_own_body = true};
  ++spectator.segment_number;
  send_events(
      spectator,
      sim::capture_player_ui(playback_->get_world(), playback_->get_content(), *spectator.account),
      {make_playhead(spectator)});
}

// Sends `updates` and the spectated player's events in `out` to `spectator`. Omits corrections and
// transcript events, and converts a rejection to a chat line.
void ReplayServer::send_events(Spectator& spectator, const Output& out,
                               std::vector<Update> updates) {
  const text::Localizer localizer{playback_->get_content(), spectator.player_name,
                                  spectator.language};
  for (const auto& [recipient, event] : out.player_events) {
    if (recipient != spectator.account || std::holds_alternative<TranscriptEvent>(event) ||
        std::holds_alternative<Correction>(event)) {
      continue;
    }
    Update update = localizer.localize_event(event);
    // A recording from release 0.1.0 contains the private message's text, which must be hidden.
    if (auto* line = std::get_if<ChatLine>(&update);
        line != nullptr && line->scope == ChatScope::direct) {
      line->text = localizer.translate_paragraph(phrase::private_message);
    }
    if (const auto* result = std::get_if<RequestResult>(&update); result == nullptr) {
      updates.push_back(std::move(update));
    } else if (!result->rejection_reason.empty()) {
      updates.emplace_back(ChatLine{.text = result->rejection_reason});
    }
  }
  if (!updates.empty()) {
    spectator.connection.send(updates);
  }
}

void ReplayServer::send_snapshot(Spectator& spectator) {
  if (spectator.account) {
    const World& world = playback_->get_world();
    const SnapshotDelta snapshot = interest_manager_.compute_snapshot(
        spectator.viewer, world.players.at(*spectator.account).body, world,
        playback_->get_content().rules);
    spectator.connection.send(Channel::motion, protocol::encode_snapshot(snapshot));
  }
}

Playhead ReplayServer::make_playhead(const Spectator& spectator) const {
  return {spectator.player_name, playback_->get_world().now,      playback_->get_elapsed_ticks(),
          summary_.duration,     is_paused_ ? 0 : speed_percent_, spectator.segment_number};
}

void run_replay_server(ReplayServerConfig config, const protocol::Address& listen_address) {
  const protocol::ServerEndpoint endpoint =
      protocol::open_server_endpoint(listen_address, max_spectators);
  const CryptoKey secret =
      endpoint.is_loopback ? protocol::generate_secret_key() : load_persistent_secret();
  ReplayServer replay_server{std::move(config), *endpoint.transport,
                             protocol::derive_key_pair(secret), read_clock()};
  fmt::print("listening on {}\n", endpoint.address.to_string());
  std::fflush(stdout);

  while (true) {
    replay_server.run_batch(read_clock());
    std::this_thread::sleep_for(batch_interval);
  }
}

}  // namespace hearsay::runtime
