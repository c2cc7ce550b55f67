#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Chat : public testing::Test {
 protected:
  Chat() { cy.run_command("goto 35 35"); }

  static std::vector<std::string> receive_chat_lines(TestClient& player) {
    player.refresh_view();
    std::vector<std::string> texts;
    for (const ChatLine& line : player.get_connection().get_replica().drain_chat_lines()) {
      texts.push_back(line.speaker + ": " + line.text);
    }
    return texts;
  }

  TestServer server{TestWorld{40}};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  TestClient cy = server.connect_client("Cy Lee");
};

TEST_F(Chat, AMessageReachesNearbyPlayersEveryoneOrOneRecipient) {
  ada.run_commands({"say near", "shout far {0}", R"(tell "cy lee" psst)"});

  EXPECT_THAT(receive_chat_lines(ben), ElementsAre("ada: near", "ada: far {0}"));
  EXPECT_THAT(receive_chat_lines(cy), ElementsAre("ada: far {0}", "ada: psst"));
  EXPECT_EQ(ada.run_command("tell dan hi"), "refused: There is nobody here of that name.");
}

TEST_F(Chat, AFloodAndControlCharactersAreRejected) {
  EXPECT_EQ(ada.run_command("say a\x1b[2Jb"), "refused: That message cannot be sent.");
  ada.run_commands({"say 1", "say 2", "say 3", "say 4", "say 5"});

  EXPECT_EQ(ada.run_command("say 6"), "refused: That is too soon.");
  ada.run_commands({"wait 2", "say 7"});
}

TEST_F(Chat, AnIgnoredPlayersMessagesAreFilteredEvenAfterARestart) {
  ben.run_commands({"ignore ADA"});
  server.crash_and_restart();

  ada.run_commands({"say one", "tell ben two", "trade ben"});
  EXPECT_THAT(receive_chat_lines(ben), IsEmpty());

  ben.run_commands({"unignore ada"});
  ada.run_commands({"say three"});
  EXPECT_THAT(receive_chat_lines(ben), ElementsAre("ada: three"));
}

}  // namespace
}  // namespace hearsay::test
