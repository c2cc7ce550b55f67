#include <algorithm>
#include <map>
#include <ranges>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/model/calendar.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

// Returns a world with three action points, in which Mara runs the routine "own" from `toml`. A
// game hour lasts 10 s.
TestWorld create_routine_world(const std::string& toml, Properties mara_properties = {}) {
  mara_properties.emplace("routine", "own");
  return TestWorld{}
      .add_settings("rules.day_length = 240")
      .add_object("action_point", "bench", {10, 5})
      .add_object("action_point", "stump", {10, 8})
      .add_object("action_point", "bed", {7, 8}, {{"action", "sleep"}})
      .add_object("npc", "mara", {7, 5}, mara_properties)
      .add_file("own.toml", toml);
}

std::vector<std::string> collect_used_points(TestServer& server, Ticks duration) {
  std::vector<std::string> used_points;
  for (const Ticks end = server.get_world().now + duration; server.get_world().now < end;
       server.advance_time(Ticks{1})) {
    if (const sim::NpcReport mara = server.inspect_npc("mara");
        mara.activity == "using" &&
        (used_points.empty() || used_points.back() != mara.claimed_point)) {
      used_points.push_back(mara.claimed_point);
    }
  }
  return used_points;
}

TEST(NpcRoutines, ATreeFollowsTheClockPastMidnight) {
  TestServer server{create_routine_world(R"(routine.own.selector = [
      { during = "22:00-06:00", sequence = [{ do = "use_point bed" }, { wait = "ever" }] },
      { sequence = [{ do = "use_point bench" }, { wait = "ever" }] }])")};

  EXPECT_THAT(collect_used_points(server, 139s), ElementsAre("bench"));
  server.advance_time(10s);
  EXPECT_THAT(collect_used_points(server, 70s), ElementsAre("bed"));
  server.advance_time(10s);
  EXPECT_EQ(server.inspect_npc("mara").claimed_point, "bench");
}

TEST(NpcRoutines, AScriptSwitchesARoutineAndTheChangeSurvivesARestart) {
  TestServer server{create_routine_world("", {{"routine", "none"}, {"point", "bed"}})
                        .add_npc("nils", {4, 5}, R"({"entry": ["!set_routine mara use_point"]})")};
  server.connect_client("ada").use_entity("nils");
  EXPECT_TRUE(server.wait_for_activity("mara", "using"));

  server.crash_and_restart();

  EXPECT_THAT(collect_used_points(server, 10s), ElementsAre("bed"));
}

TEST(NpcRoutines, RotateGoesToAnotherOfItsPointsAfterEachStay) {
  TestServer server{
      create_routine_world("", {{"routine", "rotate"}, {"points", "bench stump"}, {"stay", "2"}})};

  const auto used_points = collect_used_points(server, 60s);

  EXPECT_GE(used_points.size(), 9);
  EXPECT_THAT(used_points, testing::Each(testing::AnyOf("bench", "stump")));
}

TEST(NpcRoutines, APatrolVisitsItsPointsInOrderAtOnePointFourMetresASecond) {
  TestServer server{
      create_routine_world("", {{"routine", "patrol"}, {"points", "far bed"}, {"stay", "1"}})
          .add_object("marker", "far", {18, 5})};
  ASSERT_TRUE(server.wait_for_activity("mara", "walking"));
  server.advance_time(1s);

  const Point start_position = server.inspect_npc("mara").position;
  server.advance_time(5s);
  EXPECT_EQ(server.inspect_npc("mara").position - start_position, (Point{7 * metre, 0}));

  ASSERT_TRUE(server.wait_for_activity("mara", "idle") &&
              server.wait_for_activity("mara", "walking") &&
              server.wait_for_activity("mara", "idle"));
  EXPECT_TRUE(
      is_within_range(server.inspect_npc("mara").position, {7 * metre, 8 * metre}, metre / 4));
}

TEST(BehaviourTrees, RepeatCountsAndRandomTakesEachBranch) {
  TestServer repeat_server{create_routine_world(R"(routine.own.sequence = [
      { times = 2, repeat = [{ do = "use_point bench" }, { do = "use_point stump" }] },
      { do = "use_point bed" }, { wait = "ever" }])")};
  TestServer random_server{create_routine_world(R"(routine.own.sequence = [
      { random = [{ do = "use_point bench" }, { do = "use_point bed" }] }, { wait = 1 }])")};

  EXPECT_THAT(collect_used_points(repeat_server, 40s),
              ElementsAre("bench", "stump", "bench", "stump", "bed"));
  EXPECT_THAT(collect_used_points(random_server, 60s), testing::IsSupersetOf({"bench", "bed"}));
}

TEST(BehaviourTrees, ATreeThatWaitsIndefinitelyHasNoTimer) {
  TestServer server{create_routine_world("", {{"routine", "use_point"}, {"point", "bench"}})};

  server.advance_time(10s);

  EXPECT_THAT(server.get_world().npc_wake_schedule, testing::IsEmpty());
  EXPECT_THAT(server.inspect_npc("mara").nodes,
              ElementsAre(HasSubstr("sequence"), HasSubstr("wait ever")));
}

