#include <gmock/gmock.h>

#include "db/reports/player_export.h"
#include "server/recording/replay/replay.h"
#include "server/runtime/admin/commands.h"
#include "server/runtime/admin/player_report.h"
#include "shared/core/strings.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

// A fixture whose world has a one-slot inventory and an NPC, Mara, whose script records a public
// event.
class Admin : public testing::Test {
 protected:
  std::string get_admin_error(const SortedMap<std::string, std::string>& request) {
    return server.run_admin_command(request)["error"].asString();
  }

  TemporaryDirectory temporary_directory;
  TestServer server{create_world_with_yarn("<<remember waved>>\nHello.")
                        .add_settings("rules.bag_slots = 1")
                        .add_file("more.toml", "[event.waved]\npublic = true\n[item.salt]")
                        .add_object("marker", "corner", {15, 15})
                        .load_content(),
                    {},
                    {.recording_directory = temporary_directory / "recordings"},
                    temporary_directory / "world.db"};
  TestClient ada = server.connect_client("Adelaide");
  TestClient ben = server.connect_client("ben");
};

TEST_F(Admin, GiveIsSavedAndIsValidatedLikeTheScriptCommand) {
  EXPECT_EQ(get_admin_error(
                {{"command", "give"}, {"player", "adelaide"}, {"item", "flour"}, {"count", "3"}}),
            "");
  server.crash_and_restart();
  EXPECT_EQ(ada.get_item_count("flour"), 3);

  EXPECT_THAT(get_admin_error({{"command", "give"}, {"player", "adelaide"}, {"item", "salt"}}),
              HasSubstr("bag is full"));
  EXPECT_THAT(get_admin_error({{"command", "give"}, {"player", "ben"}, {"item", "flur"}}),
              HasSubstr("did you mean"));
  EXPECT_THAT(get_admin_error({{"command", "give"}, {"player", "cy"}, {"item", "salt"}}),
              HasSubstr("is connected"));
  EXPECT_THAT(
      get_admin_error({{"command", "give"}, {"player", "ben"}, {"item", "salt"}, {"count", "-1"}}),
      HasSubstr("whole number"));
}

TEST_F(Admin, ASkipAdvancesTheClockPermanently) {
  const int day = ada.get_report()["day"].asInt();

  EXPECT_EQ(get_admin_error({{"command", "skip"}, {"hours", "48"}}), "");
  EXPECT_EQ(ada.get_report()["day"], day + 2);
  server.crash_and_restart();
  ada.refresh_view();

  EXPECT_EQ(ada.get_report()["day"], day + 2);
  EXPECT_THAT(get_admin_error({{"command", "skip"}, {"hours", "9999"}}), HasSubstr("At most"));
}

TEST_F(Admin, NoReplyIsSentBeforeTheChangeIsCommitted) {
  bool has_replied = false;
  server.get_writer().is_stalled = true;
  server.get_server().execute_inputs({RunCommand{AccountId{1}, "give", {"coins", 5.0F}}}, {},
                                     [&](const auto&) { has_replied = true; });

  server.advance_time(1s);
  EXPECT_FALSE(has_replied);

  server.get_writer().is_stalled = false;
  server.advance_time(50ms);
  EXPECT_TRUE(has_replied);
}

TEST_F(Admin, ATeleportEndsAConversationAndShowsInTheReports) {
  ada.press_a();

  server.run_admin_command({{"command", "teleport"}, {"player", "Adelaide"}, {"place", "corner"}});

  EXPECT_EQ(ada.refresh_view(), "");
  EXPECT_EQ(ada.get_position(), (Point{15 * metre, 15 * metre}));
  EXPECT_EQ(server.run_admin_command({{"command", "players"}})["players"][0]["position"][0], 15.0);
  server.disconnect_client(ada);
  server.advance_time(100ms);
  EXPECT_THAT(server.run_admin_command({{"command", "inspect"}, {"player", "adelaide"}})["result"]
                  .asString(),
              HasSubstr("last seen at field 15.0 15.0"));
}

TEST_F(Admin, AnAnnouncementReachesEveryoneAndIsOneLine) {
  server.run_admin_command({{"command", "announce"}, {"text", "Back in {0} minutes."}});

  EXPECT_EQ(ada.get_report()["chat"][0]["text"], "Back in {0} minutes.");
  EXPECT_EQ(ben.get_report()["chat"][0]["text"], "Back in {0} minutes.");
  EXPECT_THAT(get_admin_error({{"command", "announce"}, {"text", "a\nb"}}), HasSubstr("one line"));
}

TEST_F(Admin, AMuteSurvivesARestartAndThenExpires) {
  server.run_admin_command({{"command", "mute"}, {"player", "ben"}, {"minutes", "1"}});
  EXPECT_THAT(ben.run_command("say hello"), HasSubstr("muted"));
  server.crash_and_restart();
  EXPECT_THAT(ben.run_command("tell Adelaide hello"), HasSubstr("muted"));
  EXPECT_EQ(ada.get_report()["chat"].size(), 0);

  server.advance_time(1min);
  EXPECT_EQ(ben.run_command("say hello"), "");

  server.run_admin_command({{"command", "mute"}, {"player", "ben"}});
  server.run_admin_command({{"command", "unmute"}, {"player", "ben"}});
  EXPECT_EQ(ben.run_command("say again"), "");
}

