#include "db/sqlite/store.h"

#include <tuple>

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>

#include "db/reports/ledger_report.h"
#include "db/sqlite/schema.h"
#include "tests/harness/directories.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class Store : public testing::Test {
 protected:
  static std::optional<AccountId> sign_in(db::Store& store, const std::string& name,
                                          CryptoKey key) {
    return store.commit({{db::Job{.sign_ins = {{0, name, key}}}}})
        .at(0)
        .sign_in_results.at(0)
        .account;
  }

  static Character load_character(db::Store& store, AccountId account) {
    return store.commit({{db::Job{.loads = {{0, account}}}}})
        .at(0)
        .load_results.at(0)
        .character.value();
  }

  [[nodiscard]] db::Store open_store() const { return {path, CryptoKey{1}, 2}; }
  [[nodiscard]] SQLite::Database open_database() const { return {path, SQLite::OPEN_READWRITE}; }

  void expect_rejected_and_unmodified(const std::string& reason) const {
    const std::string original_bytes = read_text(path);
    EXPECT_THAT([&] { std::ignore = open_store(); },
                ThrowsMessage<std::runtime_error>(HasSubstr(reason)));
    EXPECT_EQ(read_text(path), original_bytes);
  }

  TemporaryDirectory temporary_directory;
  std::string path = temporary_directory / "world.db";
};

TEST_F(Store, ConfusableNamesFromAnOlderSchemaKeepTheirOwners) {
  {
    SQLite::Database old_database{path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE};
    db::migrate_database(old_database, db::get_migrations().first(3));
    old_database.exec(
        "INSERT INTO accounts (name) VALUES ('Bill'), ('BiII');"
        "INSERT INTO account_keys SELECT id, zeroblob(32) FROM accounts");
  }
  db::Store store = open_store();

  EXPECT_EQ(sign_in(store, "Bill", CryptoKey{}), AccountId{1});
  EXPECT_EQ(sign_in(store, "BiII", CryptoKey{}), AccountId{2});
  EXPECT_EQ(sign_in(store, "Bi11", CryptoKey{}), std::nullopt);
}

TEST_F(Store, EveryRecordTypeSurvivesReopening) {
  const std::string injection_text = "'); DROP TABLE items; --";
  const ScriptCursor cursor{.current_statement = {"mara/entry", LineId{~0ULL}},
                            .displayed_step = {DisplayedLine{LineId{3}}}};
  const Character ada{
      AccountId{1},
      "Ada",
      {"field", {1, 2}, Heading::west, {~0ULL}, ActiveConversation{{"mara", "work"}, "Talk"}},
      {{"coins", 5}},
      {{"$flag", true}, {"$number", 1.0F}, {"$text", "1"}, {injection_text, injection_text}},
      {{{"mara", "work"}, cursor}},
      {{"odo", "supper"}},
      {{"box", {false, true, Ticks{9}, {}, "patrol"}},
       {"day", {.location = {{ObjectLocation::Kind::slotted, "field", {-3, 4}, "altar"}}}}},
      {{"sacks", {QuestState::Phase::active, 1, {{"talk odo/odo", 1}}, {{"flour", 2}}, "kind", 3}}},
      {{"stall/bread", {2, Ticks{7}}}},
      {{"bram", {2, 3, 4, true, false, "bram"}}},
      {{injection_text, true}}};
  db::Job job{.changes = {{ada.account, ada.character_state}}};
  const auto add_rows = [&]<class T>(const T& table) {
    for (const auto& row : table) {
      job.changes.push_back({ada.account, TableRow<T>{row}});
    }
  };
  add_rows(ada.items);
  add_rows(ada.variables);
  add_rows(ada.script_cursors);
  add_rows(ada.dialogs);
  add_rows(ada.entity_states);
  add_rows(ada.quests);
  add_rows(ada.stock_states);
  add_rows(ada.party);
  add_rows(ada.ignored_players);
  {
    db::Store store = open_store();
    sign_in(store, "Ada", CryptoKey{1});
    store.commit({{job}});
  }

  db::Store store = open_store();

  EXPECT_EQ(load_character(store, ada.account), ada);
}

