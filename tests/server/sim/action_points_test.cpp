#include <algorithm>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/sim/entities/entity_class.h"
#include "tests/harness/directories.h"
#include "tests/harness/process.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* greeting_dialog = R"({"entry": ["Hello."]})";

// Returns a world with a wall between Mara and the bench.
TestWorld create_bench_world(const Properties& bench_properties = {},
                             const std::string& routine = "use_point") {
  return TestWorld{}
      .add_wall({9, 2}, {1, 8})
      .add_object("action_point", "bench", {13, 5}, bench_properties)
      .add_npc("mara", {7, 5}, greeting_dialog, {{"routine", routine}, {"point", "bench"}});
}

std::string create_routine_toml(const std::string& steps) {
  return "routine.own.sequence = [" + steps + R"(, { wait = "ever" }])";
}

client::RenderBody find_visible_npc(TestClient& viewer, std::string_view name) {
  const auto render_bodies = viewer.get_connection().get_body_sampler().get_remote_bodies();
  const auto it = std::ranges::find(render_bodies, name, &client::RenderBody::get_appearance_name);
  if (it == render_bodies.end()) {
    throw std::runtime_error{"no body named " + std::string{name} + " is in view"};
  }
  return *it;
}

TEST(ActionPointRegistration, APointRegistersInTheSmallestContainingCellOrElseInItsMap) {
  const auto content = TestWorld{}
                           .add_area("cell", "house", {0, 10}, {10, 10})
                           .add_area("cell", "room", {0, 10}, {4, 4})
                           .add_object("action_point", "bed", {2, 12}, {{"action", "sleep"}})
                           .add_object("action_point", "loom", {8, 18}, {{"action", "weave"}})
                           .add_object("action_point", "bench", {15, 5})
                           .load_content();
  const auto list_points_at = [&](Point position, const std::string& type) {
    std::vector<std::string> names;
    for (const EntityId id :
         find_cell(content->maps[content->start_map], position).action_points.at(type)) {
      names.push_back(content->entities[id].name);
    }
    return names;
  };

  EXPECT_THAT(list_points_at({metre, 11 * metre}, ""), ElementsAre("bed"));
  EXPECT_THAT(list_points_at({9 * metre, 11 * metre}, "weave"), ElementsAre("loom"));
  EXPECT_THAT(list_points_at({metre, metre}, "rest"), ElementsAre("bench"));
}

TEST(ActionPointRegistration, TheCheckerFindsADuplicateIdAMissingAnimationAndAnUnreachablePivot) {
  EXPECT_THAT(
      create_bench_world().add_object("action_point", "bench", {3, 3}).collect_diagnostics(),
      Contains(HasSubstr(R"("bench")")));
  EXPECT_THAT(create_bench_world({{"loop", "sleap"}}).collect_diagnostics(),
              ElementsAre(HasSubstr(R"("sleap")")));
  EXPECT_THAT(create_bench_world().add_wall({11, 3}, {4, 4}).collect_diagnostics(),
              ElementsAre(HasSubstr(R"(no NPC can get within 1 m of the point "bench")")));
}

TEST(ActionPointUse, AnNpcClaimsAPointWalksAroundWallsAndSnapsOntoASolidBed) {
  TestServer server{create_bench_world({{"action", "sleep"}})
                        .add_wall({12.5, 4.5}, {1, 1})
                        .add_npc("nils", {16, 5}, greeting_dialog, {{"routine", "own"}})
                        .add_file("own.toml", create_routine_toml(
                                                  R"({ wait = 2 }, { do = "use_point bench" })"))};

  ASSERT_TRUE(server.wait_for_activity("nils", "failed"));
  EXPECT_EQ(server.inspect_npc("mara").activity, "reaching");
  EXPECT_EQ(server.inspect_npc("mara").claimed_point, "bench");

  ASSERT_TRUE(server.wait_for_activity("mara", "using"));
  EXPECT_EQ(server.inspect_npc("mara").position, (Point{13 * metre, 5 * metre}));
}

