#include "server/content/definitions/members.h"

#include "shared/messages/localized_strings.h"

namespace hearsay::content {

void read_members(TableReader& root, Content& content) {
  root.for_each_named_table("member", [&](const std::string& name, TableReader& fields) {
    const CombatStats default_stats;
    content.members[name] = {
        fields.read_text("name").value_or(name),
        fields.read_count("level", 1, max_level).value_or(1),
        {fields.read_count("health", 1, max_stat_value).value_or(default_stats.health),
         fields.read_count("attack", 0, max_stat_value).value_or(default_stats.attack)},
        fields.read_reference("dialogue", script::Type::script).value_or("")};
  });
}

void add_member_proxies(std::vector<LocatedEntity>& entities, const Content& content) {
  for (const auto& [name, member] :
       content.maps.empty() ? SortedMap<std::string, PartyMemberDefinition>{} : content.members) {
    entities.push_back({{.name = make_placeholder_entity_name(name),
                         .display_name = member.display_name,
                         .entity_class = sim::find_entity_class("marker"),
                         .verbs = {phrase::talk_verb},
                         .script = member.dialogue,
                         .tags = {name}}});
  }
}

}  // namespace hearsay::content
