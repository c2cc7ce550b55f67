#include "server/sim/scripting/commands.h"

#include <algorithm>
#include <expected>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "server/script/interpreter/standard_functions.h"
#include "server/sim/commerce/items.h"
#include "server/sim/interaction/banners.h"
#include "server/sim/movement/warping.h"
#include "server/sim/scripting/command.h"

namespace hearsay::sim {
namespace {

CommandResult run_give_command(ScriptTransaction& transaction, Arguments arguments) {
  return to_command_result(exchange_items(transaction, transaction.player, {},
                                          {{arguments.get_text(0), arguments.get_count(1)}},
                                          {"given", transaction.conversation.key.entity}));
}

CommandResult run_take_command(ScriptTransaction& transaction, Arguments arguments) {
  return to_command_result(exchange_items(transaction, transaction.player,
                                          {{arguments.get_text(0), arguments.get_count(1)}}, {},
                                          {"taken", transaction.conversation.key.entity}));
}

CommandResult evaluate_item_count(ScriptTransaction& transaction, Arguments arguments) {
  return static_cast<double>(get_item_count(transaction.player, arguments.get_text(0)));
}

CommandResult evaluate_has_item(ScriptTransaction& transaction, Arguments arguments) {
  return get_item_count(transaction.player, arguments.get_text(0)) >= arguments.get_count(1);
}

CommandResult run_enable_dialog_command(ScriptTransaction& transaction, Arguments arguments) {
  transaction.get_mutable_row(&Character::dialogs, arguments.get_text(0)) = arguments.get_text(1);
  return {};
}

CommandResult run_warp_command(ScriptTransaction& transaction, Arguments arguments) {
  transaction.defer_effect([&transaction, destination_name = arguments.get_text(0)] {
    warp_party(transaction.context, transaction.player, destination_name);
  });
  return {};
}

CommandResult evaluate_carrying(ScriptTransaction& transaction, Arguments /*arguments*/) {
  const auto object = transaction.player.carried_object;
  return object ? transaction.context.content.entities[*object].carryable->type : "";
}

CommandResult run_sound_command(ScriptTransaction& transaction, Arguments arguments) {
  transaction.emit_cue("sound " + arguments.get_text(0));
  return {};
}

CommandResult run_banner_command(ScriptTransaction& transaction, Arguments arguments) {
  transaction.defer_effect([&transaction, text = arguments.get_text(0)] {
    show_banner(transaction.context, transaction.player, text);
  });
  return {};
}

CommandResult run_zoom_in_command(ScriptTransaction& transaction, Arguments /*arguments*/) {
  transaction.emit_cue("zoomin");
  return {};
}

CommandResult run_zoom_out_command(ScriptTransaction& transaction, Arguments /*arguments*/) {
  transaction.emit_cue("zoomout");
  return {};
}

CommandResult run_zoom_to_command(ScriptTransaction& transaction, Arguments arguments) {
  transaction.emit_cue("zoomto " + arguments.get_text(0));
  return {};
}

CommandResult evaluate_verb(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return transaction.conversation.verb;
}

CommandResult evaluate_player_name(ScriptTransaction& transaction, Arguments /*arguments*/) {
  return transaction.player.character.name;
}

std::vector<Command> get_basic_commands() {
  using enum script::Type;
  using enum script::Trait;
  return {
      {{"give",
        {{"ITEM", item}, {"COUNT", count}},
        no_value,
        "Adds COUNT of ITEM to the player's inventory.",
        gives_reward},
       run_give_command},
      {{"take",
        {{"ITEM", item}, {"COUNT", count}},
        no_value,
        "Removes COUNT of ITEM from the inventory. Rejects the step if the player has too few.",
        has_cost,
        true,
        "give"},
       run_take_command},
      {{"enabledialog",
        {{"NPC", npc}, {"DIALOG", script}},
        no_value,
        "Sets the dialogue of NPC to DIALOG, for this player only.",
        disables_entity},
       run_enable_dialog_command},

      {{"warp",
        {{"PLACE", entity_or_map}},
        no_value,
        "Moves the player to PLACE, which is an entity or a map with a `start`."},
       run_warp_command},
      {{"sound", {{"SOUND", sound}}, no_value, "Plays SOUND for the player.", cosmetic},
       run_sound_command},
      {{"banner", {{"TEXT", phrase}}, no_value, "Shows TEXT to the player in a banner.", cosmetic},
       run_banner_command},
      {{"zoomin", {}, no_value, "Zooms the camera in.", cosmetic}, run_zoom_in_command},
      {{"zoomout", {}, no_value, "Zooms the camera out.", cosmetic}, run_zoom_out_command},
      {{"zoomto",
        {{"THING", entity}},
        no_value,
        "Points the camera at the entity THING.",
        cosmetic},
       run_zoom_to_command},
      {{"item_count", {{"ITEM", item}}, number, "The number of ITEM that the player has."},
       evaluate_item_count},
      {{"has",
        {{"ITEM", item}, {"COUNT", count}},
        boolean,
        "Whether the player has at least COUNT of ITEM."},
       evaluate_has_item},

      {{"carrying", {}, text, "The type of the carried object, or an empty string."},
       evaluate_carrying},

      {{"verb", {}, text, "The verb with which the player started the conversation."},
       evaluate_verb},
      {{"player_name", {}, text, "The player's name."}, evaluate_player_name},

  };
}

std::vector<Command>& get_command_registry() {
  static auto table = [] {
    std::vector<Command> rows;
    for (const auto get_topic_commands :
         {get_basic_commands, get_conversation_commands, get_quest_commands, get_party_commands}) {
      std::ranges::move(get_topic_commands(), std::back_inserter(rows));
    }
    for (Command& command : rows) {
      command.signature.needs_player = true;
    }
    for (const auto get_topic_commands :
         {get_entity_commands, get_routine_commands, get_event_commands}) {
      std::ranges::move(get_topic_commands(), std::back_inserter(rows));
    }
    return rows;
  }();
  return table;
}

std::vector<script::Signature>& get_signature_registry() {
  static auto table = script::build_signature_table(get_command_registry());
  return table;
}

}  // namespace

std::span<const script::Signature> get_command_signatures() {
  return get_signature_registry();
}

void add_commands(std::span<const Command> new_commands) {
  get_command_registry().insert(get_command_registry().end(), new_commands.begin(),
                                new_commands.end());
  get_signature_registry() = script::build_signature_table(get_command_registry());
}

CommandResult run_command(std::size_t command_index, ScriptTransaction& transaction,
                          std::span<const Value> arguments) {
  const Command& command = get_command_registry()[command_index];
  if (command.signature.needs_player && !transaction.has_player()) {
    return script::make_script_error(std::string{command.signature.name} + " needs a player");
  }
  return command.run(transaction, {arguments});
}

}  // namespace hearsay::sim
