#include <csignal>

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/core.h>
#include <gmock/gmock.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "server/runtime/admin/commands.h"
#include "server/runtime/observability/log.h"
#include "server/runtime/settings.h"
#include "shared/core/strings.h"
#include "tests/end_to_end/hosted_world.h"
#include "tests/harness/process.h"
#include "tests/harness/tcp_client.h"
#include "tests/harness/test_server.h"
#include "tests/harness/test_world.h"
#include "tests/harness/wait_until.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

class Hosting : public HostedWorld {
 protected:
  [[nodiscard]] SortedMap<std::string, std::string> read_data_files() const {
    SortedMap<std::string, std::string> files;
    for (const std::filesystem::path& file : list_files(data_directory, "")) {
      files[file] = read_text(file);
    }
    return files;
  }
};

TEST_F(Hosting, FlagsOverrideTheEnvironmentWhichOverridesTheFile) {
  const std::string file =
      temporary_directory.write("server.toml",
                                "\xef\xbb\xbfMax-Players = 1\r\n\r\nledger_days = "
                                "1\r\nbackups_kept = \"1\"\r\nrecord = true\r\n"
                                "data = 'saves'\r\npassword = 'swordfish'");

  const ProcessResult settings_result = run_process(
      {"env", "HEARSAY_MAX_PLAYERS=2", "HEARSAY_LEDGER_DAYS=2", "HEARSAY_LISTEN=", hearsay_path,
       "settings", "--settings", file, "--max-players", "3", "--no-record"});

  for (const std::string& line :
       std::vector<std::string>{"max_players = 3  # from the command line",
                                "ledger_days = 2  # from HEARSAY_LEDGER_DAYS",
                                "backups_kept = 1  # from " + file + ":4:1", "record = false",
                                "listen = \"127.0.0.1:7777\"\n",
                                "data = \"" + temporary_directory / "saves", "# password is set"}) {
    EXPECT_THAT(settings_result.output, HasSubstr(line));
  }
  EXPECT_THAT(settings_result.output, Not(HasSubstr("swordfish")));
  EXPECT_EQ(run_process({hearsay_path, "settings", "--settings",
                         temporary_directory.write("again.toml", settings_result.output)})
                .exit_code,
            0);
}

TEST_F(Hosting, ANumberInATextSettingKeepsItsSpelling) {
  for (const std::string literal : {"9876543210123456", "1.50", "0x1F", "1_000", "1e3", "inf"}) {
    const std::string file =
        temporary_directory.write("server.toml", "\"password\" = " + literal + " # é\r\n");

    EXPECT_EQ(runtime::read_settings(file, {}).password, literal);
  }
  EXPECT_EQ(
      runtime::read_settings(temporary_directory.write("server.toml", "max_players = 1_500"), {})
          .max_players,
      1500);
}

TEST_F(Hosting, AnErasedNameIsInNoDatabaseFile) {
  const ServerProcess server{world_directory, data_directory};
  BotProcess{server.address, "Cyprian", profile_directory}.run_command("press a");
  expect_admin_success({"backup", data_directory + "/backups/world-20260101T000000Z.db"});
  expect_admin_success({"backup", database_path + ".before-20260101T000000Z"});

  expect_admin_success({"erase", "Cyprian"});

  int file_count = 0;
  for (const std::filesystem::path& file : list_files(data_directory, "")) {
    if (file.filename().string().contains(".db")) {
      EXPECT_FALSE(to_lower_case(read_text(file)).contains("cyprian")) << file;
      ++file_count;
    }
  }
  EXPECT_GE(file_count, 4);
}

TEST_F(Hosting, InvalidSettingIsRejectedWithItsLocationAndCreatesNoFiles) {
  for (const auto& [text, expected_error] : SortedMap<std::string, std::string>{
           {"max_player = 5",
            R"(server.toml:1:1: there is no setting "max_player"; did you mean "max_players"?)"},
           {"\nmax_players = 2.5",
            "server.toml:2:1: max_players is wrong; write a whole number from 1 to"},
           {"allow_list = 'maybe'", "write true or false"},
           {"ticket_key = 'abc'", "64 hexadecimal digits"},
           {"record = true\nRecord = false", "just one value"},
           {"[server]\npassword = 'x'", "must be top-level keys"},
           {"metrics = '192.0.2.1:0'", "cannot serve metrics"},
           {"password = x", "not valid TOML"}}) {
    const ProcessResult serve_result =
        run_process({hearsay_path, "serve", world_directory, "--data", data_directory, "--listen",
                     "127.0.0.1:0", "--settings", temporary_directory.write("server.toml", text)});
    EXPECT_EQ(serve_result.exit_code, 1);
    EXPECT_THAT(serve_result.error_output, HasSubstr(expected_error));
    EXPECT_FALSE(std::filesystem::exists(data_directory));
  }
  EXPECT_EQ(run_process({hearsay_path, "serve", "--max-players", "0"}).exit_code, 2);
}

