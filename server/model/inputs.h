#pragma once

// The inputs of the simulation, which are the only way to change a world.

#include <string>
#include <variant>
#include <vector>

#include "db/records/persistent_state.h"
#include "shared/messages/intents.h"

namespace hearsay {

struct Tick {};

struct Join {
  Character character;
  HEARSAY_FIELDS(character)
};

struct Leave {
  AccountId account{};
  HEARSAY_FIELDS(account)
};

struct PlayerIntent {
  AccountId account{};
  Intent intent;
  HEARSAY_FIELDS(account, intent)
};

// Reports that no data has been received from the player's client for some time.
struct ClientUnresponsive {
  AccountId account{};
  HEARSAY_FIELDS(account)
};

// Reports a content reload: `step` receives the new content starting with this input.
struct Reload {};

// An operator's command that resets the shared state of `map` to its initial values.
struct ResetMap {
  std::string map;
  HEARSAY_FIELDS(map)
};

// An operator's command that records an event of `type` for `account`, which may be the world.
struct RaiseEvent {
  std::string type;
  AccountId account{};
  HEARSAY_FIELDS(type, account)
};

// An input for tests and operators that runs one script command, or `set`, for a player or for the
// world.
struct RunCommand {
  AccountId account{};
  std::string command;
  std::vector<Value> arguments;
  HEARSAY_FIELDS(account, command, arguments)
};

inline constexpr Ticks max_clock_advance = std::chrono::years{1};

// Advances the world clock by `duration`, for tests and the admin command `skip`. A following
// Reload restarts each routine at the new time.
struct AdvanceClock {
  Ticks duration{};
  HEARSAY_FIELDS(duration)
};

// An operator's message to all players.
struct Announce {
  std::string text;
  HEARSAY_FIELDS(text)
};

// Removes all of the world's data about an erased player.
struct ErasePlayer {
  AccountId account{};
  std::string name;
  bool is_name_in_content = false;  // See Redaction::is_name_in_content.
  HEARSAY_FIELDS(account, name, is_name_in_content)
};

// Logs an operator's action in the recording, without changing the world.
struct AdminNote {
  std::string text;
  HEARSAY_FIELDS(text)
};

// Any simulation input. Recordings store the variant index, so add new alternatives last.
using Input = std::variant<Tick, Join, Leave, PlayerIntent, ClientUnresponsive, Reload, ResetMap,
                           RaiseEvent, RunCommand, AdvanceClock, Announce, ErasePlayer, AdminNote>;

}  // namespace hearsay
