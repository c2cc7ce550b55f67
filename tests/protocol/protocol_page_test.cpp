// Checks the byte examples and the tables of docs/protocol.md against the code.

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include <fmt/ranges.h>
#include <gmock/gmock.h>
#include <wire_generated.h>

#include "protocol/codec/protocol_header.h"
#include "protocol/transport/enet/enet_transport.h"
#include "protocol/transport/enet/packet_filter.h"
#include "server/script/program/signature.h"
#include "server/session/connection.h"
#include "server/session/file_server.h"
#include "server/session/interest_manager.h"
#include "server/session/sessions.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"
#include "tests/harness/directories.h"

namespace hearsay::test {
namespace {

class ProtocolPage : public testing::Test {
 protected:
  // Parses the hex digits on the indented lines under `label`. On each line, two spaces start an
  // annotation.
  [[nodiscard]] Bytes parse_example_bytes(std::string_view label) const {
    const std::string heading = fmt::format("\n{}\n", label);
    std::string_view remaining =
        std::string_view{page}.substr(page.find(heading)).substr(heading.size());

    std::string digits;
    for (; remaining.starts_with("  "); remaining.remove_prefix(remaining.find('\n') + 1)) {
      const std::string_view line = trim_whitespace(remaining.substr(0, remaining.find('\n')));
      digits += line.substr(0, line.find("  "));
    }
    std::erase(digits, ' ');

    Bytes bytes;
    for (std::size_t index = 0; index < digits.size(); index += 2) {
      bytes.push_back(static_cast<std::uint8_t>(std::stoi(digits.substr(index, 2), nullptr, 16)));
    }
    return bytes;
  }

  // Expects the documented bytes under `label` to equal `actual`. The failure message contains the
  // bytes to put in docs/protocol.md.
  void expect_bytes(std::string_view label, ByteView actual) const {
    EXPECT_EQ(to_hex(parse_example_bytes(label)), to_hex(actual)) << label;
  }

  [[nodiscard]] protocol::Handshake create_handshake(protocol::Handshake::Role role,
                                                     const std::string& label_prefix) const {
    const auto read_secret = [&](const std::string& label) {
      return protocol::parse_key(to_hex(parse_example_bytes(label))).value();
    };
    return {role, protocol::protocol_header,
            protocol::derive_key_pair(read_secret(label_prefix + " static secret")),
            read_secret(label_prefix + " ephemeral secret")};
  }

  void perform_handshake() {
    const Bytes first_message = client.write_message({}).value();
    expect_bytes("First message", protocol::prepend_protocol_header(first_message));
    ASSERT_EQ(server.read_message(first_message), Bytes{});

    const Bytes second_message = server.write_message({}).value();
    expect_bytes("Second message", protocol::prepend_protocol_header(second_message));
    ASSERT_EQ(client.read_message(second_message), Bytes{});

    const Bytes third_message = client.write_message(parse_example_bytes("Hello")).value();
    expect_bytes("Third message", third_message);
    ASSERT_EQ(server.read_message(third_message), parse_example_bytes("Hello"));
  }

  void expect_encrypted(const std::string& label, protocol::Channel channel,
                        const protocol::Handshake& sender,
                        const protocol::Handshake& receiver) const {
    expect_bytes(label + ", encrypted",
                 sender.derive_ciphers().send_cipher.encrypt(channel, parse_example_bytes(label)));
    EXPECT_EQ(receiver.derive_ciphers().receive_cipher.decrypt(
                  channel, parse_example_bytes(label + ", encrypted")),
              parse_example_bytes(label));
  }

  // Returns the second cell of the first table row whose first cell is `key`, or an empty string.
  [[nodiscard]] std::string_view find_table_cell(std::string_view key) const {
    const std::string row_prefix = fmt::format("\n| {} |", key);
    const std::size_t row_start = page.find(row_prefix);
    if (row_start == std::string::npos) {
      return {};
    }
    const std::string_view remaining = std::string_view{page}.substr(row_start + row_prefix.size());
    return trim_whitespace(remaining.substr(0, remaining.find('|')));
  }

  // Expects the table row `name` to list the fields of `Record` in order.
  template <class Record>
  void expect_record(std::string_view name) const {
    std::vector<std::string_view> names;
    for (const std::string_view field :
         split_string(find_table_cell(fmt::format("`{}`", name)), ",")) {
      names.push_back(split_string(field, "`").front());
    }
    EXPECT_EQ(names, split_string(Record::field_names(), ","));
  }

