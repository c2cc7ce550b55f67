#include <algorithm>

#include <gmock/gmock.h>

#include "client/core/path_follower.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

TestWorld create_bram_world(Properties bram_properties = {}) {
  bram_properties["recruit"] = "bram";
  return TestWorld{40}
      .add_npc("bram", {6, 5}, R"({"entry": ["Yes? @entry !end"]})", bram_properties)
      .add_file("bram.toml", "[member.bram]");
}

TestWorld& add_wolf(TestWorld& world, Properties wolf_properties = {}) {
  wolf_properties.insert({{"hostile", "true"}, {"loot", "coins 3"}});
  return world.add_object("npc", "wolf", {20, 5}, wolf_properties);
}

TestWorld create_wolf_world(const Properties& wolf_properties = {},
                            TestWorld world = create_bram_world()) {
  return add_wolf(world, wolf_properties);
}

Point get_companion_position(TestClient& player) {
  player.refresh_view();
  return player.get_connection().get_body_sampler().find_position("bram").value();
}

TEST(Recruiting, TheMemberReplacesTheNpcForThatPlayerOnly) {
  TestServer server{create_bram_world()};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");

  ada.advance_conversation();
  EXPECT_EQ(get_companion_position(ada), (Point{6000, 5000}));
  server.crash_and_restart();

  EXPECT_THAT(ada.get_party(), ElementsAre("bram"));
  EXPECT_THAT(ada.get_visible_names(), ElementsAre("ben"));
  EXPECT_THAT(ben.get_visible_names(), ElementsAre("ada", "bram"));
  EXPECT_EQ(ben.get_report()["companions"][0]["player"], "ada");
}

TEST(Recruiting, LevelMatchingAndNpcRemovalCanEachBeDisabled) {
  for (const bool is_enabled : {true, false}) {
    const std::string flag = is_enabled ? "true" : "false";
    TestServer server{
        create_bram_world({{"joins_at_party_level", flag}, {"leaves_when_recruited", flag}})
            .add_npc("sage", {5, 9}, R"({"entry": ["!give_experience 30"]})")};
    TestClient ada = server.connect_client("ada");
    ada.converse_with("sage");

    ada.converse_with("bram");

    EXPECT_EQ(ada.get_report()["fighters"][1]["level"], is_enabled ? 3 : 1);
    EXPECT_EQ(std::ranges::count(ada.get_visible_names(), "bram"), is_enabled ? 0 : 1);
  }
}

TEST(Recruiting, AQuestThatNeedsTheNpcStaysPossibleForItsRecruiterAndForOthers) {
  TestServer server{create_bram_world({{"recruit_after", "first"}, {"quest", "first"}})
                        .add_object("npc", "mara", {15, 15}, {{"quest", "second"}})
                        .add_settings("[quest.first]\n[quest.second]\n"
                                      R"(stage = [{ objectives = [{ talk = "bram" }] }])")};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.advance_conversation();
  ada.choose_option(1);
  EXPECT_THAT(ada.get_party(), IsEmpty());
  ada.advance_conversation();
  EXPECT_THAT(ada.get_party(), ElementsAre("bram"));

  for (TestClient* player : {&ada, &ben}) {
    player->run_commands(
        {"goto mara", "press a", "choose 1", "goto 15 25", "wait 1", "goto bram", "press a"});
    EXPECT_EQ(player->get_quest_status("second"), "ready");
  }
}

TEST(Recruiting, ADismissedMemberBecomesTheNpcAgain) {
  TestServer server{create_bram_world()};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  ada.run_commands({"dismiss bram"});

  EXPECT_THAT(ada.get_party(), IsEmpty());
  EXPECT_THAT(ada.get_visible_names(), ElementsAre("bram"));
}

