#include "server/runtime/admin/knowledge_report.h"

#include <fmt/ranges.h>

#include "server/model/calendar.h"
#include "server/runtime/admin/npc_report.h"
#include "server/sim/events/event_lists.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {

Json::Value build_knowledge_report(const World& world, const Content& content,
                                   const std::string& npc_name) {
  if (Json::Value npc_report = build_npc_report(world, content, npc_name);
      npc_report.isMember("error")) {
    return npc_report;
  }

  Json::Value reply;
  reply["events"] = Json::arrayValue;
  std::vector<std::string> lines;
  const auto add_event = [&](const EventRecord& event_record, bool is_witnessed) {
    Json::Value& event = reply["events"].append({});
    event["type"] = event_record.type.get_text();
    event["player"] = event_record.player.get_text();
    event["day"] =
        Json::Int64{get_event_day(content.rules, world.saved_world.clock, event_record.timestamp)};
    event["count"] = event_record.count;
    event["route"] = Json::arrayValue;
    for (const std::string& relay_name : event_record.gossip_route) {
      event["route"].append(relay_name);
    }
    lines.push_back(fmt::format(
        "day {}: {} by {}, {}", event["day"].asInt64(), event_record.type,
        event_record.player.empty() ? "the world" : quote_string(event_record.player),
        is_witnessed ? fmt::format("seen by {}{}{}", fmt::join(event_record.gossip_route, " > "),
                                   event_record.gossip_route.empty() ? "" : " > ", npc_name)
                     : "known to all"));
  };

  using enum EventListKey::Kind;
  for (const EventListKey& list_key :
       {EventListKey{witnessed, npc_name}, EventListKey{common}, EventListKey{recent}}) {
    for (const EventRecord& event_record :
         sim::get_event_list(world.saved_world.event_lists, list_key)) {
      if (sim::has_valid_references(content, event_record) &&
          (list_key.kind != recent || !content.events.at(event_record.type).witness_range)) {
        add_event(event_record, list_key.kind == witnessed);
      }
    }
  }
  reply["result"] =
      lines.empty() ? "The NPC has no known events." : fmt::format("{}", fmt::join(lines, "\n"));
  return reply;
}

}  // namespace hearsay::runtime
