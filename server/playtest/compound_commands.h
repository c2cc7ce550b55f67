#pragma once

#include <functional>
#include <span>
#include <string>

#include "client/play/command_runner.h"

namespace hearsay::playtest {

// A compound command is a single script line that performs multiple player inputs.

// The step limit for a conversation. Exceeding it fails with `endless_conversation_error`.
inline constexpr int max_conversation_steps = 300;

// Presses the A button until the conversation shows options or a panel, or ends.
play::Result advance_to_choice(play::CommandRunner& command_runner);

// Plays the conversation to its end by trying each option in turn, and declines any quest offer.
// Fails if the conversation has not ended after `max_conversation_steps`.
play::Result finish_conversation(play::CommandRunner& command_runner);
inline constexpr const char* endless_conversation_error =
    "The conversation never ends, whichever options are chosen.";

struct Combatant {
  std::string name;
  play::CommandRunner* command_runner = nullptr;
  std::function<bool()> is_engaged;  // True if the NPC's defeat would now credit this player.
};

// Makes `combatants` enter the fight in order, and then attack in turn until the NPC `hostile` is
// defeated. Fails if the NPC is already removed, or is defeated before all `combatants` have
// entered.
play::Result defeat_hostile(std::span<const Combatant> combatants, const std::string& hostile);

}  // namespace hearsay::playtest
