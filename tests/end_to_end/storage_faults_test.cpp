#include <csignal>

#include <SQLiteCpp/SQLiteCpp.h>

#include "db/sqlite/store.h"
#include "shared/core/files.h"
#include "tests/end_to_end/hosted_world.h"
#include "tests/harness/wait_until.h"

namespace hearsay::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class StorageFaults : public HostedWorld {
 protected:
  // Makes `player` press the A button `count` times, and returns the last displayed coin balance.
  static int press_button_repeatedly(BotProcess& player, int count) {
    int coins = 0;
    for (int press = 0; press < count; ++press) {
      coins = player.run_command("press a")["coins"].asInt();
    }
    return coins;
  }

  static int read_saved_coins(const std::string& file) {
    return SQLite::Database{file}.execAndGet("SELECT sum(count) FROM items").getInt();
  }

  // Calls `inject_fault` while a server runs and a player has 10 coins. Returns the server's
  // standard error.
  std::string run_with_fault(const std::function<void()>& inject_fault) {
    ServerProcess server{world_directory, data_directory};
    BotProcess ada{server.address, "ada", profile_directory};
    EXPECT_EQ(press_button_repeatedly(ada, 3), 10);

    inject_fault();
    ada.write_input("press a\n");
    const ProcessResult result = server.wait_for_exit();

    EXPECT_EQ(result.exit_code, 1);
    EXPECT_TRUE(
        wait_until([&] { return ada.read_error_output().contains("because it cannot save"); }));
    ada.send_signal(SIGKILL);
    EXPECT_THAT(ada.wait_for_exit().output, Not(HasSubstr(R"("coins":15)")));
    return result.error_output;
  }
};

TEST_F(StorageFaults, MissingDatabaseErrorNamesTheNewestBackup) {
  ServerProcess{world_directory, data_directory}.stop();
  for (const char* name : {"world-20260102T000000Z.db", "world-20260101T000000Z.db"}) {
    expect_admin_success({"backup", data_directory + "/backups/" + name});
  }
  fs::remove(database_path);

  const ProcessResult result = run_process({hearsay_path, "serve", world_directory, "--data",
                                            data_directory, "--listen", "127.0.0.1:0"});

  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.error_output,
              HasSubstr("restore " + data_directory + "/backups/world-20260102T000000Z.db"));
  EXPECT_FALSE(fs::exists(database_path));
}

TEST_F(StorageFaults, NewDataDirectoryRejectsAnotherWorldsBackups) {
  const std::string backup = temporary_directory.write("backups/world-20260101T000000Z.db", "");

  const ProcessResult result =
      run_process({hearsay_path, "serve", world_directory, "--data", data_directory, "--listen",
                   "127.0.0.1:0", "--backup-folder", temporary_directory / "backups"});

  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.error_output, HasSubstr(backup));
}

TEST_F(StorageFaults, ADeletedDatabaseStopsTheServerAndIsRecovered) {
  const std::string error_output = run_with_fault([&] { fs::remove(database_path); });

  const std::size_t path_start = error_output.find(database_path + ".recovered-");
  ASSERT_NE(path_start, std::string::npos) << error_output;
  EXPECT_EQ(read_saved_coins(
                error_output.substr(path_start, error_output.find(',', path_start) - path_start)),
            10);
}

TEST_F(StorageFaults, DeletedWriteAheadLogStopsTheServerWithoutDataLoss) {
  EXPECT_THAT(run_with_fault([&] { fs::remove(database_path + "-wal"); }),
              HasSubstr("was deleted"));
  EXPECT_EQ(read_saved_coins(database_path), 10);
}

