#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "db/jobs.h"
#include "server/model/inputs.h"
#include "server/session/connected_client.h"
#include "server/session/interest_manager.h"
#include "shared/core/check.h"

namespace hearsay::session {

// The live server's state for one connection.
struct Session : ConnectedClient {
  // A session passes through the phases in this order.
  enum class Phase : std::uint8_t {
    handshaking,
    signing_in,  // The database is looking up the account.
    loading,     // The database is loading the character.
    joined,      // The `Join` input has been queued.
    playing,     // The client has been sent its first update.
  };

  // Returns the account. The phase must be `loading` or later.
  [[nodiscard]] AccountId get_account() const {
    HEARSAY_CHECK(phase >= Phase::loading);
    return account;
  }

  Phase phase = Phase::handshaking;
  CryptoKey key{};
  AccountId account{};
  Time muted_until{};
  RateLimiter account_code_limiter;
  BodyId body{};
  ViewerState viewer;
  Ticks last_snapshot_tick{};
};

// The updates that one batch sends to each connection.
using OutgoingUpdates = std::map<protocol::PeerId, std::vector<Update>>;

// The inputs and database requests that have accumulated since the last step.
struct PendingInput {
  std::vector<Input> inputs;
  db::Job job;
  std::vector<protocol::PeerId> sync_requests;
  OutgoingUpdates replies;  // Responses to requests that do not reach the simulation.

  // The text of each private message. The simulation, and therefore the recording, receives only
  // its index.
  std::vector<std::string> direct_message_texts;
};

}  // namespace hearsay::session
