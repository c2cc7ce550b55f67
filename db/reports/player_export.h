#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "db/accounts/account_repository.h"

namespace hearsay::db {

// The data that is stored about one player, excluding the ledger, which `read_ledger` returns.
struct PlayerExport {
  Account account;
  std::string subject;    // The player's id in the studio's login service.
  std::string last_seen;  // The time at which the character was last saved, in UTC.
  Character character;
  // The player's events in the event lists of the world and its NPCs.
  std::vector<EventRecord> world_events;
  std::vector<Ban> bans;
};

// Returns the stored data of `player_name`. The database at `path` is opened read-only, so a server
// may be running. Throws if the player does not exist.
PlayerExport read_player_export(const std::filesystem::path& path, const std::string& player_name);

}  // namespace hearsay::db
