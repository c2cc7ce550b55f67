#include "tests/harness/fault_injection.h"

#include <algorithm>
#include <list>

#include <spdlog/spdlog.h>

#include "server/playtest/in_process_server.h"
#include "server/recording/replay/replay.h"
#include "tests/harness/audit.h"
#include "tests/harness/dialogue_bot.h"
#include "tests/harness/directories.h"
#include "tests/harness/trading_bot.h"

namespace hearsay::test {
namespace {

constexpr int fault_injection_batch_count = 1600;

// Returns two versions of the content. The second has one more NPC, which shifts the entity ids.
const std::array<std::shared_ptr<const Content>, 2>& get_content_versions() {
  static const std::array versions{add_npc_crowd(create_market_world(8)).load_content(),
                                   add_npc_crowd(create_market_world(8))
                                       .add_object("npc", "abe", {9, 9}, {{"routine", "wander"}})
                                       .load_content()};
  return versions;
}

protocol::NetworkSimulator::Conditions create_network_conditions(std::uint64_t seed) {
  Random random{~seed};
  const Time latency = 1ms * random.generate_below(150);
  return {latency, random.generate_below(10), seed};
}

class FaultInjectionRun {
 public:
  FaultInjectionRun(std::uint64_t seed, const std::function<decltype(sim::step)>& step)
      : random_{seed},
        server_{get_content_versions()[0],
                create_network_conditions(seed),
                {.recording_directory = temporary_directory_ / "recordings", .step = step},
                temporary_directory_ / "world.db"} {
    for (const char* name : {"ada", "ben"}) {
      trading_bots_by_name_[name] =
          &trading_bots_.emplace_back(connect_client(name), random_.generate_bits());
    }
    for (const char* name : {"cy", "di"}) {
      dialogue_bots_.emplace_back(connect_client(name), random_.generate_bits());
    }
  }

  FaultInjectionResult run() && {
    for (int batch_index = 0; batch_index < fault_injection_batch_count; ++batch_index) {
      inject_random_fault();
      advance_one_batch();
    }

    server_.restart_server();
    check_ledger();
    check_replays();
    for (DialogueBot& dialogue_bot : dialogue_bots_) {
      std::ranges::move(dialogue_bot.violations, std::back_inserter(result_.violations));
      result_.event_counts["talk"] += dialogue_bot.token_count;
    }
    return std::move(result_);
  }

 private:
  client::Client& connect_client(const std::string& name) {
    playtest::InProcessServer::InProcessClient& new_client = server_.add_player(name);
    if (const play::Result join_result = new_client.command_runner.wait_until_joined();
        !join_result) {
      throw std::runtime_error{join_result.error()};
    }
    clients_.push_back(&new_client.client);
    return new_client.client;
  }

  bool should_inject_fault(const std::string& fault_name, int odds) {
    const bool is_triggered = random_.generate_below(odds) == 0;
    result_.event_counts[fault_name] += is_triggered ? 1 : 0;
    return is_triggered;
  }

  void inject_random_fault() {
    if (should_inject_fault("crash", 1200)) {
      crash_server();
    } else if (should_inject_fault("failing commit", 2000)) {
      // This row violates a table constraint, so the commit fails partway through.
      server_.get_writer().submit({.changes = {{AccountId{1}, TableRow<Items>{"coins", -1}}}});
      expects_commit_failure_ = true;
    } else if (should_inject_fault("reload", 800) && !expects_commit_failure_) {
      server_.reload(get_content_versions()[random_.generate_below(2)]);
    } else if (should_inject_fault("disconnect", 500)) {
      clients_[random_.generate_below(clients_.size())]->drop_connection();
    } else if (should_inject_fault("burst", 500)) {
      server_.get_network().stall(1ms * random_.generate_below(800));
    } else if (should_inject_fault("slow commit", 200)) {
      stalled_until_ = server_.get_network().get_time() +
                       1ms * random_.generate_below(random_.generate_below(10) == 0 ? 3000 : 300);
    }
    server_.get_writer().is_stalled = server_.get_network().get_time() < stalled_until_;
  }

  void advance_one_batch() {
    try {
      server_.run_server();
    } catch (const std::exception&) {
      if (!expects_commit_failure_) {
        throw;
      }
      ++result_.event_counts["failed commit"];
      crash_server();
    }
    server_.run_clients();
    std::ranges::for_each(trading_bots_, &TradingBot::update);
    std::ranges::for_each(dialogue_bots_, &DialogueBot::update);
  }

  void crash_server() {
    server_.restart_server();
    expects_commit_failure_ = false;
    check_ledger();
  }

  void check_ledger() {
    const AuditResult audit =
        audit_market(temporary_directory_ / "world.db", trading_bots_by_name_);
    for (const std::string& violation : audit.violations) {
      result_.violations.push_back("lost or doubled: " + violation);
    }
    result_.event_counts["deal"] = audit.row_counts_by_reason.contains("bought") ? 1 : 0;
  }

  void check_replays() {
    const auto find_content_version = [](const recording::Sources& files) {
      return get_content_versions()[files == get_content_versions()[0]->sources ? 0 : 1];
    };
    for (const std::filesystem::path& file :
         list_files(temporary_directory_ / "recordings", ".rec")) {
      recording::Reader reader{file};
      const recording::ReplayResult replay_result =
          recording::replay_recording(reader, *find_content_version(reader.load_sources()),
                                      {.load_content = find_content_version});
      if (!replay_result.is_exact || replay_result.mismatch) {
        result_.violations.push_back("no exact replay: " + replay_result.mismatch.value_or(""));
      }
    }
  }

  TemporaryDirectory temporary_directory_{
      "/dev/shm"};  // A RAM-backed directory avoids disk latency.
  Random random_;
  playtest::InProcessServer server_;
  std::vector<client::Client*> clients_;
  std::list<TradingBot> trading_bots_;
  SortedMap<std::string, const TradingBot*> trading_bots_by_name_;
  std::list<DialogueBot> dialogue_bots_;

  Time stalled_until_{};
  bool expects_commit_failure_ = false;
  FaultInjectionResult result_;
};

}  // namespace

FaultInjectionResult run_fault_injection(std::uint64_t seed,
                                         const std::function<decltype(sim::step)>& step) {
  spdlog::set_level(spdlog::level::err);
  try {
    return FaultInjectionRun{seed, step}.run();
  } catch (const std::exception& error) {
    return {{std::string{"thrown: "} + error.what()}};
  }
}

}  // namespace hearsay::test
