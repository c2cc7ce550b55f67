#include "client/play/report.h"

#include <algorithm>
#include <array>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <json/writer.h>

#include "shared/core/time_of_day.h"

namespace hearsay::play {
namespace {

template <class Range>
Json::Value to_json_array(const Range& elements) {
  Json::Value array{Json::arrayValue};
  for (const auto& element : elements) {
    array.append(element);
  }
  return array;
}

Json::Value to_json(const Prompt& prompt, const client::WorldConnection& connection) {
  Json::Value json;
  json["target"] = prompt.target;
  for (const std::string& verb : prompt.verbs) {
    json["verbs"].append(connection.translate(verb));
  }
  for (const auto& [name, text] :
       {std::pair{"object", &prompt.object}, {"definition", &prompt.definition}}) {
    if (!text->empty()) {
      json[name] = *text;
    }
  }
  return json;
}

Json::Value to_json(std::span<const PanelRow> rows, const client::WorldConnection& connection) {
  Json::Value json{Json::arrayValue};
  for (const PanelRow& row : rows) {
    Json::Value& entry = json.append({});
    entry["id"] = row.id;
    entry["label"] = row.label;
    entry["count"] = row.count;
    entry["note"] = row.detail;
    entry["verbs"] = Json::arrayValue;
    for (const std::string& verb : row.verbs) {
      if (!verb.empty()) {
        entry["verbs"].append(connection.translate(verb));
      }
    }
  }
  return json;
}

Json::Value to_json(const Panel& panel, const client::WorldConnection& connection) {
  Json::Value json;
  json["kind"] = panel.kind;
  json["title"] = panel.title;
  json["text"] = panel.text;
  json["rows"] = to_json(panel.rows, connection);
  json["options"] = Json::arrayValue;
  for (const PanelRow* row : client::get_selectable_rows(panel)) {
    Json::Value& option = json["options"].append({});
    option["text"] =
        connection.translate(row->verbs.front()) + (row->label.empty() ? "" : ' ' + row->label);
    option["enabled"] = true;
  }
  return json;
}

Json::Value to_json(const ChatLine& line) {
  Json::Value json;
  json["audience"] = std::string{chat_scope_names[std::to_underlying(line.scope)]};
  json["speaker"] = line.speaker;
  json["to"] = line.recipient;
  json["text"] = line.text;
  return json;
}

Json::Value to_json(const DialogueView& dialogue_view) {
  Json::Value json;
  json["speaker"] = dialogue_view.speaker;
  json["text"] = dialogue_view.text;
  json["options"] = Json::arrayValue;
  for (const auto& [text, enabled] : dialogue_view.options) {
    Json::Value& option = json["options"].append({});
    option["text"] = text;
    option["enabled"] = enabled;
  }
  return json;
}

Json::Value make_empty_report() {
  Json::Value json;
  for (const char* name : {"position", "prompt", "panel", "banner", "speech", "map", "carrying"}) {
    json[name] = Json::nullValue;
  }
  for (const char* name : {"players", "cues", "party", "open", "companions", "fighters", "chat"}) {
    json[name] = Json::arrayValue;
  }
  for (const char* name : {"npcs", "items", "quests", "objectives", "bubbles"}) {
    json[name] = Json::objectValue;
  }
  json["coins"] = 0;
  return json;
}

void add_bodies(client::WorldConnection& connection, Json::Value& json) {
  const Point position =
      connection.get_body_sampler().get_local_body().pose.position + connection.get_map().origin;
  json["map"] = connection.get_map().name;
  json["flashing"] = connection.get_body_sampler().get_local_body().is_flashing;
  json["position"] =
      to_json_array(std::array{position.x / double{metre}, position.y / double{metre}});

  std::vector<std::string> players;
  for (const client::RenderBody& render_body : connection.get_body_sampler().get_remote_bodies()) {
    if (render_body.is_companion) {
      Json::Value& companion = json["companions"].append({});
      companion["member"] = std::string{render_body.member};
      companion["player"] = std::string{render_body.player};
    } else if (render_body.map_entity != nullptr) {
      Json::Value& npc = json["npcs"][render_body.map_entity->name];
      const MapEntity* action_point = render_body.get_action_point();
      npc["point"] = action_point != nullptr ? Json::Value{action_point->name} : Json::nullValue;
      if (render_body.percent_hurt > 0) {
        npc["percent_hurt"] = render_body.percent_hurt;
      }
    } else {
      players.emplace_back(render_body.player);
    }
  }
  std::ranges::sort(players);
  json["players"] = to_json_array(players);
}

void add_ui_state(const client::WorldConnection& connection, Json::Value& json) {
  const client::View& view = connection.get_view();
  json["prompt"] = view.prompt ? to_json(*view.prompt, connection) : Json::nullValue;
  json["speech"] = view.has_dialogue_line() ? to_json(*view.dialogue_view) : Json::nullValue;
  json["banner"] = view.banner ? Json::Value{view.banner->text} : Json::nullValue;
  json["panel"] = view.panel ? to_json(*view.panel, connection) : Json::nullValue;
  json["carrying"] = connection.get_replica().get_carried_entity() != nullptr
                         ? Json::Value{connection.get_replica().get_carried_entity()->name}
                         : Json::nullValue;
  for (const MapEntity& map_entity : connection.get_map().map_entities) {
    if (client::resolve_entity_view(view, map_entity).is_open) {
      json["open"].append(map_entity.name);
    }
  }
  for (const auto& [item, item_balance] : view.items) {
    (item == "coins" ? json["coins"] : json["items"][item]) = item_balance.count;
  }
}

void add_progress(const client::WorldConnection& connection, Json::Value& json) {
  const client::View& view = connection.get_view();
  for (const auto& [name, quest] : view.quests) {
    json["quests"][name] = get_status_name(quest.status);
    if (!quest.objectives.empty()) {
      json["objectives"][name] = to_json(quest.objectives, connection);
    }
  }
  for (const auto& [npc, status] : view.quest_markers.markers) {
    json["bubbles"][npc] = get_status_name(status);
  }

  std::set<std::string> members;
  for (const PartyMemberView& party_member : view.party.members) {
    Json::Value& entry = json["fighters"].append({});
    entry["member"] = party_member.member;
    entry["level"] = party_member.level;
    entry["health"] = party_member.health;
    entry["full_health"] = party_member.max_health;
    members.insert(party_member.member);
  }
  members.erase("");
  json["party"] = to_json_array(members);

  const auto [day, minute] = connection.get_time_of_day();
  if (const auto& playhead = view.playhead) {
    json["watching"]["player"] = playhead->player;
    json["watching"]["seconds"] = std::chrono::duration<double>{playhead->elapsed}.count();
    json["watching"]["speed"] = playhead->speed_percent / 100.0;
  }
  json["weather"] = view.weather.name;
  json["day"] = day;
  json["time"] = format_time_of_day(minute);
}

std::string format_surroundings(const Json::Value& report) {
  std::vector<std::string> visible_names = report["npcs"].getMemberNames();
  for (const Json::Value& player : report["players"]) {
    visible_names.push_back(player.asString());
  }
  std::vector<std::string> inventory_entries{fmt::format("{} coins", report["coins"].asInt())};
  for (const std::string& item : report["items"].getMemberNames()) {
    inventory_entries.push_back(fmt::format("{} {}", report["items"][item].asInt(), item));
  }
  return fmt::format(
      "At {:.1f} {:.1f} with {}. In view: {}.\n", report["position"][0].asDouble(),
      report["position"][1].asDouble(), fmt::join(inventory_entries, ", "),
      visible_names.empty() ? "nobody" : fmt::to_string(fmt::join(visible_names, ", ")));
}

std::string format_panel(const Json::Value& panel) {
  std::string output =
      fmt::format("[{}] {}\n", panel["title"].asString(), panel["text"].asString());
  for (const Json::Value& row : panel["rows"]) {
    const std::string count = row["count"] == 0 ? "" : fmt::format(" × {}", row["count"].asInt());
    if (!row["label"].asString().empty()) {
      output += fmt::format("  {}{}  {}\n", row["label"].asString(), count, row["note"].asString());
    }
  }
  for (int option_number = 0; const Json::Value& option : panel["options"]) {
    output += fmt::format("  {}. {}\n", ++option_number, option["text"].asString());
  }
  return output;
}

std::string format_dialogue(const Json::Value& dialogue) {
  const std::string speaker = dialogue["speaker"].asString();
  const std::string text = dialogue["text"].asString();
  std::string output =
      text.empty() ? "" : fmt::format("{}{}{}\n", speaker, speaker.empty() ? "" : ": ", text);
  int option_number = 0;
  for (const Json::Value& option : dialogue["options"]) {
    output += fmt::format("  {}. {}{}\n", ++option_number, option["text"].asString(),
                          option["enabled"].asBool() ? "" : " (not now)");
  }
  return output;
}

}  // namespace

Json::Value build_report(client::Client& client, const Result& result) {
  Json::Value json = make_empty_report();
  json["ok"] = result.has_value();
  if (!result) {
    json["error"] = result.error();
  }
  if (client::WorldConnection* connection = client.get_connection()) {
    add_bodies(*connection, json);
    add_ui_state(*connection, json);
    add_progress(*connection, json);
    if (const std::string& code = connection->get_view().account_code.text; !code.empty()) {
      json["code"] = code;
    }
    for (const ChatLine& line : connection->get_replica().drain_chat_lines()) {
      json["chat"].append(to_json(line));
    }
    for (const Cue& cue : connection->get_replica().drain_cues()) {
      json["cues"].append(cue.text);
    }
  }
  return json;
}

std::string to_json_line(const Json::Value& value) {
  Json::StreamWriterBuilder writer;
  writer["indentation"] = "";
  writer["emitUTF8"] = true;
  writer["precisionType"] = "decimal";
  writer["precision"] = 4;
  return Json::writeString(writer, value) + '\n';
}

std::string format_report_text(const Json::Value& report) {
  std::string output = report["ok"].asBool() ? "" : report["error"].asString() + '\n';
  for (const Json::Value& cue : report["cues"]) {
    output += fmt::format("({})\n", cue.asString());
  }
  for (const Json::Value& line : report["chat"]) {
    output += fmt::format("<{}> {}\n", line["speaker"].asString(), line["text"].asString());
  }
  if (report["code"].isString()) {
    output += fmt::format("Your account code is {}\n", report["code"].asString());
  }
  if (report["banner"].isString()) {
    output += fmt::format("* {} *\n", report["banner"].asString());
  }

  if (report["speech"].isObject()) {
    return output + format_dialogue(report["speech"]);
  }
  if (report["panel"].isObject()) {
    return output + format_panel(report["panel"]);
  }
  if (report["position"].isArray()) {
    output += format_surroundings(report);
  }
  const Json::Value& verbs = report["prompt"]["verbs"];
  for (Json::ArrayIndex index = 0; index < verbs.size(); ++index) {
    output += fmt::format("  [{}] {} {}\n", index == 0 ? 'A' : 'X', verbs[index].asString(),
                          report["prompt"]["target"].asString());
  }
  return output;
}

}  // namespace hearsay::play
