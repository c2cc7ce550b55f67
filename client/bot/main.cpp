#include <chrono>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include <fmt/core.h>

#include "client/bot/console.h"
#include "client/bot/load_generator.h"
#include "client/core/credential_options.h"
#include "client/core/join_settings.h"
#include "client/play/command_runner.h"
#include "client/play/report.h"
#include "protocol/transport/enet/enet_transport.h"
#include "shared/core/cli_main.h"
#include "shared/core/strings.h"

namespace hearsay::bot {
namespace {

struct Options {
  std::string address;
  std::string name;
  std::string profile_directory;
  std::string language;
  client::CredentialOptions credentials;
  bool as_json = false;
  int bot_count = 0;
  double duration_seconds = 10;
};

int run_bot(const Options& options) {
  const protocol::Address server_address = protocol::parse_address(options.address).value();
  if (options.bot_count > 0) {
    const auto duration =
        std::chrono::duration_cast<Time>(std::chrono::duration<double>{options.duration_seconds});
    const Json::Value metrics =
        LoadGenerator{server_address, {options.bot_count, options.credentials.password}}.run(
            duration);
    fmt::print("{}", play::to_json_line(metrics));
    return metrics["dropped"] == 0 ? 0 : 1;
  }

  client::Profile profile{client::Profile::resolve_directory(options.profile_directory)};
  if (options.credentials.should_print_key) {
    fmt::print("{}\n", to_hex(profile.load_identity(options.name).public_key));
    return 0;
  }

  const protocol::ClientEndpoint endpoint = protocol::open_client_endpoint(server_address);
  client::Client client{
      *endpoint.transport, profile,
      client::complete_join_settings({.name = options.name,
                                      .language = options.language,
                                      .credentials = options.credentials.to_credentials()},
                                     endpoint)};
  run_console(client, options.as_json);
  return 0;
}

std::function<int()> define_options(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("address", options->address, "The server, as HOST:PORT")
      ->required()
      ->check(protocol::validate_address);

  CLI::App* mode_group = app.add_option_group("Mode")->require_option(1);
  mode_group->add_option("--name", options->name,
                         "Play as one player, with commands from standard input");
  CLI::Option* swarm_option =
      mode_group
          ->add_option("--swarm", options->bot_count,
                       "Run a load test with this many bots that play at random")
          ->check(CLI::Range(1, protocol::max_supported_players));

  app.add_option("--profile", options->profile_directory,
                 "The directory for keys, known servers and the cache");
  app.add_option("--language", options->language, "A language tag, such as fr");
  options->credentials.define_options(app);
  app.add_flag("--json", options->as_json, "Answer each command with one line of JSON");
  app.add_option("--seconds", options->duration_seconds,
                 "The duration of the load test, in seconds")
      ->check(CLI::Range(0.0, 1e6))
      ->needs(swarm_option);
  app.footer("Commands: " + play::format_command_names());
  return [options] { return run_bot(*options); };
}

}  // namespace
}  // namespace hearsay::bot

int main(int argc, char** argv) {
  return hearsay::run_program("hearsay-bot", "A headless Hearsay player.", argc, argv,
                              hearsay::bot::define_options);
}
