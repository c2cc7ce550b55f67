#include <algorithm>
#include <list>

#include <gmock/gmock.h>

#include "server/recording/replay/replay.h"
#include "tests/harness/audit.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

class Market : public testing::TestWithParam<std::uint64_t> {};

TEST_P(Market, RandomTransactionsDisconnectsAndCrashesConserveAllItemsAgainstTheLedger) {
  const TemporaryDirectory temporary_directory;
  const auto content = create_market_world(8).load_content();
  playtest::InProcessServer server{content,
                                   {.latency = 20ms, .seed = GetParam()},
                                   {.recording_directory = temporary_directory / "recordings"},
                                   temporary_directory / "world.db"};
  std::vector<playtest::InProcessServer::InProcessClient*> clients;
  std::list<TradingBot> bots;
  SortedMap<std::string, const TradingBot*> bots_by_name;
  for (const char* name : {"ada", "ben", "cy", "di"}) {
    clients.push_back(&server.add_player(name));
    bots_by_name[name] =
        &bots.emplace_back(clients.back()->client, GetParam() + compute_stable_hash(name));
  }

  Random random{GetParam()};
  for (int batch = 0; batch < 8000; ++batch) {
    const int fault_roll = random.generate_below(1000);
    if (fault_roll == 0) {
      server.restart_server();
    } else if (fault_roll < 3) {
      clients[random.generate_below(clients.size())]->client.drop_connection();
    } else if (fault_roll < 40) {
      server.get_writer().is_stalled = fault_roll < 6;
    }
    server.advance_one_batch();
    std::ranges::for_each(bots, &TradingBot::update);
  }
  server.get_writer().is_stalled = false;
  server.stop_server();

  AuditResult audit = audit_market(temporary_directory / "world.db", bots_by_name);
  EXPECT_THAT(audit.violations, testing::IsEmpty());
  for (const char* cause : {"bought", "sold", "bartered", "traded", "quest"}) {
    EXPECT_GT(audit.row_counts_by_reason[cause], 0) << cause;
  }
  for (const auto& file : list_files(temporary_directory / "recordings", ".rec")) {
    recording::Reader reader{file};
    EXPECT_EQ(recording::replay_recording(reader, *content, {}).mismatch, std::nullopt);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, Market, testing::Range<std::uint64_t>(1, 5));

}  // namespace
}  // namespace hearsay::test
