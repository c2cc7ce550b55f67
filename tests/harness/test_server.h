#pragma once

#include <filesystem>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <json/value.h>

#include "server/playtest/in_process_server.h"
#include "server/sim/routines/inspection.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {

// A player on a `TestServer`. Each action returns the resulting dialogue text, such as "Need
// anything? [Work] [No]", or "" if there is no dialogue, or "refused: " and the rejection reason.
class TestClient {
 public:
  explicit TestClient(playtest::InProcessServer::InProcessClient& in_process_client)
      : in_process_client_{&in_process_client} {}

  std::string run_command(std::string_view command);
  std::string press_a() { return run_command("press a"); }
  std::string choose_option(int option) { return run_command("choose " + std::to_string(option)); }
  std::string refresh_view() { return run_command("look"); }

  // Presses the A button until the conversation ends or shows options, and returns the text of each
  // step, up to 100 steps.
  std::vector<std::string> advance_conversation();

  // Runs `commands` in order. Throws with the rejection reason if a command is rejected.
  void run_commands(std::initializer_list<std::string_view> commands);

  // Walks to the entity `entity_name`, and returns the result of `advance_conversation`.
  std::vector<std::string> converse_with(const std::string& entity_name);

  // Follows and attacks the NPC `hostile` until it is defeated. Throws if the NPC survives 50
  // attacks.
  void defeat_hostile(const std::string& hostile);

  // Returns the player's view in the bot's JSON format.
  Json::Value get_report();
  std::string get_quest_status(const std::string& name) {
    return get_report()["quests"][name].asString();
  }
  std::string get_panel_kind() { return get_report()["panel"]["kind"].asString(); }
  int get_health() { return get_report()["fighters"][0]["health"].asInt(); }
  std::vector<std::string> get_party();

  // Walks to the entity `entity_name` and presses the A button.
  std::string use_entity(const std::string& entity_name);

  // Returns the prompt's first verb and target, such as "Take altar", or "" if there is no prompt.
  std::string get_prompt();
  // Returns the name of the carried object, or "" if there is none.
  std::string get_carried_object();
  std::string get_map_name() { return get_connection().get_map().name; }
  // Returns this player's view of the entity `name`.
  EntityView get_entity_view(const std::string& name);

  // Returns the name of the prompt's target, or "" if there is no prompt.
  std::string get_focus();
  ItemCount get_item_count(const std::string& item);
  ItemCount get_coins() { return get_item_count("coins"); }
  Point get_position() {
    return get_connection().get_body_sampler().get_local_body().pose.position;
  }

  // Returns the sorted names of the other players and the NPCs in view, excluding companions.
  std::vector<std::string> get_visible_names();
  // Returns and clears the cues received since the last call.
  std::vector<std::string> take_cues();

  client::Client& get_client() { return in_process_client_->client; }
  // Returns the world connection. Throws with the client's status text if the player is not in the
  // world.
  client::WorldConnection& get_connection();
  playtest::InProcessServer::InProcessClient& get_in_process_client() {
    return *in_process_client_;
  }

 private:
  playtest::InProcessServer::InProcessClient* in_process_client_;
};

// An `InProcessServer` with test helpers and a captured log.
class TestServer : public playtest::InProcessServer {
 public:
  explicit TestServer(const TestWorld& world,
                      protocol::NetworkSimulator::Conditions conditions = {},
                      runtime::ServerSettings settings = {});
  explicit TestServer(std::shared_ptr<const Content> content,
                      protocol::NetworkSimulator::Conditions conditions = {},
                      runtime::ServerSettings settings = {},
                      const std::filesystem::path& database_path = db::Store::in_memory_path);

  // Connects the player `name`, and waits until the player has joined the world. Throws with the
  // rejection reason on failure.
  TestClient connect_client(const std::string& name, const std::string& language = "");
  // Connects a client with `profile` from `source_address`. Returns the rejection reason, or "" on
  // success.
  std::string try_join(const client::JoinSettings& settings, client::Profile& profile,
                       IpAddress source_address = IpAddress::loopback);

  // Runs the admin command in `request`, such as {{"command", "kick"}, {"player", "ada"}}, and
  // returns the JSON reply.
  Json::Value run_admin_command(const SortedMap<std::string, std::string>& request);

  void disconnect_client(TestClient& client) { remove_player(client.get_in_process_client()); }

  // Simulates a crash, starts a new server, and advances time by one second so that the clients can
  // reconnect.
  void crash_and_restart();
  void crash_and_update(const TestWorld& world);

  void reload(const TestWorld& world);

  [[nodiscard]] sim::NpcReport inspect_npc(const std::string& name) const;

  // Advances time until the NPC `name` reports `activity`. Returns false after a timeout of one
  // simulated minute.
  [[nodiscard]] bool wait_for_activity(const std::string& name, std::string_view activity);

  // Returns the server's captured log output.
  [[nodiscard]] std::string get_log() const { return log_->str(); }

 private:
  std::shared_ptr<std::ostringstream> log_;
};

}  // namespace hearsay::test
