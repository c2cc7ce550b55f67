#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/harness/trading_bot.h"

namespace hearsay::test {

struct AuditResult {
  std::vector<std::string> violations;
  SortedMap<std::string, int> row_counts_by_reason;
};

// Audits the `database` of a world from `create_market_world`. Checks that each balance equals the
// sum of its ledger entries, each player's totals match the world's prices, trades sum to zero, and
// the ledger contains every balance that `players` received.
AuditResult audit_market(const std::filesystem::path& database,
                         const SortedMap<std::string, const TradingBot*>& players);

}  // namespace hearsay::test
