#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/recording/replay/replay.h"
#include "server/recording/transcript/transcript_diff.h"
#include "shared/core/strings.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

class AdaptiveReplay : public testing::Test {
 protected:
  static constexpr const char* original_script =
      "One.\nTwo.\nThree.\n-> Yes\n    <<give coins 5>>\n    Paid.\n-> No\n    Pity.\nBye.";

  static TestWorld create_edited_world(std::string_view old_text, std::string_view new_text) {
    std::string script = original_script;
    return create_world_with_yarn(script.replace(script.find(old_text), old_text.size(), new_text));
  }

  void record_session(const TestWorld& world, std::initializer_list<std::string_view> commands) {
    TestServer server{world, {}, {.recording_directory = temporary_directory / "recordings"}};
    server.connect_client("ada").run_commands(commands);
    server.stop_server();
  }

  void record_original_script() {
    record_session(create_world_with_yarn(original_script),
                   {"goto 9 9", "goto mara", "press a", "press a", "press a", "choose 1", "press a",
                    "press a", "goto 2 2", "goto mara", "press a", "press a", "leave"});
  }

  // Replays the recording in `world`, and returns the transcript diff. The "@@" hunk headers are
  // omitted unless `has_headers` is true.
  std::string diff_transcripts(const TestWorld& world, bool has_headers = false) {
    recording::Reader reader{list_files(temporary_directory / "recordings", ".rec").at(0)};
    const std::string full_diff =
        recording::replay_recording(reader,
                                    *TestWorld{world}.add_file("new.toml", "").load_content())
            .mismatch.value_or("");
    std::string lines;
    for (const std::string_view line : split_string(full_diff, "\n")) {
      lines += has_headers || !line.starts_with("@@") ? std::string{line} + '\n' : "";
    }
    return lines;
  }

  TemporaryDirectory temporary_directory;
};

TEST_F(AdaptiveReplay, AnUnrelatedNpcChangesNothingEvenIfItIsNearerThanTheRecordedPartner) {
  record_original_script();

  EXPECT_EQ(
      diff_transcripts(
          create_world_with_yarn(original_script).add_npc("abe", {7, 6}, R"({"entry": ["Hi."]})")),
      "");
}

TEST_F(AdaptiveReplay, AnInsertedLineIsTheOnlyDifference) {
  record_original_script();

  EXPECT_EQ(diff_transcripts(create_edited_world("Paid.", "Paid.\n    In full.")),
            "+ ada: mara says \"In full.\"\n");
  EXPECT_EQ(diff_transcripts(create_edited_world("Bye.", "Bye.\nGo.")),
            "+ ada: mara says \"Go.\"\n");
  EXPECT_EQ(diff_transcripts(create_edited_world("Three.", "Nearly.\n<<wait 30>>\nThree.")),
            "+ ada: mara says \"Nearly.\"\n");
  EXPECT_EQ(diff_transcripts(create_edited_world("One.", "Zero.\nOne.")),
            "+ ada: mara says \"Zero.\"\n+ ada: mara says \"Zero.\"\n");
}

TEST_F(AdaptiveReplay, ARemovedLineIsTheOnlyDifference) {
  record_original_script();

  EXPECT_EQ(diff_transcripts(create_edited_world("    Paid.\n", "")),
            "- ada: mara says \"Paid.\"\n");
  EXPECT_EQ(diff_transcripts(create_edited_world("\nBye.", "")), "- ada: mara says \"Bye.\"\n");
  EXPECT_EQ(diff_transcripts(create_edited_world("One.\n", "")),
            "- ada: mara says \"One.\"\n- ada: mara says \"One.\"\n");
}

TEST_F(AdaptiveReplay, ARewordedLineAndAChangedRewardAreShownWithTheirFileAndLine) {
  record_original_script();

  EXPECT_THAT(diff_transcripts(create_edited_world("Paid.", "Settled."), true),
              testing::MatchesRegex(
                  "@@ [a-z./]+:8\n- ada: mara says \"Paid.\"\n\\+ ada: mara says \"Settled.\"\n"));
  EXPECT_THAT(diff_transcripts(create_edited_world("coins 5", "coins 6"), true),
              testing::MatchesRegex("@@ [a-z./]+:6\n- ada: \\+5 coins\n\\+ ada: \\+6 coins\n"));
}

