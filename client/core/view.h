#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "client/core/motion_history.h"
#include "shared/messages/client_map.h"
#include "shared/messages/updates.h"

namespace hearsay::client {

// A body that the server replicates to this client.
struct RemoteBody {
  BodySpawn spawn;  // `spawn.name` is empty for an NPC.
  MotionHistory motion_history;
  MotionSegment last_received_motion;
};

// The current state that the server has replicated to this client.
struct View {
  std::optional<Prompt> prompt;
  std::optional<DialogueView> dialogue_view;
  std::optional<Banner> banner;
  std::map<std::string, ItemBalance> items;  // Holds only the items with a positive count.
  std::map<BodyId, RemoteBody> bodies;
  std::map<BodyId, BodyStatus> body_statuses;
  std::optional<Panel> panel;
  // The entities whose state differs from the map's definition, by name.
  std::map<std::string, EntityView> entities;
  std::map<std::string, QuestView> quests;
  QuestMarkers quest_markers;
  PartyView party;
  Weather weather;
  AccountCode account_code;          // The most recently requested code.
  std::optional<Playhead> playhead;  // Set while a recording is being replayed.

  // Returns whether a dialogue line or a choice is displayed. Neither is displayed while the script
  // is paused.
  [[nodiscard]] bool has_dialogue_line() const { return dialogue_view && !dialogue_view->is_pause; }

  // Returns whether the party leader's health is zero.
  [[nodiscard]] bool is_down() const {
    return !party.members.empty() && party.members.front().health == 0;
  }
};

// Applies the removals, status changes, motions and spawns in `snapshot_delta` to `view`.
void apply_snapshot(View& view, const SnapshotDelta& snapshot_delta);

// Returns the rows of `panel` that have a verb for the A button, in order.
std::vector<const PanelRow*> get_selectable_rows(const Panel& panel);

// Returns the current state of `map_entity`: the replicated state if there is one, otherwise the
// map's definition.
EntityView resolve_entity_view(const View& view, const MapEntity& map_entity);

// Returns the entity that `body` carries, or null if it carries none.
const EntityView* find_carried_entity(const View& view, BodyId body);

}  // namespace hearsay::client
