#include "db/records/saved_tables.h"

#include <set>
#include <string>
#include <tuple>
#include <vector>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include "db/accounts/account_repository.h"
#include "db/reports/player_export.h"
#include "db/reports/record_counts.h"
#include "db/sqlite/schema.h"
#include "db/sqlite/store.h"
#include "db/tables/descriptors.h"
#include "shared/core/check.h"
#include "shared/core/reflection_visitor.h"
#include "tests/harness/directories.h"
#include "tests/harness/sample_values.h"

namespace hearsay::test {
namespace {

// Returns the schema of every saved table descriptor.
std::vector<db::TableSchema> list_table_schemas() {
  std::vector schemas{db::build_table_schema<CharacterState>(),
                      db::build_table_schema<WorldClock>()};
  for_each_table_type([&]<class T> { schemas.push_back(db::build_table_schema<T>()); });
  return schemas;
}

// Returns a Character or a SavedWorld with one valid row in each table.
template <class Records>
Records create_sample_records() {
  auto records = create_sample<Records>();
  visit_recursively(records, [](PartyMemberState* member) {
    member->level = 2;             // The generated sample value can exceed `max_level`.
    member->is_dismissed = false;  // Differs from `is_leader`, to detect swapped columns.
    return true;
  });
  visit_recursively(records, [](AccountId* account) {
    *account = AccountId{99};  // The sample id, 1, would make Ada the actor of every event.
    return true;
  });
  return records;
}

// Returns the change that deletes the row `key` from the table `T`.
template <class T>
RecordChange create_row_deletion(AccountId owner, const typename T::key_type& key) {
  if constexpr (std::constructible_from<decltype(RecordChange::row), RowDeletion<T>>) {
    return {owner, RowDeletion<T>{key}};
  } else {
    return {owner, TableRow<T>{key, {}}};
  }
}

class SavedTables : public testing::Test {
 protected:
  SavedTables() {
    store.set_clock([] { return 1'000'000; });
    store.commit({{db::Job{.sign_ins = {{0, "Ada", CryptoKey{1}}, {0, "Ben", CryptoKey{2}}}}}});
    world.seed = seed;
    save_character(ada);
    save_character(ben);
    save_rows(AccountId::world, world);
    save_change({AccountId::world, world.clock});
  }

  static Character create_character(AccountId account, const std::string& name) {
    auto character = create_sample_records<Character>();
    character.account = account;
    character.name = name;
    character.minutes_offline = 0;
    return character;
  }

  void save_change(const RecordChange& change) { store.commit({{db::Job{.changes = {change}}}}); }

  void save_rows(AccountId owner, const auto& records) {
    db::Job job;
    db::for_each_table(records, [&]<class T>(const T& table) {
      for (const auto& row : table) {
        job.changes.push_back({owner, TableRow<T>{row}});
      }
    });
    store.commit({{job}});
  }

  void save_character(const Character& character) {
    save_rows(character.account, character);
    save_change({character.account, character.character_state});
  }

  Character load_character(AccountId account) {
    return store.commit({{db::Job{.loads = {{0, account}}}}})
        .at(0)
        .load_results.at(0)
        .character.value();
  }

  void run_task(const db::AccountTask& task) { store.commit({{db::Job{.account_tasks = {task}}}}); }

  void erase_player(const Character& character) {
    run_task([&](db::AccountRepository& accounts) {
      accounts.get_eraser().begin_erasure({character.account, character.name});
    });
    for (int slice_count = 0; slice_count < 100 && store.has_pending_erasure(); ++slice_count) {
      run_task([](db::AccountRepository& accounts) { accounts.get_eraser().run_slice(); });
    }
    ASSERT_FALSE(store.has_pending_erasure());
  }

  void expect_saved_records() {
    EXPECT_EQ(load_character(ada.account), ada);
    EXPECT_EQ(load_character(ben.account), ben);
    EXPECT_EQ(store.load_world(), world);
  }

  [[nodiscard]] SQLite::Database open_database() const { return {path, SQLite::OPEN_READWRITE}; }

