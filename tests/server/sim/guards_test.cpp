// Tests how a guard conflict affects a conversation. guarded_prize_test.cpp covers each form of
// guard.

#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;

void set_world_flag(TestServer& server, const std::string& name) {
  server.submit_input(RunCommand{AccountId::world, "set", {name, true}});
  server.advance_time(100ms);
}

TEST(GuardConflict, RewindsToTheConditionAndTakesTheOtherPath) {
  TestServer server{create_world_with_yarn(R"(<<declare $world_closed = false>>
<<if $world_closed>>
  We are closed.
  <<stop>>
<<endif>>
Come in.
<<give coins 5>>)")};
  TestClient ada = server.connect_client("ada");
  ASSERT_EQ(ada.press_a(), "Come in.");

  set_world_flag(server, "$world_closed");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("We are closed."));
  EXPECT_EQ(ada.get_coins(), 0);
}

TEST(GuardConflict, IsNotCausedByOwnWritesOrRandomValues) {
  TestServer server{create_world_with_yarn(R"(<<declare $world_stock = 1>>
<<give flour 1>>
<<if $world_stock < 1 or not has("flour", 1) or random() < 0>>
  <<stop>>
<<endif>>
<<set $world_stock -= 1>>
<<take flour 1>>
One.
Two.
<<give coins 5>>)")};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("One.", "Two."));
  EXPECT_EQ(ada.get_coins(), 5);
}

TEST(GuardConflict, IsNotCausedByAFinishedBlock) {
  TestServer server{create_world_with_yarn(R"(<<declare $world_rain = false>>
<<if not $world_rain>>
  Fine weather.
<<endif>>
One.
Two.)")};
  TestClient ada = server.connect_client("ada");
  ada.run_commands({"press a", "press a"});

  set_world_flag(server, "$world_rain");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Two."));
}

TEST(GuardConflict, DoesNotCancelAPurchaseUnlessItsClaimIsLost) {
  TestServer server{create_world_with_yarn(R"(<<declare $world_closed = false>>
<<give coins 5>>
<<if not $world_closed>>
  <<take coins 5>>
  Here.
  <<give flour 1>>
<<endif>>)")};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  set_world_flag(server, "$world_closed");
  ada.advance_conversation();

  EXPECT_EQ(ada.get_item_count("flour"), 1);
  EXPECT_EQ(ada.get_coins(), 0);
}

TEST(GuardConflict, DoesNotRepeatARewardThatFollowedTheCondition) {
  TestServer server{create_world_with_yarn(R"(<<declare $world_taken = false>>
<<if $world_taken>>
  <<if day() > 9>>
    <<stop>>
  <<endif>>
<<endif>>
<<give coins 5>>
Hello.
<<set $world_taken to true>>)")};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  set_world_flag(server, "$world_taken");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Hello."));
  EXPECT_EQ(ada.get_coins(), 5);
}

TEST(GuardConflict, ResetsAOnceBlockThatHasNotPaid) {
  TestServer server{create_world_with_yarn(R"(<<declare $world_closed = false>>
<<if not $world_closed>>
  <<once>>
    Welcome.
    <<give coins 5>>
  <<endonce>>
<<endif>>)")};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  set_world_flag(server, "$world_closed");
  ASSERT_THAT(ada.advance_conversation(), testing::IsEmpty());

  server.submit_input(RunCommand{AccountId::world, "set", {"$world_closed", false}});

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Welcome."));
  EXPECT_EQ(ada.get_coins(), 5);
}

TEST(GuardConflict, DoesNotAffectADialogThatWaitsForItsConditionToChange) {
  TestServer server{create_world_with_mara(R"({
    "entry": ["[not $world_found]Find it. @waiting !end", "Too late."],
    "waiting": ["[not $world_found]Still? @waiting !end", "Thanks. !set $world_found false"]})")};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  set_world_flag(server, "$world_found");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Thanks."));
}

class EntityGuard : public testing::TestWithParam<std::pair<Properties, std::string>> {};

TEST_P(EntityGuard, StopsASecondPlayerWhoIsAlreadyInTheScript) {
  auto [properties, claim_command] = GetParam();
  properties["script"] = "Altar";
  TestServer server{
      TestWorld{}
          .add_object("thing", "altar", {6, 5}, properties)
          .add_file("altar.yarn", "title: Altar\n---\n<<declare $world_taken = false>>\nYours.\n" +
                                      claim_command + "\n<<give coins 5>>\n===\n")};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ASSERT_EQ(ada.press_a(), "Yours.");
  ASSERT_EQ(ben.press_a(), "Yours.");

  ada.press_a();

  EXPECT_EQ(ben.press_a(), "");
  EXPECT_EQ(ada.get_coins(), 5);
  EXPECT_EQ(ben.get_coins(), 0);
}

INSTANTIATE_TEST_SUITE_P(Availability, EntityGuard,
                         testing::Values(std::pair{Properties{{"condition", "not $world_taken"}},
                                                   "<<set $world_taken to true>>"},
                                         std::pair{Properties{{"shared", "true"}},
                                                   "<<disable altar>>"}));

}  // namespace
}  // namespace hearsay::test