TEST(BehaviourTrees, ATreeThatLoopsWithoutWaitingIsStoppedAndLogged) {
  TestServer server{create_routine_world(R"(routine.own.repeat = [{ do = "look_up true" }])")};

  server.advance_time(2s);

  EXPECT_THAT(server.get_log(), HasSubstr(R"(the routine "own" of "mara" loops without waiting)"));
  EXPECT_EQ(server.inspect_npc("mara").routine, "");
}

TEST(BehaviourTrees, TheCheckerReportsEachError) {
  const std::map<std::string, std::string> expected_errors{
      {R"(do = "use_point bensh")", R"("bensh")"},
      {R"(do = "animate wafe")", R"("wafe")"},
      {R"(subtree = "own")", R"(the routine "own" includes itself)"},
      {R"(do = "give coins 1")", R"("give" needs a player)"},
      {R"(during = "25:00-26:00", wait = 1)", "during"},
      {R"(wait = 1, do = "stroll")", "exactly one"}};

  for (const auto& [node, expected_error] : expected_errors) {
    EXPECT_THAT(
        create_routine_world("routine.own.sequence = [{" + node + "}]").collect_diagnostics(),
        ElementsAre(testing::AllOf(HasSubstr("own.toml:1"), HasSubstr(expected_error))));
  }
}

TEST(Paths, AnNpcOpensADoorClosesItBehindAndCrossesToAnotherMap) {
  TestServer server{create_routine_world("", {{"routine", "use_point"}, {"point", "cot"}})
                        .add_wall({12, 0}, {1, 9})
                        .add_wall({12, 11}, {1, 9})
                        .add_area("door", "wicket", {12, 9}, {1, 2})
                        .add_area("warp", "stairs", {17, 9}, {2, 2}, {{"to", "landing"}})
                        .select_map("cellar")
                        .add_object("marker", "landing", {5, 5})
                        .add_object("action_point", "cot", {8, 8})};
  TestClient ada = server.connect_client("ada");
  std::vector<bool> door_states{false};

  for (int second = 0; second < 25; ++second) {
    server.advance_time(1s);
    if (ada.get_entity_view("wicket").is_open != door_states.back()) {
      door_states.push_back(!door_states.back());
    }
  }

  EXPECT_THAT(door_states, ElementsAre(false, true, false));
  EXPECT_EQ(server.inspect_npc("mara").map, "cellar");
  EXPECT_EQ(server.inspect_npc("mara").activity, "using");
  EXPECT_THAT(ada.get_visible_names(), testing::IsEmpty());
}

TEST(Paths, NpcsWithOneDestinationDoNotOverlap) {
  TestWorld world = create_routine_world(
      R"(routine.own.sequence = [{ do = "walk_to bench" }, { wait = "ever" }])");
  const std::array<std::string, 5> names{"mara", "a", "b", "c", "d"};
  for (const std::string& name : names | std::views::drop(1)) {
    world.add_object("npc", name, {15, 15}, {{"routine", "own"}});
  }
  TestServer server{world};

  server.advance_time(20s);

  for (const std::string& name : names) {
    EXPECT_EQ(std::ranges::count_if(names,
                                    [&](const std::string& other_name) {
                                      return is_within_range(
                                          server.inspect_npc(name).position,
                                          server.inspect_npc(other_name).position, 450);
                                    }),
              1)
        << name;
  }
}

TEST(WorldCalendar, AHolidayRecursEachYearAndTheForecastIsAccurate) {
  TestServer server{
      create_world_with_yarn(
          "{day()} {weekday()} {day_of_year()} ({holiday()})\n{weather()}\n{forecast(1)}")
          .add_settings("rules.day_length = 60")
          .add_file("year.toml", "calendar.days_in_year = 2\nholiday.fair.day = 2")};
  TestClient ada = server.connect_client("ada");
  std::vector<std::string> dates;
  std::string forecast;

  for (int day = 1; day <= 4; ++day) {
    const auto lines = ada.converse_with("mara");
    dates.push_back(lines.at(0));
    EXPECT_TRUE(day == 1 || lines.at(1) == forecast);
    forecast = lines.at(2);
    server.advance_time(58s);
  }

  EXPECT_THAT(dates, ElementsAre("1 1 1 ()", "2 2 2 (fair)", "3 3 1 ()", "4 4 2 (fair)"));
}

TEST(WorldCalendar, WeatherFrequencyMatchesItsWeight) {
  const Calendar calendar{.weather_weights = {{"rain", 1}, {"sun", 3}}};

  const auto rain_day_count = std::ranges::count_if(std::views::iota(1, 4001), [&](int day) {
    return compute_weather(calendar, 7, day) == "rain";
  });

  EXPECT_NEAR(static_cast<double>(rain_day_count), 1000, 100);
}

TEST(ActionPointCommands, AnyPointOfTheCellIsChosenAtRandom) {
  TestServer server{create_routine_world(R"(routine.own.sequence = [
      { do = "use_any_point" }, { wait = 1 }, { do = "leave_point" }])")};

  EXPECT_THAT(collect_used_points(server, 300s), testing::IsSupersetOf({"bench", "stump", "bed"}));
}

}  // namespace
}  // namespace hearsay::test
