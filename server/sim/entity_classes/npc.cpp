#include "server/sim/conversation/default_script.h"
#include "server/sim/entities/entity_class.h"
#include "shared/core/strings.h"

namespace hearsay::sim {
namespace {

void initialize_hostile_npc(EntityDefinition& npc) {
  npc.range = 0;
  npc.is_shared = true;
}

void initialize_npc(EntityDefinition& npc) {
  const EntityProperties& properties = npc.properties;
  const auto has_property = [&](std::string_view name) {
    return !properties.get_string(name).empty();
  };

  // Without any of these properties, the default script would only play the dialogue.
  if (!has_property("script") && (has_property("quest") || has_property("shop") ||
                                  has_property("trade") || has_property("recruit"))) {
    npc.script = default_script_name;
    npc.has_separate_dialogue = true;
  }
  if (has_property("trade")) {
    npc.verbs.insert(npc.verbs.begin() + 1, phrase::trade);
  }
  npc.has_quest_marker = has_property("quest") || properties.get_flag("bubble");
  if (const std::string routine = to_lower_case(properties.get_string("routine"));
      routine == "none" || routine == "wander") {
    npc.properties.entries["routine"] = {0, {routine}};
  } else {
    npc.can_change_maps = true;
  }
  if (properties.get_flag("mount")) {
    npc.action_point = {"mount", {"sit_down", "sit", "stand_up"}};
  }
  if (properties.get_flag("hostile")) {
    initialize_hostile_npc(npc);
  }
}

}  // namespace

EntityClass create_npc_class() {
  using enum PropertyType;
  using script::Type;
  return {
      .name = "npc",
      .summary =
          "An entity with a body. If it is a tile object, its tile replaces the default sprite.",
      .properties = make_usable_properties({
          make_verb_property("Talk"),
          {"display_name", string, "",
           "The name on the NPC's nameplate and dialogue lines. It defaults to the object's name.",
           script::Type::phrase},
          {"script", string, "",
           "The dialog or Yarn node that replaces [the standard "
           "talk](quests.md#the-standard-talk).",
           Type::script},
          {"dialogue", string, "", "The dialog or Yarn node that holds the NPC's lines.",
           Type::script},
          {"quest", name_list, "",
           "The quests that the NPC offers, and that players turn in to it.", Type::quest},
          {"bubble", boolean, "false",
           "Whether the NPC shows a quest marker even though it has no `quest`."},
          {"accepted_dialogue", string, "",
           "The dialogue that runs after the player accepts the NPC's quest.", Type::script},
          {"declined_dialogue", string, "",
           "The dialogue that runs after the player declines the NPC's quest.", Type::script},
          {"in_progress_dialogue", string, "",
           "Replaces `dialogue` while the NPC's quest is active.", Type::script},
          {"turn_in_dialogue", string, "",
           "Replaces `dialogue` when the NPC's quest is ready to turn in.", Type::script},
          {"shop", string, "", "The shop that opens at the end of the conversation.", Type::shop},
          {"trade", string, "", "The trade table that the X button opens.", Type::trade},
          {"recruit", string, "", "The party member who joins at the end of the conversation.",
           Type::party_member},
          {"recruit_after", string, "",
           "The quest that the player must turn in before `recruit` joins.", Type::quest},
          {"joins_at_party_level", boolean, "true",
           "Whether the recruited member's level is raised to the party's level."},
          {"leaves_when_recruited", boolean, "true",
           "Whether the NPC is hidden from a player who has recruited its member."},
          {"hostile", boolean, "false",
           "Whether the NPC attacks players. A hostile NPC has no conversation."},
          {"health", integer, "10", "The maximum health of a hostile NPC.", {}, 1, max_stat_value},
          {"attack",
           integer,
           "2",
           "The damage of each attack by a hostile NPC.",
           {},
           0,
           max_stat_value},
          {"cooldown", seconds, "1", "The interval between a hostile NPC's attacks.", {}, 0.05},
          {"speed",
           decimal,
           "3",
           "The speed of a hostile NPC in pursuit, in metres per second.",
           {},
           0,
           20},
          {"sight",
           decimal,
           "5",
           "The distance in metres within which a hostile NPC detects a player.",
           {},
           0,
           32},
          {"leash",
           decimal,
           "12",
           "The distance in metres from its home position at which a hostile NPC stops pursuing.",
           {},
           0,
           128},
          {"respawn", seconds, "60",
           "The delay until a defeated NPC respawns. 0 disables respawning."},
          {"experience",
           integer,
           "5",
           "The experience for each player who fought the NPC, when it is defeated.",
           {},
           0,
           max_stat_value},
          {"loot", item_list, "",
           "The items for each player who fought the NPC, such as `fur 2, coins 5`.", Type::item},
          make_facing_property("The direction that the NPC initially faces."),
          {"routine", string, "none",
           "The NPC's [routine](routines.md), such as `wander` or `rotate`.", Type::routine},
          {"point", string, "", "The action point that `use_own_point` selects.", Type::point},
          {"points", name_list, "",
           "The action points that the NPC rotates among, or the entities that it patrols.",
           Type::entity},
          mark_client_visible(
              {"mount", boolean, "false",
               "Whether another NPC can ride this one by using it as an action point."}),
          {"stroll", seconds, "3", "The duration of each walk of a wandering NPC.", {}, 0.05},
          {"stay",
           seconds,
           "6",
           "How long the NPC waits between walks, or at each of its `points`.",
           {},
           0.05},
          {"roam",
           decimal,
           "4",
           "The distance in metres from its home position beyond which a wandering NPC turns back.",
           {},
           0,
           max_map_side_tiles},
          mark_client_visible({"faces_player", boolean, "true",
                               "Whether the NPC turns to face the player during a conversation."}),
          mark_client_visible(
              {"turns_back", boolean, "true",
               "Whether the NPC returns to its previous direction after a conversation."}),
          mark_client_visible(
              {"camera", boolean, "true", "Whether the camera zooms in during a conversation."}),
          mark_client_visible({"camera_zoom",
                               decimal,
                               "1.33",
                               "The zoom factor of the conversation camera.",
                               {},
                               0.25,
                               8}),
          mark_client_visible({"camera_x",
                               decimal,
                               "0",
                               "The eastward offset of the conversation camera, in metres.",
                               {},
                               -32,
                               32}),
          mark_client_visible({"camera_y",
                               decimal,
                               "0",
                               "The southward offset of the conversation camera, in metres.",
                               {},
                               -32,
                               32}),
          mark_client_visible({.name = "idle",
                               .type = choice,
                               .default_value = "still",
                               .summary = "The animation that plays while the NPC stands still.",
                               .choices = {"still", "breathe", "look_about", "hop"}}),
          mark_client_visible({"plate_height",
                               decimal,
                               "1.15",
                               "The height of the nameplate above the NPC's position, in metres.",
                               {},
                               0,
                               32}),
          mark_client_visible(
              {"box_height",
               decimal,
               "1.15",
               "The height of the dialogue box above the NPC's position, in metres.",
               {},
               0,
               32}),
      }),
      .has_body = true,
      .initialize = initialize_npc};
}

}  // namespace hearsay::sim
