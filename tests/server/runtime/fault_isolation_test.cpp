#include <future>

#include <SQLiteCpp/SQLiteCpp.h>
#include <gmock/gmock.h>

#include "db/accounts/account_repository.h"
#include "server/runtime/background_queue.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

class CorruptRow : public testing::TestWithParam<std::pair<const char*, const char*>> {};

TEST_P(CorruptRow, RejectsOnlyThatAccountAndLogsItsTable) {
  const auto [table, sql] = GetParam();
  const TemporaryDirectory directory;
  client::Profile profile;
  TestServer server{
      create_world_with_yarn("One.\nTwo.").load_content(), {}, {}, directory / "world.db"};
  ASSERT_EQ(server.try_join({"ada"}, profile), "");
  TestClient ben = server.connect_client("ben");
  SQLite::Database{directory / "world.db", SQLite::OPEN_READWRITE}.exec(sql);

  EXPECT_EQ(server.try_join({"ada"}, profile), phrase::character_corrupt);

  EXPECT_THAT(server.get_log(), HasSubstr(std::string{"account 1 in the table \""} + table));
  EXPECT_THAT(
      server.run_admin_command({{"command", "inspect"}, {"player", "ada"}})["error"].asString(),
      HasSubstr(table));
  EXPECT_EQ(ben.press_a(), "One.");
}

INSTANTIATE_TEST_SUITE_P(
    Tables, CorruptRow,
    testing::Values(
        std::pair{"places", "INSERT INTO places VALUES (1, 'mara', 'mara', '', 0, x'ffffff')"},
        std::pair{"quests", "INSERT INTO quests VALUES (1, 'q', 'active', 0, '', 0, x'05', x'')"},
        std::pair{"memories", "INSERT INTO memories VALUES (1, 99, '', x'00')"},
        std::pair{"party", "INSERT INTO party VALUES (1, 'x', -7, 0, 0, 0, 0, '')"},
        std::pair{"items", "INSERT INTO items VALUES (1, 'coins', 99999999999)"},
        std::pair{"variables", "INSERT INTO variables VALUES (1, '$x', x'ff')"}),
    [](const auto& test) { return test.param.first; });

TEST(InternalErrors, ACheckNamesItsSourceLocation) {
  const int count = 1;
  EXPECT_THAT([&] { HEARSAY_CHECK(count == 2); },
              ThrowsMessage<InternalError>(testing::ContainsRegex(
                  "fault_isolation_test.cpp:[0-9]+: check failed: count == 2")));
}

TEST(InternalErrors, ABugInTheSimulationNamesTheTickAndTheInput) {
  const auto step_with_bug = [](World& world, const Content& content, std::span<const Input> inputs,
                                Output& out) {
    for (auto& [account, player] : world.players) {
      player.character.character_state.conversation.reset();
    }
    sim::step(world, content, inputs, out);
  };
  TestServer server{create_world_with_yarn("One.\nTwo."), {}, {.step = step_with_bug}};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  EXPECT_THAT(
      [&] { ada.press_a(); },
      ThrowsMessage<InternalError>(testing::ContainsRegex(
          "at tick [0-9]+, in the input hearsay::DialogueResponse .*step.* from account 1")));
}

TEST(InternalErrors, AnInvalidStatementIsNotAStorageError) {
  db::Store store{db::Store::in_memory_path, CryptoKey{1}, 2};

  EXPECT_THROW(store.commit({{db::Job{{{AccountId{1}, TableRow<Items>{"coins", -1}}}}}}),
               SQLite::Exception);
}

TEST(StalledRecordingDisk, StopsTheRecordingAndNotTheWorld) {
  const TemporaryDirectory directory;
  runtime::BackgroundQueue queue{2000};
  std::promise<void> disk_recovery;
  queue.try_post([future = disk_recovery.get_future().share()] { future.wait(); }, 1);
  TestServer server{
      create_world_with_yarn("One."),
      {},
      {.recording_directory = directory / "recordings",
       .recording_executor = std::bind_front(&runtime::BackgroundQueue::try_post, &queue)}};
  TestClient ada = server.connect_client("ada");

  server.advance_time(60s);

  EXPECT_EQ(ada.press_a(), "One.");
  EXPECT_THAT(server.get_log(), HasSubstr("recording has stopped: the write queue is full"));
  disk_recovery.set_value();
  EXPECT_TRUE(queue.wait_until_idle(60s));
}

}  // namespace
}  // namespace hearsay::test
