#include "tests/harness/audit.h"

#include <algorithm>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>

#include "db/reports/ledger_report.h"

namespace hearsay::test {
namespace {

// Item deltas, summed by ledger reason and item.
using LedgerTotals = SortedMap<std::string, Items>;

// Checks `totals` against the market world's prices and rewards.
void check_prices(LedgerTotals totals, const std::string& player, AuditResult& audit) {
  Items& bought_totals = totals["bought"];
  Items& sold_totals = totals["sold"];
  Items& bartered_totals = totals["bartered"];
  Items& quest_totals = totals["quest"];
  const bool matches_prices =
      -bought_totals["coins"] == (3 * bought_totals["bread"]) + (9 * bought_totals["gem"]) &&
      -sold_totals["coins"] == sold_totals["bread"] + (4 * sold_totals["pie"]) &&
      -bartered_totals["bread"] == 2 * bartered_totals["pie"] &&
      -quest_totals["bread"] == 2 * quest_totals["gem"] &&
      quest_totals["coins"] == 5 * quest_totals["gem"] &&
      quest_totals["pie"] == quest_totals["gem"] && totals["found"]["coins"] <= 100;
  if (!matches_prices) {
    audit.violations.push_back(player +
                               " has a transaction that does not match the world's prices");
  }
}

bool is_subsequence(const std::vector<ItemCount>& subsequence,
                    const std::vector<ItemCount>& sequence) {
  auto iterator = sequence.begin();
  return std::ranges::all_of(subsequence, [&](ItemCount balance) {
    iterator = std::find(iterator, sequence.end(), balance);
    return iterator != sequence.end();
  });
}

Items read_saved_items(const std::filesystem::path& database, const std::string& player) {
  const SQLite::Database connection{database.string(), SQLite::OPEN_READONLY};
  SQLite::Statement query{
      connection, "SELECT item, count FROM items JOIN accounts ON account = id WHERE name = ?"};
  Items items;
  for (query.bind(1, player); query.executeStep();) {
    items[query.getColumn(0).getString()] = query.getColumn(1).getInt();
  }
  return items;
}

}  // namespace

AuditResult audit_market(const std::filesystem::path& database,
                         const SortedMap<std::string, const TradingBot*>& players) {
  AuditResult audit;
  Items trade_totals;
  for (const auto& [name, trading_bot] : players) {
    LedgerTotals totals;
    Items balances;
    SortedMap<std::string, std::vector<ItemCount>> balance_history;
    for (const db::LedgerLine& line : db::read_ledger(database, name, "")) {
      const LedgerEntry entry{line.item, static_cast<ItemCount>(line.delta), line.balance,
                              line.reason};
      ++audit.row_counts_by_reason[entry.reason.action];
      totals[entry.reason.action][entry.item] += entry.delta;
      trade_totals[entry.item] += entry.reason.action == "traded" ? entry.delta : 0;
      balance_history[entry.item].push_back(balances[entry.item] += entry.delta);
      if (entry.balance != balances[entry.item] || entry.balance < 0) {
        audit.violations.push_back(
            fmt::format("the ledger of {} has an inconsistent balance of {}", name, entry.item));
      }
    }

    check_prices(std::move(totals), name, audit);
    std::erase_if(balances, [](const auto& balance) { return balance.second == 0; });
    if (balances != read_saved_items(database, name)) {
      audit.violations.push_back(name + " has saved items that differ from the ledger's balances");
    }
    for (const auto& [item, item_balances] : trading_bot->observed_balances) {
      if (!is_subsequence(item_balances, balance_history[item])) {
        audit.violations.push_back(
            fmt::format("{} received a balance of {} that is not in the ledger", name, item));
      }
    }
  }

  if (std::ranges::any_of(trade_totals, [](const auto& total) { return total.second != 0; })) {
    audit.violations.emplace_back("the trades of an item do not sum to zero");
  }
  return audit;
}

}  // namespace hearsay::test
