#include <gmock/gmock.h>

#include "server/content/maps/tiled_project.h"
#include "server/script/program/calls.h"
#include "server/sim/conversation/default_script.h"
#include "server/sim/scripting/commands.h"
#include "tests/end_to_end/hosted_world.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

class AuthoringCommands : public HostedWorld {
 protected:
  AuthoringCommands()
      : HostedWorld{create_world_with_yarn("<<give flour 1>>\n<<set $met to true>>\nOne.\nTwo.")} {}

  std::string write_mara_script(const std::string& body) {
    return temporary_directory.write("world/mara.yarn", "title: mara\n---\n" + body + "\n===\n");
  }

  std::string town_directory = get_source_directory() / "server/worlds/town";
};

TEST_F(AuthoringCommands, InvalidReloadChangesNothingAndValidReloadIsApplied) {
  ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  ada.run_command("press a");

  const std::string file = write_mara_script("One.\nBroken {");
  const ProcessResult reload_result = run_admin({"reload"});
  EXPECT_EQ(reload_result.exit_code, 1);
  EXPECT_THAT(reload_result.output, HasSubstr(file + ":4:9: error:"));
  EXPECT_EQ(ada.run_command("press a")["speech"]["text"], "Two.");

  write_mara_script("One.\nTwo.\nThree.");
  EXPECT_EQ(run_admin({"reload"}).exit_code, 0);
  EXPECT_EQ(ada.run_command("press a")["speech"]["text"], "Three.");

  server.stop();
  EXPECT_THAT(run_hearsay({"replay", list_files(data_directory, ".rec").at(0)}).output,
              HasSubstr("matches exactly"));
}

TEST_F(AuthoringCommands, WatchModeReloadsAModifiedFile) {
  const ServerProcess server{world_directory, data_directory, {"--watch"}};
  BotProcess ada{server.address, "ada", profile_directory};
  ada.run_command("press a");

  write_mara_script("<<give flour 1>>\n<<set $met to true>>\nUno.");

  Json::Value view;
  for (int attempt_count = 0; attempt_count < 300 && view["speech"]["text"] != "Uno.";
       ++attempt_count) {
    view = ada.run_command("wait 0.1");
  }
  EXPECT_EQ(view["speech"]["text"], "Uno.");
  EXPECT_EQ(view["items"]["flour"], 1);
}

TEST_F(AuthoringCommands, CheckReportsTheRecordsThatAnUpdateWouldOrphan) {
  const ServerProcess server{world_directory, data_directory};
  BotProcess{server.address, "ada", profile_directory}.run_command("press a");
  BotProcess{server.address, "ben", profile_directory}.run_command("press a");
  EXPECT_THAT(run_hearsay({"check", world_directory, "--data", data_directory}).output,
              Not(HasSubstr("orphans")));

  write_mara_script("Other.");
  temporary_directory.write("world/items.toml", "[item.meal]");
  const std::string report =
      run_hearsay({"check", world_directory, "--data", data_directory}).output;
  EXPECT_THAT(report, HasSubstr(R"(the item "flour" is gone, which orphans 2 saved records)"));
  EXPECT_THAT(report, HasSubstr(R"(the variable "$met" is gone)"));
  EXPECT_THAT(report, HasSubstr(R"(the saved place in "mara" is gone)"));

  temporary_directory.write("world/names.toml", "formerly.item.meal = ['flour']");
  EXPECT_THAT(run_hearsay({"check", world_directory, "--data", data_directory}).output,
              Not(HasSubstr("flour")));
}

TEST_F(AuthoringCommands, ConversationStartsWithinAWorldFromChosenVariablesAndItems) {
  write_mara_script(
      "<<declare $world_days = 0>>\n<<declare $age = 0>>\n{$age} {$world_days} "
      "{item_count(\"flour\")}\n<<wait 30>>\n<<give coins 2>>\n-> Yes\n  Good.");

  const ProcessResult talk_result =
      run_hearsay({"talk", "--world", world_directory, "--set", "age=7", "--set", "$world_days=2",
                   "--give", "flour=3", "mara"},
                  "\n1\n");

  EXPECT_THAT(talk_result.output,
              testing::EndsWith("mara: 7 2 3\n(+2 coins)\n  1. Yes\nmara: Good.\n"));
}