TEST_F(StorageFaults, AReplacedDatabaseStopsTheServerAndIsLeftIntact) {
  const std::string backup = temporary_directory / "backup.db";
  const auto overwrite_in_place = [&] {
    fs::copy_file(backup, database_path, fs::copy_options::overwrite_existing);
  };
  const auto replace_by_rename = [&] { write_private_file(database_path, read_file(backup)); };

  for (const std::function<void()>& replace_database :
       {std::function<void()>{overwrite_in_place}, {replace_by_rename}}) {
    fs::remove_all(data_directory);
    fs::remove_all(profile_directory);
    EXPECT_THAT(run_with_fault([&] {
                  expect_admin_success({"backup", backup});
                  replace_database();
                }),
                HasSubstr("was deleted or replaced"));
    EXPECT_EQ(read_text(database_path), read_text(backup));
    EXPECT_FALSE(fs::exists(database_path + "-wal"));
  }
}

TEST_F(StorageFaults, AnOlderCopyOfTheSameFileIsDetected) {
  db::Store store{temporary_directory / "world.db", CryptoKey{1}, 2};
  const auto commit_and_checkpoint = [&] {
    store.commit({{db::Job{}}});
    SQLite::Database{temporary_directory / "world.db", SQLite::OPEN_READWRITE}.exec(
        "SELECT * FROM world; PRAGMA wal_checkpoint");
  };
  run_process({"cp", temporary_directory / "world.db", temporary_directory / "old.db"});
  for (int count = 0; count < 3; ++count) {
    ASSERT_NO_THROW(commit_and_checkpoint());
  }

  run_process({"cp", temporary_directory / "old.db", temporary_directory / "world.db"});

  EXPECT_THROW(store.commit({{db::Job{}}}), db::StorageError);
}

TEST_F(StorageFaults, ACleanStopLeavesEverythingInTheMainFile) {
  for (const char* sql : {"SELECT * FROM world", "BEGIN; SELECT * FROM world"}) {
    ServerProcess server{world_directory, data_directory};
    SQLite::Database other_connection{database_path};
    other_connection.exec(sql);
    BotProcess ada{server.address, "ada", temporary_directory / sql};
    const int coins = press_button_repeatedly(ada, 5);

    EXPECT_EQ(server.stop().exit_code, 0);

    run_process({"cp", database_path, temporary_directory / "copy.db"});
    EXPECT_EQ(read_saved_coins(temporary_directory / "copy.db"), coins) << sql;
    fs::remove_all(data_directory);
  }
}

TEST_F(StorageFaults, ServerWaitsForAnExternalWriteLock) {
  ServerProcess server{world_directory, data_directory};
  SQLite::Database other_connection{database_path, SQLite::OPEN_READWRITE, 60'000};
  other_connection.exec("BEGIN IMMEDIATE");
  BotProcess ada{server.address, "ada", profile_directory};
  ASSERT_TRUE(wait_until([&] { return server.read_error_output().contains("write lock"); }));

  other_connection.exec("ROLLBACK");

  EXPECT_EQ(press_button_repeatedly(ada, 2), 5);
  EXPECT_EQ(server.stop().exit_code, 0);
}

TEST_F(StorageFaults, ShutdownTimesOutOnAWriteLock) {
  ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  ada.run_command("look");
  SQLite::Database other_connection{database_path, SQLite::OPEN_READWRITE, 60'000};
  other_connection.exec("BEGIN IMMEDIATE");

  EXPECT_THAT(server.stop().error_output, HasSubstr("database is locked"));
}

TEST_F(StorageFaults, OrphanedRecordsAreReportedByReloadAndServe) {
  constexpr const char* expected_report =
      R"(the item "flour" is gone, which orphans 1 saved record)";
  ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  ada.run_command("look");
  expect_admin_success({"give", "ada", "flour"});
  fs::remove(world_directory + "/items.toml");

  EXPECT_THAT(run_admin({"reload"}).output, HasSubstr(expected_report));
  server.stop();
  const ServerProcess second_server{world_directory, data_directory};
  EXPECT_TRUE(
      wait_until([&] { return second_server.read_error_output().contains(expected_report); }));
}

}  // namespace
}  // namespace hearsay::test
