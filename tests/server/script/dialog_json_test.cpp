#include <string>

#include <gmock/gmock.h>

#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(DialogJson, CommentsAByteOrderMarkAndCrlfAreAccepted) {
  TestServer server{create_world_with_mara(
      "\xef\xbb\xbf// Mara\r\n{\"entry\": [ /* first */ \"One.\",\r\n\r\n \"Two.\"]}\r\n")};

  EXPECT_THAT(server.connect_client("ada").advance_conversation(), ElementsAre("One.", "Two."));
}

TEST(DialogJson, TheTextEndsAtAJumpOrAnActionWithNoSpaceNeeded) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["Hi! Really!? !Ça va", "Bye!@entry!end"]})")};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Hi! Really!? !Ça va", "Bye!"));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Hi! Really!? !Ça va", "Bye!"));
}

TEST(DialogJson, ABackslashEscapesASpecialCharacter) {
  TestServer server{create_world_with_mara(R"({"entry": ["\\[aside] mara\\@mill \\!now"]})")};

  EXPECT_EQ(server.connect_client("ada").press_a(), "[aside] mara@mill !now");
}

TEST(DialogJson, ActionsRunLeftToRightAndOnlyTheFirstJumpCounts) {
  TestServer server{create_world_with_mara(R"({
    "entry": ["Go. !set x 1 @first !set x 2 @second"],
    "first": ["[x=2]First."], "second": ["Second."]})")};

  EXPECT_THAT(server.connect_client("ada").advance_conversation(), ElementsAre("Go.", "First."));
}

TEST(DialogJson, EachFormOfConditionIsTested) {
  TestServer server{create_world_with_mara(R"({"entry": [
    "Start. !set n 3 !set word blue !set zero 0 !set no false",
    "[n]n", "[not n]not n", "[unset]unset", "[zero]zero", "[no]no", "[not unset]not unset",
    "[word=blue]is", "[word!=blue]is not", "[not word=red]not red",
    "[n>2]more", "[n>3]too many", "[n<10]less", "[n<3]too few"]})")};

  EXPECT_THAT(server.connect_client("ada").advance_conversation(),
              ElementsAre("Start.", "n", "not unset", "is", "not red", "more", "less"));
}

TEST(DialogJson, AStringWithAFalseConditionIsSkippedBetweenOptions) {
  TestServer server{create_world_with_mara(
      R"({"entry": ["Pick.", "►A", "►[x]Hidden", "[x]Hidden line", "►B", "After."]})")};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.press_a(), "Pick. [A] [B]");
  EXPECT_EQ(ada.choose_option(1), "After.");
}

TEST(DialogJson, AVariableBelongsToItsDialogItsPlayerOrTheWorld) {
  const std::string reading_dialog =
      R"({"entry": ["[own]own", "[$mine]mine", "[$world_all]all", "End."]})";
  TestServer server{
      create_world_with_mara(R"({"entry": ["Set. !set own !set $mine !set $world_all"]})")
          .add_npc("odo", {12, 5}, reading_dialog)};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ada.advance_conversation();
  ada.run_command("goto odo");
  ben.run_command("goto odo");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("mine", "all", "End."));
  EXPECT_THAT(ben.advance_conversation(), ElementsAre("all", "End."));
}

TEST(DialogJson, TwoNpcsWithOneDialogKeepSeparateCursorsAndVariables) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["[not met]New. !set met", "Old. @entry !end"]})")
          .add_object("npc", "twin", {12, 5}, {{"dialogue", "mara"}})};
  TestClient ada = server.connect_client("ada");

  ada.advance_conversation();
  ada.run_command("goto twin");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("New.", "Old."));
}

TEST(DialogJson, AMoodIsSentWithItsLineAndOtherActionsWaitForTheResponse) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["Here. !give coins 2 !zoomin !sad", "Bye."]})")};
  TestClient ada = server.connect_client("ada");

  ada.press_a();
  EXPECT_THAT(ada.take_cues(), ElementsAre("sad"));
  EXPECT_EQ(ada.get_coins(), 0);

  ada.press_a();
  EXPECT_THAT(ada.take_cues(), ElementsAre("zoomin"));
  EXPECT_EQ(ada.get_coins(), 2);
}

TEST(DialogJson, TheOptionRunsFirstAndTheLinesJumpWins) {
  TestServer server{create_world_with_mara(R"({
    "entry": ["Pick. !set by line @line", "►A !set by option @option"],
    "line": ["[by=line]The line won."], "option": ["The option won."]})")};
  TestClient ada = server.connect_client("ada");

  ada.press_a();

  EXPECT_EQ(ada.choose_option(1), "The line won.");
}

