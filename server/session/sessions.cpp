#include "server/session/sessions.h"

#include <algorithm>
#include <array>
#include <utility>

namespace hearsay::session {

Sessions::Sessions(const Content& content, protocol::ServerTransport& transport,
                   const protocol::KeyPair& identity, AdmissionRules rules,
                   LogCallback log_callback)
    : log_callback_{std::move(log_callback)},
      throttle_{rules.is_input_throttled},
      connections_{content, transport, identity, *this, log_callback_},
      sign_in_handler_(std::move(rules), connections_, pending_input_, throttle_, load_shedder_,
                       log_callback_),
      request_handler_{get_admission_rules(), connections_, pending_input_, throttle_,
                       log_callback_},
      publisher_{connections_, sign_in_handler_, throttle_, load_shedder_, log_callback_} {}

void Sessions::receive_messages(Time now, int max_handshake_steps) {
  now_ = now;
  request_handler_.release_delayed_requests(now);
  connections_.receive_messages(now, max_handshake_steps);
}

void Sessions::record_tick(Time due_time, Time end_time) {
  if (!load_shedder_.record_tick(due_time, end_time)) {
    return;
  }
  constexpr std::array level_messages{"ticks are on time again",
                                      "ticks have been late, so distant motion is sent less often",
                                      "ticks are still late, so new joins are deferred"};
  log_callback_({"strain", level_messages[std::to_underlying(load_shedder_.get_level())],
                 load_shedder_.get_level() == LoadShedder::Level::none ? LogEntry::Level::info
                                                                       : LogEntry::Level::warning});
}

void Sessions::update_content(const Content& content) {
  connections_.update_content(content);
  publisher_.reset_replication();  // A reload reassigns the body ids.
}

std::vector<ConnectionInfo> Sessions::list_connections() const {
  std::vector<ConnectionInfo> connections;
  for (const auto& [account, session] : sign_in_handler_.get_sessions_by_account()) {
    connections.push_back({session->connection.get_peer_id(), account, session->name, session->key,
                           session->address, now_ - session->connected_at,
                           connections_.get_stats(*session).round_trip_time});
  }
  std::ranges::sort(connections, {}, &ConnectionInfo::account);
  return connections;
}

void Sessions::mute_account(AccountId account, Time duration) {
  if (Session* session = sign_in_handler_.find_session(account)) {
    session->muted_until = now_ + duration;
  }
}

void Sessions::handle_hello(Session& session, const Hello& hello) {
  sign_in_handler_.begin_sign_in(session, hello, now_);
}

void Sessions::handle_request(Session& session, protocol::Request request) {
  request_handler_.handle_request(session, std::move(request), now_);
}

bool Sessions::is_message_expected(const Session& session) const {
  return session.phase == Session::Phase::handshaking || session.phase == Session::Phase::playing;
}

void Sessions::handle_unresponsive(Session& session) {
  if (session.phase >= Session::Phase::loading) {
    pending_input_.inputs.emplace_back(ClientUnresponsive{session.get_account()});
  }
}

void Sessions::handle_close(Session& session) {
  request_handler_.discard_delayed_requests(session.connection.get_peer_id());
  sign_in_handler_.sign_out(session);
}

}  // namespace hearsay::session
