#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/transport/address.h"
#include "server/recording/replay/replay.h"
#include "server/session/connection_manager.h"
#include "server/session/interest_manager.h"

namespace hearsay::runtime {

struct ReplayServerConfig {
  std::filesystem::path file;
  std::shared_ptr<const Content> content;
  recording::PlaybackHooks hooks;
  Ticks start_tick{};
};

// The replay server's state for one connection.
struct Spectator : session::ConnectedClient {
  std::string player_name;  // The spectated player. Empty until the handshake is complete.
  // The spectated player's account, set while the client displays that player.
  std::optional<AccountId> account;
  session::ViewerState viewer;
  std::uint32_t segment_number = 0;
};

// Serves a recording to ordinary clients. All clients share one playback position and speed, and
// each spectates one player. Clients send playback commands as chat messages.
class ReplayServer final : private session::ConnectionListener<Spectator> {
 public:
  // Throws if the recording has no players.
  ReplayServer(ReplayServerConfig config, protocol::ServerTransport& transport,
               const protocol::KeyPair& identity, Time now);

  // Handles client messages, advances the playback to match `now`, and sends the resulting updates.
  void run_batch(Time now);

 private:
  void handle_hello(Spectator& spectator, const session::Hello& hello) override;
  void handle_request(Spectator& spectator, protocol::Request request) override;
  [[nodiscard]] std::string translate_text(const Spectator& spectator,
                                           std::string_view phrase) const;
  std::string execute_command(Spectator& spectator, std::string_view command_text);
  std::string select_player(Spectator& spectator, std::string_view name);

  void rewind();
  void seek(Time position);
  void advance_playback();
  void publish_batch();
  void begin_segment(Spectator& spectator);
  void send_events(Spectator& spectator, const Output& out, std::vector<Update> updates = {});
  void send_snapshot(Spectator& spectator);

  [[nodiscard]] const Player* find_player(std::string_view name) const {
    return playback_->get_world().find_player(name);
  }
  [[nodiscard]] Playhead make_playhead(const Spectator& spectator) const;

  ReplayServerConfig config_;
  recording::RecordingSummary summary_;
  protocol::ServerTransport& transport_;
  session::ConnectionManager<Spectator> connections_;
  session::InterestManager interest_manager_;

  std::unique_ptr<recording::Reader> reader_;
  std::unique_ptr<recording::Playback> playback_;
  Time now_;
  Time target_position_{};  // The position that the playback advances towards.
  bool is_seeking_ = false;
  bool is_paused_ = false;
  int speed_percent_ = 100;
  Time next_playhead_time_{};
};

// Serves the recording in `config` on a real socket at `listen_address`, until the process is
// terminated.
[[noreturn]] void run_replay_server(ReplayServerConfig config,
                                    const protocol::Address& listen_address);

}  // namespace hearsay::runtime
