#pragma once

#include <map>
#include <string>
#include <vector>

#include "server/model/content.h"
#include "server/model/world.h"

namespace hearsay::playtest {

struct RecordedDefeat {
  std::string hostile;
  MapId map{};
  // The credited players, in order of entry into the fight.
  std::vector<AccountId> participants;
  // The location of every player just before the fight.
  std::map<AccountId, Location> start_locations;
  bool follows_respawn = false;
};

// Detects NPC defeats and the credited players in a recording, by comparing consecutive world
// states.
class FightTracker {
 public:
  // Returns the defeats since the previous call. Call it with the initial state, and then after
  // each batch.
  std::vector<RecordedDefeat> find_defeats(const Content& content, const World& world);

 private:
  struct HostileState {
    bool is_enabled = false;
    Location location;
    RecordedDefeat fight;
  };

  // Updates `fight.participants` to the current attackers of `hostile`, preserving their entry
  // order.
  void update_participants(RecordedDefeat& fight, const World& world, BodyId hostile) const;

  // Adds the players who entered the fight with the final attack to `state.fight.participants`.
  // Returns false if the NPC was not disabled by an attack.
  bool add_final_attackers(HostileState& state, const Content& content, const World& world) const;

  // Returns whether `body` has attacked since the previous call of `find_defeats`.
  [[nodiscard]] bool has_attacked(const Body& body) const;
  [[nodiscard]] bool is_attack_target(const HostileState& state, const Body& attacker,
                                      const Rules& rules) const;

  // These members hold the state at the previous call of `find_defeats`.
  std::map<std::string, HostileState> hostiles_;
  std::map<AccountId, Location> player_locations_;
  Ticks previous_time_{};
};

}  // namespace hearsay::playtest
