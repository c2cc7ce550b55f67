#include "server/session/connected_client.h"

#include <array>
#include <utility>

#include <fmt/core.h>

#include "server/text/localizer.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::session {

LogEntry make_log_entry(const ConnectedClient& client, const char* event, std::string message,
                        std::string cause) {
  return {event,       std::move(message), LogEntry::Level::info,
          client.name, client.address,     std::move(cause)};
}

LogEntry make_drop_log_entry(const ConnectedClient& client, const std::string& violation) {
  const std::string subject =
      client.name.empty() ? "a connection" : "the client of " + quote_string(client.name);
  return make_log_entry(client, "drop", fmt::format("dropped {}, which {}", subject, violation));
}

DisconnectNotice make_drop_notice(const std::string& violation) {
  // The network may have caused the violation, so the client is allowed to reconnect.
  return {format_phrase(phrase::client_dropped, {mark_untranslatable(violation)}), true};
}

void send_disconnect_notice(ConnectedClient& client, const DisconnectNotice& notice,
                            const Content& content) {
  const text::Localizer localizer{content, client.name, client.language};
  client.connection.send(std::array<Update, 1>{
      DisconnectNotice{localizer.translate_paragraph(notice.reason), notice.should_reconnect}});
}

}  // namespace hearsay::session
