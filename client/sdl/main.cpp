#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include <fmt/core.h>

#include "client/core/credential_options.h"
#include "client/core/join_settings.h"
#include "client/sdl/app/application.h"
#include "client/sdl/app/map_export.h"
#include "protocol/transport/enet/enet_transport.h"
#include "shared/core/cli_main.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::sdl {
namespace {

struct Options {
  std::string address;
  std::string name;
  std::string profile_directory;
  std::string language;
  std::string output_image_path;
  std::string preview_map_path;
  client::CredentialOptions credentials;
};

protocol::ClientEndpoint open_endpoint(const std::string& address) {
  if (const std::string error = protocol::validate_address(address); !error.empty()) {
    throw std::runtime_error{"Invalid server address: " + error};
  }
  return protocol::open_client_endpoint(protocol::parse_address(address).value());
}

int run_client(const Options& options) {
  set_allocation_limit();
  client::Profile profile{client::Profile::resolve_directory(options.profile_directory)};
  if (!options.preview_map_path.empty()) {
    export_map_preview(make_utf8_path(options.preview_map_path), profile,
                       make_utf8_path(options.output_image_path));
    return 0;
  }

  const std::string address =
      options.address.empty() ? std::string{protocol::default_address} : options.address;
  const std::string name = options.name.empty() ? Preferences{}.player_name : options.name;
  if (options.credentials.should_print_key) {
    fmt::print("{}\n", to_hex(profile.load_identity(name).public_key));
    return 0;
  }
  if (!options.output_image_path.empty()) {
    const protocol::ClientEndpoint endpoint = open_endpoint(address);
    client::Client client{
        *endpoint.transport, profile,
        client::complete_join_settings({.name = name,
                                        .downloads_assets = true,
                                        .credentials = options.credentials.to_credentials()},
                                       endpoint)};
    export_map_image(client, profile, make_utf8_path(options.output_image_path));
    return 0;
  }

  Canvas canvas;
  Application application{canvas, profile, open_endpoint, options.language};
  application.set_credentials(options.credentials.to_credentials());
  if (!options.address.empty() || !options.name.empty()) {
    application.join(name, address);
  }
  run_main_loop(application);
  return application.get_rejection_reason().empty() ? 0 : 1;
}

std::function<int()> define_options(CLI::App& app) {
  const auto options = std::make_shared<Options>();
  app.add_option("address", options->address,
                 "The server, as HOST:PORT; without this or --name, the start screen asks for both")
      ->check(protocol::validate_address);
  app.add_option("--name", options->name,
                 "The player name; the default is Player if only an address is given");
  app.add_option("--profile", options->profile_directory,
                 "The directory for keys, known servers and the cache");
  app.add_option("--language", options->language,
                 "A language tag, such as fr; it overrides the saved setting");
  options->credentials.define_options(app);
  app.add_option("--picture", options->output_image_path,
                 "Save the player's map as this PNG, and open no window");
  app.add_option("--preview", options->preview_map_path,
                 "Draw this compiled map instead, for `hearsay preview`")
      ->needs("--picture");
  return [options] { return run_client(*options); };
}

}  // namespace
}  // namespace hearsay::sdl

int main(int argc, char** argv) {
  return hearsay::run_program("hearsay-client", "Plays on a Hearsay server.", argc, argv,
                              hearsay::sdl::define_options);
}