TEST(Companions, ACompanionFollowsAroundWallsAndThroughDoorsAndWarps) {
  TestServer server{create_bram_world()
                        .add_wall({9, 0}, {1, 10})
                        .add_wall({9, 11}, {1, 29})
                        .add_area("door", "hatch", {9, 10}, {1, 1})
                        .add_area("warp", "stairs", {20, 2}, {1, 1}, {{"to", "landing"}})
                        .select_map("cellar")
                        .add_object("marker", "landing", {30, 30})};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();
  ada.use_entity("hatch");
  const BodyId bram_body =
      server.get_world().players.begin()->second.party_state.companions.at(0).body;
  client::PathFollower path_follower{{{8000, 10'500}, {10'500, 10'500}, {10'500, 3000}}, 200};
  ada.get_client().movement_input_callback = [&](Point position) {
    return path_follower.compute_next_heading(position);
  };
  for (int tick = 0; tick < 5 * ticks_per_second; ++tick) {
    const Point previous_position = server.get_world().bodies[bram_body].position;
    server.advance_time(Ticks{1});
    ASSERT_TRUE(
        is_within_range(previous_position, server.get_world().bodies[bram_body].position, 201));
  }
  EXPECT_TRUE(is_within_range(get_companion_position(ada), {10'500, 3000}, 2 * metre));

  ada.run_commands({"goto stairs", "wait 1"});
  EXPECT_TRUE(is_within_range(get_companion_position(ada), {30'000, 30'000}, metre));
}

TEST(Companions, ThePlayerCanTakeOverACompanionWhereItStands) {
  TestServer server{create_bram_world()};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  ada.run_commands({"lead bram"});
  EXPECT_EQ(ada.get_position(), (Point{6000, 5000}));
  server.crash_and_restart();
  EXPECT_EQ(ada.get_report()["fighters"][0]["member"], "bram");

  ada.run_commands({"lead"});
  EXPECT_EQ(ada.get_report()["fighters"][0]["member"], "");
}

TEST(Companions, ACompanionHasAPromptOnlyForAStationaryPlayerWithNoOtherFocus) {
  TestServer server{create_bram_world().add_object("sign", "notice", {15, 5})};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  ada.get_client().movement_input_callback = [](Point /*position*/) { return Heading::south; };
  server.advance_time(1s);
  EXPECT_FALSE(ada.get_connection().get_view().prompt);

  ada.run_commands({"goto 13.2 5", "wait 1"});
  EXPECT_EQ(ada.get_prompt(), "Read notice");
  ada.run_commands({"goto 10 10", "wait 1"});
  EXPECT_EQ(ada.get_prompt(), "Talk bram");
  EXPECT_EQ(ada.press_a(), "Yes?");
}

TEST(Companions, ACompanionLeadsForADownedPlayerAndCanReviveThem) {
  TestServer server{create_bram_world().add_npc("imp", {5, 12}, R"({"entry": ["!hurt 99"]})")};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  ada.converse_with("imp");
  EXPECT_EQ(ada.get_prompt(), "Revive ada");
  ada.press_a();

  EXPECT_EQ(ada.get_report()["fighters"][1]["health"], 10);
}

TEST(Companions, OnePlayerCanReviveAnother) {
  TestServer server{TestWorld{}.add_area("hazard", "pit", {9, 0}, {1, 20}, {{"damage", "99"}})};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.run_command("goto 9.5 5");
  EXPECT_THAT(ada.run_command("goto 5 5"), testing::HasSubstr("You are down"));

  ben.run_commands({"goto 8.5 5", "press a"});

  EXPECT_EQ(ada.get_health(), 10);
}

TEST(Combat, AnAttackHasARangeAndACooldown) {
  TestServer server{create_wolf_world({{"speed", "0"}, {"attack", "0"}})};
  TestClient ada = server.connect_client("ada");
  const auto get_damage_percent = [&] {
    return ada.get_report()["npcs"]["wolf"]["percent_hurt"].asInt();
  };

  ada.run_commands({"goto 18.4 5", "attack"});
  EXPECT_EQ(get_damage_percent(), 0);
  EXPECT_EQ(ada.run_command("attack"), "refused: That is too soon.");
  ada.run_commands({"goto 18.6 5", "wait 0.6", "attack"});
  EXPECT_EQ(get_damage_percent(), 40);
}

TEST(Combat, AHostileChasesGivesUpAndReturnsHomeWithFullHealth) {
  TestServer server{create_wolf_world()};
  TestClient ada = server.connect_client("ada");

  ada.run_commands({"goto 16 5", "wait 1.5", "attack"});
  EXPECT_EQ(ada.get_health(), 20 - (2 * 2));
  ada.run_commands({"goto 3 5", "wait 8"});

  EXPECT_EQ(ada.get_connection().get_body_sampler().find_position("wolf"), (Point{20'000, 5000}));
  EXPECT_TRUE(ada.get_report()["npcs"]["wolf"]["percent_hurt"].isNull());
}

TEST(Combat, AHostileWhoseTargetLogsOutReturnsHome) {
  TestServer server{create_wolf_world()};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.run_commands({"goto 16 5", "wait 1"});

  server.disconnect_client(ada);
  server.advance_time(4s);

  EXPECT_EQ(ben.get_connection().get_body_sampler().find_position("wolf"), (Point{20'000, 5000}));
}

TEST(Combat, ACompanionJoinsInAndTheHostileRespawnsEvenAcrossARestart) {
  TestServer server{create_wolf_world({{"respawn", "30"}})};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  ada.run_commands({"goto 16 5", "wait 6", "goto 5 5"});
  server.crash_and_restart();
  EXPECT_EQ(ada.get_coins(), 3);
  EXPECT_THAT(ada.get_visible_names(), IsEmpty());

  server.advance_time(35s);
  EXPECT_THAT(ada.get_visible_names(), ElementsAre("wolf"));
}

TEST(Combat, ADownedPartyRespawnsAtTheStartWithFullHealth) {
  TestServer server{create_wolf_world({{"attack", "50"}, {"health", "500"}})};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  ada.run_command("goto 17 5");
  server.advance_time(5s);
  EXPECT_EQ(ada.get_health(), 0);
  server.advance_time(10s);

  EXPECT_EQ(ada.get_position(), (Point{5000, 5000}));
  EXPECT_EQ(ada.get_report()["fighters"][1]["health"], 20);
}

TEST(Combat, AnItemHealsOnlyThoseWhoAreHurt) {
  TestServer server{create_world_with_yarn("<<give pie 2>>\n<<hurt 6>>")
                        .add_file("pie.toml", "item.pie.heals = 9")};
  TestClient ada = server.connect_client("ada");
  ada.press_a();

  EXPECT_EQ(ada.run_command("use pie"), "");
  EXPECT_EQ(ada.run_command("use pie"), "refused: Nobody is hurt.");
  EXPECT_EQ(ada.get_health(), 20);
  EXPECT_EQ(ada.get_item_count("pie"), 1);
}

TEST(Defeats, EveryParticipantIsCreditedOnce) {
  TestServer server{create_wolf_world({{"speed", "0"}})};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  TestClient cy = server.connect_client("cy");
  ada.run_commands({"goto 19 5", "attack"});

  ben.defeat_hostile("wolf");

  EXPECT_THAT((std::array{ada.get_coins(), ben.get_coins(), cy.get_coins()}), ElementsAre(3, 3, 0));
}

TEST(Clock, CountsDaysAndContinuesAfterARestart) {
  TestServer server{create_world_with_yarn("Day {day()}, hour {floor(hour())}.")
                        .add_settings("rules.day_length = 48")};
  TestClient ada = server.connect_client("ada");
  server.advance_time(40s);

  server.stop_server();
  server.crash_and_restart();

  EXPECT_EQ(ada.press_a(), "Day 2, hour 4.");
  EXPECT_THAT(ada.get_report()["time"].asString(), testing::StartsWith("04:"));
}

TEST(Companions, OnlyTheLeaderInteracts) {
  TestServer server{create_bram_world().add_object("sign", "notice", {7.8, 5})};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();
  EXPECT_NE(ada.get_focus(), "notice");

  ada.run_commands({"lead bram", "leave", "wait 0.3"});

  EXPECT_EQ(ada.get_prompt(), "Read notice");
}

TEST(Companions, ACompanionOffersNoConversationInBattle) {
  TestServer server{create_wolf_world({{"speed", "0"}, {"attack", "0"}, {"health", "500"}})};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();

  ada.run_commands({"goto 18.6 5", "attack", "wait 2"});

  ASSERT_TRUE(is_within_range(get_companion_position(ada), ada.get_position(), 2 * metre));
  EXPECT_EQ(ada.get_prompt(), "");
}

TEST(Companions, ACompanionHasAVoicedLineOfItsOwn) {
  TestServer server{create_bram_world()
                        .add_file("bram.toml", "member.bram.dialogue = \"Road\"")
                        .add_file("road.yarn", "title: Road\n---\nOnward. #voice:hup\n===\n")
                        .add_file("hup.ogg", "a voice")};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();
  ada.run_commands({"goto 10 10", "wait 1"});

  EXPECT_EQ(ada.press_a(), "Onward.");
  EXPECT_THAT(ada.take_cues(), Contains("voice hup"));
}

TEST(HealthSettings, ZeroIsAnError) {
  for (const TestWorld& world :
       {TestWorld{}.add_settings("rules.player_health = 0"),
        TestWorld{}.add_settings("member.bram.health = 0"),
        TestWorld{}.add_object("npc", "wolf", {7, 5}, {{"hostile", "true"}, {"health", "0"}})}) {
    EXPECT_THAT(world.collect_diagnostics(),
                testing::Contains(testing::ContainsRegex("error.*health.*1")));
  }
}

}  // namespace
}  // namespace hearsay::test
