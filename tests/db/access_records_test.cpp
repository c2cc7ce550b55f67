// Tests account erasure, and the access records that a restore preserves.

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>

#include "db/accounts/account_repository.h"
#include "db/reports/ledger_report.h"
#include "db/sqlite/backup.h"
#include "db/sqlite/store.h"
#include "db/tables/ledger_writer.h"
#include "shared/messages/localized_strings.h"
#include "tests/harness/directories.h"

namespace hearsay::test {
namespace {

using db::SignInError;
using testing::HasSubstr;

class AccessRecords : public testing::Test {
 protected:
  db::SignInResult sign_in(const std::string& name, CryptoKey key,
                           const std::string& subject = "") {
    db::SignInRequest request{.name = name, .key = key};
    if (!subject.empty()) {
      request.identity = {subject, std::time(nullptr) + 600};
    }
    return store->commit({{db::Job{.sign_ins = {request}}}}).at(0).sign_in_results.at(0);
  }

  AccountId create_account(const std::string& name, CryptoKey key,
                           const std::string& subject = "") {
    return sign_in(name, key, subject).account.value();
  }

  void run_task(const db::AccountTask& task) {
    store->commit({{db::Job{.account_tasks = {task}}}});
  }
  void save_changes(std::vector<RecordChange> changes) {
    store->commit({{db::Job{std::move(changes)}}});
  }

  Character load_character(AccountId account) {
    return store->commit({{db::Job{.loads = {{0, account}}}}})
        .at(0)
        .load_results.at(0)
        .character.value();
  }

  void begin_erasure(const Redaction& redaction) {
    run_task(
        [&](db::AccountRepository& accounts) { accounts.get_eraser().begin_erasure(redaction); });
  }

  // Runs erasure slices until none is pending. Returns the number of commits.
  int complete_erasure() {
    int commit_count = 0;
    for (; store->has_pending_erasure(); ++commit_count) {
      run_task([](db::AccountRepository& accounts) { accounts.get_eraser().run_slice(); });
    }
    return commit_count;
  }

  void reopen_store() { store.emplace(path, CryptoKey{1}, 2); }

  void restore_backup(const std::string& backup) {
    store.reset();
    db::restore_backup(backup, path,
                       temporary_directory / ("aside" + std::to_string(++restore_count)));
    reopen_store();
  }

  std::string create_backup(const std::string& name) {
    db::create_backup(path, temporary_directory / name);
    return temporary_directory / name;
  }

