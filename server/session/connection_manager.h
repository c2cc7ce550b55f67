#pragma once

#include <algorithm>
#include <array>
#include <concepts>
#include <deque>
#include <optional>
#include <ranges>
#include <string>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "server/session/connected_client.h"
#include "server/session/file_server.h"
#include "server/session/interest_manager.h"
#include "shared/core/check.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::session {

// The maximum number of handshake steps per batch; further steps stay queued. A batch that includes
// a tick has a smaller time budget, so its limit is lower.
inline constexpr int max_handshake_steps_per_batch = 32;
inline constexpr int max_handshake_steps_per_tick_batch = 4;
// The timeout for completing the handshake. When it expires, the client is disconnected.
inline constexpr Time handshake_timeout = 15s;
// The idle time without a packet after which a client is marked unresponsive and its player's body
// stops.
inline constexpr Time unresponsive_timeout = 2s;
// The maximum size of a client's send backlog. A client that exceeds it is disconnected.
inline constexpr std::size_t max_backlog_bytes = 4 << 20;
// The interval between health checks. Each check applies the timeouts and `max_backlog_bytes` to
// one bucket of clients.
inline constexpr Time health_check_interval = 60ms;

// Receives the events of a `ConnectionManager`. Every callback except `handle_close` may close the
// connection, which destroys `client`.
template <class Client>
class ConnectionListener {
 public:
  ConnectionListener() = default;
  ConnectionListener(const ConnectionListener&) = delete;
  ConnectionListener& operator=(const ConnectionListener&) = delete;
  virtual ~ConnectionListener() = default;

  // Called once, when `client` completes the handshake.
  virtual void handle_hello(Client& client, const Hello& hello) = 0;
  virtual void handle_request(Client& client, protocol::Request request) = 0;

  // Returns whether `client` may send a message in its current state. If false, a message from
  // `client` closes the connection.
  [[nodiscard]] virtual bool is_message_expected(const Client& /*client*/) const { return true; }

  // Called when no packet has arrived from `client` for `unresponsive_timeout`.
  virtual void handle_unresponsive(Client& /*client*/) {}
  // Called after the connection is closed for any reason, and before `client` is destroyed.
  virtual void handle_close(Client& /*client*/) {}
};

// Owns the connections of the live server or of the replay server. It runs their handshakes, serves
// their downloads, and drops those that violate the protocol. `Client` is the server's state for
// one connection, and its address is stable until the connection closes.
template <std::derived_from<ConnectedClient> Client>
class ConnectionManager {
 public:
  ConnectionManager(const Content& content, protocol::ServerTransport& transport,
                    const protocol::KeyPair& identity, ConnectionListener<Client>& listener,
                    LogCallback log_callback)
      : file_server_{content},
        transport_{transport},
        identity_{identity},
        listener_{listener},
        log_callback_{std::move(log_callback)} {}

  // Polls the transport and handles its events, running at most `max_handshake_steps` handshake
  // steps. Also sends file chunks and checks timeouts.
  void receive_messages(Time now, int max_handshake_steps) {
    for (protocol::ServerTransportEvent& event : transport_.poll()) {
      handle_event(std::move(event), now);
    }
    for (int step_count = 0; step_count < max_handshake_steps && !handshake_queue_.empty();
         ++step_count, handshake_queue_.pop_front()) {
      if (Client* client = find_client(handshake_queue_.front().peer)) {
        client->is_handshake_queued = false;
        handle_packet(*client, handshake_queue_.front(), now);
      }
    }
    send_file_chunks();
    check_connection_health(now);
  }

  // Sends `notice`, if given, and closes the connection to `peer`. Does nothing if it is not open.
  void close_connection(protocol::PeerId peer, const std::optional<DisconnectNotice>& notice) {
    const auto entry = clients_.extract(peer);
    if (entry.empty()) {
      return;
    }

    Client& client = entry.mapped();
    if (notice) {
      send_disconnect_notice(client, *notice, get_content());
    }
    transport_.close(peer);
    for (std::vector<Client*>& bucket : buckets_) {
      std::erase(bucket, &client);
    }
    listener_.handle_close(client);
  }

  void close_all_connections(const DisconnectNotice& notice) {
    while (!clients_.empty()) {
      close_connection(clients_.begin()->first, notice);
    }
  }

  // Logs `violation`, reports it to `client`, and closes the connection.
  void drop_client(const Client& client, const std::string& violation) {
    log_callback_(make_drop_log_entry(client, violation));
    close_connection(client.connection.get_peer_id(), make_drop_notice(violation));
  }

  // Returns the client for `peer`, or null if its connection is not open.
  Client* find_client(protocol::PeerId peer) {
    const auto it = clients_.find(peer);
    return it == clients_.end() ? nullptr : &it->second;
  }

