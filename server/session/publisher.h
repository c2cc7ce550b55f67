#pragma once

#include "server/model/output.h"
#include "server/session/connection_manager.h"
#include "server/session/input_throttle.h"
#include "server/session/interest_manager.h"
#include "server/session/load_shedder.h"
#include "server/session/session.h"
#include "server/session/sign_in_handler.h"

namespace hearsay::session {

// Sends the output of each step to the players, as updates and snapshots.
class Publisher {
 public:
  Publisher(ConnectionManager<Session>& connections, const SignInHandler& sign_in_handler,
            InputThrottle& throttle, const LoadShedder& load_shedder,
            const LogCallback& log_callback)
      : connections_{connections},
        sign_in_handler_{sign_in_handler},
        throttle_{throttle},
        load_shedder_{load_shedder},
        log_callback_{log_callback} {}

  // Sends the snapshots that are due in `world`. Returns the localized updates for the events in
  // `out`, and the replies to `pending_input`, which is the step's input.
  OutgoingUpdates publish_output(const World& world, const Output& out,
                                 const PendingInput& pending_input, Time now);

  // Sends `outgoing_updates` to those of their recipients that are still connected.
  void deliver_updates(const OutgoingUpdates& outgoing_updates);

  // Discards the replication state, so that each player's next snapshot is complete.
  void reset_replication();

 private:
  void route_player_event(const PlayerEvent& player_event, const PendingInput& pending_input,
                          OutgoingUpdates& outgoing_updates, Time now);
  void send_scheduled_snapshots(const World& world);
  void send_snapshot(Session& session, const World& world, InterestManager::UpdateRange range,
                     bool should_send_empty);

  ConnectionManager<Session>& connections_;
  const SignInHandler& sign_in_handler_;
  InputThrottle& throttle_;
  const LoadShedder& load_shedder_;
  const LogCallback& log_callback_;

  InterestManager interest_manager_;
  Ticks published_tick_{};
};

}  // namespace hearsay::session
