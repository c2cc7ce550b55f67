#include <gmock/gmock.h>

#include "client/core/client.h"
#include "protocol/transport/enet/enet_transport.h"
#include "server/runtime/loop/server.h"
#include "shared/core/clock.h"
#include "tests/harness/test_world.h"
#include "tests/harness/wait_until.h"

namespace hearsay::test {
namespace {

// This test uses real sockets, because the simulated network has no send queues. The clock is
// simulated after the client has joined.
TEST(SlowReader, IsDroppedWhenItsQueueIsLongRegardlessOfMessageSize) {
  const protocol::ServerEndpoint server_endpoint =
      protocol::open_server_endpoint({"127.0.0.1", 0}, 4);
  db::Store store{db::Store::in_memory_path, CryptoKey{1}, 1};
  db::InlineWriter writer{store};
  std::string log;
  Time now = read_clock();
  runtime::Server server{
      TestWorld{}.load_content(),
      store,
      writer,
      *server_endpoint.transport,
      {.log_callback = [&](const runtime::LogEntry& entry) { log += entry.message; }},
      now};
  const protocol::ClientEndpoint client_endpoint =
      protocol::open_client_endpoint(server_endpoint.address);
  client::Profile profile;
  client::Client client{*client_endpoint.transport, profile, {"ada"}};
  ASSERT_TRUE(wait_until([&] {
    client.update(now = read_clock());
    server.run_batch(now);
    return client.get_connection() != nullptr;
  }));

  int sent_count = 0;
  for (; !server.get_world().players.empty() && sent_count < 10'000; ++sent_count) {
    server.submit_input(Announce{"Hello?"});
    server.run_batch(now += 1ms);
  }

  EXPECT_THAT(log, testing::HasSubstr("exceeded the send backlog limit"));
  EXPECT_NEAR(sent_count, 4096, 300);
}

}  // namespace
}  // namespace hearsay::test
