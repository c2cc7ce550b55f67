#pragma once

// The layer between the connections and the simulation. It admits players, converts their messages
// into inputs, and routes the output to them. It owns no socket or clock.

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "server/session/connection_manager.h"
#include "server/session/publisher.h"
#include "server/session/request_handler.h"
#include "server/session/session.h"
#include "server/session/sign_in_handler.h"

namespace hearsay::session {

// Describes a connection that has signed in.
struct ConnectionInfo {
  protocol::PeerId peer{};
  AccountId account{};
  std::string name;
  CryptoKey key{};
  IpAddress address{};
  Time connected_duration{};
  Time round_trip_time{};
};

// The facade of the session layer. It owns the layer's components, and routes each call and each
// connection event to the component that handles it.
class Sessions final : private ConnectionListener<Session> {
 public:
  Sessions(const Content& content, protocol::ServerTransport& transport,
           const protocol::KeyPair& identity, AdmissionRules rules, LogCallback log_callback);

  // Polls the transport and handles its events, running at most `max_handshake_steps` handshake
  // steps. Also sends file chunks and checks timeouts.
  void receive_messages(Time now, int max_handshake_steps);
  // Continues the sign-ins and character loads that `commit_result` completes.
  void handle_commit_result(db::CommitResult commit_result) {
    sign_in_handler_.handle_commit_result(std::move(commit_result), now_);
  }
  void submit_input(Input input) { pending_input_.inputs.push_back(std::move(input)); }
  PendingInput drain_pending_input() { return std::exchange(pending_input_, {}); }

  // Publishes the output of a step. Sends snapshots immediately and returns the other updates,
  // which the caller passes to `deliver_updates` after the database commit.
  OutgoingUpdates publish_output(const World& world, const Output& out,
                                 const PendingInput& pending_input) {
    return publisher_.publish_output(world, out, pending_input, now_);
  }
  void deliver_updates(const OutgoingUpdates& outgoing_updates) {
    publisher_.deliver_updates(outgoing_updates);
  }

  // Reports the timing of a tick to the load shedder. `end_time` is when the tick's sends
  // completed.
  void record_tick(Time due_time, Time end_time);
  [[nodiscard]] LoadShedder::Level get_load_shedding_level() const {
    return load_shedder_.get_level();
  }

  // Switches to `content`. Call it before the step that handles the `Reload` input.
  void update_content(const Content& content);

  [[nodiscard]] const AdmissionRules& get_admission_rules() const {
    return sign_in_handler_.get_rules();
  }
  [[nodiscard]] std::vector<ConnectionInfo> list_connections() const;
  [[nodiscard]] std::size_t get_connection_count() const { return connections_.get_client_count(); }
  void mute_account(AccountId account, Time duration);

  // Sends `disconnect_notice`, if given, closes the connection to `peer`, and queues a `Leave`
  // input if its player had joined. Does nothing if `peer` has no session.
  void close_session(protocol::PeerId peer,
                     const std::optional<DisconnectNotice>& disconnect_notice) {
    connections_.close_connection(peer, disconnect_notice);
  }
  void close_all_sessions(const DisconnectNotice& disconnect_notice) {
    connections_.close_all_connections(disconnect_notice);
  }

 private:
  void handle_hello(Session& session, const Hello& hello) override;
  void handle_request(Session& session, protocol::Request request) override;
  [[nodiscard]] bool is_message_expected(const Session& session) const override;
  void handle_unresponsive(Session& session) override;
  void handle_close(Session& session) override;

  LogCallback log_callback_;
  PendingInput pending_input_;
  InputThrottle throttle_;
  LoadShedder load_shedder_;
  ConnectionManager<Session> connections_;
  SignInHandler sign_in_handler_;
  RequestHandler request_handler_;
  Publisher publisher_;
  Time now_{};  // The time of the last `receive_messages` call.
};

}  // namespace hearsay::session
