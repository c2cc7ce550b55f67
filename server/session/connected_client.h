#pragma once

#include <string>

#include "server/model/content.h"
#include "server/session/connection.h"
#include "server/session/log_entry.h"

namespace hearsay::session {

// The per-client state common to the live server and the replay server.
struct ConnectedClient {
  Connection connection;
  Time connected_at{};
  IpAddress address{};
  std::string name;  // The player name. Empty until the client has sent a valid name.
  std::string language;
  bool is_handshake_queued = false;
  bool is_unresponsive = false;
};

// Returns an informational log entry that has the name and address of `client`.
LogEntry make_log_entry(const ConnectedClient& client, const char* event, std::string message,
                        std::string cause = {});

// Returns the log entry and the notice for dropping a client because of `violation`, which is a
// verb phrase such as "sent a malformed message".
LogEntry make_drop_log_entry(const ConnectedClient& client, const std::string& violation);
DisconnectNotice make_drop_notice(const std::string& violation);

// Translates `notice` with `content` and sends it to `client`. Translation is server-side because a
// rejected client has not received the translation table.
void send_disconnect_notice(ConnectedClient& client, const DisconnectNotice& notice,
                            const Content& content);

}  // namespace hearsay::session