TEST_F(Admin, AKickedPlayerReceivesTheReasonAndMayJoinAgain) {
  server.run_admin_command({{"command", "kick"}, {"player", "ben"}, {"reason", "Cool off."}});
  server.advance_time(2s);

  EXPECT_EQ(ben.get_client().get_status_text(), "The server's host has sent you away. Cool off.");
  EXPECT_NO_THROW(server.connect_client("ben"));
}

TEST_F(Admin, ABanOrUnbanWithoutATargetListsTheCommandsOptions) {
  EXPECT_THAT(get_admin_error({{"command", "unban"}}), HasSubstr("--login"));
  EXPECT_THAT(get_admin_error({{"command", "ban"}}),
              AllOf(HasSubstr("--address"), Not(HasSubstr("--login"))));
}

TEST_F(Admin, TheServerRejectsEveryCommandThatActsOnFiles) {
  for (const char* name : {"backup", "restore", "ledger", "export"}) {
    EXPECT_THAT(
        get_admin_error(
            {{"command", name}, {"file", temporary_directory / "copy.db"}, {"player", "ben"}}),
        HasSubstr("not by the server"));
  }
}

TEST(AdminCommands, TheTableMarksTheDestructiveCommands) {
  std::vector<std::string_view> names;
  for (const runtime::AdminCommand& command : runtime::get_admin_commands()) {
    if (command.effect == runtime::AdminCommand::Effect::destructive) {
      names.push_back(command.name);
    }
  }

  EXPECT_THAT(names, testing::UnorderedElementsAre("restore", "skip", "reset", "revoke", "erase"));
}

TEST_F(Admin, AnExportContainsAllDataOfOnePlayerOnly) {
  ada.advance_conversation();
  server.run_admin_command({{"command", "give"}, {"player", "Adelaide"}, {"item", "flour"}});

  const Json::Value player_export = runtime::export_player_json(
      db::read_player_export(temporary_directory / "world.db", "adelaide"));

  EXPECT_EQ(player_export["character"]["items"]["flour"], 1);
  EXPECT_EQ(player_export["remembered"][0]["type"], "waved");
  EXPECT_EQ(player_export["keys"][0].asString().size(), 64);
  EXPECT_THAT(player_export.toStyledString(), Not(HasSubstr("\"ben\"")));
}

TEST_F(Admin, AnErasedPlayerIsGoneFromTheFileAndTheirNameIsFree) {
  ada.advance_conversation();

  server.run_admin_command({{"command", "give"}, {"player", "Adelaide"}, {"item", "flour"}});
  server.run_admin_command({{"command", "give"}, {"player", "ben"}, {"item", "salt"}});
  ada.run_command("trade ben");
  ben.run_command("trade Adelaide");
  ada.run_command("offer flour 1");
  ben.run_command("offer salt 1");
  ada.run_command("confirm");
  ben.run_command("confirm");
  ben.run_command("ignore Adelaide");

  EXPECT_EQ(get_admin_error({{"command", "erase"}, {"player", "Adelaide"}}), "");
  server.advance_time(10s);

  const std::string file =
      read_text(temporary_directory / "world.db") + read_text(temporary_directory / "world.db-wal");
  EXPECT_THAT(file, HasSubstr("traded"));
  EXPECT_FALSE(to_lower_case(file).contains("adelaide"));
  EXPECT_EQ(ben.get_item_count("flour"), 1);
  EXPECT_EQ(server.connect_client("Adelaide").get_item_count("salt"), 0);
}

TEST_F(Admin, EachChangeIsLoggedAndRecordedAndReplaysWithNoAddressInIt) {
  ada.advance_conversation();
  server.run_admin_command(
      {{"command", "give"}, {"player", "ben"}, {"item", "coins"}, {"count", "7"}});
  server.run_admin_command({{"command", "announce"}, {"text", "Hear ye."}});
  server.run_admin_command({{"command", "ban"}, {"address", "192.0.2.7"}});
  server.run_admin_command({{"command", "erase"}, {"player", "Adelaide"}});
  server.advance_time(6s);
  server.stop_server();

  recording::Reader reader{list_files(temporary_directory / "recordings", ".rec").at(0)};
  const recording::ReplayResult replay = recording::replay_recording(reader, server.get_content());
  std::vector<std::string> admin_commands;
  for (const recording::RecordingMarker& marker : replay.summary.admin_commands) {
    admin_commands.push_back(marker.note);
    EXPECT_THAT(server.get_log(), HasSubstr("an operator: " + marker.note));
  }

  EXPECT_TRUE(replay.is_exact);
  EXPECT_EQ(replay.mismatch, std::nullopt);
  EXPECT_THAT(admin_commands, testing::ElementsAre("give ben coins 7", "announce Hear ye.",
                                                   "ban an address", "erase account 1"));
}

}  // namespace
}  // namespace hearsay::test
