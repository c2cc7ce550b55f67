// Backward compatibility tests: data stored by a release must be readable by every later release.
// Each directory in tests/released was written by the release that it is named after, and is never
// modified.

#include "server/recording/format/file_format.h"
#include "shared/core/files.h"
#include "tests/end_to_end/hosted_world.h"

namespace hearsay::test {
namespace {

namespace fs = std::filesystem;

class ReleasedFormats : public HostedWorld, public testing::WithParamInterface<const char*> {
 protected:
  ReleasedFormats() {
    fs::copy(get_source_directory() / "tests/released" / GetParam(), data_directory,
             fs::copy_options::recursive);
    recording_path = list_files(data_directory + "/recordings", ".rec").at(0);

    // The recording contains that release's version of the sample town.
    fs::remove_all(world_directory);
    for (const auto& [name, bytes] : recording::Reader{recording_path}.load_sources()) {
      write_file(fs::path{world_directory} / name, bytes);
    }
  }

  void expect_released_export() {
    Json::Value actual_export = parse_json(run_admin({"export", "ada"}).output);
    actual_export["character"]["minutes_away"] = 0;
    EXPECT_EQ(actual_export, parse_json(read_text(data_directory + "/export-ada.json")));
  }

  void expect_released_views(const std::string& served_world) {
    const Json::Value views = parse_json(read_text(data_directory + "/views.json"));
    const ServerProcess server{served_world, data_directory};
    for (const std::string& name : views.getMemberNames()) {
      const Json::Value view =
          BotProcess{server.address, name, data_directory + "/profile"}.run_command("look");
      for (const std::string& key : views[name].getMemberNames()) {
        EXPECT_EQ(view[key], views[name][key]) << name << ' ' << key;
      }
    }
  }

  fs::path recording_path;
};

TEST_P(ReleasedFormats, TheExportIsTheSameBeforeAndAfterMigration) {
  expect_released_export();
  ServerProcess{world_directory, data_directory}.stop();
  expect_released_export();
}

TEST_P(ReleasedFormats, PlayersJoinWithTheirProfileAndReceiveTheReleasedViews) {
  expect_released_views(world_directory);
}

TEST_P(ReleasedFormats, ViewsAreUnchangedInTheCurrentSampleTown) {
  expect_released_views(get_source_directory() / "server/worlds/town");
}

TEST_P(ReleasedFormats, TheDatabaseCanBeRestored) {
  fs::copy(database_path, temporary_directory / "backup.db");
  expect_admin_success({"restore", temporary_directory / "backup.db"});
  expect_released_export();
}

TEST_P(ReleasedFormats, TheRecordingReplays) {
  const ProcessResult result = run_process({hearsay_path, "replay", recording_path});
  EXPECT_EQ(result.exit_code, 0) << result.output << result.error_output;
}

INSTANTIATE_TEST_SUITE_P(Releases, ReleasedFormats, testing::Values("0.1.0"));

}  // namespace
}  // namespace hearsay::test
