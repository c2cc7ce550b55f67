#include "db/reports/record_counts.h"

#include <string>
#include <utility>

#include "db/sqlite/row_codec.h"
#include "db/sqlite/schema.h"

namespace hearsay::db {
namespace {

// Appends a count to `record_counts` for each distinct reference in the table of `T`.
// `read_record(reader, character)` reads one result row into `character`.
template <class T>
void count_references(SQLite::Database& database, std::vector<RecordCount>& record_counts,
                      const auto& read_record) {
  if (Table<T>::reference_columns.empty() || !database.tableExists(std::string{Table<T>::name})) {
    return;
  }
  for (Statement result{database, get_table_statements<T>().count_references};
       result.executeStep();) {
    try {
      RowReader reader{result};
      Character character;
      read_record(reader, character);
      record_counts.push_back({std::move(character), reader.read_next_column().getInt()});
    } catch (const binary::DecodeError&) {
      continue;  // A corrupt row is reported when its player joins.
    }
  }
}

// Reads a row of type `TableRow<T>` from `reader`, and inserts the row into the `T` member of
// `character`.
template <class T>
void read_table_row(RowReader& reader, Character& character) {
  TableRow<T> row{};
  map_row<T>(reader, row);
  std::get<T&>(Character::fields(character)).insert(std::move(row));
}

}  // namespace

std::vector<RecordCount> count_saved_records(const std::filesystem::path& path) {
  SQLite::Database database = open_read_only(path);

  std::vector<RecordCount> record_counts;
  count_references<CharacterState>(database, record_counts,
                                   [](RowReader& reader, Character& character) {
                                     map_row<CharacterState>(reader, character.character_state);
                                   });
  const Character prototype;
  for_each_table(prototype, [&]<class T>(const T& /*table*/) {
    count_references<T>(database, record_counts, read_table_row<T>);
  });
  return record_counts;
}

}  // namespace hearsay::db
