#include "server/runtime/admin/player_report.h"

#include <fmt/format.h>
#include <json/json.h>

#include "protocol/transport/address.h"
#include "server/runtime/admin/record_json.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {
namespace {

// Adds the map and the position to `json`. The position is in metres, relative to the origin used
// by Tiled.
void add_location(const std::string& map, Point position, Json::Value& json) {
  json["map"] = map;
  json["position"] =
      convert_record_to_json(std::pair{position.x / double{metre}, position.y / double{metre}});
}

void add_location(const Server& server, const Player& player, Json::Value& json) {
  const Body& body = server.get_world().bodies[player.body];
  const Map& map = server.get_content().maps[body.map];
  add_location(map.name, body.position + map.origin, json);
}

std::string format_location(const Json::Value& json) {
  return fmt::format("{} {:.1f} {:.1f}", json["map"].asString(), json["position"][0].asDouble(),
                     json["position"][1].asDouble());
}

Json::Value convert_account_to_json(const db::Account& account) {
  Json::Value json;
  json["name"] = account.name;
  json["account"] = std::to_underlying(account.id);
  json["keys"] = convert_record_to_json(account.keys);
  json["allowed"] = account.is_allowed;
  json["muted_seconds"] = account.remaining_mute_duration.count();
  return json;
}

std::pair<const char*, std::string> describe_ban_target(const db::BanTarget& target,
                                                        const std::string& name) {
  if (target.key) {
    return {"key", to_hex(*target.key)};
  }
  if (target.subject) {
    return {"login", *target.subject};
  }
  return target.addresses ? std::pair{"address", protocol::format_ip(*target.addresses)}
                          : std::pair{"player", name};
}

void set_result(const std::vector<std::string>& lines, const char* empty_message,
                Json::Value& reply) {
  reply["result"] = lines.empty() ? empty_message : fmt::to_string(fmt::join(lines, "\n"));
}

}  // namespace

Json::Value build_player_list_report(Server& server) {
  Json::Value reply;
  reply["players"] = Json::arrayValue;
  std::vector<std::string> lines;
  for (const session::ConnectionInfo& connection : server.get_sessions().list_connections()) {
    const auto player = server.get_world().players.find(connection.account);
    if (player == server.get_world().players.end()) {
      continue;
    }

    Json::Value& json = reply["players"].append({});
    json["name"] = connection.name;
    json["address"] = protocol::format_ip(connection.address);
    json["key"] = to_hex(connection.key);
    json["connected_seconds"] = connection.connected_duration / 1s;
    json["round_trip_ms"] = connection.round_trip_time / 1ms;
    add_location(server, player->second, json);
    lines.push_back(
        fmt::format("{} at {}, from {}, for {} min, {} ms away", quote_string(connection.name),
                    format_location(json), protocol::format_ip(connection.address),
                    connection.connected_duration / 1min, connection.round_trip_time / 1ms));
  }
  set_result(lines, "Nobody is connected.", reply);
  return reply;
}

Json::Value build_player_report(const Server& server, const db::Account& account,
                                const Character& character) {
  Json::Value reply = convert_account_to_json(account);
  const auto player = server.get_world().players.find(account.id);
  reply["connected"] = player != server.get_world().players.end();
  player != server.get_world().players.end()
      ? add_location(server, player->second, reply)
      : add_location(character.character_state.map, character.character_state.position, reply);
  reply["items"] = convert_record_to_json(character.items);
  reply["quests"] = convert_record_to_json(character.quests);
  reply["party"] = convert_record_to_json(character.party);
  reply["variables"] = convert_record_to_json(character.variables);

  std::vector<std::string> lines{
      fmt::format("{}, {} at {}{}", quote_string(account.name),
                  reply["connected"].asBool() ? "connected" : "last seen", format_location(reply),
                  account.remaining_mute_duration > 0s ? ", muted" : "")};
  for (const CryptoKey& key : account.keys) {
    lines.push_back("key " + to_hex(key));
  }
  for (const auto& [item, count] : character.items) {
    lines.push_back(fmt::format("item {}: {}", item, count));
  }
  for (const auto& [quest, state] : character.quests) {
    lines.push_back(fmt::format("quest {}: {}, stages done: {}", quest,
                                convert_record_to_json(state.phase).asString(), state.stage_index));
  }
  for (const auto& [member, member_state] : character.party) {
    lines.push_back(
        fmt::format("party {}: level {}", member.empty() ? "(self)" : member, member_state.level));
  }
  for (const auto& [name, value] : character.variables) {
    lines.push_back(
        fmt::format("variable {}: {}", quote_string(name),
                    trim_whitespace(Json::FastWriter{}.write(convert_record_to_json(value)))));
  }
  set_result(lines, "", reply);
  return reply;
}

Json::Value build_ban_report(std::span<const db::Ban> bans) {
  Json::Value reply;
  reply["bans"] = Json::arrayValue;
  std::vector<std::string> lines;
  for (const auto& [target, name, reason, expiry_time] : bans) {
    const auto [kind, target_text] = describe_ban_target(target, name);
    Json::Value& json = reply["bans"].append({});
    json[kind] = target_text;
    json["reason"] = reason;
    json["until"] = expiry_time.empty() ? Json::Value{} : expiry_time;
    lines.push_back(fmt::format("{} {}, {}: {}", kind, quote_string(target_text),
                                expiry_time.empty() ? "permanent" : "until " + expiry_time + " UTC",
                                quote_string(reason)));
  }
  set_result(lines, "There are no bans.", reply);
  return reply;
}

Json::Value export_player_json(const db::PlayerExport& player_export) {
  Json::Value json = convert_account_to_json(player_export.account);
  json["login"] = player_export.subject;
  json["last_seen"] = player_export.last_seen;
  json["character"] = convert_record_to_json(player_export.character);
  json["remembered"] = convert_record_to_json(player_export.world_events);
  json["bans"] = build_ban_report(player_export.bans)["bans"];
  return json;
}

}  // namespace hearsay::runtime