  static constexpr std::uint64_t seed = 2;
  TemporaryDirectory temporary_directory;
  std::string path = temporary_directory / "world.db";
  db::Store store{path, CryptoKey{1}, seed};
  Character ada = create_character(AccountId{1}, "Ada");
  Character ben = create_character(AccountId{2}, "Ben");
  SavedWorld world = create_sample_records<SavedWorld>();
};

TEST_F(SavedTables, EveryFieldOfEveryTableIsSavedLoadedAndExported) {
  expect_saved_records();

  Character exported_character = db::read_player_export(path, "Ada").character;
  // The exported value depends on the system clock.
  exported_character.minutes_offline = 0;
  EXPECT_EQ(exported_character, ada);
}

TEST_F(SavedTables, AnUpsertReplacesEveryColumn) {
  db::for_each_table(ada, [&]<class T>(T& table) {
    if (!db::Table<T>::is_absent(typename T::mapped_type{})) {
      table.begin()->second = {};
    }
  });
  ada.character_state = {};

  save_character(ada);

  expect_saved_records();
}

TEST_F(SavedTables, ADeletionRemovesOnlyItsOwnRow) {
  const auto delete_rows = [&](AccountId owner, auto& records) {
    db::for_each_table(records, [&]<class T>(T& table) {
      SCOPED_TRACE(db::Table<T>::name);
      save_change(create_row_deletion<T>(owner, {}));
      expect_saved_records();

      save_change(create_row_deletion<T>(owner, table.begin()->first));
      table.clear();
      expect_saved_records();
    });
  };

  delete_rows(ada.account, ada);
  delete_rows(AccountId::world, world);
}

TEST_F(SavedTables, AnErasureEmptiesEveryTableOfItsAccountOnly) {
  erase_player(ada);

  ada = {ada.account};
  expect_saved_records();
}

TEST_F(SavedTables, AnErasureRedactsTheRowsOfOtherAccounts) {
  const Character original_ben = ben;
  const auto set_text_values = [&](const std::string& text) {
    visit_recursively(ben, [&](Value* value) {
      *value = text;
      return true;
    });
  };
  set_text_values("I met Ada");
  ben.ignored_players["ada"] = true;
  ben.event_lists.begin()->second.push_back({.id = {ada.account}, .player = "Ada"});
  save_character(ben);

  erase_player(ada);

  ben = original_ben;
  set_text_values("I met someone");
  EXPECT_EQ(load_character(ben.account), ben);
}

TEST_F(SavedTables, EachTableWithReferencesIsCounted) {
  const std::vector<db::RecordCount> record_counts = db::count_saved_records(path);

  db::for_each_table(ada, [&]<class T>(const T& table) {
    int player_count = 0;
    for (const db::RecordCount& count : record_counts) {
      if (std::get<const T&>(Character::fields(count.record)).contains(table.begin()->first)) {
        player_count += count.player_count;
      }
    }
    EXPECT_EQ(player_count, db::Table<T>::reference_columns.empty() ? 0 : 2) << db::Table<T>::name;
  });
}

TEST_F(SavedTables, ADatabaseOfEachOlderVersionCanBeCounted) {
  for (std::size_t version = 1; version < db::get_migrations().size(); ++version) {
    const std::string old_path = temporary_directory / fmt::format("{}.db", version);
    SQLite::Database database{old_path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE};
    db::apply_migrations(database, db::get_migrations().first(version));
    database.exec("INSERT INTO items VALUES (1, 'coins', 5), (2, 'coins', 7)");

    EXPECT_THAT(db::count_saved_records(old_path),
                testing::ElementsAre(testing::Field(&db::RecordCount::player_count, 2)))
        << version;
  }
}

// A column's name, type, nullability and primary key membership.
using ColumnDefinition = std::tuple<std::string, std::string, bool, bool>;

std::set<ColumnDefinition> list_descriptor_columns(const db::TableSchema& table) {
  constexpr std::array type_names{"INTEGER", "TEXT", "BLOB", "ANY"};
  std::set<ColumnDefinition> columns;
  for (const db::ColumnSchema& column : table.columns) {
    columns.emplace(column.name, type_names.at(std::to_underlying(column.type)), column.is_nullable,
                    column.is_key);
  }
  if (!table.is_singleton) {
    columns.emplace("account", "INTEGER", false, true);
  }
  if (!table.timestamp_column.empty()) {
    columns.emplace(table.timestamp_column, "INTEGER", true, false);
  }
  return columns;
}

std::set<ColumnDefinition> list_migrated_columns(const SQLite::Database& database,
                                                 std::string_view table_name) {
  SQLite::Statement row{
      database, "SELECT name, type, NOT \"notnull\" AND NOT pk, pk FROM pragma_table_info(?)"};
  row.bind(1, std::string{table_name});
  std::set<ColumnDefinition> columns;
  while (row.executeStep()) {
    columns.emplace(row.getColumn(0).getString(), row.getColumn(1).getString(),
                    row.getColumn(2).getInt() != 0, row.getColumn(3).getInt() != 0);
  }
  return columns;
}

TEST_F(SavedTables, TheDescriptorsAgreeWithTheMigratedSchema) {
  const SQLite::Database database = open_database();
  // The tables that have an `account` column but do not store saved records.
  std::vector<std::string> expected_tables{"account_keys", "bans", "codes", "ledger"};

  for (const db::TableSchema& table : list_table_schemas()) {
    SCOPED_TRACE(table.name);
    const std::set<ColumnDefinition> migrated_columns = list_migrated_columns(database, table.name);
    if (table.is_singleton) {
      // The world table has additional columns for the world's seed and key.
      EXPECT_THAT(migrated_columns, testing::IsSupersetOf(list_descriptor_columns(table)));
    } else {
      EXPECT_EQ(migrated_columns, list_descriptor_columns(table));
      expected_tables.emplace_back(table.name);
    }
  }
  EXPECT_THAT(db::list_account_tables(database),
              testing::UnorderedElementsAreArray(expected_tables));
}

TEST_F(SavedTables, AKeyOfTheWrongLengthAuthenticatesNobody) {
  // This one-byte blob would equal Ada's public key if it were zero-padded.
  open_database().exec("UPDATE account_keys SET public_key = x'01' WHERE account = 1");

  const std::vector<db::CommitResult> results =
      store.commit({{db::Job{.sign_ins = {{0, "Ada", CryptoKey{1}}, {0, "Ben", CryptoKey{2}}}}}});

  EXPECT_EQ(results.at(0).sign_in_results.at(0).account, std::nullopt);
  EXPECT_EQ(results.at(0).sign_in_results.at(1).account, ben.account);
}

TEST_F(SavedTables, ANestedCommitFailsACheckAndChangesNothing) {
  EXPECT_THROW(run_task([&](db::AccountRepository& /*accounts*/) { store.commit({}); }),
               InternalError);

  expect_saved_records();
}

}  // namespace
}  // namespace hearsay::test
