#pragma once

#include <filesystem>
#include <list>
#include <memory>
#include <span>
#include <string>

#include "client/play/command_runner.h"
#include "protocol/transport/network_simulator.h"
#include "server/runtime/loop/server.h"

namespace hearsay::playtest {

// Runs the production server and clients in one process, on a simulated network and clock.
class InProcessServer {
 public:
  struct InProcessClient {
    InProcessClient(InProcessServer& owner, client::JoinSettings settings, IpAddress source_address,
                    client::Profile& profile);

    std::unique_ptr<protocol::ClientTransport> transport;
    client::Client client;
    play::CommandRunner command_runner;
  };

  explicit InProcessServer(std::shared_ptr<const Content> content,
                           protocol::NetworkSimulator::Conditions conditions = {},
                           runtime::ServerSettings settings = {},
                           const std::filesystem::path& database_path = db::Store::in_memory_path);

  // Creates a client for the player `name`. The client joins when time advances.
  InProcessClient& add_player(const std::string& name, const std::string& language = "") {
    return add_player({.name = name, .language = language}, IpAddress::loopback, profile_);
  }
  InProcessClient& add_player(client::JoinSettings settings, IpAddress source_address,
                              client::Profile& profile) {
    settings.address = "the playroom";
    return clients_.emplace_back(*this, std::move(settings), source_address, profile);
  }
  void remove_player(const InProcessClient& client);

  // Advances the clock by one batch interval, runs the server and the clients, and returns the new
  // time.
  Time advance_one_batch();
  void advance_time(Time duration);

  // `run_server` advances the clock and runs one server batch, and `run_clients` updates every
  // client. `advance_one_batch` calls both in that order.
  void run_server();
  void run_clients();

  // Replaces the server instance, discarding uncommitted changes to simulate a crash. The new
  // instance uses `content`, or the current content if `content` is null.
  void restart_server(std::shared_ptr<const Content> content = nullptr);
  void reload(const std::shared_ptr<const Content>& content) {
    instance_->server.reload_content(content_ = content, network_.get_time());
  }
  // Advances the world clock by `duration` without simulating the interval. The offline time of
  // disconnected players also increases by `duration`.
  void skip_time(Ticks duration);

  // Writes `world` and `characters` to the database, and restarts the server. The database must be
  // new, and the account ids must be consecutive from 1.
  void restore_state(const SavedWorld& world, std::span<const Character> characters);

  void submit_input(Input input) { instance_->server.submit_input(std::move(input)); }
  void stop_server() {
    instance_->server.stop({phrase::server_stopped, true}, network_.get_time());
  }

  [[nodiscard]] const World& get_world() const { return instance_->server.get_world(); }
  [[nodiscard]] const Content& get_content() const { return *content_; }
  protocol::NetworkSimulator& get_network() { return network_; }
  runtime::Server& get_server() { return instance_->server; }
  db::InlineWriter& get_writer() { return instance_->writer; }

 private:
  struct ServerInstance {
    explicit ServerInstance(InProcessServer& owner);

    std::unique_ptr<protocol::ServerTransport> transport;
    db::InlineWriter writer;
    runtime::Server server;
  };

  std::shared_ptr<const Content> content_;
  runtime::ServerSettings settings_;
  protocol::NetworkSimulator network_;
  Time skipped_time_{};
  db::Store store_;
  std::unique_ptr<ServerInstance> instance_;
  client::Profile profile_;
  std::list<InProcessClient> clients_;
};

}  // namespace hearsay::playtest
