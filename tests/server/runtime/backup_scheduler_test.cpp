#include "server/runtime/backup_scheduler.h"

#include <gmock/gmock.h>

#include "db/sqlite/backup.h"
#include "db/sqlite/store.h"
#include "tests/harness/directories.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class Backups : public testing::Test {
 protected:
  void run_scheduler_at(std::chrono::minutes time) const {
    runtime::create_backup_if_due(policy,
                                  std::chrono::sys_days{std::chrono::year{2027} / 1 / 1} + time);
  }

  [[nodiscard]] std::vector<std::string> list_backup_names() const {
    std::vector<std::string> names;
    for (const std::filesystem::path& file : list_files(policy.directory, "")) {
      names.push_back(file.filename());
    }
    return names;
  }

  TemporaryDirectory temporary_directory;
  db::Store store{temporary_directory / "world.db", CryptoKey{1}, 2};
  runtime::BackupPolicy policy{temporary_directory / "world.db", temporary_directory / "backups",
                               60min, 2};
};

TEST_F(Backups, ABackupIsCreatedEachIntervalAndOnlyScheduledBackupsArePruned) {
  temporary_directory.write("backups/before-the-update.db", "");
  temporary_directory.write("backups/world-20260101T000000Z.db.0badf00d.draft", "");

  for (const auto time : {0min, 59min, 60min, 61min, 130min}) {
    run_scheduler_at(time);
  }

  EXPECT_THAT(list_backup_names(), ElementsAre("before-the-update.db", "world-20270101T010000Z.db",
                                               "world-20270101T021000Z.db"));
  EXPECT_EQ(std::filesystem::status(policy.directory / list_backup_names().back()).permissions(),
            std::filesystem::perms{0600});
}

TEST_F(Backups, ABackupThatWouldFillTheDiskFailsAndPrunesNothing) {
  run_scheduler_at(0min);
  policy.max_backup_count = 1;
  policy.reserve_bytes = 1ULL << 60;

  EXPECT_THAT([&] { run_scheduler_at(60min); },
              ThrowsMessage<std::runtime_error>(HasSubstr("bytes are free")));
  EXPECT_THAT(list_backup_names(), ElementsAre("world-20270101T000000Z.db"));
}

TEST_F(Backups, TheDatabaseIsNeverItsOwnBackup) {
  EXPECT_THROW(db::create_backup(policy.database_path, temporary_directory / "./world.db"),
               std::runtime_error);
  EXPECT_THROW(db::create_backup(policy.database_path, temporary_directory / "world.db-wal"),
               std::runtime_error);
}

TEST_F(Backups, AnInvalidBackupIsNotRestored) {
  db::create_backup(policy.database_path, temporary_directory / "good.db");
  const std::string valid_bytes = read_text(temporary_directory / "good.db");
  std::string newer_version_bytes = valid_bytes;
  newer_version_bytes.at(63) = 99;  // Byte 63 is the low byte of SQLite's user version.
  const std::string database = temporary_directory.write("data/world.db", "as it was");

  for (const std::string& invalid_bytes :
       {std::string{}, valid_bytes.substr(0, valid_bytes.size() / 2), newer_version_bytes,
        valid_bytes.substr(0, 4096) + std::string(valid_bytes.size() - 4096, 'x')}) {
    EXPECT_THROW(db::restore_backup(temporary_directory.write("bad.db", invalid_bytes), database,
                                    database + ".old"),
                 std::runtime_error);
    EXPECT_EQ(list_files(temporary_directory / "data", "").size(), 1);
    EXPECT_EQ(read_text(database), "as it was");
  }
}

}  // namespace
}  // namespace hearsay::test
