#include "server/sim/conversation/conversation.h"
#include "server/sim/interaction/panels.h"
#include "server/sim/party/party.h"
#include "server/sim/quests/quests.h"
#include "server/sim/scripting/command.h"

namespace hearsay::sim {
namespace {

template <NestedCall::Kind CallKind>
CommandResult request_nested_call(ScriptTransaction& transaction, Arguments arguments) {
  if (transaction.nested_call) {
    return script::make_script_error(
        "a step can suspend for only one play_lines or offer_quest call");
  }
  if (!arguments.get_text(0).empty()) {
    transaction.nested_call = {CallKind, arguments.get_text(0)};
  }
  return {};
}

template <PanelKind Kind>
CommandResult open_commerce_panel(ScriptTransaction& transaction, Arguments arguments) {
  transaction.defer_effect([&transaction, table_name = arguments.get_text(0)] {
    open_panel(transaction.context, transaction.player, Kind, table_name,
               transaction.conversation.key.entity);
  });
  return {};
}

CommandResult evaluate_lines_for(ScriptTransaction& transaction, Arguments arguments) {
  const Content& content = transaction.context.content;
  const EntityDefinition* entity = find_script_entity(transaction);
  if (entity == nullptr) {
    return "";
  }
  if (std::string specific_dialogue =
          entity->properties.get_string(arguments.get_text(0) + "_dialogue");
      !specific_dialogue.empty()) {
    return specific_dialogue;
  }

  const Companion* companion = find_companion_by_entity(transaction.player, entity->name);
  const std::string member_dialogue =
      companion != nullptr ? content.members.at(companion->member).dialogue : "";
  return resolve_dialog_override(
      content, transaction.player, *entity,
      member_dialogue.empty() ? entity->properties.get_string("dialogue") : member_dialogue);
}

CommandResult evaluate_own_quest(ScriptTransaction& transaction, Arguments /*arguments*/) {
  const EntityDefinition* entity = find_script_entity(transaction);
  return entity == nullptr ? "" : select_npc_quest(transaction, *entity);
}

CommandResult evaluate_was_accepted(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return transaction.was_quest_accepted;
}

}  // namespace

std::vector<Command> get_conversation_commands() {
  using enum script::Type;
  constexpr auto pauses = script::Trait::suspends;
  return {
      {{"play_lines",
        {{"SCRIPT", script}},
        no_value,
        "Runs SCRIPT from its own saved cursor, at most once per conversation, and then continues.",
        pauses},
       request_nested_call<NestedCall::Kind::lines>},
      {{"offer_quest",
        {{"QUEST", quest}},
        no_value,
        "Offers QUEST in a panel if it is available, and then continues.",
        pauses},
       run_if_defined<&Content::quests, request_nested_call<NestedCall::Kind::quest_offer>>},
      {{"open_shop",
        {{"SHOP", shop}},
        no_value,
        "Opens the panel of SHOP, which the player sees when the conversation ends."},
       run_if_defined<&Content::shops, open_commerce_panel<PanelKind::shop>>},
      {{"open_barter",
        {{"TRADE", trade}},
        no_value,
        "Opens the panel of the trade table TRADE, which the player sees when the conversation "
        "ends."},
       run_if_defined<&Content::trades, open_commerce_panel<PanelKind::barter>>},
      {{"was_accepted",
        {},
        boolean,
        "Whether the player accepted the quest that was just offered. It is valid until the next "
        "line.",
        script::Trait::transient},
       evaluate_was_accepted},
      {{"own_quest",
        {},
        text,
        "This NPC's first quest that is ready, or else the first available, or else the first "
        "active."},
       evaluate_own_quest},
      {{"lines_for",
        {{"MOMENT", text}},
        text,
        "This NPC's `MOMENT_dialogue` property, or its `dialogue` if that is not set."},
       evaluate_lines_for},

  };
}

}  // namespace hearsay::sim
