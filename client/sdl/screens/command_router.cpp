#include "client/sdl/screens/command_router.h"

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "client/core/player_action.h"

namespace hearsay::sdl {
namespace {

std::string find_nearest_player_name(client::WorldConnection& connection) {
  std::vector<client::RenderBody> render_bodies = connection.get_body_sampler().get_remote_bodies();
  std::erase_if(render_bodies, [](const client::RenderBody& render_body) {
    return render_body.player.empty() || render_body.is_companion;
  });
  const Point player_position = connection.get_body_sampler().get_local_body().pose.position;
  const auto nearest_it =
      std::ranges::min_element(render_bodies, {}, [&](const client::RenderBody& render_body) {
        return compute_distance_squared(render_body.pose.position, player_position);
      });
  return nearest_it == render_bodies.end() ? "" : std::string{nearest_it->player};
}

// Sends the playback command for `control`, if there is one. A replay server receives playback
// commands as chat messages.
void send_playback_command(Control control, client::WorldConnection& connection) {
  static const std::map<Control, std::string> playback_commands{
      {Control::attack, "pause"},  {Control::a, "pause"},   {Control::left, "jump -10"},
      {Control::right, "jump 10"}, {Control::up, "faster"}, {Control::down, "slower"},
      {Control::next, "watch"}};
  if (const auto it = playback_commands.find(control); it != playback_commands.end()) {
    connection.get_request_sender().send_intent(SendChat{.text = it->second});
  }
}

void send_world_action(Control control, client::WorldConnection& connection) {
  using client::PlayerAction;
  static const std::map<Control, PlayerAction> actions{{Control::a, PlayerAction::press_a},
                                                       {Control::x, PlayerAction::press_x},
                                                       {Control::attack, PlayerAction::attack},
                                                       {Control::drop, PlayerAction::drop},
                                                       {Control::split, PlayerAction::split}};
  if (const auto it = actions.find(control); it != actions.end()) {
    client::perform_action(connection, it->second);
  }
}

}  // namespace

void CommandRouter::route_command(Command command, client::WorldConnection& connection, Time now) {
  if (chat_box_.get_active_field() != nullptr) {
    chat_box_.handle_command(command, connection);
  } else if (menu_.is_open()) {
    if (const auto selected_control = menu_.handle_command(command, connection)) {
      try_open_ui(*selected_control, connection);
    }
  } else if (!try_open_ui(command.control, connection)) {
    route_world_command(command, connection, now);
  }
}

// Dispatches `command` to the first displayed element, in priority order: conversation, banner,
// panel, prompt.
void CommandRouter::route_world_command(Command command, client::WorldConnection& connection,
                                        Time now) {
  const client::View& view = connection.get_view();
  const bool is_interacting = (view.dialogue_view || view.panel) && !view.playhead;
  if (command.control == Control::back && !is_interacting) {
    if (!input_mapper_.is_using_controller()) {
      menu_.open_page(GameMenu::Page::menu);
    }
  } else if (view.playhead) {
    send_playback_command(command.control, connection);
  } else if (command.control == Control::back) {
    connection.get_request_sender().end_conversation();
  } else if (view.has_dialogue_line()) {
    dialogue_box_.handle_command(command, connection);
  } else if (PanelBox::is_open(view)) {
    panel_box_.handle_command(command, connection, now);
  } else if (!connection.get_request_sender().has_pending_requests() &&
             (!command.row_index || view.banner)) {
    send_world_action(command.control, connection);
  }
}

// Opens the UI element for `control`, or closes its panel if that panel is already open. Returns
// false if `control` has no UI element.
bool CommandRouter::try_open_ui(Control control, client::WorldConnection& connection) {
  const std::string kind{get_binding(control).name};
  if (control >= Control::bag && control <= Control::trade) {
    const bool is_open = connection.get_view().panel && connection.get_view().panel->kind == kind;
    is_open ? connection.get_request_sender().send_panel_action("", "")
            : connection.get_request_sender().send_intent(OpenPanelRequest{
                  kind, control == Control::trade ? find_nearest_player_name(connection) : ""});
  } else if (control == Control::chat || control == Control::mark) {
    chat_box_.open(control == Control::mark);
  } else if (control == Control::menu || control == Control::log) {
    menu_.open_page(control == Control::menu ? GameMenu::Page::menu : GameMenu::Page::log);
  } else if (control == Control::debug) {
    world_presenter_.toggle_debug_overlay();
  } else {
    return false;
  }
  return true;
}

}  // namespace hearsay::sdl