  // Expects the table row `name` to contain `value`, ignoring thousands separators.
  void expect_constant(std::string_view name, const auto& value) const {
    std::string cell{find_table_cell(fmt::format("`{}`", name))};
    std::erase(cell, ',');
    EXPECT_EQ(cell, fmt::to_string(value)) << name;
  }

  static std::string format_rate(RateLimit rate) {
    return fmt::format("{} per second; burst {}", 1s / rate.interval, rate.burst);
  }

  static std::string format_seconds(Time time) {
    return fmt::format("{:g} s", std::chrono::duration<double>{time}.count());
  }

  std::string page = read_text(get_source_directory() / "docs/protocol.md");
  protocol::Handshake client = create_handshake(protocol::Handshake::Role::initiator, "Client's");
  protocol::Handshake server = create_handshake(protocol::Handshake::Role::responder, "Server's");
};

TEST_F(ProtocolPage, TheConnectExampleIsChallengedAndPassesWithTheCookie) {
  Bytes connect_datagram = parse_example_bytes("Connect");
  ENetHost host{};
  host.receivedData = connect_datagram.data();
  host.receivedDataLength = connect_datagram.size();
  protocol::PacketFilter packet_filter{host};

  auto result = packet_filter.filter_datagram(1min);
  ASSERT_EQ(result.kind, protocol::PacketFilter::FilterResult::Kind::challenge);
  using Cookie = std::array<std::uint8_t, sizeof(enet_uint32)>;
  const enet_uint32 issued_cookie = result.challenge.disconnect.data;
  const auto cookie = std::bit_cast<Cookie>(issued_cookie);
  std::ranges::copy(cookie, std::span{connect_datagram}.last(cookie.size()).begin());
  EXPECT_EQ(packet_filter.filter_datagram(1min + 10s).kind,
            protocol::PacketFilter::FilterResult::Kind::accept);

  // Each server has its own cookie secret, so substitute the cookie from docs/protocol.md.
  result.challenge.disconnect.data =
      protocol::parse_cookie(parse_example_bytes("Challenge")).value();
  using Datagram = std::array<std::uint8_t, sizeof(protocol::Challenge)>;
  expect_bytes("Challenge", std::bit_cast<Datagram>(result.challenge));
}

TEST_F(ProtocolPage, TheExampleKeysProduceTheExampleHandshake) {
  expect_bytes("Hello", protocol::encode_hello({"Ada", "en"}));
  const protocol::Hello hello = protocol::decode_hello(parse_example_bytes("Hello")).value();
  EXPECT_EQ(hello.name, "Ada");
  EXPECT_EQ(hello.language, "en");

  perform_handshake();
}

TEST_F(ProtocolPage, TheRequestExampleIsAPress) {
  const Press press{"mara", "Talk"};
  expect_bytes("Request", protocol::encode_request(Intent{press}));
  const protocol::Request request =
      protocol::decode_request(parse_example_bytes("Request")).value();
  EXPECT_EQ(std::get<Press>(std::get<Intent>(request)), press);

  perform_handshake();
  expect_encrypted("Request", protocol::Channel::play, client, server);
}

TEST_F(ProtocolPage, TheUpdatesExampleIsADialogueViewAndARequestResult) {
  const DialogueView dialogue_view{
      .step_number = 1, .partner = "mara", .speaker = "Mara", .text = "Hello."};
  expect_bytes("Updates", protocol::encode_updates(std::vector<Update>{
                              UiElementUpdate<DialogueView>{dialogue_view}, RequestResult{}}));
  const std::vector<Update> updates =
      protocol::decode_updates(parse_example_bytes("Updates")).value();
  ASSERT_EQ(updates.size(), 2);
  EXPECT_EQ(std::get<UiElementUpdate<DialogueView>>(updates[0]).element, dialogue_view);
  EXPECT_EQ(std::get<RequestResult>(updates[1]), RequestResult{});

  perform_handshake();
  expect_encrypted("Updates", protocol::Channel::play, server, client);
}

TEST_F(ProtocolPage, TheSnapshotExampleMatchesItsAnnotations) {
  const AnimationState action{AnimationState::Phase::looping, AnimationId{2}, Ticks{1190},
                              EntityId{5}};
  const SnapshotDelta snapshot{
      .now = Ticks{1200},
      .removed_bodies = {BodyId{7}},
      .spawns = {{BodyId{12}, "Ben"}},
      .motion_deltas = {{BodyId{12}, {Ticks{1200}, {10'500, 8250}, {Heading::east, 200}}},
                        {BodyId{4}, {Ticks{1198}, {}, {Heading::south, 200}}, true}},
      .status_updates = {{BodyId{3}, {.animation_state = action}}}};
  expect_bytes("Snapshot delta", protocol::encode_snapshot(snapshot));
  EXPECT_EQ(protocol::decode_snapshot(parse_example_bytes("Snapshot delta")), snapshot);

  perform_handshake();
  expect_encrypted("Snapshot delta", protocol::Channel::motion, server, client);
}

TEST_F(ProtocolPage, ListsEveryMessageFieldAndMood) {
  for (const char* const* names : {wire::EnumNamesRequestBody(), wire::EnumNamesUpdate()}) {
    // Skip the first name, which is NONE.
    for (++names; *names != nullptr; ++names) {
      EXPECT_NE(find_table_cell(fmt::format("`{}`", *names)), "") << *names;
    }
  }

  expect_record<BodySpawn>("BodySpawn");
  expect_record<BodyStatusUpdate>("BodyStatusUpdate");
  expect_record<BodyStatus>("BodyStatus");
  expect_record<AnimationState>("AnimationState");
  EXPECT_NE(find_table_cell(fmt::format("`{}`", fmt::join(script::moods, "`, `"))), "");
}

TEST_F(ProtocolPage, TheSinesAndStepsMatchTheMovementCode) {
  constexpr int unit = 1 << 20;
  const auto compute_sine = [](int heading) {
    return static_cast<int>(std::lround(unit * std::sin(2 * std::numbers::pi * heading / 256)));
  };
  for (int heading = 0; heading < heading_count; ++heading) {
    EXPECT_EQ(compute_offset(rotate_heading(Heading::east, heading), unit),
              (Point{compute_sine(heading + 64), compute_sine(heading)}));
  }

  for (const auto& [heading, speed_per_tick] : {std::pair{0, 200}, {32, 200}, {150, 175}}) {
    const Point step = compute_offset(rotate_heading(Heading::east, heading), speed_per_tick);
    EXPECT_EQ(find_table_cell(fmt::format("{} | {}", heading, speed_per_tick)),
              fmt::format("{}, {}", step.x, step.y));
  }
}

TEST_F(ProtocolPage, TheConstantsTableMatchesTheCode) {
  expect_constant("version", protocol::version);
  expect_constant("ticks_per_second", ticks_per_second);
  expect_constant("challenge_bytes", sizeof(protocol::Challenge));
  expect_constant("chunk_bytes", protocol::chunk_bytes);
  expect_constant("cells_per_tile", CollisionMask::cells_per_tile);
  expect_constant("cell_size", fmt::format("{} mm", CollisionMask::cell_size));
  expect_constant("landing_duration", fmt::format("{} ticks", landing_duration.count()));
  expect_constant("snapshot_interval", fmt::format("{} ticks", session::snapshot_interval.count()));
  expect_constant("max_heading_lateness", format_seconds(max_heading_lateness));
  expect_constant("max_heading_lead", format_seconds(max_heading_lead));
  expect_constant("client_resend_interval", format_seconds(protocol::client_resend_interval));
  expect_constant("unresponsive_timeout", format_seconds(session::unresponsive_timeout));
  expect_constant("max_player_name_characters", max_player_name_characters);
  expect_constant("max_chat_bytes", max_chat_bytes);
  expect_constant("max_download_bytes_per_batch", session::max_download_bytes_per_batch);
}

TEST_F(ProtocolPage, TheLimitsTablesMatchTheCode) {
  expect_constant("max_client_message_bytes", protocol::max_client_message_bytes);
  expect_constant("max_name_bytes", max_name_bytes);
  expect_constant("message_rate", format_rate(session::message_rate));
  expect_constant("bytes_per_rate_unit", session::bytes_per_rate_unit);
  expect_constant("max_pending_chunk_requests", protocol::max_pending_chunk_requests);
  expect_constant("max_messages_ahead", protocol::max_messages_ahead);
  expect_constant("max_waiting_bytes", protocol::max_waiting_bytes);
  expect_constant("half_open_timeout", format_seconds(protocol::half_open_timeout));
  expect_constant("handshake_timeout", format_seconds(session::handshake_timeout));
  expect_constant("max_backlog_bytes", session::max_backlog_bytes);

  expect_constant("min_mtu", protocol::min_mtu);
  expect_constant("max_mtu", protocol::max_mtu);
  expect_constant("peer_command_rate", format_rate(protocol::peer_command_rate));
  expect_constant("connect_rate", format_rate(protocol::connect_rate));
  expect_constant("challenge_rate", format_rate(protocol::challenge_rate));
}

}  // namespace
}  // namespace hearsay::test
