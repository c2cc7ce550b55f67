#include <algorithm>

#include "server/sim/party/party.h"
#include "server/sim/scripting/command.h"

namespace hearsay::sim {
namespace {

CommandResult run_recruit_command(ScriptTransaction& transaction, Arguments arguments) {
  recruit_member(transaction, arguments.get_text(0), find_script_entity(transaction));
  return {};
}

CommandResult run_dismiss_command(ScriptTransaction& transaction, Arguments arguments) {
  dismiss_member(transaction, arguments.get_text(0));
  return {};
}

CommandResult run_heal_command(ScriptTransaction& transaction, Arguments arguments) {
  for (const std::string& member :
       get_active_members(transaction.context.content, transaction.player)) {
    change_health(transaction, member, arguments.get_count(0));
  }
  return {};
}

CommandResult run_hurt_command(ScriptTransaction& transaction, Arguments arguments) {
  change_health(transaction, transaction.player.party_state.leader, -arguments.get_count(0));
  return {};
}

CommandResult run_give_experience_command(ScriptTransaction& transaction, Arguments arguments) {
  give_experience(transaction, arguments.get_count(0));
  return {};
}

CommandResult evaluate_in_party(ScriptTransaction& transaction, Arguments arguments) {
  return std::ranges::count(get_active_members(transaction.context.content, transaction.player),
                            arguments.get_text(0)) > 0;
}

CommandResult evaluate_party_level(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return static_cast<double>(get_party_level(transaction.context.content, transaction.player));
}

CommandResult evaluate_leader_health(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return static_cast<double>(get_member_health(transaction.context.content, transaction.player,
                                               transaction.player.party_state.leader));
}

}  // namespace

std::vector<Command> get_party_commands() {
  using enum script::Type;
  return {
      {{"recruit",
        {{"MEMBER", party_member}},
        no_value,
        "Adds MEMBER to the party, where it replaces this NPC."},
       run_if_defined<&Content::members, run_recruit_command>},
      {{"dismiss", {{"MEMBER", party_member}}, no_value, "Removes MEMBER from the party."},
       run_if_defined<&Content::members, run_dismiss_command>},
      {{"heal",
        {{"HEALTH", count}},
        no_value,
        "Restores HEALTH to every party member, including those who are down."},
       run_heal_command},
      {{"hurt", {{"HEALTH", count}}, no_value, "Subtracts HEALTH from the party leader's health."},
       run_hurt_command},
      {{"give_experience",
        {{"COUNT", count}},
        no_value,
        "Gives COUNT experience to each party member.",
        script::Trait::gives_reward},
       run_give_experience_command},
      {{"in_party", {{"MEMBER", party_member}}, boolean, "Whether MEMBER is in the party."},
       evaluate_in_party},
      {{"level", {}, number, "The highest level among the party members."}, evaluate_party_level},
      {{"health", {}, number, "The party leader's current health."}, evaluate_leader_health},
  };
}

}  // namespace hearsay::sim
