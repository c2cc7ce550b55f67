#include "db/tables/redact_records.h"

#include <utility>
#include <vector>

#include "db/records/saved_tables.h"
#include "db/sqlite/row_codec.h"
#include "shared/core/strings.h"

namespace hearsay::db {
namespace {

template <class T>
concept RedactableTable = requires(const Redaction& redaction, typename T::mapped_type& value) {
  redaction.apply(value);
};

template <class T>
void redact_table(StatementCache& sql, const Redaction& redaction, std::int64_t first_account,
                  std::int64_t end_account) {
  std::vector<std::pair<AccountId, TableRow<T>>> redacted_rows;
  const auto redact_row = [&](Statement& result) {
    try {
      RowReader reader{result};
      TableRow<T> row{};
      map_row<T>(reader, row);
      if (redaction.apply(row.second)) {
        redacted_rows.emplace_back(AccountId{reader.read_next_column().getUInt()}, std::move(row));
      }
    } catch (const binary::DecodeError&) {
      return;  // A corrupt row is reported when its player joins.
    }
  };
  sql.for_each_row(get_table_statements<T>().search_in_accounts.c_str(), redact_row, first_account,
                   end_account, redaction.name);
  for (const auto& [owner, row] : redacted_rows) {
    upsert_row<T>(sql, owner, row);
  }
}

}  // namespace

void redact_records(StatementCache& sql, const Redaction& redaction, std::int64_t first_account,
                    std::int64_t end_account) {
  for_each_table_type([&]<class T> {
    if constexpr (Table<T>::is_keyed_by_player_name) {
      sql.execute(get_table_statements<T>().delete_in_accounts.c_str(), first_account, end_account,
                  to_lower_case(redaction.name));
    }
    if constexpr (RedactableTable<T>) {
      redact_table<T>(sql, redaction, first_account, end_account);
    }
  });
}

}  // namespace hearsay::db
