#include "server/runtime/admin/npc_report.h"

#include <ranges>

#include <fmt/format.h>

#include "server/sim/routines/inspection.h"

namespace hearsay::runtime {

Json::Value build_npc_report(const World& world, const Content& content, const std::string& name) {
  Json::Value reply;
  const auto id = find_by_name(content.entities, name);
  if (!id || !content.entities[*id].body) {
    const auto get_npc_name = [&](const Npc& npc) -> const std::string& {
      return content.entities[npc.entity].name;
    };
    reply["error"] =
        fmt::format("There is no NPC {}{}", quote_string(name),
                    format_suggestion(name, std::views::transform(content.npcs, get_npc_name)));
    return reply;
  }

  const sim::NpcReport report = sim::inspect_npc(world, content, *content.entities[*id].body);
  const auto format_in_metres = [](Point point) {
    return fmt::format("{} {}", point.x / double{metre}, point.y / double{metre});
  };
  std::string result_text;
  const auto add_field = [&](const char* label, const std::string& text) {
    reply[label] = text;
    result_text += fmt::format("{}: {}\n", label, text.empty() ? "none" : text);
  };
  add_field("map", report.map);
  add_field("position", format_in_metres(report.position));
  add_field("activity", report.activity);
  add_field("claim", report.claimed_point);
  add_field(
      "path",
      fmt::format("{}", fmt::join(std::views::transform(report.path, format_in_metres), ", ")));
  add_field("routine", report.routine);

  reply["nodes"] = Json::arrayValue;
  for (const std::string& node : report.nodes) {
    reply["nodes"].append(node);
    result_text += fmt::format("  {}\n", node);
  }
  result_text.pop_back();
  reply["result"] = result_text;
  return reply;
}

}  // namespace hearsay::runtime