TEST_F(AuthoringCommands, StringTableIsExportedAndImported) {
  EXPECT_THAT(run_hearsay({"strings", "export", world_directory, "fr"}).output,
              HasSubstr("0 changed"));
  const std::string table = read_text(world_directory + "/translations/fr.strings.csv");
  const std::string id = table.substr(table.find("auto:"), std::string_view{"auto:"}.size() + 16);

  const std::string translated_file =
      temporary_directory.write("reply.csv", "French\r\n\r\nID;Translation\r\n" + id + ";Un.\r\n");
  EXPECT_EQ(run_hearsay({"strings", "import", world_directory, "fr", translated_file}).exit_code,
            0);

  EXPECT_THAT(run_hearsay({"talk", "--world", world_directory, "mara", "--language", "fr"}).output,
              HasSubstr("Un."));
}

TEST_F(AuthoringCommands, APlanThatDiffersFailsAtItsLine) {
  temporary_directory.write("plans/a.yarn", "title: Start\n---\nHi.\n-> A\n-> B <<if false>>\n===");
  const auto run_plan = [&](const std::string& plan) {
    const ProcessResult test_result =
        run_hearsay({"test", temporary_directory.write("plans/a.testplan", plan)});
    return test_result.exit_code == 0 ? "" : test_result.output;
  };
  const std::string options = "line: *\noption: `A`\noption: `B` [disabled]\n";

  EXPECT_EQ(run_plan(options + "select: 1\nstop"), "");
  EXPECT_THAT(
      run_plan("# a\nline: `Ho.`"),
      HasSubstr(
          "a.testplan:2:1: error: the plan has\nline: `Ho.`\nbut the script gives\nline: `Hi.`"));
  EXPECT_THAT(run_plan("line: *\nstop"), HasSubstr("gives\noption: `A`"));
  EXPECT_THAT(run_plan(options + "select: 2"), HasSubstr("that option cannot be chosen"));
  EXPECT_THAT(run_plan(options + "select: 0"), HasSubstr("an option can be chosen"));
  EXPECT_THAT(run_plan(""), HasSubstr("expects nothing"));
}

TEST_F(AuthoringCommands, APlanAssertsTagsAndStartsAtAnyNode) {
  temporary_directory.write(
      "plans/a.yarn",
      "title: Start\n---\nHi. #happy\n-> A #first\n-> B <<if false>> #second\n===\n"
      "title: Inn\nsubtitle: day\nwhen: always\n---\nHi. #sad\n===\n"
      "title: Inn\nsubtitle: night\nwhen: false\n---\n"
      "<<declare $name = \"\">>\n{$name} {adds_all()} {adds_all(1, 2, 3)}\n===");
  const auto run_plan = [&](const std::string& plan) {
    const ProcessResult test_result =
        run_hearsay({"test", temporary_directory.write("plans/a.testplan", plan)});
    return test_result.exit_code == 0 ? "" : test_result.output;
  };

  EXPECT_EQ(run_plan("environment: any\n---\nline: `Hi.` #happy #lastline // comment\n"
                     "option: `A` #first option: `B` #second [disabled] select: 1 stop"),
            "");
  EXPECT_EQ(run_plan("start: Inn line: * #sad # comment\n---\n"
                     "start: Inn.night set: $name = Old Tom line: `Old Tom 0 6` stop"),
            "");
  EXPECT_THAT(run_plan("line: `Hi.` #sad"), HasSubstr("expects the tag #sad"));
  EXPECT_THAT(run_plan("line: *\noption: `A` #second\noption: `B` [disabled]"),
              HasSubstr("#second, which is not on\noption: `A`"));
  EXPECT_THAT(run_plan("line: `Hi.` stop"), HasSubstr("the plan has\nstop"));
  EXPECT_THAT(run_plan("line: `Hi.` halt"), HasSubstr("is not a step"));
}