TEST_F(AdaptiveReplay, AnOptionIsMatchedByTextOrElseByIndex) {
  record_original_script();

  EXPECT_EQ(diff_transcripts(create_edited_world("-> Yes", "-> Maybe\n-> Yes")),
            "+ ada:   option \"Maybe\"\n");
  EXPECT_EQ(diff_transcripts(create_edited_world("-> Yes", "-> Aye")),
            "- ada:   option \"Yes\"\n+ ada:   option \"Aye\"\n- ada: chooses \"Yes\"\n+ ada: "
            "chooses \"Aye\"\n");
}

TEST_F(AdaptiveReplay, ANewBannerDoesNotConsumeTheNextPress) {
  record_original_script();

  EXPECT_EQ(diff_transcripts(create_edited_world("Bye.", "Bye.\n<<banner Done>>")
                                 .add_settings("rules.banner_time = 60")),
            "+ ada: banner \"Done\"\n");
}

TestWorld create_miller_world(PointInMetres position) {
  return TestWorld{}.add_npc("miller", position, R"({"entry": ["Hello. @entry !end"]})");
}

TEST_F(AdaptiveReplay, AMovedNpcIsStillUsedUnlessItIsUnreachable) {
  record_session(create_miller_world({10, 5}), {"goto miller", "press a", "press a"});

  EXPECT_EQ(diff_transcripts(create_miller_world({13, 9})), "");
  EXPECT_EQ(diff_transcripts(create_miller_world({10, 5}).add_wall({7, 3}, {1, 4})), "");
  EXPECT_EQ(diff_transcripts(create_miller_world({10, 5}).add_wall({7, 0}, {1, 20})),
            "- ada: presses \"Talk\" at miller\n- ada: miller says \"Hello.\"\n");
}

TestWorld create_warp_world(PointInMetres position) {
  return TestWorld{}

      .add_area("warp", "way_out", position, {1, 1}, {{"to", "cook"}})
      .select_map("inn")
      .add_npc("cook", {5, 5}, R"({"entry": ["Soup?"]})");
}

TEST_F(AdaptiveReplay, AMovedWarpIsStillUsed) {
  record_session(create_warp_world({12, 5}), {"goto way_out", "goto cook", "press a"});

  EXPECT_EQ(diff_transcripts(create_warp_world({12, 14})), "");
  EXPECT_EQ(diff_transcripts(create_warp_world({8, 5})), "");
}

TEST_F(AdaptiveReplay, AReconnectingPlayerKeepsTheStateFromTheEditedWorld) {
  const auto create_reward_world = [](const std::string& coins) {
    return create_world_with_yarn("<<once>>\n<<give coins " + coins +
                                  ">>\n<<endonce>>\nYou have {item_count(\"coins\")}.");
  };
  {
    TestServer server{
        create_reward_world("5"), {}, {.recording_directory = temporary_directory / "recordings"}};
    TestClient ada = server.connect_client("ada");
    ada.advance_conversation();
    server.disconnect_client(ada);
    server.advance_time(1s);
    server.connect_client("ada").advance_conversation();
    server.stop_server();
  }

  EXPECT_THAT(diff_transcripts(create_reward_world("6")),
              testing::ContainsRegex("You have 6[^$]*You have 6"));
}

TEST_F(AdaptiveReplay, ATranscriptHasQuestsPurchasesRecruitsAndEventsButNoChat) {
  const TestWorld world =
      create_world_with_yarn(
          "<<remember waved>>\n<<recruit bram>>\n<<start_quest errand>>\n<<open_shop stall>>")
          .add_file("more.toml", R"([event.waved]
[member.bram]
[quest.errand]
stage = [{ objectives = [{ collect = "flour", text = "Find flour" }] }]
[shop.stall]
sells = [{ item = "flour", price = 0 }]
)");
  record_session(world, {"say secret", "press a", "buy flour 1"});

  recording::Reader reader{list_files(temporary_directory / "recordings", ".rec").at(0)};
  const std::string text =
      to_text(recording::replay_recording(reader, *world.load_content()).transcript);

  for (const char* line : {"presses \"Talk\" at mara", "event waved is remembered", "recruits bram",
                           "quest errand is active, \"Find flour\" 0/1", "shop panel \"stall\"",
                           R"(chooses "Buy" for 1 "flour")", "+1 flour", "quest errand is ready"}) {
    EXPECT_THAT(text, testing::HasSubstr(fmt::format("ada: {}\n", line)));
  }
  EXPECT_THAT(text, Not(testing::HasSubstr("secret")));
}

}  // namespace
}  // namespace hearsay::test
