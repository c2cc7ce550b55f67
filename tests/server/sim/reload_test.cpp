#include <fmt/core.h>
#include <gmock/gmock.h>

#include "server/recording/replay/replay.h"
#include "server/recording/transcript/transcript_diff.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TestWorld create_greeter_world() {
  return create_world_with_yarn("One.\nTwo.");
}

TEST(Reload, ANewWallAndNpcAppearUnderConnectedPlayers) {
  TestServer server{create_greeter_world()};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ben.run_command("goto 10.5 5");

  server.reload(create_greeter_world()
                    .add_wall({10, 0}, {1, 15})
                    .add_npc("abe", {15, 5}, R"({"entry": ["New."]})"));

  EXPECT_THAT(ada.get_visible_names(), ElementsAre("abe", "ben", "mara"));
  EXPECT_EQ(ben.run_command("wait 1"), "");
  EXPECT_EQ(ben.get_position(), (Point{5000, 5000}));
  EXPECT_EQ(ada.run_command("goto abe"), "");
  EXPECT_EQ(ada.press_a(), "New.");
  EXPECT_EQ(ada.get_position(),
            server.get_world().bodies[ada.get_connection().get_map_entry().body].position);
  EXPECT_EQ(ada.get_client().get_lost_connection_count(), 0);
}

TEST(Reload, AScriptEditAffectsNeitherMovingBodiesNorAResponseInFlight) {
  const auto create_world = [](const std::string& body) {
    return create_world_with_yarn(body).add_object("npc", "pip", {15, 15},
                                                   {{"routine", "wander"}, {"stay", "0.1"}});
  };
  TestServer server{create_world("One.\nTwo."), {.latency = 100ms}};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.press_a();
  ben.get_client().movement_input_callback = [](Point /*position*/) { return Heading::south; };
  server.advance_time(2s);
  const Point pip_position = server.get_world().bodies[BodyId{1}].position;

  ada.get_connection().press_button(client::Button::a);
  server.InProcessServer::reload(create_world("One.\nDeux.").load_content());

  EXPECT_EQ(server.get_world().bodies[BodyId{1}].position, pip_position);
  EXPECT_EQ(ada.refresh_view(), "Deux.");
  EXPECT_EQ(ben.get_connection().get_movement_controller().get_position_correction_count(), 0);
}

TEST(Reload, AMovingClientAgreesWithTheServerAfterTheRulesChange) {
  TestServer server{TestWorld{100}, {.latency = 100ms}};
  TestClient ada = server.connect_client("ada");
  ada.get_client().movement_input_callback = [](Point position) {
    return position.x < 40 * metre ? std::optional{Heading::east} : std::nullopt;
  };
  server.advance_time(1s);

  server.reload(TestWorld{100}.add_settings("[rules]\nplayer_speed = 10"));
  server.advance_time(5s);

  EXPECT_GE(ada.get_position().x, 40 * metre);
  EXPECT_EQ(ada.get_position(),
            server.get_world().bodies[ada.get_connection().get_map_entry().body].position);
}

TEST(Reload, IsRecordedAndReplaysExactly) {
  const TemporaryDirectory temporary_directory;
  TestServer server{
      create_greeter_world(), {}, {.recording_directory = temporary_directory / "recordings"}};
  TestClient ada = server.connect_client("ada");
  ada.press_a();
  server.reload(create_world_with_yarn("One.\nChanged.")
                    .add_object("npc", "abe", {9, 9}, {{"routine", "wander"}}));
  ada.press_a();
  server.advance_time(10s);
  server.stop_server();

  recording::Reader reader{list_files(temporary_directory / "recordings", ".rec").at(0)};
  const recording::ReplayResult result = recording::replay_recording(
      reader, *create_greeter_world().load_content(), {.load_content = [](auto files) {
        return content::load_world(content::WorldFiles::create_from_memory(std::move(files)))
            .content;
      }});

  EXPECT_TRUE(result.is_exact);
  EXPECT_EQ(result.mismatch, std::nullopt);
  EXPECT_THAT(to_text(result.transcript), testing::EndsWith("says \"Changed.\"\n"));
}

TEST(Renames, EveryRecordTypeMigratesToItsNewName) {
  TestServer server{create_world_with_mara(
      R"({"entry": ["Here. !give flour 2 !set met !set $paid !set $world_open @job"], "job": ["Hm.", "Hm."]})")};
  TestClient ada = server.connect_client("ada");
  for (const char* command : {"goto 6 6", "press a", "press a", "press a"}) {
    ada.run_command(command);
  }
  const Point position = ada.get_position();
  TestWorld renamed_world = TestWorld{}.add_npc(
      "marian", {6, 5}, R"({"entry": ["!set known !set $wages !set $world_ajar @work"],
    "work": ["Hm.", "Hm.", "[known]a", "[$wages]b", "[$world_ajar]c"], "twin": ["Hm.", "Hm."]})");
  renamed_world.add_settings(R"([item.meal]
    [formerly]
    item.meal = ["flour"]
    thing.marian = ["mara"]
    script.marian = ["mara"]
    state."marian/work" = ["marian/job"]
    variable = {known = ["met"], "$wages" = ["$paid"], "$world_ajar" = ["$world_open"]})");

  server.crash_and_update(renamed_world);
  server.crash_and_restart();

  EXPECT_EQ(ada.get_item_count("meal"), 2);
  EXPECT_EQ(ada.get_position(), position);
  EXPECT_THAT(ada.advance_conversation(), ElementsAre("a", "b", "c"));
}

