#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "server/diagnostics/diagnostics.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

TestWorld make_world_with_script(const std::string& body) {
  return TestWorld{}.add_file("scene.yarn", "title: Scene\n---\n" + body + "\n===\n");
}

TEST(EntityLints, AnNpcCommandIsReportedOnlyInAScriptWithoutAnNpc) {
  for (const std::string body : {"<<walk_to gate>>", "<<look_up true>>",
                                 "<<jump Other>>\n===\ntitle: Other\n---\n<<stroll>>",
                                 "<<play_lines Other>>\n===\ntitle: Other\n---\n<<walk_home>>"}) {
    EXPECT_THAT(make_world_with_script(body)
                    .add_area("trigger", "zone", {10, 10}, {2, 2}, {{"script", "Scene"}})
                    .collect_diagnostics(),
                ElementsAre(HasSubstr(R"(needs an NPC, but trigger "zone" runs this script)")));
    EXPECT_THAT(make_world_with_script(body)
                    .add_object("npc", "mara", {9, 9}, {{"script", "Scene"}})
                    .collect_diagnostics(),
                IsEmpty());
  }
}

TEST(EntityLints, AnNpcCommandIsReportedInAPlayerHookButNotInAnActionPointHook) {
  const std::string body = "<<animate wave>>";

  EXPECT_THAT(make_world_with_script(body)
                  .add_object("sign", "a", {9, 9}, {{"on_focus", "Scene"}})
                  .collect_diagnostics(),
              ElementsAre(HasSubstr(R"(warning: "animate" needs an NPC)")));
  EXPECT_THAT(make_world_with_script(body)
                  .add_object("action_point", "a", {9, 9}, {{"on_use", "Scene"}})
                  .collect_diagnostics(),
              IsEmpty());
}

TEST(EntityLints, ATriggerThatContainsAnArrivalPointIsReported) {
  TestWorld world = make_world_with_script("Hello.")
                        .add_area("trigger", "zone", {10, 10}, {2, 2}, {{"script", "Scene"}})
                        .add_object("marker", "porch", {11, 11});
  EXPECT_THAT(world.collect_diagnostics(), IsEmpty());

  EXPECT_THAT(world.add_object("door", "exit", {2, 2}, {{"to", "porch"}}).collect_diagnostics(),
              ElementsAre(HasSubstr(R"(trigger "zone" contains the arrival point "porch")")));
  EXPECT_THAT(
      make_world_with_script("Hello.")
          .add_area("trigger", "zone", {4, 4}, {2, 2}, {{"script", "Scene"}})
          .collect_diagnostics(),
      ElementsAre(HasSubstr(R"(warning: trigger "zone" contains the arrival point "gate")")));
}

TEST(SettingLints, AnIgnoredSettingIsReportedUnlessItHasItsDefaultValue) {
  const auto check_npc = [](const Properties& properties) {
    return TestWorld{}.add_object("npc", "a", {9, 9}, properties).collect_diagnostics();
  };

  for (const std::string name : {"health", "cooldown", "speed", "respawn"}) {
    EXPECT_THAT(check_npc({{name, "7"}}),
                ElementsAre(HasSubstr("warning: npc \"a\" ignores the setting \"" + name +
                                      "\", because it is not hostile")));
    EXPECT_THAT(check_npc({{name, "7"}, {"hostile", "true"}}), IsEmpty());
  }
  EXPECT_THAT(check_npc({{"health", "10"}, {"speed", "3"}, {"respawn", "60"}}), IsEmpty());
  EXPECT_THAT(check_npc({{"hostile", "true"}, {"reset", "5"}}),
              ElementsAre(HasSubstr("uses `respawn`")));
  EXPECT_THAT(check_npc({{"hostile", "true"}, {"verb", "Pet"}}),
              ElementsAre(HasSubstr("cannot be talked to")));
}

TEST(SettingLints, ASettingThatAScriptReadsIsNotReported) {
  const auto check_script = [](const std::string& body) {
    return make_world_with_script(body + "\n===\ntitle: Other\n---\nHello.")
        .add_object("npc", "a", {9, 9}, {{"script", "Scene"}, {"dialogue", "Other"}})
        .collect_diagnostics();
  };

  EXPECT_THAT(check_script("Hi."), ElementsAre(HasSubstr(R"(ignores the setting "dialogue")")));
  EXPECT_THAT(check_script(R"(<<play_lines {lines_for("")}>>)"), IsEmpty());
}

TEST(QuestChecks, ADefeatObjectiveIsReportedIfNoTargetRespawns) {
  const auto make_world = [](const std::string& body) {
    return make_world_with_script(body)
        .add_file("job.toml", "[quest.job]\nstage = [{ objectives = [{ defeat = \"ogre\" }] }]")
        .add_object("npc", "mara", {9, 9}, {{"quest", "job"}, {"dialogue", "Scene"}})
        .add_object("npc", "ogre", {15, 15}, {{"hostile", "true"}, {"respawn", "0"}});
  };

  EXPECT_THAT(make_world("Hello.").collect_diagnostics(),
              ElementsAre(HasSubstr(R"(warning: "ogre" never respawns)")));
  EXPECT_THAT(make_world("<<enable ogre>>").collect_diagnostics(), IsEmpty());
  EXPECT_THAT(make_world("Hello.")
                  .add_object("npc", "cub", {17, 17}, {{"hostile", "true"}, {"tags", "ogre"}})
                  .collect_diagnostics(),
              IsEmpty());
}

TEST(Suggestions, AreOfferedOnlyForAPlausibleTypo) {
  const std::vector<std::string_view> candidates{"to",    "key",  "door",   "sight",
                                                 "flour", "shop", "ворота", "north_gate"};

  for (const char* typo : {"TO", "kye", "dor", "oor", "sihgt", "flower", "варота", "nort_gat"}) {
    EXPECT_THAT(format_suggestion_from_list(typo, candidates), HasSubstr("did you mean")) << typo;
  }
  for (const char* word : {"", "x", "go", "hey", "dock", "light", "ship_", "south_gate", "door"}) {
    EXPECT_EQ(format_suggestion_from_list(word, candidates), "") << word;
  }
}

}  // namespace
}  // namespace hearsay::test
