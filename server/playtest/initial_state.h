#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/records/persistent_state.h"

namespace hearsay::playtest {

// The persistent state at the start of a script that was cut from the middle of a recording.
struct InitialState {
  SavedWorld world;
  // The characters, with consecutive account ids starting at 1.
  std::vector<Character> characters;
  HEARSAY_FIELDS(world, characters)
};

// Returns `state` with the characters' account ids renumbered from 1, and every reference to those
// ids updated.
InitialState renumber_accounts(InitialState state);

// Returns the record changes that store `world` or `character` in an empty database.
std::vector<RecordChange> to_record_changes(const SavedWorld& world);
std::vector<RecordChange> to_record_changes(const Character& character);

// These functions convert an `InitialState` to and from compressed Base64. `parse_initial_state`
// returns nullopt if `text` is corrupt.
std::string encode_initial_state(const InitialState& state);
std::optional<InitialState> parse_initial_state(std::string_view text);

}  // namespace hearsay::playtest
