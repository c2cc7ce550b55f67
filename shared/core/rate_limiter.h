#pragma once

#include <algorithm>
#include <unordered_map>

#include "shared/core/ids.h"
#include "shared/core/units.h"

namespace hearsay {

// A rate limit that allows a burst of `burst` events, and then one event per `interval`.
template <class Duration>
struct BasicRateLimit {
  int burst = 0;
  Duration interval{};
};

// A token bucket for one client. The caller passes the same `limit` to every call. `Duration` is
// the unit of its clock: `Time`, or `Ticks` in the simulation.
template <class Duration>
class BasicRateLimiter {
 public:
  using Limit = BasicRateLimit<Duration>;

  BasicRateLimiter() = default;
  // Restores a limiter whose `get_replenished_time` returned `replenished_at`.
  explicit BasicRateLimiter(Duration replenished_at) : replenished_at_{replenished_at} {}

  // Returns whether `count` tokens are available at `now`.
  [[nodiscard]] bool has_capacity(Limit limit, Duration now, int count = 1) const {
    return std::max(replenished_at_, now) + (count * limit.interval) <=
           now + (limit.burst * limit.interval);
  }

  // Consumes `count` tokens. Returns false, and consumes none, if too few are available.
  bool try_acquire(Limit limit, Duration now, int count = 1) {
    if (!has_capacity(limit, now, count)) {
      return false;
    }
    force_acquire(limit, now, count);
    return true;
  }

  // Consumes `count` tokens even if too few are available, which delays later acquisitions.
  void force_acquire(Limit limit, Duration now, int count) {
    replenished_at_ = std::max(replenished_at_, now) + (count * limit.interval);
  }

  // Returns one previously acquired token to the bucket.
  void release(Limit limit) { replenished_at_ -= limit.interval; }

  [[nodiscard]] bool is_fully_replenished(Duration now) const { return replenished_at_ <= now; }

  // Returns the time at which the token bucket is full again. This time is the limiter's entire
  // state.
  [[nodiscard]] Duration get_replenished_time() const { return replenished_at_; }

 private:
  Duration replenished_at_{};
};

using RateLimit = BasicRateLimit<Time>;
using RateLimiter = BasicRateLimiter<Time>;

// A rate limiter with one token bucket per IP address. Fully replenished buckets are pruned.
class PerAddressRateLimiter {
 public:
  explicit PerAddressRateLimiter(RateLimit limit) : limit_{limit} {}

  [[nodiscard]] bool has_capacity(IpAddress address, Time now) const {
    const auto it = limiters_.find(address);
    return it == limiters_.end() || it->second.has_capacity(limit_, now);
  }

  // Consumes one token of `address`. Returns false if none is available.
  bool try_acquire(IpAddress address, Time now) {
    if (limiters_.size() >= prune_threshold_) {
      std::erase_if(limiters_,
                    [&](const auto& entry) { return entry.second.is_fully_replenished(now); });
      prune_threshold_ = 64 + (2 * limiters_.size());
    }
    return limiters_[address].try_acquire(limit_, now);
  }

  // Returns one previously acquired token to the bucket of `address`.
  void release(IpAddress address) { limiters_[address].release(limit_); }

 private:
  RateLimit limit_;
  std::unordered_map<IpAddress, RateLimiter> limiters_;
  std::size_t prune_threshold_ = 0;
};

}  // namespace hearsay
