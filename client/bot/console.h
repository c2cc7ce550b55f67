#pragma once

#include "client/core/client.h"

namespace hearsay::bot {

// Runs each command read from standard input until end of file, and prints a report after each: one
// line of JSON if `as_json` is set, otherwise text. Throws if `client` cannot join or is later
// rejected.
void run_console(client::Client& client, bool as_json);

}  // namespace hearsay::bot
