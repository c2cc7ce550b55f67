#include "client/core/request_sender.h"

#include <utility>

namespace hearsay::client {

void RequestSender::send_intent(Intent intent) {
  send_request(std::move(intent));
}

void RequestSender::send_press(Press press) {
  is_press_pending_ = true;
  send_request(std::move(press));
}

void RequestSender::choose_option(std::uint8_t option_index) {
  const auto& dialogue_view = replica_.get_view().dialogue_view;
  send_request(DialogueResponse{dialogue_view ? dialogue_view->step_number : 0, option_index});
}

void RequestSender::send_panel_action(std::string verb, std::string row_id, ItemCount count) {
  const auto& panel = replica_.get_view().panel;
  send_request(PanelAction{panel ? panel->number : 0, std::move(verb), std::move(row_id), count});
}

void RequestSender::send_carried_object_action(CarriedObjectAction::Operation operation) {
  const EntityView* carried_entity = replica_.get_carried_entity();
  send_request(
      CarriedObjectAction{operation, carried_entity != nullptr ? carried_entity->name : ""});
}

void RequestSender::end_conversation() {
  send_request(EndConversation{});
}

void RequestSender::request_account_code() {
  send_request(protocol::AccountCodeRequest{});
}

void RequestSender::request_sync() {
  send_request(protocol::Sync{});
}

void RequestSender::handle_response(std::string rejection_reason) {
  if (!rejection_reason.empty()) {
    rejection_reason_ = std::move(rejection_reason);
  }
  --pending_request_count_;
  is_press_pending_ = is_press_pending_ && has_pending_requests();
}

std::optional<std::string> RequestSender::pop_rejection_reason() {
  return std::exchange(rejection_reason_, {});
}

void RequestSender::send_request(const protocol::Request& request) {
  ++pending_request_count_;
  connection_.send(request);
}

}  // namespace hearsay::client
