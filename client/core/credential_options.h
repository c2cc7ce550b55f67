#pragma once

#include <string>

#include <CLI/CLI.hpp>

#include "client/core/secure_connection.h"

namespace hearsay::client {

// The command-line options that the graphical client and the bot share.
struct CredentialOptions {
  void define_options(CLI::App& app) {
    app.add_option("--password", password, "The server's password, if it has one")
        ->envname("HEARSAY_PASSWORD");
    app.add_option("--code", code, "A one-time code, to add this profile's key to the account")
        ->envname("HEARSAY_CODE");
    app.add_option(
        "--ticket-file", auth_token_file,
        "A file with a ticket from the game's own login; it is reread for each connection");
    app.add_flag("--print-key", should_print_key,
                 "Print the public key for the player name, and exit");
  }

  [[nodiscard]] Credentials to_credentials() const {
    return {password, code, make_auth_token_reader(auth_token_file)};
  }

  std::string password;
  std::string code;
  std::string auth_token_file;
  bool should_print_key = false;
};

}  // namespace hearsay::client