TEST(ActionPointUse, ThePropAppearsOnTimeAndAPlayerWhoJoinsMidwaySeesTheCurrentPhase) {
  TestServer server{create_bench_world({{"action", "work"}, {"enter", "slow"}, {"prop", "hammer"}})
                        .add_file("more.toml", R"(object.hammer = {}
                      animation.slow = { length = 10, stances = ["crouch", "raise"], prop_at = 6, sound_at = 7 })")};
  ASSERT_TRUE(server.wait_for_activity("mara", "using"));
  server.advance_time(5s);

  TestClient ada = server.connect_client("ada");
  server.advance_time(400ms);
  const client::AnimationFrame early_frame = find_visible_npc(ada, "mara").animation_frame.value();
  EXPECT_EQ(early_frame.phase, AnimationState::Phase::entering);
  EXPECT_EQ(early_frame.stance, Stance::raise);
  EXPECT_FALSE(early_frame.has_prop || early_frame.last_sound_time);

  server.advance_time(3s);
  const client::AnimationFrame late_frame = find_visible_npc(ada, "mara").animation_frame.value();
  EXPECT_TRUE(late_frame.has_prop && late_frame.last_sound_time);
  server.advance_time(3s);
  EXPECT_EQ(find_visible_npc(ada, "mara").animation_frame.value().phase,
            AnimationState::Phase::looping);
}

TEST(ActionPointCommands, AnNpcClaimsAFreePointOfATypeInItsCellAndItsTreeHandlesFindingNone) {
  TestWorld world;
  world.add_area("cell", "house", {0, 10}, {10, 10})
      .add_object("action_point", "bed", {2, 12}, {{"action", "sleep"}})
      .add_object("action_point", "far_bed", {15, 5}, {{"action", "sleep"}})
      .add_object("action_point", "chair", {4, 12})
      .add_file("own.toml", create_routine_toml(R"({ selector = [{ do = "use_point_for sleep" },
          { if = 'activity()=failed', do = "use_any_point" }] })"));
  for (const char* name : {"mara", "nils"}) {
    world.add_npc(name, {8, 18}, greeting_dialog, {{"routine", "own"}});
  }
  TestServer server{world};

  server.advance_time(15s);

  EXPECT_THAT((std::array{server.inspect_npc("mara").claimed_point,
                          server.inspect_npc("nils").claimed_point}),
              testing::UnorderedElementsAre("bed", "chair"));
}

TEST(ActionPointCommands, AnNpcStopsWithOrWithoutTheLeaveAnimation) {
  const auto count_leaving_ticks = [](const std::string& command) {
    TestServer server{create_bench_world({}, "own").add_file(
        "own.toml", create_routine_toml(R"({ do = "use_own_point" }, { wait = 1 }, { do = ")" +
                                        command + "\" }"))};
    EXPECT_TRUE(server.wait_for_activity("mara", "using"));
    int tick_count = 0;
    for (int tick = 0; tick < 60; ++tick) {
      server.advance_time(Ticks{1});
      tick_count += server.inspect_npc("mara").activity == "leaving" ? 1 : 0;
    }
    EXPECT_EQ(server.inspect_npc("mara").claimed_point, "");
    return tick_count;
  };

  EXPECT_EQ(count_leaving_ticks("leave_point"), 10);
  EXPECT_EQ(count_leaving_ticks("leave_point_at_once"), 0);
}

TestWorld create_wolf_nest_world() {
  return TestWorld{60}
      .add_object("action_point", "nest", {40, 5}, {{"action", "sleep"}})
      .add_object("npc", "wolf", {41, 5},
                  {{"hostile", "true"},
                   {"health", "8"},
                   {"attack", "1"},
                   {"routine", "use_point"},
                   {"point", "nest"}});
}

TEST(ActionPointRelease, CombatForcesAnNpcOffAtOnceAndItsRoutineResumesAfterwards) {
  TestServer server{create_wolf_nest_world()};
  TestClient ada = server.connect_client("ada");
  ASSERT_TRUE(server.wait_for_activity("wolf", "using"));

  ada.run_command("goto 38 5");
  EXPECT_EQ(server.inspect_npc("wolf").activity, "fighting");
  EXPECT_EQ(server.inspect_npc("wolf").claimed_point, "");

  ada.run_command("goto 5 5");
  EXPECT_TRUE(server.wait_for_activity("wolf", "using"));
}

TEST(ActionPointRelease, ThePointOfAnNpcThatIsKilledIsFree) {
  TestServer server{
      create_wolf_nest_world()
          .add_npc("mara", {50, 50}, greeting_dialog, {{"routine", "own"}})
          .add_file("own.toml", create_routine_toml(R"({ wait = 3 }, { do = "use_point nest" })"))};
  TestClient ada = server.connect_client("ada");
  ASSERT_TRUE(server.wait_for_activity("wolf", "using"));

  ada.defeat_hostile("wolf");

  EXPECT_TRUE(server.wait_for_activity("mara", "using"));
}

TEST(ActionPointRelease, ThePointOfAnNpcThatIsRemovedIsFreeAndAReloadLeavesNoClaimBehind) {
  const auto add_nils = [](TestWorld world) {
    return world.add_npc("nils", {16, 5}, greeting_dialog, {{"routine", "own"}})
        .add_file("own.toml", create_routine_toml(R"({ wait = 2 }, { do = "use_point bench" })"));
  };
  TestServer server{add_nils(create_bench_world())};
  ASSERT_TRUE(server.wait_for_activity("mara", "using"));

  server.reload(add_nils(TestWorld{}.add_object("action_point", "bench", {13, 5})));

  EXPECT_TRUE(std::ranges::none_of(server.get_world().action_point_claims,
                                   [](auto claim) { return claim.has_value(); }));
  EXPECT_TRUE(server.wait_for_activity("nils", "using"));
}

