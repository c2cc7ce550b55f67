#include <gmock/gmock.h>

#include "server/script/analysis/graphviz_export.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

std::string repeat_text(const std::string& text, int count) {
  std::string result;
  for (; count > 0; --count) {
    result += text;
  }
  return result;
}

// Returns the diagnostics for a Yarn node with `body`, which starts on line 3 of its file.
std::vector<std::string> check_yarn(const std::string& body) {
  return create_world_with_yarn(body).collect_diagnostics();
}

std::vector<std::string> check_dialog_json(const std::string& json) {
  return create_world_with_mara(json).collect_diagnostics();
}

TEST(Checker, EachYarnErrorIsReportedOnceAtItsLocation) {
  for (const auto& [body, error] : std::vector<std::pair<std::string, std::string>>{
           {"<<if true>>\nHi", "3:1: error: this <<if>> has no <<endif>>"},
           {"<<endif>>", "3:1: error: this <<endif>> belongs to no block"},
           {"<<if 1 = 1>>\n<<endif>>", "3:8: error: write == to compare two values"},
           {"<<if 1>>\n<<endif>>", "3:6: error: this is a number, but a bool is needed here"},
           {"<<set $a = 1>>\n<<set $a = \"x\">>",
            "4:12: error: this is a string, but a number is needed here"},
           {"<<declare $a = 1>>\n<<declare $a = 2>>", "4:11: error: $a is already declared at"},
           {"<<declare $a = 1 as string>>", "3:16: error: this is a number, but a string"},
           {"<<declare $a = 1 + 1>>\n<<set $a = 3>>", "4:7: error: $a is a smart variable"},
           {"<<set $a = null>>", "3:12: error: Yarn has no null"},
           {"<<jump Mara>>", R"(3:8: error: no node "Mara"; did you mean "mara"?)"},
           {"<<giv coins 1>>", R"(3:3: error: no command "giv"; did you mean "give"?)"},
           {"<<take flower 1>>", R"(3:8: error: no item "flower"; did you mean "flour"?)"},
           {"<<take coins>>", "3:3: error: write this as take ITEM COUNT"},
           {"<<enabledialog marra mara>>", R"(3:16: error: no NPC "marra"; did you mean "mara"?)"},
           {"é {dyce(6)}", R"(3:4: error: no function "dyce"; did you mean "dice"?)"},
           {"{floor(\"4\")}", "3:8: error: this is a string, but a number is needed here"},
           {"<<wait 61>>", "3:3: error: write this as wait SECONDS, from 0 to 60"},
           {"Hi <<stop>>", "3:6: error: only <<if>> or <<once>> can follow a line's text"},
           {"A #line:a\nB #shadow:a", "4:4: error: a shadow line must have the same text"},
           {"<<enum A>>\n<<case B>>\n<<endenum>>\n{A.C}", "6:4: error: A has no case C"},
           {"{" + repeat_text("(", 99) + "1}",
            "error: this expression nests deeper than the maximum of 64 levels"},
           {"{1" + repeat_text("+1", 99) + "}",
            "error: this expression nests deeper than the maximum of 64 levels"},
           {repeat_text("<<if true>>\n", 50'000),
            "error: blocks nest deeper than the maximum of 64 levels"},
           {repeat_text("-> a\n", 33), "3:1: error: a step has at most 32 options"},
           {repeat_text("a", 4001), "3:1: error: this line is over 4000 bytes long"}}) {
    EXPECT_THAT(check_yarn(body), ElementsAre(HasSubstr(error))) << body.substr(0, 80);
  }
}

TEST(Checker, SyntaxTypesAndNamesAreAllReportedInOneRun) {
  EXPECT_THAT(check_yarn("<<set $a = >>\n{1 + true}\n<<take pie 1>>"),
              ElementsAre(HasSubstr(":3:"), HasSubstr(":4:"), HasSubstr(":5:")));
}

TEST(Checker, ADiagnosticShowsItsSourceLine) {
  const auto result = content::load_world(
      content::WorldFiles::create_from_memory(create_world_with_yarn("\tHé {$}").build_files()));

  EXPECT_THAT(content::format_diagnostics(result.diagnostics, "town"),
              testing::EndsWith("\n    3 |  Hé {$}\n      |      ^\n"));
}

TEST(Checker, ADialogCannotGiveAVariableAValueOfAnotherType) {
  EXPECT_THAT(create_world_with_yarn("<<declare $gold = 0>>")
                  .add_npc("odo", {9, 9}, R"({"entry": ["Hi. !set $gold lots"]})")
                  .collect_diagnostics(),
              ElementsAre(HasSubstr(R"(error: Yarn gives $gold a type that has no value "lots")")));
}

TEST(Checker, AnUnreachableStateOrNodeIsReported) {
  EXPECT_THAT(check_dialog_json(R"({"entry": ["Hi."], "lost": ["Hm."]})"),
              ElementsAre(HasSubstr(R"(nothing leads to the state "lost")")));
  EXPECT_THAT(
      check_yarn("Hi.\n===\ntitle: lost\n---\nHm.\n===\ntitle: setup\n---\n<<declare $a = 1>>"),
      ElementsAre(R"(mara.yarn:5:8: warning: nothing leads to the node "lost")"));
}

TEST(Checker, AVariableThatIsReadAndNeverSetIsReported) {
  EXPECT_THAT(check_dialog_json(R"({"entry": ["[mett]Hi. !set met"]})"),
              ElementsAre(HasSubstr(R"("mett" is read but never set; did you mean "met"?)")));
  EXPECT_THAT(check_yarn("Hi. <<if $met>>"),
              ElementsAre(HasSubstr(R"("$met" is read but never set)")));
  EXPECT_THAT(create_world_with_yarn("Hi. <<if $met>>")
                  .add_npc("odo", {9, 9}, R"({"entry": ["Hi. !set $met"]})")
                  .collect_diagnostics(),
              IsEmpty());
}

TEST(Checker, ALoopWithNoLineIsReportedUnlessItCanEnd) {
  const auto has_loop_warning = ElementsAre(HasSubstr("loops with no line"));

  EXPECT_THAT(check_dialog_json(R"({"entry": ["@a"], "a": ["!set x @entry"]})"), has_loop_warning);
  EXPECT_THAT(check_yarn("<<jump mara>>"), has_loop_warning);
  EXPECT_THAT(check_yarn("<<set $n += 1>>\n<<if $n < 5>>\n<<jump mara>>\n<<endif>>"), IsEmpty());
  EXPECT_THAT(check_yarn("Hi.\n<<jump mara>>"), IsEmpty());
}

TEST(Checker, ARepeatableRewardIsReported) {
  const auto has_reward_warning = ElementsAre(HasSubstr("this reward can be farmed"));

  EXPECT_THAT(check_dialog_json(R"({"entry": ["Here. !give coins 1 @entry !end"]})"),
              has_reward_warning);
  EXPECT_THAT(
      check_dialog_json(
          R"({"entry": ["Well?", "►Work @work", "►Bye"], "work": ["Here. !give coins 1 @entry"]})"),
      has_reward_warning);
  EXPECT_THAT(check_yarn("Here.\n<<give coins 1>>"), has_reward_warning);
  EXPECT_THAT(
      check_yarn("<<once>>\nHi.\n<<endonce>>\n<<if dice(2) == 1>>\n<<give coins 1>>\n<<endif>>"),
      has_reward_warning);
}

TEST(Checker, AGuardedOrPaidForRewardIsNotReported) {
  for (const char* json :
       {R"({"entry": ["Here. !give coins 1 !end"]})",
        R"({"entry": ["[not paid]Here. !give coins 1 !set paid", "Bye. @entry !end"]})",
        R"({"entry": ["[paid]No. @entry !end", "Here. !give coins 1 !set paid @entry !end"]})"}) {
    EXPECT_THAT(check_dialog_json(json), IsEmpty()) << json;
  }
  for (const char* yarn :
       {"<<once>>\n<<give coins 1>>\n<<endonce>>", "-> Work <<once>>\n  <<give coins 1>>",
        "<<if $paid>>\n<<stop>>\n<<endif>>\n<<set $paid to true>>\n<<give coins 1>>",
        "<<if not visited(\"mara\")>>\n<<give coins 1>>\n<<endif>>",
        "<<take coins 2>>\n<<give flour 1>>"}) {
    EXPECT_THAT(check_yarn(yarn), IsEmpty()) << yarn;
  }
}

TEST(Checker, ALineOf165CharactersIsReported) {
  EXPECT_THAT(check_yarn("Mara: [b]" + repeat_text("é", 164) + "[/b]"), IsEmpty());
  EXPECT_THAT(check_yarn(repeat_text("é", 165)),
              ElementsAre(HasSubstr("this line has 165 characters")));
  EXPECT_THAT(check_dialog_json(R"({"entry": [")" + repeat_text("é", 165) + "\"]}"),
              Contains(HasSubstr("165 characters")));
}

TEST(Checker, GraphvizExportHasTheEdgesBetweenStatesAndNodes) {
  const auto content =
      create_world_with_yarn("-> Say \"hi\"\n  <<detour aside>>\n===\ntitle: aside\n---\nHm.")
          .add_npc("odo", {9, 9}, R"({"entry": ["►Work @work"], "work": ["Hm."]})")
          .load_content();

  const std::string dot = script::to_graphviz(content->program);

  EXPECT_THAT(dot, HasSubstr(R"("mara" -> "aside" [label="Say \"hi\"", style=dashed];)"));
  EXPECT_THAT(dot, HasSubstr(R"("odo/entry" -> "odo/work" [label="Work"];)"));
}

}  // namespace
}  // namespace hearsay::test
