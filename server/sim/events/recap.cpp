#include "server/sim/events/recap.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "server/sim/events/event_lists.h"
#include "server/sim/interaction/panels.h"
#include "server/sim/scripting/script_transaction.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

// The maximum number of events in a recap. Older events are omitted.
constexpr std::size_t max_recap_events = 8;

// Returns the recap lines of the recent events of `player`, and marks the events so that each
// appears in only one recap.
std::vector<std::string> consume_recap_events(const StepContext& context, Player& player) {
  ScriptTransaction transaction{context, player, no_conversation};
  std::vector<std::string> recap_lines;
  for (EventRecord& event :
       transaction.get_mutable_row(&Character::event_lists, {EventListKey::Kind::recent}) |
           std::views::reverse) {
    if (!std::exchange(event.is_recapped, true) && recap_lines.size() < max_recap_events &&
        has_valid_references(context.content, event) &&
        !context.content.events.at(event.type).recap.empty()) {
      recap_lines.insert(
          recap_lines.begin(),
          format_event_text(context, event, context.content.events.at(event.type).recap,
                            player.character));
    }
  }
  transaction.commit();

  // Two NPCs can have the same display name, which produces duplicate lines.
  recap_lines.erase(std::unique(recap_lines.begin(), recap_lines.end()), recap_lines.end());
  return recap_lines;
}

}  // namespace

void show_pending_recap(const StepContext& context, Player& player) {
  if (player.conversation || player.panel || !std::exchange(player.is_recap_pending, false)) {
    return;
  }

  Panel panel{.kind = get_panel_name(PanelKind::recap),
              .title = format_phrase(context.content.recap_title, {context.content.name}),
              .text = join_phrases(consume_recap_events(context, player), "\n")};
  for (const auto& [name, state] : player.character.quests) {
    if (state.phase == QuestState::Phase::active && context.content.quests.contains(name)) {
      panel.rows.push_back(
          {name, context.content.quests.at(name).title, 0, phrase::open_quests_heading});
    }
  }
  if (!panel.text.empty() || !panel.rows.empty()) {
    show_static_panel(context, player, std::move(panel));
  }
}

}  // namespace hearsay::sim
