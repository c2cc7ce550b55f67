#pragma once

#include <expected>
#include <string>
#include <string_view>

#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

ItemCount get_item_count(const Player& player, std::string_view item);
bool has_all_items(const Player& player, const Items& items);

// Returns the number of inventory slots that `player` uses. Each stack uses one slot, and coins use
// none.
std::int64_t count_used_slots(const Content& content, const Player& player);

// Removes `removed_items` from `player`, adds `added_items`, and writes ledger entries with
// `reason`. Every change to coins or items, except record migration, uses this function. Fails if
// an item is undefined, an item count is insufficient or would exceed `max_item_count`, or the
// inventory is full; the caller must then roll back `transaction`.
ScriptStatus exchange_items(ScriptTransaction& transaction, Player& player,
                            const Items& removed_items, const Items& added_items,
                            const LedgerReason& reason);

// Returns `items` with each count multiplied by `multiplier`. Fails if `multiplier` is below 1 or a
// product exceeds `max_item_count`.
std::expected<Items, script::ScriptError> multiply_items(Items items, ItemCount multiplier);

// Formats `items` for display, for example as "2 × Bread, 5 × Coins".
std::string format_items(const Content& content, const Items& items);

}  // namespace hearsay::sim
