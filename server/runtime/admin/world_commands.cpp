// The admin commands that act on the world and on connected players.

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "server/runtime/admin/commands.h"
#include "server/runtime/admin/knowledge_report.h"
#include "server/runtime/admin/npc_report.h"
#include "server/runtime/admin/player_report.h"
#include "server/runtime/admin/record_json.h"
#include "server/script/program/values.h"
#include "server/sim/movement/warping.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::runtime {
namespace {

void list_players(const AdminRequest& request) {
  request.send_reply(build_player_list_report(request.get_server()));
}

void inspect_player(const AdminRequest& request) {
  request.resolve_account([request](const db::Account& account) {
    request.query_accounts(
        [id = account.id](db::AccountRepository& accounts) {
          return accounts.try_load_character(id);
        },
        [request, account](const std::expected<Character, std::string>& character) {
          character
              ? request.send_reply(build_player_report(request.get_server(), account, *character))
              : request.send_rejection(character.error());
        });
  });
}

// Runs the script command `command` for `player`, with the same failure conditions as a call from a
// script.
void run_script_command(const AdminRequest& request, const Player& player,
                        const std::string& command, std::vector<Value> arguments,
                        const std::string& summary) {
  request.commit_change(
      {.summary = summary,
       .inputs = {RunCommand{player.get_account_id(), command, std::move(arguments)}}},
      [request, failure_prefix =
                    quote_string(command) + " failed"](const std::vector<std::string>& warnings) {
        const auto failure = std::ranges::find_if(warnings, [&](const std::string& warning) {
          return warning.starts_with(failure_prefix);
        });
        failure == warnings.end() ? request.send_success("The command succeeded.")
                                  : request.send_rejection(translate_text({}, *failure));
      });
}

void give_item(const AdminRequest& request) {
  const auto& items = request.get_server().get_content().items;
  const std::int64_t count = parse_integer(request["count"]).value_or(1);
  if (!items.contains(request["item"])) {
    request.send_rejection(
        fmt::format("There is no item {}{}", quote_string(request["item"]),
                    format_suggestion(request["item"], std::views::keys(items))));
  } else if (const Player* player = request.find_connected_player()) {
    run_script_command(
        request, *player, "give", {request["item"], static_cast<double>(count)},
        fmt::format("give {} {} {}", player->character.name, request["item"], count));
  }
}

void teleport_player(const AdminRequest& request) {
  const Content& content = request.get_server().get_content();
  if (!sim::resolve_warp_destination(content, request["place"])) {
    request.send_rejection(fmt::format(
        "There is no entity with free space beside it, or map with a start, named {}{}",
        quote_string(request["place"]),
        format_suggestion(request["place"],
                          std::views::transform(content.entities, &EntityDefinition::name))));
  } else if (const Player* player = request.find_connected_player()) {
    run_script_command(request, *player, "warp", {request["place"]},
                       fmt::format("teleport {} {}", player->character.name, request["place"]));
  }
}

void send_announcement(const AdminRequest& request) {
  if (request["text"].size() > max_chat_bytes) {
    request.send_rejection(fmt::format("An announcement has at most {} bytes.", max_chat_bytes));
    return;
  }
  request.commit_change(
      {.summary = "announce " + request["text"], .inputs = {Announce{request["text"]}}},
      "The announcement was sent.");
}

void show_npc(const AdminRequest& request) {
  request.send_reply(build_npc_report(request.get_server().get_world(),
                                      request.get_server().get_content(), request["npc"]));
}

void show_knowledge(const AdminRequest& request) {
  request.send_reply(build_knowledge_report(request.get_server().get_world(),
                                            request.get_server().get_content(), request["npc"]));
}

void list_variables(const AdminRequest& request) {
  const Variables& variables = request.get_server().get_world().saved_world.variables;
  std::vector<std::string> lines;
  for (const auto& [name, value] : variables) {
    lines.push_back(fmt::format("{} = {}", name.get_text(), quote_string(script::to_text(value))));
  }

  Json::Value response;
  response["variables"] = convert_record_to_json(variables);
  request.send_success(
      lines.empty() ? "No world variable is set." : fmt::format("{}", fmt::join(lines, "\n")),
      response);
}

// Raises the event that `request` names. Without a "player" argument, the event is attributed to
// the world.
void raise_event(const AdminRequest& request) {
  const auto& events = request.get_server().get_content().events;
  const std::string type = request["event"];
  const auto raise_event_for = [&](AccountId actor) {
    request.commit_change({.summary = "raise " + type, .inputs = {RaiseEvent{type, actor}}},
                          "The event was raised.");
  };

  if (!events.contains(type)) {
    request.send_rejection(fmt::format("There is no event {}{}", quote_string(type),
                                       format_suggestion(type, std::views::keys(events))));
  } else if (request["player"].empty() && events.at(type).witness_range) {
    request.send_rejection(
        "Name a player who is connected. The event is raised at that player's position.");
  } else if (request["player"].empty()) {
    raise_event_for(AccountId::world);
  } else if (const Player* player = request.find_connected_player()) {
    raise_event_for(player->get_account_id());
  }
}

void reset_map(const AdminRequest& request) {
  const auto& maps = request.get_server().get_content().maps;
  if (!find_by_name(maps, request["map"])) {
    request.send_rejection(
        fmt::format("There is no map {}{}", quote_string(request["map"]),
                    format_suggestion(request["map"], std::views::transform(maps, &Map::name))));
    return;
  }
  request.commit_change(
      {.summary = "reset " + request["map"], .inputs = {ResetMap{request["map"]}}},
      "The map was reset.");
}

// Advances the world clock by the "hours" argument. The `Reload` input restarts every routine at
// the new time.
void skip_hours(const AdminRequest& request) {
  constexpr std::int64_t max_skip_hours = 365 * 24;
  const std::int64_t hours = parse_integer(request["hours"]).value();
  if (hours > max_skip_hours) {
    request.send_rejection(fmt::format("At most {} hours can be skipped at once.", max_skip_hours));
    return;
  }
  request.commit_change(
      {.summary = fmt::format("skip {}", hours),
       .inputs = {AdvanceClock{request.get_server().get_content().rules.day_length * hours / 24},
                  Reload{}}},
      "The clock was advanced.");
}

}  // namespace

