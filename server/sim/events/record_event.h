#pragma once

#include <string>

#include "server/sim/scripting/script_transaction.h"

namespace hearsay::sim {

// Records `event` with the player of `transaction` as its actor, or with the world if there is no
// player. The caller sets the type, which must exist in the content, and any item, count, NPC and
// quest.
void record_event(ScriptTransaction& transaction, EventRecord event);

// Records one event of `type` for each entry of `items`.
void record_item_events(ScriptTransaction& transaction, const std::string& type, const Items& items,
                        const std::string& npc = {});

}  // namespace hearsay::sim
