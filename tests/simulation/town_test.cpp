#include <map>
#include <set>

#include <gmock/gmock.h>

#include "server/recording/replay/replay.h"
#include "server/sim/initialization.h"
#include "server/sim/step.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

class Town : public testing::Test {
 protected:
  static void complete_rounds_quest(TestClient& player) {
    player.converse_with("maud");
    player.run_commands({"choose 1", "press a", "goto hazel", "press a", "leave", "goto osric",
                         "press a", "leave", "goto to_ruin", "goto ruin_door", "goto to_square"});
    player.converse_with("maud");
    EXPECT_EQ(player.get_quest_status("rounds"), "turned_in");
  }

  static void complete_turnip_objectives(TestClient& player) {
    player.converse_with("maud");
    player.run_commands({"choose 1", "press a", "goto to_ruin", "wait 21"});
    player.defeat_hostile("west_bogle");
    player.defeat_hostile("east_bogle");
    player.run_commands({"goto to_square"});
  }

  TemporaryDirectory temporary_directory;
  std::shared_ptr<const Content> town =
      load_world_directory(get_source_directory() / "server/worlds/town");

  TestServer server{town, {}, {.recording_directory = temporary_directory / "recordings"}};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
};

TEST_F(Town, TwoPlayersSolveTheRunePuzzleAndItsGateIsStillOpenAfterARestart) {
  for (TestClient* player : {&ada, &ben}) {
    player->run_commands({"goto to_ruin", "goto 13 11", "press a"});
  }

  ada.run_commands({"goto day_rune", "press a", "goto 16 13", "split"});
  ada.run_commands({"goto day_rune//1", "press a", "goto dawn_altar", "press a"});
  ben.run_commands({"goto day_rune//2", "press a", "goto dusk_altar", "press a"});
  EXPECT_EQ(ada.run_command("goto 19.5 5"), "refused: There is no way to get there.");
  ben.run_commands({"goto noon_shrine", "press a", "goto noon_altar", "press a"});
  EXPECT_TRUE(ada.get_entity_view("ruin_gate").is_open);

  server.crash_and_restart();

  EXPECT_TRUE(ben.get_entity_view("ruin_gate").is_open);
  EXPECT_EQ(ada.use_entity("hoard"), "refused: It is locked.");
  ada.run_commands({"goto closet", "press a", "goto lost_key", "press a", "goto hoard", "press a"});
  EXPECT_EQ(ada.get_coins(), 20);
}

TEST_F(Town, TwoPlayersEachFinishTheWardensQuestsAndRecruitTansyAndItReplaysExactly) {
  complete_rounds_quest(ada);
  ada.converse_with("tansy");
  EXPECT_THAT(ada.get_party(), testing::ElementsAre("tansy"));
  EXPECT_THAT(ben.get_visible_names(), testing::Contains("tansy"));
  complete_turnip_objectives(ada);
  ada.converse_with("fennel");
  ada.converse_with("maud");
  ada.run_commands({"choose 1", "press a"});

  complete_rounds_quest(ben);
  complete_turnip_objectives(ben);
  ben.converse_with("tansy");
  ben.converse_with("well");
  ben.run_commands({"choose 1", "press a"});
  ben.converse_with("maud");
  ben.run_commands({"choose 2", "press a"});

  EXPECT_EQ(ada.get_coins(), 18);
  EXPECT_EQ(ben.get_item_count("stew"), 2);
  for (TestClient* player : {&ada, &ben}) {
    EXPECT_EQ(player->get_quest_status("turnips"), "turned_in");
    EXPECT_THAT(player->get_party(), testing::ElementsAre("tansy"));
  }

  server.stop_server();
  recording::Reader reader{list_files(temporary_directory / "recordings", ".rec").at(0)};
  const recording::ReplayResult replay = recording::replay_recording(reader, *town, {});
  EXPECT_TRUE(replay.is_exact);
  EXPECT_EQ(replay.mismatch, std::nullopt);
}

TEST_F(Town, NamesInAReactionAreInTheReadersLanguage) {
  TestClient zoe = server.connect_client("zoe", "fr");
  ada.run_commands({"goto old_gate", "press a", "hide_name"});

  EXPECT_EQ(zoe.use_entity("hazel"), "J'ai vu quelqu'un ouvrir la grille.");
}

TEST(TownWeek, EveryTownspersonWorksEatsAndSleepsEachDay) {
  const auto town = load_world_directory(get_source_directory() / "server/worlds/town");
  World world = sim::create_world(*town, {});
  const std::array<Input, 1> tick{Tick{}};

  for (int day = 1; day <= 7; ++day) {
    std::map<std::string, std::set<std::string>> activities_by_npc;
    for (Ticks time{}; time < town->rules.day_length; ++time) {
      Output out;
      sim::step(world, *town, tick, out);
      for (const NpcState& npc : time % 1s == Ticks{} ? std::span<const NpcState>{world.npcs}
                                                      : std::span<const NpcState>{}) {
        if (npc.task.phase == Task::Phase::looping) {
          activities_by_npc[npc.name].insert(
              town->entities[npc.task.claimed_point.value()].action_point->type);
        }
      }
    }

    for (const char* name : {"wren", "hazel", "osric", "pip", "maud", "fennel", "tansy", "bryn",
                             "odile", "nettle", "tobin"}) {
      EXPECT_THAT(activities_by_npc[name], testing::ElementsAre("eat", "sleep", "work"))
          << name << day;
    }
    EXPECT_THAT(activities_by_npc["dob"], testing::ElementsAre("eat", "mount", "sleep")) << day;
  }
}

}  // namespace
}  // namespace hearsay::test