  // Returns a view of all clients, in no particular order.
  auto get_clients() { return std::views::values(clients_); }
  [[nodiscard]] std::size_t get_client_count() const { return clients_.size(); }

  // Returns the clients in bucket `index`, modulo `snapshot_interval`. Each client is in one
  // bucket. Periodic work handles one bucket at a time, which spreads it over several ticks.
  [[nodiscard]] const std::vector<Client*>& get_bucket(std::size_t index) const {
    return buckets_[index % buckets_.size()];
  }

  [[nodiscard]] protocol::ConnectionStats get_stats(const Client& client) const {
    return transport_.get_connection_stats(client.connection.get_peer_id());
  }

  [[nodiscard]] const Content& get_content() const { return file_server_.get_content(); }
  // Switches to `content`. The previous content must still be alive during the call.
  void update_content(const Content& content) { file_server_.update_content(content); }

 private:
  void handle_event(protocol::ServerTransportEvent event, Time now) {
    if (event.kind == protocol::TransportEventKind::connected) {
      open_connection(event.peer, event.sender_address, now);
      return;
    }
    Client* client = find_client(event.peer);
    if (client == nullptr) {
      return;
    }

    if (event.kind == protocol::TransportEventKind::lost) {
      close_connection(event.peer, std::nullopt);
    } else if (client->connection.is_encrypted()) {
      handle_packet(*client, event, now);
    } else if (std::exchange(client->is_handshake_queued, true)) {
      drop_client(*client, "sent a message that is invalid for its channel or session phase");
    } else {
      handshake_queue_.push_back(std::move(event));
    }
  }

  void open_connection(protocol::PeerId peer, IpAddress address, Time now) {
    const auto entry =
        clients_.try_emplace(peer, Client{{Connection{transport_, peer}, now, address}}).first;
    std::ranges::min_element(buckets_, {}, std::ranges::size)->push_back(&entry->second);
  }

  void handle_packet(Client& client, const protocol::ServerTransportEvent& event, Time now) {
    auto message =
        listener_.is_message_expected(client)
            ? client.connection.receive(event.channel, event.bytes, identity_, now)
            : std::unexpected{"sent a message that is invalid for its channel or session phase"};
    if (!message) {
      drop_client(client, message.error());
    } else if (auto* request = std::get_if<protocol::Request>(&*message)) {
      listener_.handle_request(client, std::move(*request));
    } else if (const auto* chunk_request = std::get_if<protocol::ChunkRequest>(&*message)) {
      enqueue_download(client, *chunk_request);
    } else if (const auto* hello = std::get_if<Hello>(&*message)) {
      client.name = is_valid_player_name(hello->name) ? hello->name : "";
      client.language = hello->language.substr(0, max_name_bytes);
      listener_.handle_hello(client, *hello);
    }
  }

  void enqueue_download(const Client& client, const protocol::ChunkRequest& request) {
    if (get_stats(client).backlog_bytes > max_backlog_bytes ||
        !file_server_.enqueue(client.connection.get_peer_id(), request)) {
      drop_client(client, "exceeded the limit on pending downloads");
    }
  }

  void send_file_chunks() {
    for (const auto& [peer, chunk] : file_server_.pop_responses()) {
      Client* client = find_client(peer);
      if (client != nullptr && chunk) {
        HEARSAY_CHECK(client->connection.is_encrypted());
        client->connection.send(protocol::Channel::downloads, protocol::encode_chunk(*chunk));
      } else if (client != nullptr) {
        drop_client(*client, "requested an unknown file");
      }
    }
  }

  void check_connection_health(Time now) {
    if (now - health_checked_at_ < health_check_interval) {
      return;
    }
    health_checked_at_ = now;

    // Iterates over a copy, because `drop_client` removes the client from its bucket.
    for (Client* client : std::vector<Client*>{get_bucket(health_check_count_++)}) {
      const protocol::ConnectionStats stats = get_stats(*client);
      const bool was_unresponsive =
          std::exchange(client->is_unresponsive, stats.idle_time > unresponsive_timeout);

      if (!client->connection.is_encrypted() && now - client->connected_at > handshake_timeout) {
        drop_client(*client, "did not finish the handshake");
      } else if (stats.backlog_bytes > max_backlog_bytes) {
        drop_client(*client, "exceeded the send backlog limit");
      } else if (client->is_unresponsive && !was_unresponsive) {
        listener_.handle_unresponsive(*client);
      }
    }
  }

  FileServer file_server_;
  protocol::ServerTransport& transport_;
  protocol::KeyPair identity_;
  ConnectionListener<Client>& listener_;
  LogCallback log_callback_;

  std::unordered_map<protocol::PeerId, Client> clients_;
  std::array<std::vector<Client*>, snapshot_interval.count()> buckets_;
  std::deque<protocol::ServerTransportEvent> handshake_queue_;
  std::size_t health_check_count_ = 0;
  Time health_checked_at_{};
};

}  // namespace hearsay::session
