#include "client/core/view.h"

#include <algorithm>

namespace hearsay::client {
namespace {

void apply_motion_delta(View& view, MotionDelta motion_delta) {
  auto body_it = view.bodies.find(motion_delta.body);
  if (motion_delta.is_continuation && body_it == view.bodies.end()) {
    return;  // The delta was in flight during a replay seek.
  }
  if (motion_delta.is_continuation) {
    motion_delta.motion.start_position =
        extrapolate_position(body_it->second.last_received_motion, motion_delta.motion.start_tick);
  } else if (body_it == view.bodies.end()) {
    body_it =
        view.bodies.try_emplace(motion_delta.body, BodySpawn{}, MotionHistory{motion_delta.motion})
            .first;
  }
  body_it->second.motion_history.add(motion_delta.motion);
  body_it->second.last_received_motion = motion_delta.motion;
}

}  // namespace

EntityView resolve_entity_view(const View& view, const MapEntity& map_entity) {
  if (const auto it = view.entities.find(map_entity.name); it != view.entities.end()) {
    return it->second;
  }
  return {
      map_entity.name,         map_entity.is_open,   map_entity.is_removed, map_entity.position, {},
      map_entity.display_name, map_entity.appearance};
}

const EntityView* find_carried_entity(const View& view, BodyId body) {
  const auto it = std::ranges::find(view.entities, body,
                                    [](const auto& entry) { return entry.second.carrier; });
  return it == view.entities.end() ? nullptr : &it->second;
}

void apply_snapshot(View& view, const SnapshotDelta& snapshot_delta) {
  if (snapshot_delta.is_full_snapshot) {
    view.bodies.clear();
    view.body_statuses.clear();
  }
  for (const BodyId body : snapshot_delta.removed_bodies) {
    view.bodies.erase(body);
    view.body_statuses.erase(body);
  }
  for (const auto& [body, status] : snapshot_delta.status_updates) {
    view.body_statuses[body] = status;
  }
  for (const MotionDelta& motion_delta : snapshot_delta.motion_deltas) {
    apply_motion_delta(view, motion_delta);
  }
  for (const BodySpawn& body_spawn : snapshot_delta.spawns) {
    if (const auto body_it = view.bodies.find(body_spawn.body); body_it != view.bodies.end()) {
      body_it->second.spawn = body_spawn;
    }
  }
}

std::vector<const PanelRow*> get_selectable_rows(const Panel& panel) {
  std::vector<const PanelRow*> selectable_rows;
  for (const PanelRow& row : panel.rows) {
    if (!row.verbs.empty() && !row.verbs.front().empty()) {
      selectable_rows.push_back(&row);
    }
  }
  return selectable_rows;
}

}  // namespace hearsay::client
