#pragma once

// The view model that the C API exposes. The external names of these fields, and of their nested
// fields, form the paths that games read.

#include "client/c/reflection_node.h"
#include "client/core/camera.h"
#include "client/core/client.h"

namespace hearsay::c {

// The fields of a `client::RenderBody` that the C API exposes.
struct RenderBodyModel {
  BodyId body{};
  std::string_view player;
  std::string_view member;
  std::string_view appearance;
  const MapEntity* map_entity = nullptr;
  Point position;
  MovementState movement;
  Millimetres height = 0;
  int percent_hurt = 0;
  bool is_companion = false;
  bool is_flashing = false;
  bool is_striking = false;
  bool shows_nameplate = false;
  std::optional<client::AnimationFrame> animation_frame;
  HEARSAY_NAMED_FIELDS((body, "body"), (player, "player"), (member, "member"), (appearance, "look"),
                       (map_entity, "landmark"), (position, "position"), (movement, "gait"),
                       (height, "height"), (percent_hurt, "percent_hurt"),
                       (is_companion, "is_companion"), (is_flashing, "is_flashing"),
                       (is_striking, "is_striking"), (shows_nameplate, "shows_plate"),
                       (animation_frame, "acting"))
};

// The root of the data that the C API exposes. Its pointers refer into the world connection, so
// they are valid until the client's next update.
struct ViewModel {
  client::Client::State state{};
  std::string status;
  double download_progress = 0;
  CryptoKey public_key{};

  bool has_pending_requests = false;
  bool is_movement_blocked = false;
  bool is_following_path = false;
  bool is_downloading = false;

  // `rejection_reason`, `cues` and `chat` hold only the events received by the last poll.
  std::optional<std::string> rejection_reason;
  std::vector<Cue> cues;
  std::vector<ChatLine> chat;

  const std::optional<Prompt>* prompt = nullptr;
  const std::optional<DialogueView>* dialogue_view = nullptr;
  const std::optional<Banner>* banner = nullptr;
  const std::optional<Panel>* panel = nullptr;
  const std::map<std::string, ItemBalance>* items = nullptr;
  const std::map<std::string, QuestView>* quests = nullptr;
  const std::vector<QuestMarker>* quest_markers = nullptr;
  const std::vector<PartyMemberView>* party = nullptr;
  const std::string* weather = nullptr;
  const std::string* account_code = nullptr;
  const std::optional<Playhead>* playhead = nullptr;
  std::optional<TimeOfDay> time_of_day;
  std::optional<Time> server_time;

  const MapEntry* map_entry = nullptr;
  const ClientMap* map = nullptr;
  const std::map<std::string, EntityView>* entities = nullptr;
  const EntityView* carried_entity = nullptr;
  const MapEntity* conversation_partner = nullptr;
  std::vector<RenderBodyModel> render_bodies;
  const RenderBodyModel* local_body = nullptr;
  std::optional<client::Viewport> camera;
  HEARSAY_NAMED_FIELDS((state, "state"), (status, "status"), (download_progress, "progress"),
                       (public_key, "key"), (has_pending_requests, "is_waiting"),
                       (is_movement_blocked, "is_held"), (is_following_path, "is_on_the_way"),
                       (is_downloading, "is_fetching"), (rejection_reason, "refusal"),
                       (cues, "cues"), (chat, "chat"), (prompt, "prompt"),
                       (dialogue_view, "speech"), (banner, "banner"), (panel, "panel"),
                       (items, "items"), (quests, "quests"), (quest_markers, "bubbles"),
                       (party, "party"), (weather, "weather"), (account_code, "code"),
                       (playhead, "playhead"), (time_of_day, "time"), (server_time, "clock"),
                       (map_entry, "welcome"), (map, "map"), (entities, "things"),
                       (carried_entity, "carried"), (conversation_partner, "partner"),
                       (render_bodies, "figures"), (local_body, "me"), (camera, "camera"))
};

// Fills `view_model` from `connection`, and drains the connection's queued cues, chat and rejection
// reason. The last element of `render_bodies` must be the local player's body.
void fill_view_model(ViewModel& view_model, client::WorldConnection& connection,
                     std::span<const client::RenderBody> render_bodies);

Node get_root_node(const ViewModel& view_model);

}  // namespace hearsay::c
