#pragma once

// Admission control: checks a client's credentials, and chooses the message for a rejected client.

#include <expected>
#include <optional>
#include <string>

#include "db/jobs.h"
#include "server/session/connection.h"
#include "shared/core/rate_limiter.h"

namespace hearsay::session {

// The per-address rate limit on credential attempts: account codes, wrong passwords and invalid
// tickets. Above the limit, a sign-in that has a code or needs a password is rejected.
inline constexpr RateLimit credential_attempt_rate{10, 1min};
// The refill interval of the per-address rate limit on account creation. The burst size is twice
// `max_per_address`.
inline constexpr Time new_account_interval = 5min;

struct AdmissionRules {
  std::size_t max_players = 1000;
  int max_per_address = 16;
  std::string password;
  bool has_allow_list = false;
  std::optional<CryptoKey> ticket_key;
  std::string ticket_audience;
  bool is_input_throttled = false;  // Enables the `InputThrottle`.
};

struct Rejection {
  const char* cause = "";  // A single word that classifies the rejection in the log.
  DisconnectNotice disconnect_notice;
};

// Applies `AdmissionRules` and the per-address rate limits to sign-in attempts.
class Admission {
 public:
  explicit Admission(AdmissionRules rules)
      : rules_{std::move(rules)},
        new_account_limiter_{{2 * rules_.max_per_address, new_account_interval}} {}

  [[nodiscard]] const AdmissionRules& get_rules() const { return rules_; }

  // Returns the sign-in request for the database, or a rejection if `hello` fails a check that
  // needs no database lookup.
  std::expected<db::SignInRequest, Rejection> validate_hello(const Hello& hello, IpAddress address,
                                                             Time now);

  // Returns nullopt if `result` admits the client, and the rejection otherwise.
  std::optional<Rejection> handle_sign_in_result(const db::SignInResult& result, IpAddress address);

 private:
  std::optional<Rejection> check_credentials(const Hello& hello, db::SignInRequest& request) const;

  AdmissionRules rules_;
  PerAddressRateLimiter credential_attempt_limiter_{credential_attempt_rate};
  PerAddressRateLimiter new_account_limiter_;
};

// Returns the built-in `phrase`, followed by the operator's `reason` if that is not empty.
std::string append_reason(const char* phrase, const std::string& reason);

}  // namespace hearsay::session
