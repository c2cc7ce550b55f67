#include <algorithm>
#include <csignal>
#include <list>

#include <gmock/gmock.h>

#include "protocol/transport/enet/enet_transport.h"
#include "shared/core/clock.h"
#include "tests/harness/audit.h"
#include "tests/harness/process.h"
#include "tests/harness/test_world.h"
#include "tests/harness/wait_until.h"

namespace hearsay::test {
namespace {

struct Bot {
  Bot(const protocol::Address& server_address, client::Profile& profile, const std::string& name)
      : transport{protocol::open_client_endpoint(server_address).transport},
        client{*transport, profile, {name, server_address.to_string(), false}},
        trading_bot{client, compute_stable_hash(name)} {}

  std::unique_ptr<protocol::ClientTransport> transport;
  client::Client client;
  TradingBot trading_bot;
};

// Updates `bots` until `is_done` returns true. Returns false if `timeout` expires first.
bool run_bots_until(std::list<Bot>& bots, const std::function<bool()>& is_done, Time timeout) {
  const auto update_bots = [&] {
    for (Bot& bot : bots) {
      bot.client.update(read_clock());
      bot.trading_bot.update();
    }
    return is_done();
  };
  return wait_until(update_bots, timeout, 2ms);
}

void run_bots_for(std::list<Bot>& bots, Time duration) {
  run_bots_until(bots, [] { return false; }, duration);
}

// The HEARSAY_KILLS environment variable overrides `round_count`, the number of times that the
// server is killed.
TEST(CrashRecovery, AcknowledgedStateOfFiftyBotsIsNeitherLostNorDuplicated) {
  const char* round_count_setting = std::getenv("HEARSAY_KILLS");
  const int round_count = round_count_setting != nullptr ? std::stoi(round_count_setting) : 4;
  const TemporaryDirectory temporary_directory;
  create_market_world(8).write_to_directory(temporary_directory / "world");
  std::optional<ServerProcess> server{std::in_place, temporary_directory / "world",
                                      temporary_directory / "data"};
  const std::string address = server->address;

  client::Profile profile;
  std::list<Bot> bots;
  SortedMap<std::string, const TradingBot*> bots_by_name;
  for (int number = 1; number <= 50; ++number) {
    const std::string name = "bot" + std::to_string(number);
    bots_by_name[name] =
        &bots.emplace_back(protocol::parse_address(address).value(), profile, name).trading_bot;
  }

  Random random{1};
  const auto are_all_connected = [&] {
    return std::ranges::all_of(bots,
                               [](Bot& bot) { return bot.client.get_connection() != nullptr; });
  };
  for (int round = 0; round < round_count; ++round) {
    ASSERT_TRUE(run_bots_until(bots, are_all_connected, 30s));
    run_bots_for(bots, 200ms + Time{random.generate_below(1'000'000)});

    server->send_signal(SIGKILL);
    server->wait_for_exit();
    run_bots_for(bots, 20ms);
    server.emplace(temporary_directory / "world", temporary_directory / "data", Arguments{},
                   address);
    std::ranges::for_each(bots, &client::Client::drop_connection, &Bot::client);
  }
  server->stop();

  AuditResult audit = audit_market(temporary_directory / "data/world.db", bots_by_name);
  EXPECT_THAT(audit.violations, testing::IsEmpty());
  EXPECT_GT(audit.row_counts_by_reason["bought"], 0);
  for (const auto& [reason, row_count] : audit.row_counts_by_reason) {
    RecordProperty(reason, row_count);
  }
}

}  // namespace
}  // namespace hearsay::test
