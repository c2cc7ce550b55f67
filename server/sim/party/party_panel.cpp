#include "server/sim/party/party_panel.h"

#include "server/sim/party/party.h"
#include "server/sim/party/party_bodies.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

Panel build_party_panel(ScriptTransaction& transaction) {
  const Content& content = transaction.context.content;
  const Player& player = transaction.player;
  Panel panel{.title = phrase::party};
  for (const std::string& member : get_active_members(content, player)) {
    const int health = get_member_health(content, player, member);
    PanelRow& row =
        panel.rows.emplace_back(member, get_member_display_name(content, player, member));
    row.detail = format_phrase(
        phrase::party_member_stats,
        {std::to_string(get_member_state(player, member).level), std::to_string(health),
         std::to_string(compute_member_stats(content, player, member).health)});
    if (member != player.party_state.leader) {
      row.verbs.emplace_back(health > 0 ? get_verb_text(PanelVerb::lead) : "");
    }
    if (member != player.party_state.leader && !member.empty()) {
      row.verbs.emplace_back(get_verb_text(PanelVerb::dismiss));
    }
  }
  return panel;
}

IntentResult handle_party_action(const StepContext& context, Player& player,
                                 const RowAction& action) {
  return run_transaction(context, player, [&](ScriptTransaction& transaction) {
    (action.verb == PanelVerb::lead ? set_leader : dismiss_member)(transaction, action.row_id);
    return ScriptStatus{};
  });
}

}  // namespace

const PanelHandler party_panel_handler{build_party_panel, handle_party_action};

}  // namespace hearsay::sim
