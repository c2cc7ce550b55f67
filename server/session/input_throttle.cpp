#include "server/session/input_throttle.h"

#include "shared/core/reflection_visitor.h"

namespace hearsay::session {
namespace {

// The costs of recorded data, in units of `input_rate`. Names in a valid request come from the
// content and compress well. Player-typed text and the names in a rejected request compress poorly.
constexpr std::size_t name_bytes_per_unit = 16;
constexpr std::size_t free_text_bytes_per_unit = 4;
constexpr std::size_t rejection_cost = 15;
constexpr std::size_t join_cost = 30;
constexpr std::size_t character_bytes_per_unit = 64;

}  // namespace

bool InputThrottle::has_budget(AccountId account, Time now) const {
  const auto it = budgets_.find(account);
  return it == budgets_.end() || it->second.has_capacity(input_rate, now);
}

void InputThrottle::charge_intent(AccountId account, const Intent& intent, Time now) {
  std::size_t text_bytes = 0;
  visit_recursively(intent, [&](const std::string* text) {
    text_bytes += text->size();
    return true;
  });
  const bool is_free_text = std::holds_alternative<SendChat>(intent) ||
                            std::holds_alternative<AddRecordingMarker>(intent) ||
                            std::holds_alternative<Ignore>(intent);
  charge(account,
         1 + (text_bytes / (is_free_text ? free_text_bytes_per_unit : name_bytes_per_unit)), now);
}

void InputThrottle::charge_rejection(AccountId account, Time now) {
  charge(account, rejection_cost, now);
}

void InputThrottle::charge_join(const Character& character, Time now) {
  if (is_enabled_) {
    charge(character.account,
           join_cost + (binary::encode(character).size() / character_bytes_per_unit), now);
  }
}

void InputThrottle::charge(AccountId account, std::size_t cost, Time now) {
  if (!is_enabled_) {
    return;
  }
  if (budgets_.size() >= next_cleanup_size_) {
    std::erase_if(budgets_,
                  [&](const auto& entry) { return entry.second.is_fully_replenished(now); });
    next_cleanup_size_ = 64 + (2 * budgets_.size());
  }
  budgets_[account].force_acquire(input_rate, now, static_cast<int>(cost));
}

}  // namespace hearsay::session
