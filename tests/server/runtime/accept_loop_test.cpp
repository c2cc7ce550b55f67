#include "server/runtime/accept_loop.h"

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <gtest/gtest.h>

#include "tests/harness/directories.h"
#include "tests/harness/wait_until.h"

namespace hearsay::test {
namespace {

TEST(AcceptLoop, WaitsAfterAnErrorAndThenAcceptsAgain) {
  using boost::asio::local::stream_protocol;
  const TemporaryDirectory directory;
  const stream_protocol::endpoint endpoint{directory / "socket"};
  boost::asio::io_context io;
  boost::asio::steady_timer retry_timer{io};
  // Every accept fails with EINVAL until `acceptor` starts listening.
  stream_protocol::acceptor acceptor{io, stream_protocol{}};
  acceptor.bind(endpoint);
  int connection_count = 0;
  const auto start_time = std::chrono::steady_clock::now();

  runtime::start_accept_loop(acceptor, retry_timer, [&](stream_protocol::socket socket) {
    EXPECT_TRUE(socket.is_open());
    ++connection_count;
  });
  ASSERT_EQ(io.run_one_for(60s), 1);

  EXPECT_EQ(connection_count, 0);
  EXPECT_GE(retry_timer.expiry(), start_time + runtime::accept_retry_interval);

  acceptor.listen();
  stream_protocol::socket client{io};
  client.connect(endpoint);
  EXPECT_TRUE(wait_until([&] {
    io.poll_one();
    return connection_count == 1;
  }));
}

}  // namespace
}  // namespace hearsay::test