TEST(Renames, ANodesVisitCountAndOnceFlagsMigrateThroughARewrite) {
  const auto create_world = [](const std::string& title, const std::string& line) {
    return create_world_with_yarn("<<detour " + title + ">>\n{visited_count(\"" + title +
                                  "\")}\n===\ntitle: " + title + "\n---\n<<once>>\n" + line +
                                  "\n<<give coins 5>>\n<<endonce>>");
  };
  TestServer server{create_world("old", "Here.")};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  server.reload(
      create_world("fresh", "Take these.").add_settings("[formerly.script]\nfresh = [\"old\"]"));

  EXPECT_THAT(ada.advance_conversation(), ElementsAre("2"));
  EXPECT_EQ(ada.get_coins(), 5);
}

TEST(Renames, ANestedCallInProgressMigratesToItsNewName) {
  const auto create_world = [](const std::string& title) {
    return create_world_with_yarn("<<play_lines " + title + ">>\nAfter.\n===\ntitle: " + title +
                                  "\n---\nOne.\nTwo.");
  };
  TestServer server{create_world("old")};
  TestClient ada = server.connect_client("ada");
  ASSERT_EQ(ada.press_a(), "One.");

  server.reload(create_world("fresh").add_settings("[formerly.script]\nfresh = [\"old\"]"));

  EXPECT_EQ(ada.refresh_view(), "One.");
}

TEST(Renames, QuestProgressAndSoldStockMigrateToTheirNewNames) {
  const auto create_world = [](const std::string& guard, const std::string& item) {
    return create_world_with_mara(R"({"entry": ["Hm."]})", {{"quest", "rounds"}})
        .add_object("npc", guard, {12, 5}, {{"shop", "stall"}})
        .add_file("more.toml", fmt::format(R"(item.{1} = {{}}
            shop.stall.sells = [{{ item = "{1}", price = 1, stock = 1 }}]
            quest.rounds.stage = [{{ objectives = [{{ talk = "{0}" }}, {{ talk = "mara" }}] }}])",
                                           guard, item));
  };
  TestServer server{
      create_world("odo", "pie").add_npc("bank", {5, 9}, R"({"entry": ["Here. !give coins 9"]})")};
  TestClient ada = server.connect_client("ada");
  ada.run_commands({"goto bank", "press a", "press a", "goto mara", "press a", "press a",
                    "choose 1", "goto odo", "press a", "buy pie 1", "leave"});

  server.reload(create_world("otto", "tart")
                    .add_settings("formerly.thing.otto = ['odo']\nformerly.item.tart = ['pie']"));

  ada.run_commands({"goto mara", "press a"});
  EXPECT_EQ(ada.get_quest_status("rounds"), "ready");
  ada.run_commands({"leave", "goto otto", "press a"});
  EXPECT_THROW(ada.run_commands({"buy tart 1"}), std::runtime_error);
  EXPECT_EQ(ada.get_panel_kind(), "shop");
  EXPECT_EQ(ada.get_item_count("tart"), 1);
}

TEST(Renames, ANameThatIsUnknownOrStillInUseIsAnError) {
  EXPECT_THAT(create_greeter_world()
                  .add_settings("[formerly.item]\npie = [\"tart\"]\nflour = [\"coins\"]")
                  .collect_diagnostics(),
              ElementsAre(HasSubstr(R"(there is no item "pie")"),
                          HasSubstr(R"("coins" is or was the name of another item)")));
}

TEST(Renames, AVariableThatOnlyARoutineAssignsCountsAsUsed) {
  const auto check_with_rename = [](const std::string& rename) {
    return TestWorld{}
        .add_object("npc", "mara", {7, 5}, {{"routine", "own"}})
        .add_settings(R"(routine.own.sequence = [{ do = "set $world_awake" }, { wait = "ever" }])")
        .add_settings("formerly.variable." + rename)
        .collect_diagnostics();
  };
  const auto reports = [](const char* text) { return testing::Contains(testing::HasSubstr(text)); };

  EXPECT_THAT(check_with_rename("'$world_awake' = ['$world_up']"), testing::Not(reports("error")));
  EXPECT_THAT(check_with_rename("'$world_up' = ['$world_awake']"),
              reports("is or was the name of another variable"));
}

}  // namespace
}  // namespace hearsay::test
