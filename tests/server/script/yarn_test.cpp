#include <map>
#include <set>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "shared/core/strings.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> play_yarn_lines(const std::string& body) {
  TestServer server{create_world_with_yarn(body)};
  return server.connect_client("ada").advance_conversation();
}

std::string play_yarn_line(const std::string& line) {
  return play_yarn_lines(line).at(0);
}

TEST(Yarn, OperatorsBindAsDocumented) {
  EXPECT_EQ(play_yarn_line("{2 + 3 * 4 - -1} {(2 + 3) * 4} {7 % 3} {-7 % 3} {1 / 4} {10 - 2 - 3}"),
            "15 20 1 -1 0.25 5");
  EXPECT_EQ(play_yarn_line(
                "{true or false and false} {not true == false} {true xor true} {1 < 2 is true}"),
            "False True False True");
  EXPECT_EQ(play_yarn_line(R"({"a" + "\"b\"" + string(1)} {0 * -1})"), R"(a"b"1 0)");
}

TEST(Yarn, TheStandardFunctionsReturnTheirDocumentedValues) {
  EXPECT_EQ(play_yarn_line(
                "{round(2.6)} {round(2.5)} {round(-3.5)} {round_places(3.14159, 2)} {int(-2.7)}"),
            "3 2 -4 3.14 -2");
  EXPECT_EQ(
      play_yarn_line(
          "{floor(-2.1)} {ceil(2.1)} {inc(2)} {inc(2.1)} {dec(2)} {dec(2.1)} {decimal(4.51)}"),
      "-3 3 3 3 1 2 0.51");
  EXPECT_EQ(
      play_yarn_line(
          R"({min(1, 2)} {max(1, 2)} {number("4") + 1} {bool(0)} {bool("true")} {format_invariant(1.5)})"),
      "1 2 5 False True 1.5");
  EXPECT_EQ(
      play_yarn_line(
          R"({format("{0:F2}", 2.5)} {format("{0:N0}!", 1234567)} {format("{0:00}", 7)} {format("<{0}>", "a")})"),
      "2.50 1,234,567! 07 <a>");
}

TEST(Yarn, RemainderIsFloatingPointWithTheSignOfTheDividend) {
  EXPECT_EQ(play_yarn_line("{7.5 % 2} {8.25 % 1} {3 % 0.5} {-7.5 % 2} {7.5 % -2} {-4 % 2} {1 % 8}"),
            "1.5 0.25 0 -1.5 1.5 0 1");
  EXPECT_EQ(play_yarn_line("{9007199254740991 % 10}"), "1");
}

