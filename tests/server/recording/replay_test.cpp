#include "server/recording/replay/replay.h"

#include <gmock/gmock.h>

#include "server/recording/replay/clip.h"
#include "server/recording/transcript/transcript_diff.h"
#include "shared/core/files.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Optional;
using testing::ThrowsMessage;

class Replay : public testing::Test {
 protected:
  static TestWorld create_reward_world(const std::string& coins) {
    return create_world_with_mara(
               R"({"entry": ["[dice(2)=1]Lucky.", "Here. @entry !end !give coins )" + coins +
               "\"]}")
        .add_npc("pip", {15, 15}, R"({"entry": ["Hi."]})", {{"routine", "wander"}});
  }

  // Records a short session with `retention`, and returns the recording files.
  std::vector<std::filesystem::path> record_session(recording::RetentionPolicy retention = {}) {
    TestServer server{
        create_reward_world("5"),
        {},
        {.recording_directory = temporary_directory / "recordings", .retention = retention}};
    TestClient ada = server.connect_client("ada");
    for (int round = 0; round < 4; ++round) {
      ada.run_command("goto 10 10");
      ada.run_command("goto mara");
      ada.advance_conversation();
    }
    server.stop_server();
    return list_files(temporary_directory / "recordings", ".rec");
  }

  static recording::ReplayResult replay_file(const std::filesystem::path& file,
                                             const TestWorld& world = create_reward_world("5"),
                                             const recording::PlaybackHooks& hooks = {}) {
    recording::Reader reader{file};
    return recording::replay_recording(reader, *world.load_content(), hooks);
  }

  TemporaryDirectory temporary_directory;
};

TEST_F(Replay, ARunReplaysExactly) {
  const recording::ReplayResult result = replay_file(record_session().at(0));

  EXPECT_TRUE(result.is_exact);
  EXPECT_FALSE(result.is_truncated);
  EXPECT_EQ(result.mismatch, std::nullopt);
  EXPECT_GT(result.summary.duration, 10s);
}

TEST_F(Replay, AChangedRuleIsDetected) {
  Content changed_content = *create_reward_world("5").load_content();
  ++changed_content.rules.npc_speed_per_tick;
  const auto step_with_faster_npcs = [&](World& world, const Content& /*content*/, auto inputs,
                                         Output& out) {
    sim::step(world, changed_content, inputs, out);
  };

  EXPECT_THAT(
      replay_file(record_session().at(0), create_reward_world("5"), {step_with_faster_npcs})
          .mismatch,
      Optional(testing::ContainsRegex("At tick [0-9]+ .* the motion of the NPC \"pip\".\nBy tick "
                                      ".* the position.* of the NPC \"pip\"")));
}

TEST_F(Replay, ASilentStateDivergenceIsDetectedWithinFiveSeconds) {
  const auto step_with_extra_variable = [](World& world, const Content& content, auto inputs,
                                           Output& out) {
    sim::step(world, content, inputs, out);
    world.saved_world.variables["stray"] = true;
  };

  const recording::ReplayResult result =
      replay_file(record_session().at(0), create_reward_world("5"), {step_with_extra_variable});

  EXPECT_TRUE(result.mismatch);
  EXPECT_LE(result.summary.duration, 5s);
  EXPECT_THAT(result.mismatch, Optional(HasSubstr("a difference in the variables of the world")));
}

TEST_F(Replay, ADifferenceInAPlayersRecordNamesThePlayerAndTheField) {
  const auto step_with_extra_item = [](World& world, const Content& content, auto inputs,
                                       Output& out) {
    sim::step(world, content, inputs, out);
    for (auto& [account, player] : world.players) {
      player.character.items["flour"] = 1;
    }
  };

  EXPECT_THAT(replay_file(record_session().at(0), create_reward_world("5"), {step_with_extra_item})
                  .mismatch,
              Optional(HasSubstr("a difference in the items of the player \"ada\"")));
}

TEST_F(Replay, IdenticalInputsInOneTickAndASlowDiskReplayExactly) {
  TestServer server{
      create_reward_world("5"), {}, {.recording_directory = temporary_directory / "recordings"}};
  TestClient ada = server.connect_client("ada");
  ada.run_command("goto mara");
  server.get_writer().is_stalled = true;
  for (int press_index = 0; press_index < 3; ++press_index) {
    ada.get_connection().press_button(client::Button::a);
  }
  server.advance_time(5s);
  server.get_writer().is_stalled = false;
  server.advance_time(1s);
  server.stop_server();

  const recording::ReplayResult result =
      replay_file(list_files(temporary_directory / "recordings", ".rec").at(0));

  EXPECT_TRUE(result.is_exact);
  EXPECT_EQ(result.mismatch, std::nullopt);
  EXPECT_THAT(to_text(result.transcript), HasSubstr("presses \"Talk\" at mara"));
}

