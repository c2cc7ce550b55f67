#include "server/sim/events/newspaper.h"

#include <algorithm>
#include <string>
#include <vector>

#include "server/model/calendar.h"
#include "server/sim/events/event_lists.h"
#include "server/sim/scripting/script_transaction.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

std::int64_t get_latest_edition(const StepContext& context) {
  return get_day_number(context.content.rules, context.world.saved_world.clock);
}

std::int64_t get_earliest_edition(const StepContext& context) {
  return std::max<std::int64_t>(1, get_latest_edition(context) - max_retained_newspapers + 1);
}

std::int64_t get_displayed_edition(const StepContext& context, const Player& reader) {
  const std::string& day = reader.panel.value().subject;
  return day.empty() ? get_latest_edition(context)
                     : std::max<std::int64_t>(std::stoll(day), get_earliest_edition(context));
}

std::vector<std::string> build_newspaper_stories(const StepContext& context, std::int64_t day) {
  const Content& content = context.content;
  std::vector<std::string> stories;
  if (const std::string holiday = find_holiday(content.calendar, day); !holiday.empty()) {
    stories.push_back(format_phrase(phrase::holiday_notice,
                                    {content.calendar.holidays.at(holiday).display_name}));
  }
  const auto list_key = get_newspaper_list_key(day - 1);
  for (const EventRecord& event : get_event_list(context.world.saved_world.event_lists, list_key)) {
    if (get_event_day(content.rules, context.world.saved_world.clock, event.timestamp) == day - 1 &&
        has_valid_references(content, event) && !content.events.at(event.type).headline.empty()) {
      stories.push_back(format_event_text(context, event, content.events.at(event.type).headline,
                                          context.world.null_player.character));
    }
  }
  stories.push_back(content.newspaper.forecasts.at(
      compute_weather(content.calendar, context.world.saved_world.seed, day + 1)));
  return stories;
}

Panel build_newspaper_panel(ScriptTransaction& transaction) {
  const StepContext& context = transaction.context;
  const std::int64_t day = get_displayed_edition(context, transaction.player);
  Panel panel{.title = format_phrase(phrase::edition,
                                     {context.content.newspaper.title, std::to_string(day)}),
              .text = join_phrases(build_newspaper_stories(context, day), "\n")};
  if (day > get_earliest_edition(context)) {
    panel.rows.push_back({.verbs = {get_verb_text(PanelVerb::earlier)}});
  }
  if (day < get_latest_edition(context)) {
    panel.rows.push_back({.verbs = {get_verb_text(PanelVerb::later)}});
  }
  const bool is_anonymous = context.world.saved_world.anonymous_players.contains(
      to_lower_case(transaction.player.character.name));
  panel.rows.push_back({.verbs = {is_anonymous ? get_verb_text(PanelVerb::show_name)
                                               : get_verb_text(PanelVerb::hide_name)}});
  return panel;
}

IntentResult handle_newspaper_action(const StepContext& context, Player& player,
                                     const RowAction& action) {
  if (action.verb == PanelVerb::earlier || action.verb == PanelVerb::later) {
    player.panel.value().subject = std::to_string(get_displayed_edition(context, player) +
                                                  (action.verb == PanelVerb::later ? 1 : -1));
    return {};
  }

  const TableRow<PlayerNameSet> row{to_lower_case(player.character.name),
                                    action.verb == PanelVerb::hide_name};
  if (row.second) {
    context.world.saved_world.anonymous_players.insert(row);
  } else {
    context.world.saved_world.anonymous_players.erase(row.first);
  }
  context.output.changes.push_back({AccountId::world, row});
  return {};
}

}  // namespace

const PanelHandler newspaper_panel_handler{build_newspaper_panel, handle_newspaper_action};

// There is one list for each retained edition, and one more for the current day's events.
EventListKey get_newspaper_list_key(std::int64_t day) {
  return {EventListKey::Kind::printed, std::to_string(day % (max_retained_newspapers + 1))};
}

}  // namespace hearsay::sim
