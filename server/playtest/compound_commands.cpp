#include "server/playtest/compound_commands.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <tuple>

#include <fmt/format.h>

#include "shared/core/binary_serializer.h"
#include "shared/core/random.h"
#include "shared/core/strings.h"
#include "shared/messages/panel_kinds.h"

namespace hearsay::playtest {
namespace {

const client::View& get_client_view(play::CommandRunner& command_runner) {
  static const client::View empty_view;
  const client::WorldConnection* connection = command_runner.get_client().get_connection();
  return connection != nullptr ? connection->get_view() : empty_view;
}

// Advances the conversation past the current line or pause.
play::Result advance_dialogue_step(play::CommandRunner& command_runner) {
  const DialogueView dialogue = get_client_view(command_runner).dialogue_view.value();
  play::Result result = dialogue.is_pause ? play::Result{} : command_runner.run_command("press a");
  while (result && dialogue.is_pause &&
         get_client_view(command_runner).dialogue_view.value_or(DialogueView{}).step_number ==
             dialogue.step_number) {
    result = command_runner.run_command("wait 0.1");
  }
  return result;
}

// Returns the hostile NPC called `name` on the player's map, or null if there is none.
const MapEntity* find_hostile(play::CommandRunner& command_runner, const std::string& name) {
  const client::WorldConnection* connection = command_runner.get_client().get_connection();
  const MapEntity* npc =
      connection != nullptr ? connection->get_entity_index().find_map_entity(name) : nullptr;
  return npc != nullptr && npc->body && npc->range == 0 ? npc : nullptr;
}

bool is_hostile_removed(play::CommandRunner& command_runner, const std::string& name) {
  const MapEntity* npc = find_hostile(command_runner, name);
  return npc != nullptr &&
         client::resolve_entity_view(get_client_view(command_runner), *npc).is_removed;
}

// Returns the first combatant that is not in the fight. Returns null if there is none, or if there
// is only one combatant, which needs no entry order.
const Combatant* find_unengaged_combatant(std::span<const Combatant> combatants) {
  const auto iterator = std::ranges::find_if(
      combatants, [](const Combatant& combatant) { return !combatant.is_engaged(); });
  return combatants.size() == 1 || iterator == combatants.end() ? nullptr : &*iterator;
}

// Returns the attacker for `turn` in round-robin order, skipping downed combatants. Returns the
// first combatant if all are downed.
const Combatant& select_attacker(std::span<const Combatant> combatants, std::size_t turn) {
  for (std::size_t offset = 0; offset < combatants.size(); ++offset) {
    const Combatant& combatant = combatants[(turn + offset) % combatants.size()];
    if (!get_client_view(*combatant.command_runner).is_down()) {
      return combatant;
    }
  }
  return combatants.front();
}

// Makes one combatant approach and attack `hostile`. Fails if the NPC is defeated before every
// combatant has entered the fight, because an absent combatant gets no credit.
play::Result run_combat_turn(std::span<const Combatant> combatants, const std::string& hostile,
                             std::size_t turn) {
  const Combatant* entering_combatant = find_unengaged_combatant(combatants);
  const Combatant& attacker =
      entering_combatant != nullptr ? *entering_combatant : select_attacker(combatants, turn);
  play::CommandRunner& command_runner = *attacker.command_runner;
  if (find_hostile(command_runner, hostile) == nullptr) {
    return play::make_failure(
        fmt::format("No hostile NPC on this map is named {}.", quote_string(hostile)));
  }
  if (play::Result walk_result = command_runner.run_command("goto " + hostile);
      !walk_result && (turn == 0 || get_client_view(command_runner).is_down())) {
    return walk_result;
  }

  // If the NPC has detected `entering_combatant`, that combatant is already in the fight and does
  // not attack, because an attack might end the fight.
  const Combatant* uncredited_combatant = entering_combatant;
  if (entering_combatant == nullptr ||
      (!entering_combatant->is_engaged() && !is_hostile_removed(command_runner, hostile))) {
    const auto other_unengaged = std::ranges::find_if(combatants, [&](const Combatant& combatant) {
      return &combatant != &attacker && !combatant.is_engaged();
    });
    uncredited_combatant = entering_combatant == nullptr || other_unengaged == combatants.end()
                               ? nullptr
                               : &*other_unengaged;
    std::ignore =
        command_runner.run_command("attack");  // The attack is rejected during the cooldown.
    std::ignore = command_runner.run_command(combatants.size() == 1 ? "wait 0.3" : "wait 0.1");
  }
  if (uncredited_combatant != nullptr && is_hostile_removed(command_runner, hostile)) {
    return play::make_failure(fmt::format("{} was defeated before {} entered the fight.",
                                          quote_string(hostile),
                                          quote_string(uncredited_combatant->name)));
  }
  return {};
}

}  // namespace

play::Result advance_to_choice(play::CommandRunner& command_runner) {
  for (int step = 0; step < max_conversation_steps; ++step) {
    const client::View& view = get_client_view(command_runner);
    if (!view.dialogue_view || !view.dialogue_view->options.empty() || view.panel) {
      return {};
    }
    if (play::Result result = advance_dialogue_step(command_runner); !result) {
      return result;
    }
  }
  return play::make_failure(endless_conversation_error);
}

play::Result finish_conversation(play::CommandRunner& command_runner) {
  // A text such as "Yes" can occur in several menus, so an option is keyed by the hash of its menu
  // and its index.
  std::map<std::pair<std::uint64_t, std::size_t>, int> selection_counts;
  for (int step = 0; step < max_conversation_steps; ++step) {
    const client::View& view = get_client_view(command_runner);
    if (!view.dialogue_view) {
      return {};
    }

    const std::vector<DialogueOption>& options = view.dialogue_view->options;
    const std::uint64_t menu_hash = compute_stable_hash(to_string_view(binary::encode(options)));
    play::Result result;
    if (view.panel) {
      result = command_runner.run_command(
          get_panel_traits(view.panel->kind).is_conversation_step ? "choose 2" : "press a");
    } else if (options.empty()) {
      result = advance_dialogue_step(command_runner);
    } else {
      const std::size_t option_index =
          std::ranges::min(std::views::iota(0UZ, options.size()), {}, [&](std::size_t index) {
            return std::pair{!options[index].enabled, selection_counts[{menu_hash, index}]};
          });
      ++selection_counts[{menu_hash, option_index}];
      // If this option is rejected, the next iteration tries another.
      std::ignore = command_runner.run_command(fmt::format("choose {}", option_index + 1));
    }
    if (!result) {
      return result;
    }
  }
  return play::make_failure(endless_conversation_error);
}

play::Result defeat_hostile(std::span<const Combatant> combatants, const std::string& hostile) {
  play::CommandRunner& observer = *combatants.front().command_runner;
  if (is_hostile_removed(observer, hostile)) {
    return play::make_failure(fmt::format("{} is already gone.", quote_string(hostile)));
  }

  const std::size_t max_turn_count = 500 * combatants.size();
  for (std::size_t turn = 0; turn < max_turn_count; ++turn) {
    if (play::Result result = run_combat_turn(combatants, hostile, turn);
        !result || is_hostile_removed(observer, hostile)) {
      return result;
    }
  }
  return play::make_failure(
      fmt::format("{} is not defeated after {} attacks.", quote_string(hostile), max_turn_count));
}

}  // namespace hearsay::playtest
