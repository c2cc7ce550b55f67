#pragma once

#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "server/session/admission.h"
#include "server/session/connection_manager.h"
#include "server/session/input_throttle.h"
#include "server/session/load_shedder.h"
#include "server/session/session.h"

namespace hearsay::session {

// Runs the sign-in sequence from `Hello` to the `Join` input, using two database requests, or
// rejects the session. Maps each account to its session.
class SignInHandler {
 public:
  SignInHandler(AdmissionRules rules, ConnectionManager<Session>& connections,
                PendingInput& pending_input, InputThrottle& throttle,
                const LoadShedder& load_shedder, const LogCallback& log_callback)
      : admission_{std::move(rules)},
        connections_{connections},
        pending_input_{pending_input},
        throttle_{throttle},
        load_shedder_{load_shedder},
        log_callback_{log_callback} {}

  // Checks the credentials in `hello`, and queues the sign-in request or closes `session`.
  void begin_sign_in(Session& session, const Hello& hello, Time now);

  // Continues the sign-ins and character loads that `commit_result` completes.
  void handle_commit_result(db::CommitResult commit_result, Time now);

  // Releases the account of the closed `session`, and queues its `Leave` input if it had joined.
  void sign_out(const Session& session);

  // Returns the session of `account`, or null if `account` is not signed in.
  [[nodiscard]] Session* find_session(AccountId account) const {
    const auto it = sessions_by_account_.find(account);
    return it == sessions_by_account_.end() ? nullptr : it->second;
  }
  [[nodiscard]] const std::unordered_map<AccountId, Session*>& get_sessions_by_account() const {
    return sessions_by_account_;
  }
  [[nodiscard]] const AdmissionRules& get_rules() const { return admission_.get_rules(); }

 private:
  void finish_sign_in(Session& session, const db::SignInResult& result, Time now);
  [[nodiscard]] std::optional<Rejection> check_capacity(IpAddress address,
                                                        bool was_connected) const;
  void join_world(Session& session, Character character, Time now);
  void reject_session(const Session& session, const Rejection& rejection);

  Admission admission_;
  ConnectionManager<Session>& connections_;
  PendingInput& pending_input_;
  InputThrottle& throttle_;
  const LoadShedder& load_shedder_;
  const LogCallback& log_callback_;

  // The session of each signed-in account. An account has at most one session.
  std::unordered_map<AccountId, Session*> sessions_by_account_;
  std::map<IpAddress, int> player_counts_by_address_;
};

}  // namespace hearsay::session
