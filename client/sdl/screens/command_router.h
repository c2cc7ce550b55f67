#pragma once

#include "client/core/world_connection.h"
#include "client/sdl/screens/game_menu.h"
#include "client/sdl/ui/chat_box.h"
#include "client/sdl/ui/dialogue_box.h"
#include "client/sdl/ui/panel_box.h"
#include "client/sdl/world/world_presenter.h"

namespace hearsay::sdl {

// Routes each of the player's commands to the UI element that has the input focus, or else to the
// server as a request.
class CommandRouter {
 public:
  CommandRouter(const InputMapper& input_mapper, ChatBox& chat_box, GameMenu& menu,
                DialogueBox& dialogue_box, PanelBox& panel_box, WorldPresenter& world_presenter)
      : input_mapper_{input_mapper},
        chat_box_{chat_box},
        menu_{menu},
        dialogue_box_{dialogue_box},
        panel_box_{panel_box},
        world_presenter_{world_presenter} {}

  void route_command(Command command, client::WorldConnection& connection, Time now);

 private:
  bool try_open_ui(Control control, client::WorldConnection& connection);
  void route_world_command(Command command, client::WorldConnection& connection, Time now);

  const InputMapper& input_mapper_;
  ChatBox& chat_box_;
  GameMenu& menu_;
  DialogueBox& dialogue_box_;
  PanelBox& panel_box_;
  WorldPresenter& world_presenter_;
};

}  // namespace hearsay::sdl