TEST_F(AuthoringCommands, FilesCheckedTogetherAreOneProject) {
  const std::string gate_file =
      temporary_directory.write("loose/gate.yarn", "title: Start\n---\n<<jump Inn>>\n===");
  const std::string inn_file =
      temporary_directory.write("loose/inn.yarn", "title: Inn\n---\nHi.\n===");
  const std::string project =
      temporary_directory.write("loose/p.yarnproject", R"({"excludeFiles": ["inn*"]})");

  EXPECT_EQ(run_hearsay({"check", gate_file, inn_file, gate_file}).exit_code, 0);
  EXPECT_THAT(run_hearsay({"check", gate_file}).output, HasSubstr(R"(no node "Inn")"));
  EXPECT_THAT(run_hearsay({"check", project}).output, HasSubstr(R"(no node "Inn")"));
}

TEST_F(AuthoringCommands, AFileInsideAWorldIsCheckedWithThatWorld) {
  temporary_directory.write("world/acts/inn.yarn",
                            "title: Inn\n---\nHi.\n===\ntitle: Unused\n---\nHo.\n===");
  const std::string test_script =
      temporary_directory.write("world/tests/a.yarn", "title: Start\n---\n<<jump Nowhere>>\n===");

  const ProcessResult valid_result = run_hearsay({"check", write_mara_script("<<jump Inn>>")});
  EXPECT_EQ(valid_result.exit_code, 0);
  EXPECT_EQ(valid_result.output, "");
  EXPECT_THAT(run_hearsay({"check", test_script}).output, HasSubstr(R"(no node "Nowhere")"));
  EXPECT_THAT(run_hearsay({"check", write_mara_script("<<jump Inn>>"), "--graph"}).output,
              testing::AllOf(HasSubstr(R"("mara" -> "Inn")"), testing::Not(HasSubstr("Unused"))));
  EXPECT_THAT(run_hearsay({"check", write_mara_script("<<give flower 1>>")}).output,
              HasSubstr(R"(no item "flower")"));
}

TEST_F(AuthoringCommands, EditorDefinitionsIncludeCommandsFunctionsAndCues) {
  temporary_directory.write("world/cues.toml", "cues = ['shake']");

  EXPECT_EQ(run_hearsay({"definitions", world_directory}).exit_code, 0);

  const Json::Value definitions = parse_json(read_text(world_directory + "/hearsay.ysls.json"));
  EXPECT_EQ(definitions["commands"][0]["parameters"][1],
            parse_json(R"({"name": "COUNT", "type": "number"})"));
  EXPECT_EQ(definitions["functions"][0]["return"]["type"], "number");
  EXPECT_THAT(definitions.toStyledString(), HasSubstr("shake"));
  EXPECT_EQ(parse_json(read_text(world_directory + "/world.yarnproject"))["definitions"],
            "hearsay.ysls.json");
}

TEST_F(AuthoringCommands, TheManualListsEveryCommandAndFunction) {
  const std::string manual = read_text(get_source_directory() / "docs/commands.md");

  EXPECT_EQ(manual, run_hearsay({"commands"}).output);

  for (const script::Signature& signature : sim::get_command_signatures()) {
    EXPECT_THAT(manual, HasSubstr("| `" + script::format_usage(signature) + "` | " +
                                  std::string{signature.summary} + " |"));
  }
}

TEST_F(AuthoringCommands, TheManualsPageOfClassesAndTheTownsTiledProjectAreUpToDate) {
  EXPECT_EQ(read_text(get_source_directory() / "docs/classes.md"), run_hearsay({"classes"}).output);
  EXPECT_THAT(read_text(get_source_directory() / "docs/quests.md"),
              HasSubstr(std::string{sim::default_script_source}));
  EXPECT_EQ(read_text(town_directory + "/world.tiled-project"),
            content::add_entity_classes({}).toStyledString());
}

TEST_F(AuthoringCommands, SampleTownHasAFrenchTranslation) {
  EXPECT_THAT(run_hearsay({"talk", "--world", town_directory, "pip", "--language", "fr"}).output,
              HasSubstr("Pip: Chut"));
}

}  // namespace
}  // namespace hearsay::test
