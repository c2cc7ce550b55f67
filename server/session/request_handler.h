#pragma once

#include <deque>
#include <map>

#include "server/session/admission.h"
#include "server/session/connection_manager.h"
#include "server/session/input_throttle.h"
#include "server/session/session.h"

namespace hearsay::session {

// The per-session rate limit on account code requests. Requests above it are rejected.
inline constexpr RateLimit account_code_rate{5, 10s};

// Converts players' requests into simulation inputs, and replies directly to requests that need no
// simulation.
class RequestHandler {
 public:
  RequestHandler(const AdmissionRules& rules, ConnectionManager<Session>& connections,
                 PendingInput& pending_input, InputThrottle& throttle,
                 const LogCallback& log_callback)
      : rules_{rules},
        connections_{connections},
        pending_input_{pending_input},
        throttle_{throttle},
        log_callback_{log_callback} {}

  // Runs `request`, or delays it if the account has no input budget or earlier requests are
  // delayed. Drops `session` if it already has `max_delayed_requests`.
  void handle_request(Session& session, protocol::Request request, Time now);

  // Runs the delayed requests of each account that has budget at `now`, in their original order.
  void release_delayed_requests(Time now);
  void discard_delayed_requests(protocol::PeerId peer) { delayed_requests_.erase(peer); }

 private:
  void run_request(Session& session, protocol::Request request, Time now);
  void queue_intent(Session& session, Intent intent, Time now);
  void issue_account_code(Session& session, Time now);
  void reject_request(const Session& session, const char* phrase);

  const AdmissionRules& rules_;
  ConnectionManager<Session>& connections_;
  PendingInput& pending_input_;
  InputThrottle& throttle_;
  const LogCallback& log_callback_;

  std::map<protocol::PeerId, std::deque<protocol::Request>> delayed_requests_;
};

}  // namespace hearsay::session
