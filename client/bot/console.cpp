#include "client/bot/console.h"

#include <future>
#include <iostream>
#include <thread>
#include <utility>

#include "client/play/report.h"
#include "shared/core/clock.h"
#include "shared/core/strings.h"

namespace hearsay::bot {
namespace {

constexpr Time poll_interval = 2ms;

std::optional<std::string> read_line() {
  std::string line;
  return std::getline(std::cin, line) ? std::optional{line} : std::nullopt;
}

}  // namespace

void run_console(client::Client& client, bool as_json) {
  bool was_reconnecting = false;
  const auto advance_time = [&] {
    std::this_thread::sleep_for(poll_interval);
    const Time now = read_clock();
    client.update(now);
    const bool is_reconnecting = client.get_state() == client::Client::State::reconnecting;
    if (!std::exchange(was_reconnecting, is_reconnecting) && is_reconnecting) {
      std::cerr << client.get_status_text() << '\n';
    }
    return now;
  };

  play::CommandRunner command_runner{client, advance_time};
  if (const play::Result join_result = command_runner.wait_until_joined(); !join_result) {
    throw std::runtime_error{join_result.error()};
  }

  do {
    // Read on another thread, so that the connection stays alive while the next command is awaited.
    auto pending_line = std::async(std::launch::async, read_line);
    while (pending_line.wait_for(0s) != std::future_status::ready) {
      advance_time();
    }
    const auto line = pending_line.get();
    if (!line) {
      return;
    }
    if (trim_whitespace(*line).empty()) {
      continue;
    }

    const Json::Value report = play::build_report(client, command_runner.run_command(*line));
    std::cout << (as_json ? play::to_json_line(report) : play::format_report_text(report))
              << std::flush;
  } while (client.get_state() != client::Client::State::rejected);
  throw std::runtime_error{client.get_status_text()};
}

}  // namespace hearsay::bot