TEST_F(Replay, DifferentContentIsComparedByTranscript) {
  const std::filesystem::path file = record_session().at(0);

  const recording::ReplayResult unrelated_result =
      replay_file(file, create_reward_world("5").add_file("more.toml", "[item.pie]"));
  EXPECT_FALSE(unrelated_result.is_exact);
  EXPECT_EQ(unrelated_result.mismatch, std::nullopt);

  EXPECT_THAT(replay_file(file, create_reward_world("6")).mismatch,
              Optional(HasSubstr("- ada: +5 coins\n+ ada: +6 coins")));
}

TEST_F(Replay, AFileThatBeginsWithPlayersConnectedReplaysOnItsOwn) {
  const auto files = record_session({.max_file_duration = 2s});

  ASSERT_GT(files.size(), 4);
  for (const std::filesystem::path& file : files) {
    EXPECT_EQ(replay_file(file).mismatch, std::nullopt) << file;
  }
}

TEST_F(Replay, TheOldestFilesAreDeletedWhenTheDirectoryIsFull) {
  const auto files = record_session({.max_total_bytes = 2000, .max_file_duration = 2s});

  EXPECT_THAT(files.at(0).filename().string(), Not(HasSubstr("000001")));
  EXPECT_EQ(list_files(temporary_directory / "recordings", ".content").size(), 1);
}

TEST_F(Replay, RecordingStopsWhenTheDiskIsNearlyFull) {
  ASSERT_GT(record_session({.max_file_duration = 2s}).size(), 4);

  TestServer server{create_reward_world("5"),
                    {},
                    {.recording_directory = temporary_directory / "recordings",
                     .retention = {.reserve_bytes = 1ULL << 60}}};

  EXPECT_THAT(server.connect_client("ada").advance_conversation(), Contains("Here."));
  EXPECT_FALSE(server.get_server().is_recording());
  EXPECT_EQ(list_files(temporary_directory / "recordings", ".rec").size(), 1);
}

TEST_F(Replay, OneFileCannotExceedTheDirectoryLimit) {
  const auto files = record_session({.max_total_bytes = 2000});

  EXPECT_LE(std::filesystem::file_size(files.at(0)), 2000);
  EXPECT_TRUE(replay_file(files.at(0)).is_truncated);
}

TEST_F(Replay, ATruncatedFileReplaysToItsLastCompleteRecord) {
  const std::string file_bytes = read_text(record_session().at(0));

  const recording::ReplayResult result =
      replay_file(temporary_directory.write("cut", file_bytes.substr(0, file_bytes.size() / 2)));

  EXPECT_TRUE(result.is_truncated);
  EXPECT_EQ(result.mismatch, std::nullopt);
  EXPECT_GT(result.summary.duration, 2s);
}

// Returns the bytes of the recording `file`, with `edit` applied to each record and valid framing.
std::string forge_recording(const std::filesystem::path& file,
                            const std::function<void(recording::Record&)>& edit) {
  recording::Reader reader{file};
  Bytes bytes{recording::magic.begin(), recording::magic.end()};
  for (std::optional<recording::Record> record = reader.get_header(); record;
       record = reader.read_record()) {
    edit(*record);
    append_bytes(bytes, recording::encode_frame(binary::encode(*record)));
  }
  return std::string{to_string_view(bytes)};
}

TEST_F(Replay, ARecordingFromAnotherVersionIsComparedByTranscript) {
  const std::string older_recording =
      forge_recording(record_session().at(0), [](recording::Record& any_record) {
        if (auto* header = std::get_if<recording::Header>(&any_record)) {
          --header->rules_version;
        }
      });

  const recording::ReplayResult result =
      replay_file(temporary_directory.write("older", older_recording));

  EXPECT_FALSE(result.is_exact);
  EXPECT_EQ(result.mismatch, std::nullopt);
  EXPECT_THAT(to_text(result.transcript), HasSubstr("ada: +5 coins"));
}

