#include <gmock/gmock.h>

#include "tests/harness/process.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Tests a world that was written independently of the server.
class ExternalWorld : public testing::Test {
 protected:
  void SetUp() override {
    const auto external_data = find_external_test_data();
    if (!external_data) {
      GTEST_SKIP() << "HEARSAY_SHARED is not set";
    }
    world_directory = *external_data / "worlds/hamlet";
  }

  TemporaryDirectory temporary_directory;
  std::string world_directory;
};

TEST_F(ExternalWorld, QuestChestShopAndRecruitmentWork) {
  TestServer server{load_world_directory(world_directory)};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.converse_with("bram"), ElementsAre("I do not walk with strangers."));
  ada.converse_with("baker");
  ada.choose_option(1);
  ada.converse_with("miller");
  ada.use_entity("bin");
  EXPECT_EQ(ada.get_quest_status("sacks"), "ready");
  EXPECT_THAT(ada.converse_with("baker"), ElementsAre("Just in time!"));
  ada.converse_with("grocer");
  ada.run_commands({"buy bread 2", "sell bread 1"});
  ada.converse_with("bram");

  EXPECT_EQ(ada.get_report()["items"], parse_json(R"({"bread": 1})"));
  EXPECT_EQ(ada.get_coins(), 5);
  EXPECT_THAT(ada.get_party(), ElementsAre("bram"));
}

TEST_F(ExternalWorld, CrierAlternatesBetweenActionPoints) {
  TestServer server{load_world_directory(world_directory)};

  ASSERT_TRUE(server.wait_for_activity("crier", "using"));
  const std::string first_claim = server.inspect_npc("crier").claimed_point;
  ASSERT_TRUE(server.wait_for_activity("crier", "reaching"));
  ASSERT_TRUE(server.wait_for_activity("crier", "using"));

  EXPECT_THAT((std::array{first_claim, server.inspect_npc("crier").claimed_point}),
              testing::UnorderedElementsAre("stump", "bench"));
}

TEST_F(ExternalWorld, GossipReachesTheBakerThroughTheCrierButNotTheHermit) {
  TestServer server{load_world_directory(world_directory)};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ada.converse_with("bell");
  EXPECT_EQ(ben.converse_with("miller").front(), "I saw ada ring the bell.");
  server.advance_time(60s);

  EXPECT_EQ(ben.converse_with("baker").front(), "Crier says that ada rang the bell.");
  EXPECT_THAT(ada.converse_with("hermit"), testing::Not(testing::Contains(HasSubstr("bell"))));
}

TEST_F(ExternalWorld, AdminNpcReportsTheRoutine) {
  const ServerProcess server{world_directory, temporary_directory / "data"};
  const auto inspect_npc = [&](const std::string& npc) {
    return run_process(
        {get_program_path("hearsay"), "admin", "--data", temporary_directory / "data", "npc", npc});
  };

  EXPECT_THAT(inspect_npc("crier").output, HasSubstr("routine: rotate"));
  EXPECT_EQ(inspect_npc("cryer").exit_code, 1);
}

TEST_F(ExternalWorld, AdminLedgerReportsAnItemsHistory) {
  const ServerProcess server{world_directory, temporary_directory / "data"};
  BotProcess ada{server.address, "ada", temporary_directory / "profile"};
  for (const char* command : {"goto bin", "press a", "discard flour 1"}) {
    EXPECT_EQ(ada.run_command(command)["ok"], true);
  }

  const ProcessResult ledger_result =
      run_process({get_program_path("hearsay"), "admin", "--data", temporary_directory / "data",
                   "ledger", "ada", "flour"});

  EXPECT_THAT(ledger_result.output, HasSubstr(R"(+2 flour, leaving 2: found "bin")"));
  EXPECT_THAT(ledger_result.output, HasSubstr("-1 flour, leaving 1: discarded"));
}

}  // namespace
}  // namespace hearsay::test
