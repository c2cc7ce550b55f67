#include "server/playtest/in_process_server.h"

#include <algorithm>
#include <ctime>

#include "server/playtest/initial_state.h"

namespace hearsay::playtest {

InProcessServer::InProcessClient::InProcessClient(InProcessServer& owner,
                                                  client::JoinSettings settings,
                                                  IpAddress source_address,
                                                  client::Profile& profile)
    : transport{owner.network_.open_client(source_address)},
      client{*transport, profile, std::move(settings)},
      command_runner{client, [&owner] { return owner.advance_one_batch(); }} {}

InProcessServer::ServerInstance::ServerInstance(InProcessServer& owner)
    : transport{owner.network_.open_server()},
      writer{owner.store_},
      server{owner.content_, owner.store_,    writer,
             *transport,     owner.settings_, owner.network_.get_time()} {}

InProcessServer::InProcessServer(std::shared_ptr<const Content> content,
                                 protocol::NetworkSimulator::Conditions conditions,
                                 runtime::ServerSettings settings,
                                 const std::filesystem::path& database_path)
    : content_{std::move(content)},
      settings_{std::move(settings)},
      network_{conditions},
      store_{database_path, protocol::generate_secret_key(), conditions.seed},
      instance_{std::make_unique<ServerInstance>(*this)} {
  store_.set_clock([this, start_time = std::time(nullptr)] {
    return start_time + ((network_.get_time() + skipped_time_) / 1s);
  });
}

void InProcessServer::skip_time(Ticks duration) {
  skipped_time_ += duration;
  submit_input(AdvanceClock{duration});
  reload(content_);
}

void InProcessServer::restore_state(const SavedWorld& world,
                                    std::span<const Character> characters) {
  db::Job sign_in_job;
  db::Job records_job{.changes = to_record_changes(world)};
  for (const Character& character : characters) {
    sign_in_job.sign_ins.push_back(
        {0, character.name, profile_.load_identity(character.name).public_key});
    std::ranges::move(to_record_changes(character), std::back_inserter(records_job.changes));
  }

  instance_.reset();
  store_.commit(std::array{sign_in_job, records_job});
  restart_server();
}

void InProcessServer::remove_player(const InProcessClient& client) {
  clients_.remove_if([&](const InProcessClient& other) { return &other == &client; });
}

Time InProcessServer::advance_one_batch() {
  run_server();
  run_clients();
  return network_.get_time();
}

void InProcessServer::run_server() {
  network_.advance_time(runtime::batch_interval);
  instance_->server.run_batch(network_.get_time());
}

void InProcessServer::run_clients() {
  for (InProcessClient& client : clients_) {
    client.client.update(network_.get_time());
  }
}

void InProcessServer::advance_time(Time duration) {
  for (const Time end_time = network_.get_time() + duration; network_.get_time() < end_time;) {
    advance_one_batch();
  }
}

void InProcessServer::restart_server(std::shared_ptr<const Content> content) {
  instance_.reset();
  if (content) {
    content_ = std::move(content);
  }
  instance_ = std::make_unique<ServerInstance>(*this);
}

}  // namespace hearsay::playtest
