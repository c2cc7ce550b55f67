#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "client/core/replica.h"
#include "client/core/secure_connection.h"

namespace hearsay::client {

// Sends the player's requests, and counts those that await a response.
class RequestSender {
 public:
  RequestSender(SecureConnection& connection, const Replica& replica)
      : connection_{connection}, replica_{replica} {}

  void send_intent(Intent intent);
  // Sends `press`. `is_press_pending` then returns true until all pending requests have received a
  // response.
  void send_press(Press press);
  // `choose_option`, `send_panel_action` and `send_carried_object_action` apply to the current
  // conversation, panel and carried entity respectively.
  void choose_option(std::uint8_t option_index);
  void send_panel_action(std::string verb, std::string row_id, ItemCount count = 1);
  void send_carried_object_action(CarriedObjectAction::Operation operation);
  void end_conversation();
  void request_account_code();
  // Sends a no-op request as a barrier: its response confirms that all earlier updates have been
  // received.
  void request_sync();

  // Records the response to one request. `rejection_reason` is empty unless the server rejected the
  // request.
  void handle_response(std::string rejection_reason);

  // Returns whether any request still awaits its response.
  [[nodiscard]] bool has_pending_requests() const { return pending_request_count_ > 0; }
  // Returns whether a press awaits its response, which may open a conversation or a panel.
  [[nodiscard]] bool is_press_pending() const { return is_press_pending_; }
  // Returns the reason for the latest rejection since the previous call, if there is one.
  std::optional<std::string> pop_rejection_reason();

 private:
  void send_request(const protocol::Request& request);

  SecureConnection& connection_;
  const Replica& replica_;
  int pending_request_count_ = 0;
  bool is_press_pending_ = false;
  std::optional<std::string> rejection_reason_;
};

}  // namespace hearsay::client