TEST_F(Store, ANameBelongsToTheFirstKeyInAnyLetterCase) {
  db::Store store = open_store();

  EXPECT_EQ(sign_in(store, "Ada", CryptoKey{1}), AccountId{1});
  EXPECT_EQ(sign_in(store, "ada", CryptoKey{1}), AccountId{1});
  EXPECT_EQ(sign_in(store, "ADA", CryptoKey{2}), std::nullopt);
}

TEST_F(Store, AJobThatFailsHalfwayChangesNothing) {
  db::Store store = open_store();
  const AccountId ada = sign_in(store, "Ada", CryptoKey{1}).value();
  const db::Job job{
      .changes = {{ada, TableRow<Items>{"coins", 5}}, {ada, TableRow<Items>{"flour", -1}}}};

  EXPECT_THROW(store.commit({{job}}), SQLite::Exception);

  EXPECT_THAT(load_character(store, ada).items, testing::IsEmpty());
}

TEST_F(Store, TheLedgerPrunesOnlyExpiredRows) {
  {
    db::Store store = open_store();
    const AccountId ada = sign_in(store, "Ada", CryptoKey{1}).value();
    store.commit({{db::Job{
        .changes = {{ada, LedgerEntry{"sword", 1, 1}}, {ada, LedgerEntry{"sword", -1, 0}}}}}});
  }
  open_database().exec("UPDATE ledger SET at = at - 86400 * (92 - id) + 60");

  open_store().commit({});

  EXPECT_THAT(
      db::read_ledger(path, "ada", "sword"),
      testing::ElementsAre(testing::FieldsAre(testing::_, "sword", -1, 0, LedgerReason{}, 1)));
}

TEST_F(Store, KeepsItsInitialKeyAndSeedWithOwnerOnlyPermissions) {
  std::ignore = open_store();

  db::Store store{path, CryptoKey{9}, 9};

  EXPECT_EQ(store.get_secret_key(), CryptoKey{1});
  EXPECT_EQ(store.load_world().seed, 2);
  EXPECT_EQ(std::filesystem::status(path).permissions(), std::filesystem::perms{0600});
}

TEST_F(Store, ANewerDatabaseIsRejectedAndUnmodified) {
  std::ignore = open_store();
  open_database().exec("PRAGMA user_version = 999");

  expect_rejected_and_unmodified("newer Hearsay");
}

TEST_F(Store, ACorruptDatabaseIsRejectedAndUnmodified) {
  std::ignore = open_store();
  temporary_directory.write("world.db", read_text(path).replace(4096, 4096, 4096, 'x'));

  expect_rejected_and_unmodified("damaged");
}

TEST_F(Store, AMigrationKeepsTheRowsAndLeavesABackup) {
  std::ignore = open_store();
  std::vector<const char*> migrations{db::get_migrations().begin(), db::get_migrations().end()};
  migrations.push_back("ALTER TABLE world ADD COLUMN weather TEXT DEFAULT 'fair'");
  SQLite::Database database = open_database();

  db::migrate_database(database, migrations);

  EXPECT_EQ(database.execAndGet("SELECT weather FROM world").getString(), "fair");
  db::Store backup{path + ".version-" + std::to_string(migrations.size() - 1), {}, 0};
  EXPECT_EQ(backup.get_secret_key(), CryptoKey{1});
}

TEST_F(Store, AnEntityDisabledInTheFirstSchemaStaysDisabled) {
  {
    SQLite::Database old_database{path, SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE};
    db::migrate_database(old_database, db::get_migrations().first(1));
    old_database.exec("INSERT INTO variables VALUES (0, 'bell//enabled', 0)");
  }

  const SavedWorld world = open_store().load_world();

  EXPECT_EQ(world.entity_states, (EntityStates{{"bell", {false}}}));
  EXPECT_THAT(world.variables, testing::IsEmpty());
}

TEST_F(Store, AFailedMigrationChangesNothing) {
  std::ignore = open_store();
  std::vector<const char*> migrations{db::get_migrations().begin(), db::get_migrations().end()};
  migrations.insert(migrations.end(), {"DELETE FROM world", "this is not SQL"});
  SQLite::Database database = open_database();

  EXPECT_THROW(db::migrate_database(database, migrations), SQLite::Exception);

  EXPECT_EQ(database.execAndGet("SELECT count(*) FROM world").getInt(), 1);
}

}  // namespace
}  // namespace hearsay::test
