#include "server/sim/commerce/items.h"

#include <algorithm>

#include "server/sim/quests/progress.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

using script::ScriptError;

std::int64_t count_stacks(const Content& content, const std::string& name, std::int64_t count) {
  const auto item = content.items.find(name);
  return item == content.items.end() || name == "coins"
             ? 0
             : (count + item->second.max_stack_size - 1) / item->second.max_stack_size;
}

ScriptStatus change_item_count(ScriptTransaction& transaction, Player& player,
                               const std::string& item, ItemCount delta,
                               const LedgerReason& reason) {
  const Content& content = transaction.context.content;
  if (!content.items.contains(item)) {
    return script::make_script_error("there is no item " + quote_string(item));
  }

  const std::int64_t old_count = get_item_count(player, item);
  const std::int64_t new_count = old_count + delta;
  if (new_count < 0) {
    return std::unexpected{ScriptError{ScriptError::Kind::rejected, phrase::insufficient_items}};
  }
  const std::int64_t added_stack_count =
      count_stacks(content, item, new_count) - count_stacks(content, item, old_count);
  if (new_count > max_item_count ||
      (added_stack_count > 0 &&
       count_used_slots(content, player) + added_stack_count > content.rules.bag_slots)) {
    return make_retryable_error(phrase::bag_is_full);
  }
  if (delta == 0) {
    return {};
  }

  const ItemCount balance = transaction.get_mutable_row(player, &Character::items, item) += delta;
  transaction.context.send_event(player, ItemCountChanged{item, balance, delta});
  transaction.defer_effect([&output = transaction.context.output, account = player.get_account_id(),
                            entry = LedgerEntry{item, delta, balance, reason}] {
    output.changes.push_back({account, entry});
  });
  update_collect_objectives(transaction, player, item);
  return {};
}

}  // namespace

ItemCount get_item_count(const Player& player, std::string_view item) {
  const auto it = player.character.items.find(item);
  return it == player.character.items.end() ? 0 : it->second;
}

bool has_all_items(const Player& player, const Items& items) {
  return std::ranges::all_of(items, [&](const auto& required_item) {
    return get_item_count(player, required_item.first) >= required_item.second;
  });
}

std::int64_t count_used_slots(const Content& content, const Player& player) {
  std::int64_t slot_count = 0;
  for (const auto& [item, count] : player.character.items) {
    slot_count += count == 0 ? 0 : count_stacks(content, item, count);
  }
  return slot_count;
}

// `removed_items` is applied before `added_items`, because removal frees inventory slots.
ScriptStatus exchange_items(ScriptTransaction& transaction, Player& player,
                            const Items& removed_items, const Items& added_items,
                            const LedgerReason& reason) {
  for (const auto& [items, sign] : {std::pair{&removed_items, -1}, {&added_items, 1}}) {
    for (const auto& [item, count] : *items) {
      if (ScriptStatus status = change_item_count(transaction, player, item, sign * count, reason);
          !status) {
        return status;
      }
    }
  }
  return {};
}

std::expected<Items, ScriptError> multiply_items(Items items, ItemCount multiplier) {
  for (auto& [item, item_count] : items) {
    if (multiplier < 1 || multiplier > max_item_count ||
        std::int64_t{item_count} * multiplier > max_item_count) {
      return make_retryable_error(phrase::invalid_amount);
    }
    item_count *= multiplier;
  }
  return items;
}

std::string format_items(const Content& content, const Items& items) {
  std::vector<std::string> amounts;
  for (const auto& [item, count] : items) {
    amounts.push_back(format_phrase(phrase::amount,
                                    {std::to_string(count), content.items.at(item).display_name}));
  }
  return join_phrases(amounts);
}

}  // namespace hearsay::sim
