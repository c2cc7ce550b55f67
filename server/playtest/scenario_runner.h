#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <json/value.h>

#include "server/playtest/in_process_server.h"
#include "server/playtest/initial_state.h"
#include "server/recording/transcript/transcript.h"

namespace hearsay::playtest {

// Runs the commands of a .play script or an explorer, for named players on an in-process server.
class ScenarioRunner {
 public:
  ScenarioRunner(std::shared_ptr<const Content> content, std::uint64_t seed,
                 const std::optional<InitialState>& initial_state = {});

  // Runs `line`, a script line without its player prefix, for `player`, or for the world if
  // `player` is empty. A player joins on first use. Returns an error message on failure.
  play::Result run_line(const std::string& player, std::string_view line);

  // Returns and clears the server's warnings, such as script failures.
  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

  [[nodiscard]] const recording::Transcript& get_transcript() const { return transcript_; }
  [[nodiscard]] const World& get_world() const { return server_.get_world(); }
  [[nodiscard]] const Content& get_content() const { return server_.get_content(); }

  // Returns the connection of `player`, or null if `player` is not in the world.
  client::WorldConnection* find_connection(const std::string& player);

 private:
  // The server's step function. Runs the simulation, and collects the transcript and the warnings.
  void step_and_transcribe(World& world, const Content& content, std::span<const Input> inputs,
                           Output& out);

  play::Result run_world_command(std::string_view keyword, std::string_view arguments);
  play::Result run_player_command(const std::string& player, std::string_view line);
  play::Result join_player(const std::string& player);
  play::Result run_defeat_command(const std::string& player, std::string_view arguments);
  play::Result wait_for_respawn(std::string_view name);
  play::Result restart_server(bool is_graceful);
  play::Result run_wait_command(std::string_view arguments);
  play::Result run_skip_command(std::string_view arguments);
  // Runs `command`, which has the form `<<give coins 5>>`, for `account`.
  play::Result run_script_command(AccountId account, std::string_view command);
  play::Result run_expect_command(const std::string& player, std::string_view expectation);
  play::Result synchronize_clients();

  [[nodiscard]] std::optional<Point> find_npc_position(const std::string& player,
                                                       const std::string& entity_name) const;

  std::optional<recording::Transcriber> transcriber_;
  recording::Transcript transcript_;
  std::vector<std::string> warnings_;
  // Declared after the members above, because constructing `server_` calls `step_and_transcribe`,
  // which uses them.
  InProcessServer server_;

  std::map<std::string, InProcessServer::InProcessClient*> clients_;
  // The JSON view of each player, by name, cached across consecutive `expect` lines.
  std::map<std::string, Json::Value> cached_views_;
};

}  // namespace hearsay::playtest