TEST(ActionPointRelease, AnUnreachablePointIsReleasedUntilAPathOpens) {
  TestServer server{
      create_bench_world()
          .add_wall({9, 0}, {1, 2})
          .add_wall({9, 12}, {1, 8})
          .add_area("door", "portcullis", {9, 10}, {1, 2}, {{"enabled", "false"}})
          .add_object("lever", "lever", {4, 5}, {{"opens", "portcullis"}, {"shared", "true"}})};
  TestClient ada = server.connect_client("ada");

  ASSERT_TRUE(server.wait_for_activity("mara", "failed"));
  EXPECT_EQ(server.inspect_npc("mara").claimed_point, "");

  ada.use_entity("lever");
  EXPECT_TRUE(server.wait_for_activity("mara", "using"));
}

TestWorld create_short_stay_world(const Properties& bench_properties) {
  return create_bench_world(bench_properties, "own").add_file("own.toml", create_routine_toml(R"(
      { do = "use_own_point" }, { do = "leave_point" }, { do = "walk_home" },
      { do = "use_own_point", waits = false }, { wait = 1 }, { do = "leave_point" })"));
}

TEST(ActionPointHooks, ScriptsHookEachEvent) {
  Properties hooks;
  std::string yarn = "title: trail\n---\n<<declare $world_trail = \"\">>\n===\n";
  for (const std::string hook :
       {"on_assigned", "on_use", "on_leaving", "on_left", "on_forced_off"}) {
    hooks[hook] = hook;
    yarn += fmt::format("title: {0}\n---\n<<set $world_trail += \"{0} \">>\n===\n", hook);
  }
  TestServer server{create_short_stay_world(hooks).add_file("hooks.yarn", yarn)};

  server.advance_time(40s);

  EXPECT_EQ(server.get_world().saved_world.variables.at("$world_trail"),
            Value{"on_assigned on_use on_leaving on_left on_assigned on_forced_off "});
}

TEST(ActionPointHooks, CppHooksEachEvent) {
  using enum sim::PointEvent;
  static std::vector<sim::PointEvent> events;
  sim::EntityClass instrumented_class = *sim::find_entity_class("action_point");
  instrumented_class.on_point_event = [](const sim::StepContext& /*context*/, EntityId /*point*/,
                                         BodyId /*npc*/,
                                         sim::PointEvent event) { events.push_back(event); };
  const auto content = std::make_shared<Content>(*create_short_stay_world({}).load_content());
  content->entities[find_by_name(content->entities, "bench").value()].entity_class =
      &instrumented_class;

  TestServer{content}.advance_time(40s);

  EXPECT_THAT(std::exchange(events, {}),
              ElementsAre(assigned, use_started, leave_started, left, assigned, interrupted));
}

TEST(NpcRoutines, OneBuiltInRoutineLooksAtNearbyPlayersAndAnotherDoesNot) {
  for (const auto& [routine, should_look_up] :
       {std::pair{"use_point", true}, {"use_point_intently", false}}) {
    TestServer server{create_bench_world({}, routine)};
    TestClient ada = server.connect_client("ada");
    server.advance_time(15s);

    EXPECT_EQ(find_visible_npc(ada, "mara").animation_frame.value().faces_nearby_player,
              should_look_up);
  }
}

TEST(Mounts, AMountIsInNoCellAndCarriesItsRider) {
  TestServer server{
      TestWorld{}
          .add_object("marker", "east", {18, 15})
          .add_object("npc", "pony", {4, 15}, {{"mount", "true"}, {"routine", "trot"}})
          .add_npc("mara", {4, 12}, greeting_dialog, {{"routine", "use_point"}, {"point", "pony"}})
          .add_npc("nils", {4, 17}, greeting_dialog, {{"routine", "own"}})
          .add_file("own.toml", create_routine_toml(R"({ do = "use_any_point" })") + R"(
                      routine.trot.sequence = [{ wait = 6 }, { do = "walk_to east" }, { wait = "ever" }])")};
  EXPECT_TRUE(server.wait_for_activity("nils", "failed"));

  server.advance_time(20s);

  EXPECT_TRUE(
      is_within_range(server.inspect_npc("pony").position, {18 * metre, 15 * metre}, metre));
  EXPECT_EQ(server.inspect_npc("mara").position, server.inspect_npc("pony").position);
}

TEST(ActionPointPreview, APreviewShowsEachPointsPosesWithoutPlaying) {
  const TemporaryDirectory temporary_directory;
  const auto render_preview = [&](const std::string& action) {
    create_bench_world({{"action", action}}).write_to_directory(temporary_directory / action);
    EXPECT_EQ(run_process({get_program_path("hearsay"), "preview", temporary_directory / action,
                           temporary_directory / "map.png"})
                  .exit_code,
              0);
    return read_text(temporary_directory / "map.png");
  };

  const std::string seated_image = render_preview("rest");

  EXPECT_THAT(seated_image.substr(0, 4), HasSubstr("PNG"));
  EXPECT_TRUE(seated_image == render_preview("eat")) << "Both actions have the same sitting poses.";
  EXPECT_TRUE(seated_image != render_preview("sleep"));
}

TEST(BusyNpcs, AWalkingNpcStopsForAConversationAndResumesAfterwards) {
  TestServer server{create_bench_world()};
  TestClient ada = server.connect_client("ada");
  ASSERT_TRUE(server.wait_for_activity("mara", "reaching"));
  ada.run_command("goto mara");

  EXPECT_EQ(ada.press_a(), "Hello.");
  const Point stop_position = server.inspect_npc("mara").position;
  server.advance_time(5s);
  EXPECT_EQ(server.inspect_npc("mara").position, stop_position);
  EXPECT_EQ(server.inspect_npc("mara").activity, "reaching, and talking");

  ada.press_a();
  EXPECT_TRUE(server.wait_for_activity("mara", "using"));
}

TEST(BusyNpcs, ASeatedNpcStaysSeated) {
  TestServer server{create_bench_world()};
  TestClient ada = server.connect_client("ada");
  server.advance_time(15s);

  EXPECT_EQ(ada.use_entity("mara"), "Hello.");
  server.advance_time(2s);

  EXPECT_EQ(find_visible_npc(ada, "mara").animation_frame.value().stance, Stance::sit);
}

TEST(ActionPointUse, TheLoopEmitsSoundAndParticlesAndThePropDisappearsOnTime) {
  TestServer server{
      create_bench_world(
          {{"action", "work"}, {"leave", "slow"}, {"prop", "hammer"}, {"sound", "clang"}}, "own")
          .add_file("clang.wav", "a sound")
          .add_file("more.toml", R"(object.hammer = {}
              animation.slow = { length = 10, stances = ["crouch"], prop_at = 4 })")
          .add_file("own.toml",
                    create_routine_toml(
                        R"({ do = "use_own_point" }, { wait = 5 }, { do = "leave_point" })"))};
  TestClient ada = server.connect_client("ada");
  const auto get_animation_frame = [&] {
    return find_visible_npc(ada, "mara").animation_frame.value();
  };

  ASSERT_TRUE(server.wait_for_activity("mara", "using"));
  server.advance_time(3s);
  EXPECT_TRUE(get_animation_frame().last_sound_time && get_animation_frame().particles_age);
  EXPECT_EQ(get_animation_frame().action_point->sound,
            protocol::compute_sha256(to_byte_view("a sound")));

  ASSERT_TRUE(server.wait_for_activity("mara", "leaving"));
  server.advance_time(2s);
  EXPECT_EQ(get_animation_frame().stance, Stance::crouch);
  EXPECT_TRUE(get_animation_frame().has_prop);
  server.advance_time(4s);
  EXPECT_FALSE(get_animation_frame().has_prop);
}

TEST(ActionPointCommands, ATreeCanTestReachingUsingAndLeaving) {
  TestServer server{create_bench_world({}, "own")
                        .add_object("action_point", "stool", {15, 5})
                        .add_file("own.toml", create_routine_toml(R"(
      { do = "use_own_point", waits = false }, { wait = 1 },
      { if = 'activity()=reaching', wait = 20 },
      { if = 'activity()=using', do = "leave_point", waits = false }, { wait = 0.2 },
      { if = 'activity()=leaving', do = "use_point stool" })"))};

  server.advance_time(30s);

  EXPECT_EQ(server.inspect_npc("mara").claimed_point, "stool");
}

TEST(ActionPointRelease, CombatFreesAPointThatIsStillBeingReached) {
  TestServer server{
      TestWorld{}
          .add_object("action_point", "nest", {2, 5})
          .add_object("npc", "wolf", {14, 5},
                      {{"hostile", "true"}, {"routine", "use_point"}, {"point", "nest"}})};
  server.connect_client("ada");
  ASSERT_TRUE(server.wait_for_activity("wolf", "reaching"));
  EXPECT_EQ(server.inspect_npc("wolf").claimed_point, "nest");

  ASSERT_TRUE(server.wait_for_activity("wolf", "fighting"));

  EXPECT_EQ(server.inspect_npc("wolf").claimed_point, "");
}

}  // namespace
}  // namespace hearsay::test
