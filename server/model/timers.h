#pragma once

#include <map>
#include <optional>
#include <set>
#include <utility>

#include "shared/core/units.h"

namespace hearsay {

// Holds at most one timer per key. A pending timer has no per-tick cost.
template <class Key>
class Timers {
 public:
  // Sets the timer of `key` to `due_tick`, or cancels the timer if `due_tick` is nullopt.
  void set(const Key& key, std::optional<Ticks> due_tick) {
    if (const auto old_entry = due_tick_by_key_.extract(key)) {
      schedule_.erase({old_entry.mapped(), key});
    }
    if (due_tick) {
      due_tick_by_key_.emplace(key, *due_tick);
      schedule_.emplace(*due_tick, key);
    }
  }

  // Removes the earliest timer that is due at `now` and returns its key, or nullopt if none is due.
  // Ties are broken by the lowest key.
  std::optional<Key> pop_due(Ticks now) {
    if (schedule_.empty() || schedule_.begin()->first > now) {
      return std::nullopt;
    }
    Key key = schedule_.begin()->second;
    set(key, std::nullopt);
    return key;
  }

 private:
  std::map<Key, Ticks> due_tick_by_key_;
  std::set<std::pair<Ticks, Key>> schedule_;
};

}  // namespace hearsay
