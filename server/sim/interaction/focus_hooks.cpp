#include "server/sim/interaction/focus_hooks.h"

#include <string>
#include <string_view>
#include <utility>

#include "server/sim/interaction/prompt.h"
#include "server/sim/scripting/hooks.h"

namespace hearsay::sim {
namespace {

void run_focus_hook(const StepContext& context, Player& player, const std::string& entity_name,
                    std::string_view hook) {
  player.focus.cooldown_end_ticks[entity_name] =
      context.world.now + context.content.rules.focus_hook_cooldown;
  if (const auto id = find_by_name(context.content.entities, entity_name)) {
    run_hook(context, player, *id, hook);
  }
}

// Returns the name of the focused entity, or an empty string if no entity with focus hooks is
// focused.
std::string_view find_focus_with_hooks(const StepContext& context, const Player& player) {
  if (!player.prompt.displayed_interaction || player.prompt.displayed_interaction->ally) {
    return {};
  }
  const EntityDefinition& entity =
      context.content.entities[player.prompt.displayed_interaction->entity];
  return entity.has_focus_hooks ? entity.name : std::string_view{};
}

}  // namespace

void update_focus_hooks(const StepContext& context, Player& player) {
  FocusState& focus_state = player.focus;
  const std::string_view focused_name = find_focus_with_hooks(context, player);

  // An entity keeps the focus while the prompt is hidden.
  if (focused_name == focus_state.focused_entity || is_prompt_hidden(player)) {
    return;
  }

  std::erase_if(focus_state.cooldown_end_ticks,
                [&](const auto& cooldown) { return cooldown.second <= context.world.now; });
  if (!focus_state.cooldown_end_ticks.contains(focus_state.focused_entity)) {
    clear_focus(context, player);
  }
  if (focus_state.focused_entity.empty() && !focused_name.empty() &&
      !focus_state.cooldown_end_ticks.contains(focused_name)) {
    focus_state.focused_entity = focused_name;
    run_focus_hook(context, player, std::string{focused_name}, "on_focus");
  }
}

void clear_focus(const StepContext& context, Player& player) {
  if (!player.focus.focused_entity.empty()) {
    run_focus_hook(context, player, std::exchange(player.focus.focused_entity, {}), "on_unfocus");
  }
}

}  // namespace hearsay::sim