TEST_F(Replay, AForgedCheckpointIsRejectedWhateverTheContent) {
  const std::filesystem::path file = record_session({.max_file_duration = 2s}).at(1);
  const auto get_player = [](WorldState& state) -> Player& {
    return state.players.begin()->second;
  };
  const std::vector<std::function<void(WorldState&)>> mutations{
      [&](WorldState& state) { get_player(state).body = BodyId{99}; },
      [&](WorldState& state) { get_player(state).body = BodyId{0}; },
      [&](WorldState& state) { get_player(state).party_state.enemies = {BodyId{99}}; },
      [&](WorldState& state) { get_player(state).conversation.emplace().script = "none"; },
      [&](WorldState& state) { get_player(state).character.name = "a\nb"; },
      [](WorldState& state) { state.bodies.front().map = MapId{9}; },
      [](WorldState& state) { state.bodies.front().position.x = std::numeric_limits<int>::max(); },
      [&](WorldState& state) {
        get_player(state).movement_input.zones_checked_tick = Ticks::max();
      },
      [&](WorldState& state) {
        get_player(state).movement_input.earliest_input_tick = state.now + 24h;
      },
      [&](WorldState& state) {
        get_player(state).movement_input.pending_walks = {{state.now + 24h}};
      },
      [&](WorldState& state) { get_player(state).character.party[""].level = 1 << 20; },
      [](WorldState& state) { state.bodies.front().movement.speed_per_tick = 1000 * metre; },
      [](WorldState& state) { state.npcs.front().behaviour_tree.consecutive_failure_count = -5; },
      [](WorldState& state) { state.path_node_debt = std::numeric_limits<int>::min(); },
      [](WorldState& state) { state.npcs.resize(9); },
      [](WorldState& state) { state.now = Ticks::max(); }};

  for (const auto& mutate : mutations) {
    const std::string forged_recording = temporary_directory.write(
        "hostile", forge_recording(file, [&](recording::Record& any_record) {
          if (auto* state = std::get_if<WorldState>(&any_record)) {
            mutate(*state);
          }
        }));

    for (const char* coins : {"5", "6"}) {
      EXPECT_THAT([&] { replay_file(forged_recording, create_reward_world(coins)); },
                  ThrowsMessage<std::runtime_error>(HasSubstr("is damaged")));
    }
  }
}

TEST_F(Replay, AForgedBatchIsRejected) {
  const std::filesystem::path file = record_session().at(0);
  for (const std::vector<Input>& inputs : {std::vector<Input>(1000, Tick{}),
                                           {Join{}},
                                           {PlayerIntent{AccountId{1}, Walk{Ticks::max()}}}}) {
    const std::string forged_recording = forge_recording(file, [&](recording::Record& any_record) {
      if (auto* batch = std::get_if<recording::Batch>(&any_record)) {
        batch->inputs = inputs;
      }
    });

    EXPECT_THAT([&] { replay_file(temporary_directory.write("hostile", forged_recording)); },
                ThrowsMessage<std::runtime_error>(HasSubstr("is damaged")));
  }
}

TEST_F(Replay, APositionSampleFarOutsideAnyMapIsRejected) {
  const std::string forged_recording =
      forge_recording(record_session().at(0), [](recording::Record& any_record) {
        if (auto* batch = std::get_if<recording::Batch>(&any_record)) {
          batch->position_samples = {{AccountId{1}, {std::numeric_limits<int>::max(), 0}}};
        }
      });

  EXPECT_THAT(
      [&] {
        replay_file(temporary_directory.write("hostile", forged_recording),
                    create_reward_world("6"));
      },
      ThrowsMessage<std::runtime_error>(HasSubstr("is damaged")));
}

TEST_F(Replay, ALookupThatFailsInTheSimulationNamesTheFile) {
  const std::filesystem::path file = record_session().at(0);
  const auto step_with_missing_shop = [](World& /*world*/, const Content& content, auto /*inputs*/,
                                         Output& out) {
    out.warnings.push_back(content.shops.at("none").display_name);
  };

  for (const char* coins : {"5", "6"}) {
    EXPECT_THAT([&] { replay_file(file, create_reward_world(coins), {step_with_missing_shop}); },
                ThrowsMessage<std::runtime_error>(HasSubstr(file.string() + " is damaged, or")));
  }
}

TEST_F(Replay, ACorruptFileIsRejected) {
  std::string bytes = read_text(record_session().at(0));
  bytes[bytes.size() / 2] ^= 1;

  EXPECT_THAT([&] { replay_file(temporary_directory.write("damaged", bytes)); },
              ThrowsMessage<std::runtime_error>(HasSubstr("is damaged")));
}

}  // namespace
}  // namespace hearsay::test
