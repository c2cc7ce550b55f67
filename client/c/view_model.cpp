#include "client/c/view_model.h"

#include "client/core/facing_controller.h"

namespace hearsay::c {
namespace {

template <std::size_t Size>
using NameArray = std::array<std::string_view, Size>;

constexpr NameArray<5> state_names{"connecting", "downloading", "playing", "reconnecting",
                                   "refused"};
constexpr NameArray<3> depth_names{"flat", "standing", "above"};
constexpr NameArray<4> action_phase_names{"entering", "looping", "leaving", "once"};

RenderBodyModel make_render_body_model(client::WorldConnection& connection,
                                       const client::RenderBody& render_body) {
  return {.body = render_body.body,
          .player = render_body.player,
          .member = render_body.member,
          .appearance = render_body.get_appearance_name(),
          .map_entity = render_body.map_entity,
          .position = render_body.pose.position,
          .movement = render_body.pose.movement,
          .height = render_body.height,
          .percent_hurt = render_body.percent_hurt,
          .is_companion = render_body.is_companion,
          .is_flashing = render_body.is_flashing,
          .is_striking = render_body.is_striking,
          .shows_nameplate = client::should_show_nameplate(connection, render_body),
          .animation_frame = render_body.animation_frame};
}

}  // namespace

template <>
inline constexpr std::span<const std::string_view> enum_names<client::Client::State>{state_names};
template <>
inline constexpr std::span<const std::string_view> enum_names<Layer::Depth>{depth_names};
template <>
inline constexpr std::span<const std::string_view> enum_names<AnimationState::Phase>{
    action_phase_names};
template <>
inline constexpr std::span<const std::string_view> enum_names<Stance>{stance_names};
template <>
inline constexpr std::span<const std::string_view> enum_names<QuestStatus>{quest_status_names};
template <>
inline constexpr std::span<const std::string_view> enum_names<ChatScope>{chat_scope_names};

void fill_view_model(ViewModel& view_model, client::WorldConnection& connection,
                     std::span<const client::RenderBody> render_bodies) {
  view_model.is_downloading = connection.get_map_loader().is_downloading();
  view_model.rejection_reason = connection.get_request_sender().pop_rejection_reason();
  view_model.cues = connection.get_replica().drain_cues();
  view_model.chat = connection.get_replica().drain_chat_lines();

  const client::View& view = connection.get_view();
  view_model.prompt = &view.prompt;
  view_model.dialogue_view = &view.dialogue_view;
  view_model.banner = &view.banner;
  view_model.panel = &view.panel;
  view_model.items = &view.items;
  view_model.quests = &view.quests;
  view_model.quest_markers = &view.quest_markers.markers;
  view_model.party = &view.party.members;
  view_model.weather = &view.weather.name;
  view_model.account_code = &view.account_code.text;
  view_model.playhead = &view.playhead;
  view_model.time_of_day = connection.get_time_of_day();
  view_model.server_time = connection.get_clock().get_interpolation_time();

  view_model.map_entry = &connection.get_map_entry();
  view_model.map = &connection.get_map();
  view_model.entities = &view.entities;
  view_model.carried_entity = connection.get_replica().get_carried_entity();
  view_model.conversation_partner = connection.get_entity_index().get_conversation_partner();
  for (const client::RenderBody& render_body : render_bodies) {
    view_model.render_bodies.push_back(make_render_body_model(connection, render_body));
  }
  view_model.local_body = &view_model.render_bodies.back();
}

Node get_root_node(const ViewModel& view_model) {
  return make_node(&view_model);
}

}  // namespace hearsay::c
