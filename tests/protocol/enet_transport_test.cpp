#include "protocol/transport/enet/enet_transport.h"

#include <atomic>
#include <future>
#include <set>

#include <gmock/gmock.h>

#include "tests/harness/wait_until.h"

namespace hearsay::test {
namespace {

// Polls `server`, and sends each message back to its sender. Returns the events.
std::vector<protocol::ServerTransportEvent> echo_messages(protocol::ServerTransport& server) {
  auto events = server.poll();
  for (const protocol::ServerTransportEvent& event : events) {
    if (event.kind == protocol::TransportEventKind::received) {
      server.send(event.peer, event.channel, event.bytes);
    }
  }
  return events;
}

// Polls `client`, and sends `text` on the connect event. Returns the payloads of all other events.
std::vector<std::string> exchange_text(protocol::ClientTransport& client, std::string_view text) {
  std::vector<std::string> replies;
  for (const protocol::ClientTransportEvent& event : client.poll()) {
    if (event.kind == protocol::TransportEventKind::connected) {
      client.send(protocol::Channel::play, to_byte_view(text));
    } else {
      replies.emplace_back(to_string_view(event.bytes));
    }
  }
  return replies;
}

// Connects `client`, and returns whether `server` echoes a message to it within 4 s.
bool connect_and_echo(protocol::ClientTransport& client, protocol::ServerTransport& server) {
  client.connect();
  std::vector<std::string> replies;
  const auto has_reply = [&] {
    replies = exchange_text(client, "Hello");
    echo_messages(server);
    return !replies.empty();
  };
  return wait_until(has_reply, 4s) && replies.front() == "Hello";
}

TEST(EnetTransport, ALastMessageIsReceivedEvenAfterTheServerHasExited) {
  auto server = protocol::open_server_endpoint(protocol::parse_address("127.0.0.1:0").value(), 1);
  const auto client = protocol::open_client_endpoint(server.address);
  client.transport->connect();
  std::vector<protocol::ServerTransportEvent> server_events;
  ASSERT_TRUE(wait_until([&] {
    client.transport->poll();
    server_events = server.transport->poll();
    return !server_events.empty();
  }));

  server.transport->send(server_events.front().peer, protocol::Channel::play, to_byte_view("Bye"));
  server.transport->close(server_events.front().peer);
  server.transport.reset();

  std::vector<protocol::ClientTransportEvent> events;
  ASSERT_TRUE(wait_until([&] {
    events = client.transport->poll();
    return !events.empty();
  }));
  EXPECT_EQ(events.front().kind, protocol::TransportEventKind::received);
  EXPECT_EQ(to_string_view(events.front().bytes), "Bye");
}

TEST(EnetTransport, ALargeServerRepliesToEachClientOnOneExclusivePort) {
  const auto server = protocol::open_server_endpoint({"127.0.0.1", 0}, 10'000);
  EXPECT_THAT([&] { protocol::open_server_endpoint(server.address, 10'000); },
              testing::ThrowsMessage<std::runtime_error>(testing::HasSubstr("already in use")));

  std::vector<protocol::ClientEndpoint> clients(60);
  for (protocol::ClientEndpoint& client : clients) {
    client = protocol::open_client_endpoint(server.address);
    client.transport->connect();
  }
  std::set<protocol::PeerId> peers;
  std::size_t reply_count = 0;
  ASSERT_TRUE(wait_until([&] {
    for (const protocol::ServerTransportEvent& event : echo_messages(*server.transport)) {
      peers.insert(event.peer);
    }
    for (const protocol::ClientEndpoint& client : clients) {
      const std::string name = std::to_string(client.socket);
      for (const std::string& reply : exchange_text(*client.transport, name)) {
        EXPECT_EQ(reply, name);
        ++reply_count;
      }
    }
    return reply_count >= clients.size();
  }));
  EXPECT_EQ(peers.size(), clients.size());
}

TEST(EnetTransport, ClientAcceptsRepliesFromAnotherAddressOfAWildcardServer) {
  const auto server = protocol::open_server_endpoint({"0.0.0.0", 0}, 4);
  // The kernel selects 127.0.0.1 as the source address of each reply.
  const auto client = protocol::open_client_endpoint({"127.0.0.2", server.address.port});

  EXPECT_TRUE(connect_and_echo(*client.transport, *server.transport));
  EXPECT_TRUE(connect_and_echo(*client.transport, *server.transport));
}

TEST(EnetTransport, ReconnectionResolvesTheHostNameAgain) {
  const auto old_server = protocol::open_server_endpoint({"127.0.0.1", 0}, 4);
  const auto new_server = protocol::open_server_endpoint({"127.0.0.2", old_server.address.port}, 4);
  std::atomic<int> lookup_count = 0;
  const auto client = protocol::open_client_endpoint(
      {"game.invalid", old_server.address.port}, [&](const std::string& /*host_name*/) {
        return protocol::look_up_host(++lookup_count == 1 ? "127.0.0.1" : "127.0.0.2");
      });

  EXPECT_TRUE(connect_and_echo(*client.transport, *old_server.transport));
  EXPECT_TRUE(connect_and_echo(*client.transport, *new_server.transport));
  EXPECT_EQ(lookup_count, 2);
}

TEST(EnetTransport, ReconnectionUsesThePreviousAddressIfTheLookupBlocksOrFails) {
  const auto server = protocol::open_server_endpoint({"127.0.0.1", 0}, 4);
  std::promise<void> unblock_promise;
  const std::future<void> unblock_future = unblock_promise.get_future();
  std::atomic<int> lookup_count = 0;
  std::atomic<bool> has_lookup_returned = false;
  const auto client = protocol::open_client_endpoint(
      {"game.invalid", server.address.port},
      [&](const std::string& /*host_name*/) -> std::optional<IpAddress> {
        if (++lookup_count == 1) {
          return IpAddress::loopback;
        }
        unblock_future.wait_for(10s);
        has_lookup_returned = true;
        return std::nullopt;
      });
  ASSERT_TRUE(connect_and_echo(*client.transport, *server.transport));

  EXPECT_TRUE(connect_and_echo(*client.transport, *server.transport));
  EXPECT_FALSE(has_lookup_returned);

  unblock_promise.set_value();
  EXPECT_TRUE(connect_and_echo(*client.transport, *server.transport));
}

}  // namespace
}  // namespace hearsay::test