TEST(DialogJson, OptionsCanComeWithNoLine) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["►A", "►B @b", "After."], "b": ["Bee."]})")};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.press_a(), "[A] [B]");
  EXPECT_EQ(ada.choose_option(2), "Bee.");
}

TEST(DialogJson, EndKeepsTheCursor) {
  TestServer server{create_world_with_mara(
      R"({"entry": ["One. !end", "Two. @later !end"], "later": ["Three."]})")};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("One."));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Two."));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Three."));
}

TEST(DialogJson, AFinishedDialogRepeatsItsLastLineWithoutOptionsOrActions) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["Hello.", "Take it. !give coins 1", "►Thanks"]})")};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();
  ada.choose_option(1);

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Take it."));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Take it."));
  EXPECT_EQ(ada.get_coins(), 1);
}

TEST(DialogJson, AnEnabledDialogIsPerPlayerAndResumesAtItsSavedCursor) {
  TestServer server{
      create_world_with_mara(R"({"entry": ["One. !enabledialog mara other !end", "Two."]})")
          .add_file("other.dialog.json", R"({"entry": ["Other. !enabledialog mara mara !end"]})")};
  TestClient ada = server.connect_client("ada");

  ada.advance_conversation();

  EXPECT_EQ(server.connect_client("ben").press_a(), "One.");
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Other."));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Two."));
}

TEST(DialogJson, AFunctionCanBeAConditionAndAWorldsCuePassesThrough) {
  TestServer server{create_world_with_mara(R"({"entry": [
    "Here. !give flour 2 !shake hard", "[has(flour, 2)]Two.", "[item_count(flour)>2]Many."]})")
                        .add_settings(R"(cues = ["shake"])")};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Here.", "Two."));
  EXPECT_THAT(ada.take_cues(), ElementsAre("shake hard"));
}

TEST(DialogJson, EveryErrorIsReportedAtItsLocation) {
  const TestWorld world = create_world_with_mara(R"({
"entry": [
"Hé @wrok",
"Here !give flower 1",
"Here !give coins 0",
"Hi !dance",
"[x>many]Hm",
"►",
7
], "work": []})");

  EXPECT_THAT(
      world.collect_diagnostics(),
      ElementsAre(
          R"(mara.dialog.json:3:6: error: no state "wrok" in this dialog; did you mean "work"?)",
          R"(mara.dialog.json:4:13: error: no item "flower"; did you mean "flour"?)",
          HasSubstr("mara.dialog.json:5:19: error: COUNT must be a whole number"),
          HasSubstr(R"(mara.dialog.json:6:6: error: no command "dance")"),
          R"(mara.dialog.json:7:1: warning: "x" is read but never set)",
          R"(mara.dialog.json:7:5: error: "many" is not a number)",
          "mara.dialog.json:8:1: error: this option has no text",
          "mara.dialog.json:9:1: error: a state can contain only strings",
          R"(mara.dialog.json:10:1: warning: nothing leads to the state "work")"));
}

TEST(DialogJson, InvalidJsonIsOneErrorAtItsLocation) {
  EXPECT_THAT(create_world_with_mara("{\"entry\": [\n\"One.\" \"Two.\"]}").collect_diagnostics(),
              ElementsAre(HasSubstr("mara.dialog.json:2:8: error: this is not valid JSON")));
  EXPECT_THAT(create_world_with_mara(std::string(100'000, '[')).collect_diagnostics(),
              ElementsAre(HasSubstr("nests deeper than the maximum of 32 levels")));
  EXPECT_THAT(create_world_with_mara("").collect_diagnostics(),
              ElementsAre(HasSubstr("not valid JSON")));
}

TEST(DialogJson, AnOptionCanEndTheLinesOrLeadToMoreOptions) {
  TestServer server{create_world_with_mara(R"({
    "entry": ["Stuff.", "►Greet", "►Leave !end", "►Insult @insults", "Welcome."],
    "insults": ["►You're heavy!", "►I don't like you"]})")};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.press_a();
  ben.press_a();

  EXPECT_EQ(ada.choose_option(3), "[You're heavy!] [I don't like you]");
  EXPECT_EQ(ben.choose_option(2), "");
  EXPECT_EQ(ben.press_a(), "Welcome.");
}

TEST(DialogJson, ADialogWithNoEntryStateFailsTheCheck) {
  EXPECT_THAT(create_world_with_mara(R"({"start": ["Hello."]})").collect_diagnostics(),
              testing::Contains(HasSubstr(R"(has no "entry" state)")));
}

}  // namespace
}  // namespace hearsay::test
