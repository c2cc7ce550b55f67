#include "server/sim/interaction/use_entity.h"

#include "server/sim/conversation/conversation.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/entities/resets.h"
#include "server/sim/party/ally_interactions.h"
#include "server/sim/players/autosave.h"
#include "server/sim/quests/progress.h"

namespace hearsay::sim {

IntentResult use_entity(const StepContext& context, Player& player, const Interaction& interaction,
                        const std::string& verb) {
  if (verb == phrase::revive && interaction.ally) {
    return revive_ally(context, *interaction.ally);
  }

  const EntityDefinition& entity = context.content.entities[interaction.entity];
  if (!player.open_quests.empty()) {
    advance_objectives(context, player, Objective::Kind::talk, entity);
  }

  if (entity.entity_class->on_use != nullptr &&
      verb == (interaction.verb.empty() ? entity.verbs.front() : interaction.verb)) {
    const auto run_use_callback = [&](ScriptTransaction& transaction) {
      return entity.entity_class->on_use(transaction, interaction.entity);
    };
    if (IntentResult result = run_transaction(context, player, run_use_callback,
                                              {{entity.name, entity.script}, verb});
        !result) {
      return result;
    }
  }

  start_puzzle_timer(context, interaction.entity);
  return start_conversation(context, player, interaction.entity, verb);
}

}  // namespace hearsay::sim
