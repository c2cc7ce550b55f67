#include "server/sim/entities/entity_class.h"
#include "server/sim/scripting/hooks.h"

namespace hearsay::sim {
namespace {

constexpr std::array point_hook_names{"on_assigned", "on_use", "on_leaving", "on_left",
                                      "on_forced_off"};

void initialize_action_point(EntityDefinition& entity) {
  static const SortedMap<std::string, std::array<std::string, 3>> default_animations{
      {"rest", {"sit_down", "sit", "stand_up"}},
      {"eat", {"sit_down", "eat", "stand_up"}},
      {"sleep", {"lie_down", "sleep", "get_up"}}};

  ActionPoint& point = entity.action_point.emplace(entity.properties.get_string("action"));
  const auto it = default_animations.find(point.type);
  point.animations = it != default_animations.end()
                         ? it->second
                         : std::array<std::string, 3>{"take_up", "work", "put_away"};
  for (std::size_t phase_index = 0; const char* property_name : {"enter", "loop", "leave"}) {
    const std::string custom_animation = entity.properties.get_string(property_name);
    point.animations.at(phase_index) =
        custom_animation.empty() ? point.animations.at(phase_index) : custom_animation;
    entity.properties.entries[property_name] = {0, {point.animations.at(phase_index++)}};
  }
}

void run_action_point_hook(const StepContext& context, EntityId point, BodyId npc,
                           PointEvent event) {
  run_hook_as_npc(context, npc, point, point_hook_names.at(std::to_underlying(event)));
}

}  // namespace

EntityClass create_action_point_class() {
  using enum PropertyType;
  using script::Type;
  return {
      .name = "action_point",
      .summary =
          "A position at which an NPC with a [routine](routines.md) performs an action. The "
          "object's position is the pivot.",
      .role = EntityRole::passive,
      .properties =
          {{"action", string, "rest",
            "The action type: `rest`, `eat`, `sleep`, `work` or a custom name."},
           mark_client_visible(
               make_facing_property("The direction that an NPC faces while it uses the point.")),
           mark_client_visible(
               {"enter", string, "",
                "The animation for entering the point. It overrides that of the action type.",
                Type::animation}),
           {"loop", string, "",
            "The animation that loops while the point is in use. It overrides that of the action "
            "type.",
            Type::animation},
           {"leave", string, "",
            "The animation for leaving the point. It overrides that of the action type.",
            Type::animation},
           mark_client_visible({"prop", string, "",
                                "The type of the object that an NPC holds while it uses the point.",
                                Type::object}),
           mark_client_visible({.name = "hand",
                                .type = choice,
                                .default_value = "right",
                                .summary = "The hand that holds `prop`.",
                                .choices = {"right", "left"}}),
           {"sound", string, "", "The sound that plays at each animation's `sound_at`.",
            Type::sound},
           mark_client_visible(
               {.name = "particles",
                .type = choice,
                .default_value = "none",
                .summary = "The particles that are emitted at each animation's `particles_at`.",
                .choices = {"none", "sparks", "dust", "steam", "snores"}}),
           {point_hook_names[0], string, "", "The script that runs when an NPC claims the point.",
            Type::npc_hook},
           {point_hook_names[1], string, "",
            "The script that runs when the NPC begins to enter the point.", Type::npc_hook},
           {point_hook_names[2], string, "",
            "The script that runs when the NPC begins to leave the point.", Type::npc_hook},
           {point_hook_names[3], string, "",
            "The script that runs when the NPC has left the point.", Type::npc_hook},
           {point_hook_names[4], string, "",
            "The script that runs instead of `on_left` if the NPC is interrupted or finds no path.",
            Type::npc_hook}},
      .initialize = initialize_action_point,
      .on_point_event = run_action_point_hook};
}

}  // namespace hearsay::sim