TEST(Yarn, FormatSupportsStandardAndCustomStyles) {
  for (const auto& [arguments, expected] : std::map<std::string, std::string>{
           {R"("{0:0.##}", 2.5)", "2.5"},
           {R"("{0:0.##}", 2)", "2"},
           {R"("{0:0.##}", 9.999)", "10"},
           {R"("{0:#.0#}", 0.125)", ".13"},
           {R"("{0:0.00}", 0.005)", "0.01"},
           {R"("{0:0.0}", -0.004)", "0.0"},
           {R"("{0:#,##0.00}", -1234.5)", "-1,234.50"},
           {R"("{0:0.0,}|{0:0,.0}k", 1260)", "1260.0|1.3k"},
           {R"("{0:0.#%}", 0.256)", "25.6%"},
           {R"("{0:00-00 'No.'}", 12345)", "123-45 No."},
           {R"("{0:+0;minus 0;none}", 3)", "+3"},
           {R"("{0:+0;minus 0;none}", -3)", "minus 3"},
           {R"("{0:+0;minus 0;none}", 0)", "none"},
           {R"("{0:F0} {0:P0} {0:E2} {0:G}", 2.5)", "3 250% 2.50E+000 2.5"},
           {R"("{0:D3} {0:G1} {0:G2}", -42)", "-042 -4E+01 -42"},
           {R"("|{0,4}|{0,-4:F1}|{{0}}", 7)", "|   7|7.0 |{0}"}}) {
    EXPECT_EQ(play_yarn_line("{format(" + arguments + ")}"), expected) << arguments;
  }
}

TEST(Yarn, NotAddsNoComplexity) {
  EXPECT_EQ(play_yarn_line("=> Negated. <<if not not not false>>\n=> Both. <<if true and true>>"),
            "Both.");
}

TEST(Yarn, QuotedCommandArgumentsHaveEscapeSequences) {
  const TestWorld world = create_world_with_yarn(R"(<<give "a \"b\" \\ \c" 1>>)");

  EXPECT_THAT(world.collect_diagnostics(),
              testing::Contains(HasSubstr("no item " + quote_string(R"(a "b" \ \c)"))));
}

TEST(Yarn, ACommandNameCanStartWithAKeyword) {
  TestServer server{create_world_with_yarn("<<settle>>\n<<set-up 1>>\n<<if.only>>\n<<stop music>>\n"
                                           "<<if(true)>>\nDone.\n<<endif>>")
                        .add_file("cues.toml", "cues = ['settle', 'set-up', 'if.only', 'stop']")};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.press_a(), "Done.");
  EXPECT_THAT(ada.take_cues(), ElementsAre("settle", "set-up 1", "if.only", "stop music"));
}

TEST(Yarn, ALineThatEndsInAColonHasNoSpeaker) {
  EXPECT_THAT(play_yarn_lines("You need:\n[b]And also:[/b]\nOdo: Then:\nOdo: {1}"),
              ElementsAre("You need:", "And also:", "Then:", "1"));
}

TEST(Yarn, TheCharacterMarkerSetsTheSpeaker) {
  for (const std::string line :
       {R"([character name="Old Odo"/]Note: hi.)", R"([character name="Old Odo" /] Note: hi.)",
        R"([character name="Old Odo"]Odo: [/character]Note: hi.)",
        R"([character name="Old Odo"]Note: hi.[/])",
        R"(Note: [character name={"Old Odo"}/] hi.)"}) {
    TestServer server{create_world_with_yarn(line)};
    TestClient ada = server.connect_client("ada");

    EXPECT_EQ(ada.press_a(), "Note: hi.") << line;
    EXPECT_EQ(ada.get_connection().get_view().dialogue_view.value().speaker, "Old Odo") << line;
  }
}

TEST(Yarn, ALineTagMustBeUnique) {
  EXPECT_THAT(create_world_with_yarn("One. #line:a\nTwo. #line:a").collect_diagnostics(),
              testing::Contains(HasSubstr("is already the tag")));
}

TEST(Yarn, RandomNumbersCoverTheirRangeAndNoMore) {
  const std::vector<std::string> rolls = play_yarn_lines("{random_range(2, 4)}\n<<jump mara>>");

  EXPECT_THAT(std::set(rolls.begin(), rolls.end()), ElementsAre("2", "3", "4"));
}

TEST(Yarn, MarkupIsStrippedAndSelectsText) {
  EXPECT_EQ(
      play_yarn_line(R"(Oh, [wave size=2]hi [b]you[/wave][/b] [mood="a b"]there[/] A [pause/] B)"),
      "Oh, hi you there A B");
  EXPECT_EQ(play_yarn_line("A [pause trimwhitespace=false/] B [nomarkup][x] [[/nomarkup]"),
            "A  B [x] [");
  EXPECT_EQ(
      play_yarn_line(
          R"([plural value={1} one="a pie" other="% pies" /], [plural value={1.5} one="x" other="%"/])"),
      "a pie, 1.5");
  EXPECT_EQ(
      play_yarn_line(
          R"([ordinal value={23} few="%rd" other="%th"/] [select value={true} true=yes false=no/])"),
      "23rd yes");
}

TEST(Yarn, APlayersNameIsNeverReadAsMarkupScriptOrASpeaker) {
  TestServer server{
      create_world_with_yarn(R"({player_name()} [select value={player_name()} other="is %"/])")};
  const std::string name = R"(A: [b]{0}"/]<<stop>>%)";
  TestClient player = server.connect_client(name);

  EXPECT_EQ(player.press_a(), name + " is " + name);
  EXPECT_EQ(player.get_connection().get_view().dialogue_view.value().speaker, "mara");
}

TEST(Yarn, ANameBeforeALineIsItsSpeaker) {
  TestServer server{
      create_world_with_yarn("Odo: Hi.\nPlayer: Hello.\nAt 10:30, then.\n-> Buy: 5 coins")};
  TestClient ada = server.connect_client("ada");
  const auto get_dialogue_view = [&] {
    return ada.get_connection().get_view().dialogue_view.value();
  };

  EXPECT_EQ(ada.press_a(), "Hi.");
  EXPECT_EQ(get_dialogue_view().speaker, "Odo");
  EXPECT_EQ(ada.press_a(), "Hello.");
  EXPECT_EQ(get_dialogue_view().speaker, "ada");
  EXPECT_TRUE(get_dialogue_view().is_player_speaking);
  EXPECT_EQ(ada.press_a(), "At 10:30, then. [Buy: 5 coins]");
}

TEST(Yarn, ACommandRunsWhenTheLineBeforeItIsAnswered) {
  TestServer server{create_world_with_yarn("Here. #sad\n<<give coins {1 + 1}>>\n<<amused>>\nBye.")};
  TestClient ada = server.connect_client("ada");

  ada.press_a();
  EXPECT_EQ(ada.get_coins(), 0);
  EXPECT_THAT(ada.take_cues(), ElementsAre("sad"));

  ada.press_a();
  EXPECT_EQ(ada.get_coins(), 2);
  EXPECT_THAT(ada.take_cues(), ElementsAre("amused"));
}

TEST(Yarn, ADisabledOptionIsShownButCannotBeChosen) {
  TestServer server{
      create_world_with_yarn("Well?\n-> A <<if false>>\n-> B\nThen?\n-> C <<if false>>\nEnd.")};
  TestClient ada = server.connect_client("ada");

  EXPECT_EQ(ada.press_a(), "Well? [not A] [B]");
  EXPECT_EQ(ada.choose_option(1), "refused: That is not one of the options.");
  EXPECT_EQ(ada.choose_option(2), "Then?");
  EXPECT_EQ(ada.press_a(), "End.");
}

TEST(Yarn, DetoursReturnUnlessAJumpOrStopComesFirst) {
  const std::string other_nodes =
      "\n===\ntitle: a\n---\nA.\n<<return>>\nNever.\n===\ntitle: b\n---\n<<jump a>>\n===\ntitle: "
      "c\n---\n<<stop>>";

  EXPECT_THAT(
      play_yarn_lines("<<detour a>>\n<<detour {\"a\"}>>\n{visited_count(\"a\")}" + other_nodes),
      ElementsAre("A.", "A.", "2"));
  EXPECT_THAT(play_yarn_lines("<<detour b>>\nNever." + other_nodes), ElementsAre("A."));
  EXPECT_THAT(play_yarn_lines("One.\n<<detour c>>\nNever." + other_nodes), ElementsAre("One."));
}

TEST(Yarn, AWaitBlocksThePlayerWithNoLineAndThenResumes) {
  TestServer server{create_world_with_yarn("One.\n<<wait 3>>\n<<give coins 1>>\nTwo.")};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  EXPECT_EQ(ada.press_a(), "");
  EXPECT_EQ(ada.run_command("goto 9 9"), "refused: You cannot walk while you are talking.");
  EXPECT_EQ(ada.run_command("wait 2.5"), "");
  EXPECT_EQ(ada.run_command("wait 1"), "Two.");
  EXPECT_EQ(ada.get_coins(), 1);
}

TEST(Yarn, StateIsPerPlayerExceptForWorldVariables) {
  TestServer server{
      create_world_with_yarn("<<set $mine += 1>>\n<<set $world_all += 1>>\n{$mine} {$world_all} "
                             "{visited_count(\"mara\")}\nOnce. <<once>>")};
  TestClient ada = server.connect_client("ada");

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("1 1 0", "Once."));
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("2 2 1"));
  EXPECT_THAT(server.connect_client("ben").advance_conversation(), ElementsAre("1 3 0", "Once."));
}

TEST(Yarn, DialogJsonSharesItsVariablesAndTheirTypes) {
  TestServer server{
      create_world_with_yarn(
          "<<enum Food>>\n<<case Pie>>\n<<case Tart>>\n<<endenum>>\n<<declare $food = .Pie>>\n"
          "<<declare $gold = 7>>\n<<declare $rich = $gold > 9>>\n{$gold + 1} {$food == .Tart}")
          .add_npc(
              "odo", {12, 5},
              R"({"entry": ["[$gold=7.0]Seven. !set $gold 10 !set $food Tart", "[$rich]Rich.", "[$food=Tart]Tart."]})")};
  TestClient ada = server.connect_client("ada");

  ada.run_command("goto odo");
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("Seven.", "Rich.", "Tart."));
  ada.run_command("goto mara");
  EXPECT_EQ(ada.press_a(), "11 True");
}

TEST(Yarn, ASavedEnumKeepsItsCaseWhenAnotherIsAddedBeforeIt) {
  const std::string script_suffix =
      "<<case Pie>>\n<<case Tart>>\n<<endenum>>\n<<once>>\n<<set $food to "
      ".Tart>>\n<<endonce>>\n{$food == .Tart}";
  TestServer server{create_world_with_yarn("<<enum Food>>\n" + script_suffix)};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  server.crash_and_update(create_world_with_yarn("<<enum Food>>\n<<case Bun>>\n" + script_suffix));

  EXPECT_EQ(ada.press_a(), "True");
}

TEST(Yarn, ABranchThatFalsifiesItsOwnConditionContinues) {
  EXPECT_THAT(
      play_yarn_lines(
          "<<if not $met>>\nOne.\n<<set $met to true>>\nTwo.\nThree.\n<<else>>\nNever.\n<<endif>>"),
      ElementsAre("One.", "Two.", "Three."));
}

TEST(Yarn, AStoryletWhoseConditionBecomesFalseIsReplaced) {
  TestServer server{create_world_with_yarn(
      "<<jump find>>\n===\ntitle: find\nwhen: not $world_gone\n---\nTake "
      "it.\n<<set $world_gone to true>>\n"
      "<<give coins 9>>\n===\ntitle: find\nwhen: always\n---\nNothing here.")};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.press_a();
  ben.press_a();
  ada.press_a();

  EXPECT_EQ(ben.press_a(), "Nothing here.");
  EXPECT_EQ(ben.get_coins(), 0);
}

TEST(Yarn, OneOfTwoSimilarOnceBlocksStaysEnabledWhenTheOtherIsReworded) {
  const auto create_world = [](const std::string& first_option) {
    return create_world_with_yarn(
        "-> " + first_option +
        " <<once>>\n  <<give coins 5>>\n-> Second <<once>>\n  <<give coins 5>>\n-> Bye");
  };
  TestServer server{create_world("First")};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  ada.choose_option(1);

  server.reload(create_world("Foremost"));

  EXPECT_EQ(ada.press_a(), "[not Foremost] [Second] [Bye]");
}

TEST(Yarn, APlayerStaysInTheirOptionWhenTheOthersAreMovedAndReworded) {
  TestServer server{create_world_with_yarn(
      "-> Coin\n  Here.\n  <<give coins 1>>\n-> Flour\n  Here.\n  <<give flour 1>>")};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  ada.choose_option(2);

  server.reload(create_world_with_yarn(
      "-> Bye\n-> Some flour\n  Here.\n  <<give flour 1>>\n-> A coin\n  Here.\n  "
      "<<give coins 1>>"));
  ada.press_a();

  EXPECT_EQ(ada.get_item_count("flour"), 1);
  EXPECT_EQ(ada.get_coins(), 0);
}

TEST(Yarn, AOnceBlockInsertedBeforeTheCursorDoesNotMoveIt) {
  const std::string original_script = "<<once>>\nHere.\n<<give coins 1>>\n<<endonce>>";
  TestServer server{create_world_with_yarn(original_script)};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  server.reload(
      create_world_with_yarn("<<once>>\nNew.\n<<give flour 1>>\n<<endonce>>\n" + original_script));

  EXPECT_EQ(ada.refresh_view(), "Here.");
  EXPECT_EQ(ada.press_a(), "");
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("New."));
  EXPECT_EQ(ada.get_item_count("flour") + ada.get_coins(), 2);
}

TEST(Yarn, AStepThatExceedsALimitFailsAndNamesTheLimit) {
  for (const auto& [body, reason] : std::map<std::string, std::string>{
           {"<<detour mara>>", "detours nest deeper than the maximum of 32 levels"},
           {"{1 / 0}", "divides by zero"},
           {"{1 % 0}", "divides by zero"},
           {R"({format("{0:C}", 1)})", R"(does not support the style "C")"},
           {"<<set $n = $n * 1000 + 1>>\n<<jump mara>>", "is outside the range of a 32-bit float"},
           {"<<set $s = $s + $s + \"x\">>\n<<jump mara>>",
            "a string exceeds the maximum of 4000 bytes"},
           {R"(<<give {"pie"+"s"} 1>>)", "there is no item \"pies\""},
           {"<<give coins {0 - 1}>>", "COUNT must be a whole number"},
           {R"(<<jump {"no"+"where"}>>)", "there is no node \"nowhere\""},
           {"<<jump a>>\n===\ntitle: a\nwhen: has_any_content(\"a\")\n---",
            "expression evaluation exceeds the maximum"}}) {
    TestServer server{create_world_with_yarn(body)};

    EXPECT_EQ(server.connect_client("ada").press_a(),
              "refused: Something went wrong in this conversation.");
    EXPECT_THAT(server.get_log(), HasSubstr(reason));
  }
}

}  // namespace
}  // namespace hearsay::test
