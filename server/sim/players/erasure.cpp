#include "server/sim/players/erasure.h"

#include "shared/core/strings.h"

namespace hearsay::sim {
namespace {

template <class Rows>
void redact_rows(const StepContext& context, const Redaction& redaction, AccountId owner,
                 Rows& rows) {
  for (auto& row : rows) {
    if (redaction.apply(row.second)) {
      context.output.changes.push_back({owner, TableRow<Rows>{row}});
    }
  }
}

}  // namespace

void redact_player(const StepContext& context, const Redaction& redaction) {
  const std::string lower_case_name = to_lower_case(redaction.name);
  SavedWorld& world = context.world.saved_world;
  redact_rows(context, redaction, AccountId::world, world.event_lists);
  redact_rows(context, redaction, AccountId::world, world.variables);
  world.anonymous_players.erase(lower_case_name);

  for (auto& [account, player] : context.world.players) {
    redact_rows(context, redaction, account, player.character.event_lists);
    redact_rows(context, redaction, account, player.character.variables);
    redact_rows(context, redaction, account, player.character.script_cursors);
    player.character.ignored_players.erase(lower_case_name);
  }
}

}  // namespace hearsay::sim
