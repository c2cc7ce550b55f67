#include "db/tables/save_records.h"

#include "db/sqlite/row_codec.h"
#include "shared/core/check.h"

namespace hearsay::db {

void save_change(StatementCache& sql, LedgerWriter& ledger, const RecordChange& change) {
  HEARSAY_CHECK(sql.is_in_transaction());
  const AccountId owner = change.owner;
  std::visit(Overloaded{[&]<class Key, class Mapped>(const std::pair<Key, Mapped>& row) {
                          using Map = SortedMap<Key, Mapped>;
                          if (Table<Map>::is_absent(row.second)) {
                            delete_row<Map>(sql, owner, row.first);
                          } else {
                            upsert_row<Map>(sql, owner, row);
                          }
                        },
                        [&]<class Map>(const RowDeletion<Map>& deletion) {
                          delete_row<Map>(sql, owner, deletion.key);
                        },
                        [&](const LedgerEntry& entry) { ledger.append(owner, entry); },
                        [&]<class Record>(const Record& record) {
                          upsert_row<Record>(sql, owner, record);
                        }},
             change.row);
}

}  // namespace hearsay::db
