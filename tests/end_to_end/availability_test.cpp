#include <csignal>
#include <list>

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/content/load.h"
#include "shared/core/strings.h"
#include "tests/end_to_end/hosted_world.h"
#include "tests/harness/tcp_client.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

using Availability = HostedWorld;

std::string repeat_text(std::string_view text, int count) {
  std::string repeated_text;
  for (int index = 0; index < count; ++index) {
    repeated_text += text;
  }
  return repeated_text;
}

TEST_F(Availability, BlockedOrClosedStandardErrorDoesNotStopTheServer) {
  const std::string pipe_path = temporary_directory / "pipe";
  ASSERT_EQ(mkfifo(pipe_path.c_str(), 0600), 0);
  for (const bool closes_reader : {false, true}) {
    const int reader_descriptor = open(pipe_path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    fcntl(reader_descriptor, F_SETPIPE_SZ, 4096);
    Process server{{"sh", "-c", R"(exec "$@" 2>"$0")", pipe_path, hearsay_path, "serve",
                    world_directory, "--data", data_directory, "--listen", "127.0.0.1:0"}};
    BotProcess ada{std::string{split_string(server.read_line(), " ").back()}, "ada",
                   profile_directory};
    const int coins = ada.run_command("press a")["coins"].asInt();
    if (closes_reader) {
      close(reader_descriptor);
    }

    for (int count = 0; count < 20; ++count) {
      expect_admin_success({"announce", std::string(390, 'x')});
    }

    EXPECT_GT(ada.run_command("press a")["coins"].asInt(), coins);
    server.send_signal(SIGTERM);
    EXPECT_EQ(server.wait_for_exit().exit_code, 0);
    if (!closes_reader) {
      close(reader_descriptor);
    }
  }
}

TEST_F(Availability, SlowClientsDoNotBlockTheMetricsPortOrShutdown) {
  ServerProcess server{world_directory, data_directory};
  BotProcess{server.address, "ada", profile_directory}.run_command("wait 0.2");
  const std::string address = get_metrics_address();
  std::list<TcpClient> slow_clients;
  for (int count = 0; count < 200; ++count) {
    slow_clients.emplace_back(address).send_text("GET /metrics HTTP/1.1\r\nX: ");
  }

  EXPECT_THAT(fetch_http(address, "/healthz"), testing::StartsWith("HTTP/1.1 200"));
  EXPECT_EQ(server.stop().exit_code, 0);
}

TEST_F(Availability, TheFirstScrapeHasTheSeriesOfBothAlerts) {
  ServerProcess{world_directory, data_directory}.stop();
  expect_admin_success({"backup", data_directory + "/backups/world-20260101T000000Z.db"});
  const ServerProcess server{world_directory, data_directory};

  EXPECT_THAT(fetch_http(get_metrics_address(), "/metrics"),
              AllOf(HasSubstr("\nhearsay_last_backup_timestamp_seconds 1767225600\n"),
                    HasSubstr(R"(hearsay_events_total{cause="error",event="backup"} 0)")));
}

TEST_F(Availability, DeeplyNestedInputIsAnErrorInCheckAndReload) {
  ServerProcess server{world_directory, data_directory};
  const std::string dotted_key_prefix = repeat_text("a.", 100'000);
  for (const std::string& toml :
       {'[' + dotted_key_prefix + "a]", dotted_key_prefix + "a = 1",
        "x = {" + dotted_key_prefix + "a = 1}", "[[" + dotted_key_prefix + "a]]",
        repeat_text(R"('#' . "\"" . )", 50'000) + "a = 1",
        "x = " + repeat_text("{a.a.a.a.a.a.a.a = ", 200) + '1' + std::string(200, '}')}) {
    temporary_directory.write("world/deep.toml", toml);

    for (const ProcessResult& result :
         {run_process({hearsay_path, "check", world_directory}), run_admin({"reload"})}) {
      EXPECT_EQ(result.exit_code, 1);
      EXPECT_THAT(result.output, HasSubstr("over the limit of"));
    }
  }
  EXPECT_EQ(server.stop().exit_code, 0);
}

TEST_F(Availability, AScriptTooLargeForTheMemoryLimitIsAnErrorInCheckAndReload) {
  if (dlsym(RTLD_DEFAULT, "__asan_init") != nullptr) {
    GTEST_SKIP() << "AddressSanitizer aborts when an allocation fails";
  }
  const ServerProcess server{world_directory, data_directory};
  BotProcess ada{server.address, "ada", profile_directory};
  ada.run_command("press a");
  const rlimit limit{600 << 20, 600 << 20};
  ASSERT_EQ(prlimit(server.get_pid(), RLIMIT_DATA, &limit, nullptr), 0);
  temporary_directory.write("world/huge.yarn",
                            "title: Huge\n---\n" + repeat_text("a\n", 3'000'000) + "===\n");

  for (const ProcessResult& result :
       {run_process({hearsay_path, "check", world_directory, "--max-megabytes", "200"}),
        run_admin({"reload"})}) {
    EXPECT_EQ(result.exit_code, 1);
    EXPECT_THAT(result.output, HasSubstr(content::out_of_memory_message));
  }
  EXPECT_EQ(ada.run_command("press a")["coins"], 5);
  temporary_directory.write("world/huge.yarn", "title: Small\n---\nHello.\n===\n");
  expect_admin_success({"reload"});
}

}  // namespace
}  // namespace hearsay::test