std::vector<AdminCommand> make_world_commands() {
  using enum AdminCommand::Effect;
  const AdminArgument player{"player", "The player's name"};
  const AdminArgument npc{"npc", "The NPC's name"};
  return {{"players", "List who is connected", {}, list_players},
          {"inspect",
           "Show a player's location, items, quests, party and keys",
           {player},
           inspect_player},
          {"give",
           "Give items or coins to a player who is connected",
           {player,
            {"item", "The item's name"},
            {"[count]", "The quantity; 1 by default", AdminArgument::Kind::number}},
           give_item},
          {"teleport",
           "Move a player who is connected",
           {player, {"place", "An entity, or a map that has a start"}},
           teleport_player},
          {"announce", "Put a line in everyone's chat", {{"text", "The line"}}, send_announcement},
          {"variables", "List the world variables", {}, list_variables},
          {"npc", "Show what an NPC is doing, and why", {npc}, show_npc},
          {"knows",
           "List what an NPC has seen or been told, with the gossip route of each event",
           {npc},
           show_knowledge},
          {"raise",
           "Record an event, to try its reactions",
           {{"event", "The event type"}, {"[player]", "The player who caused the event"}},
           raise_event},
          {"skip",
           "Advance the world clock permanently",
           {{"hours", "The number of in-game hours", AdminArgument::Kind::number}},
           skip_hours,
           destructive},
          {"reset",
           "Reset a map's shared entities and objects to their initial state",
           {{"map", "The map's name"}},
           reset_map,
           destructive}};
}

}  // namespace hearsay::runtime
