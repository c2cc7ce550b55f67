#pragma once

#include <cstdint>

#include "client/core/world_connection.h"

namespace hearsay::client {

// An action that takes no argument. The values are those of the C API's `hearsay_act`.
enum class PlayerAction : std::uint8_t {
  press_a,
  press_x,
  end_conversation,
  attack,
  drop,
  split,
  request_account_code
};

// Sends the request for `action` on `connection`. A press that currently has no effect sends none.
void perform_action(WorldConnection& connection, PlayerAction action);

}  // namespace hearsay::client
