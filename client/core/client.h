#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "client/core/world_connection.h"

namespace hearsay::client {

// Connects to a server, and reconnects after a lost connection unless the disconnect is permanent
// (`State::rejected`).
class Client {
 public:
  enum class State : std::uint8_t { connecting, downloading, playing, reconnecting, rejected };

  Client(protocol::ClientTransport& transport, Profile& profile, JoinSettings settings)
      : transport_{transport}, profile_{profile}, settings_{std::move(settings)} {}
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() = default;

  // Processes received messages, moves the player and reconnects if necessary. Call this at least
  // once per tick.
  void update(Time now);

  // Closes the connection, simulating a connection loss. The next `update` reconnects.
  void drop_connection() {
    lost_connection_count_ += connection_ ? 1 : 0;
    connection_.reset();
  }

  // Sends queued messages immediately instead of at the next update.
  void flush() { transport_.flush(); }

  [[nodiscard]] State get_state() const;

  // Returns a translated status sentence for the player, or an empty string while playing.
  [[nodiscard]] std::string get_status_text() const;

  // Translates the built-in string `text` with the translations from the last connection.
  [[nodiscard]] std::string translate(std::string_view text) const {
    return translate_text(translations_, text);
  }

  // Sets the translations to use until the server's translations are received.
  void set_translations(TranslationTable translations) { translations_ = std::move(translations); }

  // Returns the download progress, from 0 to 1.
  [[nodiscard]] double get_download_progress() const {
    return connection_ ? connection_->get_download_progress() : 0;
  }

  // Returns the world connection, or null unless the state is `State::playing`. The pointer is
  // valid until the next update.
  WorldConnection* get_connection() {
    return get_state() == State::playing ? connection_.get() : nullptr;
  }

  [[nodiscard]] int get_lost_connection_count() const { return lost_connection_count_; }

  MovementInputCallback movement_input_callback;

 private:
  static constexpr Time reconnect_delay = 500ms;
  // The reconnect delay after the server rejects a join with `RetryPolicy::requested_by_server`.
  static constexpr Time server_busy_retry_delay = 5s;

  protocol::ClientTransport& transport_;
  Profile& profile_;
  JoinSettings settings_;
  std::unique_ptr<WorldConnection> connection_;
  std::optional<Disconnect> last_disconnect_;
  TranslationTable translations_;  // The translations from the last connection.
  Time reconnect_time_{};
  int lost_connection_count_ = 0;
};

}  // namespace hearsay::client
