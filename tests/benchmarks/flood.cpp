#include "tests/benchmarks/flood.h"

#include <algorithm>
#include <deque>
#include <future>
#include <stdexcept>
#include <thread>

#include <fmt/core.h>

#include "client/bot/load_generator.h"
#include "protocol/transport/enet/enet_transport.h"
#include "server/runtime/admin/client.h"
#include "shared/core/clock.h"
#include "shared/core/random.h"
#include "shared/core/strings.h"
#include "tests/harness/process.h"
#include "tests/harness/raw_peer.h"
#include "tests/harness/wait_until.h"

namespace hearsay::bench {
namespace {

using test::RawPeer;

constexpr int normal_bot_count = 100;
// The number of measurement phases. Memory use is sampled after each phase.
constexpr int flood_phase_count = 6;
constexpr Time burst_interval = 10ms;

// Calls `send_burst` every `burst_interval` until `deadline`, and returns the sum of its results.
std::future<int> run_bursts_until(Time deadline, std::function<int(int)> send_burst) {
  return std::async(std::launch::async, [deadline, send_burst = std::move(send_burst)] {
    int total = 0;
    for (int round = 0; read_clock() < deadline; ++round) {
      const Time start = read_clock();
      total += send_burst(round);
      std::this_thread::sleep_for(start + burst_interval - read_clock());
    }
    return total;
  });
}

void wait_for_server_batch() {
  std::this_thread::sleep_for(20ms);
}

int send_malformed_datagrams(std::uint16_t port, int round) {
  Random random{static_cast<std::uint64_t>(round)};
  RawPeer raw_peer{port, 2 + (round % 100), wait_for_server_batch};
  for (int count = 0; count < 100; ++count) {
    Bytes payload(count % 10 == 0 ? 8000 : random.generate_below(1400));
    std::generate_n(payload.begin(), std::min<std::size_t>(payload.size(), 64),
                    [&] { return random.generate_below(256); });
    raw_peer.send_datagram(count % 10 == 1 ? ByteView{} : payload);
    raw_peer.send_commands(test::to_raw_bytes(RawPeer::make_default_connect_command()));
  }
  return 200;
}

// Opens two connections. The first stays half-open. The second declares oversized packets, and then
// sends messages after a sequence gap, which the server must buffer.
int occupy_peer_slots(std::uint16_t port, int round) {
  RawPeer{port, 110 + (round % 4), wait_for_server_batch}.acquire_slot();

  RawPeer buffering_peer{port, 120 + (round % 4), wait_for_server_batch};
  if (!buffering_peer.open_connection()) {
    return 0;
  }
  for (int number = 2; number < 200; ++number) {
    buffering_peer.send_commands(RawPeer::make_fragment(number, 30 << 20, 1 << 20));
    buffering_peer.send_commands(RawPeer::make_message(number, 1000));
  }
  return 1;
}

// Clients that send request bursts. Half stay under the rate limit; the others exceed it, are
// disconnected and reconnect.
class FloodClients {
 public:
  explicit FloodClients(const protocol::Address& server) {
    for (int number = 0; number < 8; ++number) {
      transports_.push_back(protocol::open_client_endpoint(server).transport);
      clients_.emplace_back(
          *transports_.back(), profile_,
          client::JoinSettings{fmt::format("flooder-{}", number), server.to_string()});
    }
  }

  bool update_and_check_joined() {
    for (client::Client& client : clients_) {
      client.update(read_clock());
    }
    return std::ranges::all_of(clients_, [](const client::Client& client) {
      return client.get_state() >= client::Client::State::playing;
    });
  }

  int send_request_burst(int round) {
    int sent_count = 0;
    for (int number = 0; client::Client & client : clients_) {
      const int burst_size = number++ % 2 == 0 ? 4 * (round % 2) : 100;
      client.update(read_clock());
      for (int count = 0; count < burst_size && client.get_connection() != nullptr;
           ++count, ++sent_count) {
        const std::array<Intent, 3> intents{
            SendChat{ChatScope::everyone, "", std::string(400, 'x')},
            Ignore{"somebody", round % 4 == 1}, OpenPanelRequest{"bag"}};
        count % 4 == 3
            ? client.get_connection()->get_request_sender().request_sync()
            : client.get_connection()->get_request_sender().send_intent(intents.at(count % 4));
      }
    }
    return sent_count;
  }

 private:
  client::Profile profile_;
  std::vector<std::unique_ptr<protocol::ClientTransport>> transports_;
  std::deque<client::Client> clients_;
};

}  // namespace

Json::Value run_flood_benchmark(Time duration) {
  const test::TemporaryDirectory temporary_directory;
  test::ServerProcess server{test::get_source_directory() / "server/worlds/town",
                             temporary_directory / "data"};
  const protocol::Address address = protocol::parse_address(server.address).value();
  bot::LoadGenerator load_generator{address, {normal_bot_count}};
  FloodClients flood_clients{address};
  const auto have_clients_joined = [&] {
    load_generator.run(100ms);
    return flood_clients.update_and_check_joined();
  };
  if (!test::wait_until(have_clients_joined, 60s)) {
    throw std::runtime_error{"the flood clients did not join within 60 s"};
  }

  Json::Value metrics;
  metrics["resident_mb"].append(server.get_resident_megabytes());
  const Time deadline = read_clock() + duration;
  auto malformed_datagram_count =
      run_bursts_until(deadline, std::bind_front(send_malformed_datagrams, address.port));
  auto buffering_peer_count =
      run_bursts_until(deadline, std::bind_front(occupy_peer_slots, address.port));
  auto request_count = run_bursts_until(
      deadline, std::bind_front(&FloodClients::send_request_burst, &flood_clients));

  for (int phase = 0; phase < flood_phase_count; ++phase) {
    const Json::Value phase_metrics = load_generator.run(duration / flood_phase_count);
    metrics["resident_mb"].append(server.get_resident_megabytes());
    metrics["presses"].append(phase_metrics["presses"]);
    metrics["press_p99_ms"].append(phase_metrics["press_p99_ms"]);
    metrics["dropped"] = phase_metrics["dropped"];
  }

  Json::Value request;
  request["command"] = "status";
  request["seconds"] = duration / 1s;
  metrics["tick_p99_ms"] =
      runtime::send_admin_request(temporary_directory / "data", request)["tick_p99_ms"];
  metrics["junk_datagrams"] = malformed_datagram_count.get();
  metrics["hoarders"] = buffering_peer_count.get();
  metrics["flood_requests"] = request_count.get();

  const test::ProcessResult process_result = server.stop();
  metrics["exit_code"] = process_result.exit_code;
  metrics["flooders_dropped"] = std::ranges::count_if(
      split_string(process_result.error_output, "\n"),
      [](std::string_view line) { return line.contains("too many messages"); });
  return metrics;
}

}  // namespace hearsay::bench