  TemporaryDirectory temporary_directory;
  std::string path = temporary_directory / "world.db";
  std::optional<db::Store> store{std::in_place, path, CryptoKey{1}, 2};
  int restore_count = 0;
};

TEST_F(AccessRecords, ARestoreKeepsBansRevocationsAndErasures) {
  const AccountId revoked_account = create_account("ada", {1});
  const AccountId banned_account = create_account("ben", {2});
  const AccountId erased_account = create_account("Cyprian", {3});
  const AccountId unbanned_account = create_account("dee", {4});
  run_task([&](db::AccountRepository& accounts) { accounts.ban({unbanned_account}, "", {}); });
  const std::string backup = create_backup("backup.db");
  const AccountId newer_account = create_account("eve", {5}, "login-5");
  run_task([&](db::AccountRepository& accounts) {
    accounts.revoke_keys(revoked_account, {});
    accounts.ban({banned_account}, "", {});
    accounts.ban({newer_account}, "", {});
    accounts.unban({unbanned_account});
  });
  begin_erasure({erased_account, "Cyprian"});

  // The second restore verifies that the first restore also preserved the access records.
  restore_backup(backup);
  restore_backup(backup);

  EXPECT_THAT(read_text(path), Not(HasSubstr("Cyprian")));
  EXPECT_EQ(sign_in("ada", {1}).account, std::nullopt);
  EXPECT_EQ(sign_in("ben", {2}).error, SignInError::banned);
  EXPECT_EQ(sign_in("dee", {4}).account, unbanned_account);
  EXPECT_EQ(sign_in("other", {5}).error, SignInError::banned);
  EXPECT_EQ(sign_in("other", {6}, "login-5").error, SignInError::banned);
  EXPECT_GT(create_account("Cyprian", {7}), newer_account);
}

TEST_F(AccessRecords, AnErasureKeepsABanOnTheLoginId) {
  const AccountId account = create_account("ada", {1}, "login-1");
  run_task([&](db::AccountRepository& accounts) { accounts.ban({account}, "", {}); });

  begin_erasure({account, "ada"});
  complete_erasure();

  EXPECT_EQ(sign_in("other", {2}, "login-1").error, SignInError::banned);
  run_task([&](db::AccountRepository& accounts) { accounts.unban({.subject = "login-1"}); });
  EXPECT_NE(sign_in("other", {2}, "login-1").account, std::nullopt);
}

TEST_F(AccessRecords, AnErasureRedactsOtherPlayersRecordsAndResumesAfterARestart) {
  const AccountId account = create_account("Cyprian", {1});
  const AccountId other_account = create_account("ben", {2});
  const ScriptCursor cursor{
      .displayed_step = {DisplayedLine{.values = {mark_untranslatable("Cyprian")}}}};
  save_changes({{AccountId::world, TableRow<Variables>{"$world_champion", "Sir Cyprian"}},
                {other_account, TableRow<Variables>{"$town", "Cyprianople"}},
                {other_account, TableRow<ScriptCursors>{{"mara", "gossip"}, cursor}},
                {other_account, TableRow<EventLists>{{EventListKey::Kind::topic},
                                                     {{.id = {account}, .player = "Cyprian"}}}}});

  begin_erasure({account, "Cyprian"});
  EXPECT_EQ(sign_in("Cyprian", {3}).account, std::nullopt);
  reopen_store();
  complete_erasure();

  const Character character = load_character(other_account);
  EXPECT_EQ(store->load_world().variables.at("$world_champion"), Value{"Sir someone"});
  EXPECT_EQ(character.variables.at("$town"), Value{"Cyprianople"});
  EXPECT_EQ(character.script_cursors.begin()->second.displayed_step.line->values.at(0),
            Value{mark_untranslatable("someone")});
  EXPECT_THAT(character.event_lists.begin()->second, testing::IsEmpty());
}

TEST_F(AccessRecords, AnErasureKeepsANameThatAlsoOccursInTheContent) {
  const AccountId account = create_account("north", {1});
  save_changes({{AccountId::world, TableRow<Variables>{"$world_wind", "north"}}});

  begin_erasure({account, "north", true});
  complete_erasure();

  EXPECT_EQ(store->load_world().variables.at("$world_wind"), Value{"north"});
}

TEST_F(AccessRecords, ALongLedgerIsErasedOverManyCommits) {
  const AccountId account = create_account("ada", {1});
  SQLite::Database database{path, SQLite::OPEN_READWRITE};
  database.exec(
      "WITH RECURSIVE s(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM s WHERE i < 100000)"
      " INSERT INTO ledger (account, item, change, balance, cause, other)"
      " SELECT 1, 'coins', 1, i, 'traded', 'ben' FROM s");

  begin_erasure({account, "ada"});

  EXPECT_GT(complete_erasure(), 3);
  EXPECT_EQ(database.execAndGet("SELECT count(*) FROM ledger").getInt(), 0);
}

TEST_F(AccessRecords, TheLedgerMergesEntriesPastTheDailyLimit) {
  constexpr int entry_count = 3 * db::max_daily_ledger_rows;
  const AccountId account = create_account("ada", {1});
  store->set_clock([] { return std::time(nullptr) / 86'400 * 86'400; });
  std::vector<RecordChange> changes;
  for (ItemCount balance = 1; balance <= entry_count; ++balance) {
    changes.push_back({account, LedgerEntry{"coins", 1, balance, {"traded", "ben"}}});
  }

  save_changes(changes);

  const std::vector<db::LedgerLine> lines = db::read_ledger(path, "ada", "");
  ASSERT_EQ(lines.size(), db::max_daily_ledger_rows + 1);
  EXPECT_EQ(lines.back().delta, entry_count - db::max_daily_ledger_rows);
  EXPECT_EQ(lines.back().entry_count, entry_count - db::max_daily_ledger_rows);
  EXPECT_EQ(lines.back().balance, entry_count);
}

}  // namespace
}  // namespace hearsay::test
