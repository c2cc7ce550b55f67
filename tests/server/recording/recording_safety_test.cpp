#include <gmock/gmock.h>

#include "server/recording/replay/replay.h"
#include "shared/core/binary_serializer.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class RecordingSafety : public testing::Test {
 protected:
  std::vector<fs::path> list_recordings() { return list_files(directory, ".rec"); }

  TemporaryDirectory temporary_directory;
  fs::path directory = temporary_directory / "recordings";
};

TEST_F(RecordingSafety, PrivateChatIsDeliveredButNotRecorded) {
  const TestWorld world;
  TestServer server{world, {}, {.recording_directory = directory}};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ada.run_commands({"say everyone may know", "tell ben the secret is 4711"});
  EXPECT_THAT(ada.run_command("tell absent another secret"), testing::StartsWith("refused"));
  EXPECT_THAT(ben.get_report()["chat"].toStyledString(), HasSubstr("the secret is 4711"));
  server.stop_server();

  std::string recorded_text;
  for (recording::Reader reader{list_recordings().at(0)};
       const auto record = reader.read_record();) {
    recorded_text += to_string_view(binary::encode(*record));
  }
  EXPECT_THAT(recorded_text, AllOf(HasSubstr("everyone may know"), Not(HasSubstr("secret"))));
  recording::Reader reader{list_recordings().at(0)};
  const recording::ReplayResult result = recording::replay_recording(reader, *world.load_content());
  EXPECT_TRUE(result.is_exact);
  EXPECT_EQ(result.mismatch, std::nullopt);
}

TEST_F(RecordingSafety, ARenamedRecordingKeepsItsContent) {
  const auto record_world = [&](const std::string& line) {
    TestServer{create_world_with_yarn(line),
               {},
               {.recording_directory = directory, .retention = {.max_total_bytes = 1}}}
        .stop_server();
  };
  record_world("Old.");
  fs::rename(list_recordings().at(0), directory / "1_first_bug.rec");
  record_world("Old.");

  record_world("New.");

  ASSERT_EQ(list_recordings().size(), 2);
  EXPECT_THAT(to_string_view(
                  recording::Reader{directory / "1_first_bug.rec"}.load_sources().at("mara.yarn")),
              HasSubstr("Old."));
}

TEST_F(RecordingSafety, AClientThatFloodsAddsLittleToTheRecording) {
  TestServer server{TestWorld{},
                    {},
                    {.admission = {.is_input_throttled = true}, .recording_directory = directory}};
  TestClient ada = server.connect_client("ada");
  Random random{1};
  const auto send_random_chat = [&](Time duration) {
    for (const Time end = server.get_network().get_time() + duration;
         server.get_network().get_time() < end;) {
      std::string command = "say ";
      while (command.size() < max_chat_bytes) {
        command += static_cast<char>('a' + random.generate_below(26));
      }
      ada.run_command(command);
    }
    return fs::file_size(list_recordings().at(0));
  };

  const std::uintmax_t size_after_burst = send_random_chat(10s);
  const std::uintmax_t size_after_minute = send_random_chat(60s);

  EXPECT_LT(size_after_minute - size_after_burst, 60 * 500);
  EXPECT_EQ(ada.get_client().get_lost_connection_count(), 0);
}

}  // namespace
}  // namespace hearsay::test
