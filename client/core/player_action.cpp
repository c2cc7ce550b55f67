#include "client/core/player_action.h"

namespace hearsay::client {

void perform_action(WorldConnection& connection, PlayerAction action) {
  RequestSender& request_sender = connection.get_request_sender();
  switch (action) {
    case PlayerAction::press_a:
      connection.press_button(Button::a);
      break;
    case PlayerAction::press_x:
      connection.press_button(Button::x);
      break;
    case PlayerAction::end_conversation:
      request_sender.end_conversation();
      break;
    case PlayerAction::attack:
      request_sender.send_intent(Attack{});
      break;
    case PlayerAction::drop:
      request_sender.send_carried_object_action(CarriedObjectAction::Operation::drop);
      break;
    case PlayerAction::split:
      request_sender.send_carried_object_action(CarriedObjectAction::Operation::split);
      break;
    case PlayerAction::request_account_code:
      request_sender.request_account_code();
      break;
  }
}

}  // namespace hearsay::client