TEST_F(Hosting, NewerOrCorruptDatabaseIsRejectedAndNoFileChanges) {
  ServerProcess{world_directory, data_directory}.stop();
  SQLite::Database{data_directory + "/world.db", SQLite::OPEN_READWRITE}.exec(
      "PRAGMA user_version = 999");
  const std::string newer_database = read_text(data_directory + "/world.db");

  for (const auto& [bytes, expected_error] : {std::pair{newer_database, "newer Hearsay"},
                                              {newer_database.substr(0, 9000), "damaged"},
                                              {"", "it is empty"}}) {
    temporary_directory.write("data/world.db", bytes);
    const auto files_before = read_data_files();

    const ProcessResult serve_result =
        run_process({hearsay_path, "serve", world_directory, "--data", data_directory, "--listen",
                     "127.0.0.1:0"});

    EXPECT_EQ(serve_result.exit_code, 1);
    EXPECT_THAT(serve_result.error_output, HasSubstr(expected_error));
    EXPECT_TRUE(read_data_files() == files_before);
  }
}

TEST_F(Hosting, MetricsAndHealthAreOnLoopback) {
  const ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  ada.run_command("wait 1.2");
  const std::string address = get_metrics_address();
  ASSERT_THAT(address, testing::StartsWith("127.0.0.1:"));

  EXPECT_THAT(fetch_http(address, "/healthz"), testing::StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(fetch_http(address, "/metrics"),
              AllOf(HasSubstr("\nhearsay_players 1\n"), HasSubstr("hearsay_tick_seconds_bucket"),
                    HasSubstr(R"(hearsay_events_total{cause="",event="join"} 1)")));
}

TEST_F(Hosting, SystemdReceivesReadyWatchdogAndStoppingNotifications) {
  const int listener = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  const timeval timeout{.tv_sec = 60};
  setsockopt(listener, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  sockaddr_un address{AF_UNIX};
  (temporary_directory / "notify")
      .copy(static_cast<char*>(address.sun_path), sizeof address.sun_path - 1);
  ASSERT_EQ(bind(listener, reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
  const auto receive_notification = [&] {
    std::string notification(64, '\0');
    return notification.substr(0, recv(listener, notification.data(), notification.size(), 0));
  };

  Process server{{"env", "NOTIFY_SOCKET=" + temporary_directory / "notify", hearsay_path, "serve",
                  world_directory, "--data", data_directory, "--listen", "127.0.0.1:0"}};

  EXPECT_EQ(receive_notification(), "READY=1");
  EXPECT_EQ(receive_notification(), "WATCHDOG=1");
  server.send_signal(SIGTERM);
  std::string notification;
  ASSERT_TRUE(wait_until([&] {
    notification = receive_notification();
    return notification != "WATCHDOG=1";
  }));
  EXPECT_EQ(notification, "STOPPING=1");
  EXPECT_EQ(server.wait_for_exit().exit_code, 0);
  close(listener);
}

TEST_F(Hosting, LogIsJsonResistsInjectionAndHasNoSecrets) {
  ServerProcess server{
      world_directory,
      data_directory,
      {"--settings", temporary_directory.write("server.toml", "password = 'swordfish'")}};
  const std::string name = R"(a","level":"error)";
  const Arguments bot_arguments{get_program_path("hearsay-bot"),
                                server.address,
                                "--profile",
                                profile_directory,
                                "--json",
                                "--name"};
  const auto run_bot = [&](Arguments arguments) {
    arguments.insert(arguments.begin(), bot_arguments.begin(), bot_arguments.end());
    return run_process(arguments, "code\n");
  };

  const std::string client_code =
      parse_json(run_bot({name, "--password", "swordfish"}).output)["code"].asString();
  EXPECT_EQ(run_bot({"b\nforged", "--password", "swordfist"}).exit_code, 1);
  const std::string admin_code =
      parse_json(run_admin({"code", name, "--json"}).output)["code"].asString();
  const std::string console_output = server.stop().error_output;

  const std::string log = read_text(data_directory + "/logs/hearsay.log");
  std::vector<std::string> events;
  for (const std::string_view line : split_string(log, "\n")) {
    const Json::Value entry = parse_json(std::string{line});
    EXPECT_EQ(entry["level"], "info");
    events.push_back(entry["event"].asString() + ' ' + entry["player"].asString() +
                     entry["cause"].asString());
  }
  EXPECT_THAT(events, testing::IsSupersetOf(std::vector<std::string>{
                          "join " + name, "refusal password", "admin code"}));
  EXPECT_THAT(console_output, Not(HasSubstr("\nforged")));
  EXPECT_THAT(log + console_output,
              Not(AnyOf(HasSubstr("swordfis"), HasSubstr(client_code), HasSubstr(admin_code))));
}

TEST_F(Hosting, LogEntryIsEscapedToOneLine) {
  const TestServer server{TestWorld{}};

  runtime::write_log({"test", "one\ntwo\x1b[2J\xff"});

  EXPECT_THAT(server.get_log(), testing::EndsWith(R"("one\ntwo\x1b[2J\xff")"
                                                  "\n"));
}

TEST_F(Hosting, LogsAreRotatedAndRespectTheDiskReserve) {
  const runtime::LogEntry entry{"test", std::string(1 << 20, 'x')};
  testing::internal::CaptureStderr();
  runtime::Logger{temporary_directory / "starved", 1ULL << 60, true}.write(entry);
  const runtime::Logger log{temporary_directory / "logs", 0, true};
  for (int count = 0; count < 50; ++count) {
    log.write(entry);
    log.flush(60s);
  }
  testing::internal::GetCapturedStderr();

  EXPECT_EQ(read_text(temporary_directory / "starved/hearsay.log"), "");
  EXPECT_EQ(list_files(temporary_directory / "logs", ".log").size(),
            1 + runtime::max_rotated_log_files);
}

TEST_F(Hosting, StopSendsItsReasonAndClientsReconnectToARestoredBackup) {
  ServerProcess first_server{world_directory, data_directory};
  BotProcess ada{first_server.address, "ada", profile_directory};
  ada.run_command("look");
  run_admin({"give", "ada", "coins", "7"});
  EXPECT_EQ(run_admin({"backup", temporary_directory / "copy.db"}).exit_code, 0);
  run_admin({"give", "ada", "coins", "100"});
  EXPECT_THAT(run_admin({"restore", temporary_directory / "copy.db"}).error_output,
              HasSubstr("another server is using"));

  EXPECT_EQ(run_admin({"stop", "Back in a moment."}).exit_code, 0);
  EXPECT_EQ(run_admin({"restore", temporary_directory / "copy.db"}).exit_code, 0);
  EXPECT_EQ(first_server.wait_for_exit().exit_code, 0);
  const ServerProcess second_server{world_directory, data_directory, {}, first_server.address};

  EXPECT_EQ(ada.run_command("look")["coins"], 7);
  EXPECT_THAT(ada.read_error_output(),
              HasSubstr("The server has stopped. Back in a moment. Reconnecting"));
}

// A file size limit simulates a full disk.
TEST_F(Hosting, FullDiskStopsTheServerWithoutLosingAcknowledgedState) {
  Process server{{"sh", "-c", R"(trap '' XFSZ; ulimit -f 1000; exec "$@")", "sh", hearsay_path,
                  "serve", world_directory, "--data", data_directory, "--listen", "127.0.0.1:0"}};
  const std::string address{split_string(server.read_line(), " ").back()};
  BotProcess ada{address, "ada", profile_directory};
  int displayed_coins = 0;
  const auto is_press_rejected = [&] {
    const Json::Value view = ada.run_command("press a");
    if (!view["ok"].asBool()) {
      return true;
    }
    displayed_coins = view["coins"].asInt();
    return false;
  };
  ASSERT_TRUE(wait_until(is_press_rejected, 2min));

  const ProcessResult result = server.wait_for_exit();
  const ServerProcess second_server{world_directory, data_directory, {}, address};

  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.error_output, HasSubstr("cannot save"));
  EXPECT_THAT(ada.read_error_output(), HasSubstr("because it cannot save"));
  EXPECT_GT(displayed_coins, 0);
  EXPECT_EQ(ada.run_command("look")["coins"], displayed_coins);
}

TEST_F(Hosting, EveryAdminCommandRespondsInJson) {
  const ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  ada.run_command("look");

  for (const Arguments& arguments :
       std::vector<Arguments>{{"players"},
                              {"inspect", "ada"},
                              {"give", "ada", "coins"},
                              {"teleport", "ada", "mara"},
                              {"announce", "Hi"},
                              {"mute", "ada", "--minutes", "5"},
                              {"reload"},
                              {"backup", temporary_directory / "copy.db"},
                              {"export", "ada"},
                              {"kick", "ada"},
                              {"ban", "--address", "192.0.2.0/24"},
                              {"bans"},
                              {"erase", "ada"}}) {
    Arguments json_arguments = arguments;
    json_arguments.emplace_back("--json");
    const ProcessResult result = run_admin(json_arguments);
    EXPECT_EQ(result.exit_code, 0) << result.output;
    EXPECT_TRUE(parse_json(result.output).isObject());
  }

  const ProcessResult export_result = run_admin({"export", "ada", "--json"});
  EXPECT_EQ(export_result.exit_code, 1);
  EXPECT_THAT(parse_json(export_result.output)["error"].asString(),
              HasSubstr("no player of that name"));
  EXPECT_EQ(run_admin({"ban", "--address", "192.0.2"}).exit_code, 2);
}

TEST_F(Hosting, TheManualHasEverySettingAndAdminCommand) {
  const std::string manual = read_text(get_source_directory() / "docs/hosting.md") +
                             read_text(get_source_directory() / "docs/admin.md");

  for (const runtime::SettingDefinition& setting : runtime::get_setting_definitions()) {
    EXPECT_TRUE(manual.contains(fmt::format("| `{}` |", setting.name))) << setting.name;
  }
  for (const runtime::AdminCommand& command : runtime::get_admin_commands()) {
    EXPECT_TRUE(manual.contains(fmt::format("`{}", command.name))) << command.name;
  }
}

}  // namespace
}  // namespace hearsay::test
