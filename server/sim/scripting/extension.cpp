#include "server/sim/scripting/extension.h"

#include <algorithm>

#include <fmt/format.h>

#include "server/sim/chat/chat.h"
#include "server/sim/players/autosave.h"
#include "server/sim/scripting/commands.h"
#include "shared/core/strings.h"

namespace hearsay::sim {
namespace {

Extension& get_mutable_extension() {
  static Extension instance;
  return instance;
}

void invoke_listener(const StepContext& context, const Listener& listener,
                     const EventRecord& event) {
  Player* actor = context.find_actor(event.id.actor);
  if (actor == nullptr) {
    return;
  }

  const ActiveConversation conversation{{event.npc}};
  ScriptTransaction transaction{context, *actor, conversation};
  if (const ScriptStatus status = listener.callback(transaction, event); !status) {
    transaction.rollback();
    if (status.error().kind == script::ScriptError::Kind::failed) {
      context.output.warnings.push_back(status.error().reason);
    } else if (transaction.has_player()) {
      send_system_message(context, *actor, status.error().reason);
    }
    return;
  }

  transaction.commit();
  if (transaction.has_player()) {
    save_character_state(context, *actor);
    context.world.stale_prompts.insert(actor->get_account_id());
  }
}

}  // namespace

const Extension& get_extension() {
  return get_mutable_extension();
}

void install_extension(Extension extension) {
  get_mutable_extension() = std::move(extension);
  add_commands(get_extension().commands);
  register_entity_classes(get_extension().entity_classes);
}

void enqueue_listener_event(const StepContext& context, const EventRecord& event) {
  if (std::ranges::count(get_extension().listeners, event.type.get_text(), &Listener::type) > 0) {
    context.world.undispatched_events.push_back(event);
  }
}

void dispatch_listener_events(const StepContext& context) {
  std::vector<EventRecord>& pending_events = context.world.undispatched_events;
  for (std::size_t index = 0; index < pending_events.size(); ++index) {
    // The event is copied, because a listener may append to `pending_events`.
    const EventRecord event = pending_events[index];
    if (index == max_dispatched_events) {
      context.output.warnings.push_back(
          fmt::format("the game's listeners keep raising {}: events beyond the limit of {} per "
                      "input were dropped; check for listeners that trigger one another",
                      quote_string(event.type), max_dispatched_events));
      break;
    }
    for (const Listener& listener : get_extension().listeners) {
      if (event.type == listener.type) {
        invoke_listener(context, listener, event);
      }
    }
  }
  pending_events.clear();
}

}  // namespace hearsay::sim
