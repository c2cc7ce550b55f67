#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "client/core/client.h"
#include "client/core/frame_timer.h"
#include "client/sdl/screens/command_router.h"
#include "client/sdl/screens/feedback_sounds.h"
#include "client/sdl/screens/game_menu.h"
#include "client/sdl/ui/hud.h"
#include "client/sdl/ui/nameplates.h"
#include "client/sdl/world/world_presenter.h"

namespace hearsay::sdl {

// The screen that is displayed while the client is connected to a server. Owns, updates and draws
// the world presenter, the HUD and the menus.
class GameScreen {
 public:
  GameScreen(client::Client& client, Widgets& widgets, AudioPlayer& audio_player,
             SettingsPages& settings_pages, const Preferences& preferences);
  GameScreen(const GameScreen&) = delete;
  GameScreen& operator=(const GameScreen&) = delete;
  ~GameScreen() = default;

  // Switches to `client`, which is another connection to the same server.
  void set_client(client::Client& client);

  // Returns the chat input field, or null unless the player is typing.
  TextField* get_active_field() { return chat_box_.get_active_field(); }
  void handle_command(Command command);
  void show_error(std::string message) { hud_.show_error(std::move(message), now_); }

  // Updates the screen's state. Call this after each update of the client. Returns whether an
  // animation is in progress.
  bool update(Time now);

  // Draws the world unscaled, and the UI at `scale` pixels per logical unit.
  void draw(double scale);

  [[nodiscard]] GameTransition get_requested_transition() const {
    return menu_.requested_transition;
  }

 private:
  void apply_map_theme(client::WorldConnection& connection);
  void dispatch_cues(client::WorldConnection& connection);
  void draw_ui(client::WorldConnection& connection, double scale);

  client::Client* client_ = nullptr;
  Widgets& widgets_;
  AudioPlayer& audio_player_;

  WorldPresenter world_presenter_{widgets_};
  NameplateRenderer nameplate_renderer_{widgets_};
  Hud hud_{widgets_};
  DialogueBox dialogue_box_;
  PanelBox panel_box_{widgets_};
  ChatBox chat_box_{widgets_};
  GameMenu menu_;
  CommandRouter command_router_{widgets_.input_mapper, chat_box_,  menu_,
                                dialogue_box_,         panel_box_, world_presenter_};
  FeedbackSounds feedback_sounds_{audio_player_};

  client::FrameTimer frame_timer_;
  Time now_{};
  FileHash map_hash_{};
  std::uint32_t last_dialogue_step_ = 0;
};

}  // namespace hearsay::sdl
