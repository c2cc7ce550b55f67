#pragma once

// Removes an erased player from other owners' records. The simulation applies a redaction to the
// records in memory, and the database applies it to all other records.

#include <string>
#include <vector>

#include "db/records/persistent_state.h"

namespace hearsay {

struct Redaction {
  AccountId account{};
  std::string name;
  // True if the world's content contains `name` as a word. A match in saved text may then be
  // unrelated to the player, so only matches that are marked as a player name are replaced.
  bool is_name_in_content = false;

  // Each overload replaces the player's name with "someone" or removes the player's events, and
  // returns whether the argument was modified.
  bool apply(Value& value) const;
  bool apply(ScriptCursor& cursor) const;
  bool apply(std::vector<EventRecord>& events) const;
};

// Returns the offset of the first `word` in `text`, at or after `start`, that is not adjacent to an
// ASCII letter or digit. Returns npos if there is none.
std::size_t find_word(std::string_view text, std::string_view word, std::size_t start = 0);

}  // namespace hearsay
