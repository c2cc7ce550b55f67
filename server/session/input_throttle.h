#pragma once

// Per-account rate limiting of recorded input, in units of about ten recorded bytes. Recordings
// have a fixed disk quota, so without a limit a few clients could evict all other recordings. A
// human player does not reach the limit. Requests above the limit are delayed, not discarded.

#include <unordered_map>

#include "db/records/persistent_state.h"
#include "shared/core/rate_limiter.h"
#include "shared/messages/intents.h"

namespace hearsay::session {

inline constexpr RateLimit input_rate{6000, Time{1s} / 30};

// The maximum number of delayed requests per client. A client that exceeds it is disconnected.
inline constexpr std::size_t max_delayed_requests = 2000;

class InputThrottle {
 public:
  // If `is_enabled` is false, every account always has budget.
  explicit InputThrottle(bool is_enabled) : is_enabled_{is_enabled} {}

  [[nodiscard]] bool has_budget(AccountId account, Time now) const;

  // Each of these functions charges an account for recorded data, and may make its budget negative.
  void charge_intent(AccountId account, const Intent& intent, Time now);
  void charge_rejection(AccountId account, Time now);
  void charge_join(const Character& character, Time now);

 private:
  void charge(AccountId account, std::size_t cost, Time now);

  bool is_enabled_;
  // The rate limiter of each account. Entries persist across reconnects.
  std::unordered_map<AccountId, RateLimiter> budgets_;
  std::size_t next_cleanup_size_ = 0;
};

}  // namespace hearsay::session
