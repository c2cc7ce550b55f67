#include "client/sdl/screens/game_screen.h"

#include <optional>
#include <utility>

#include <fmt/format.h>

#include "client/sdl/screens/loading_screen.h"

namespace hearsay::sdl {

GameScreen::GameScreen(client::Client& client, Widgets& widgets, AudioPlayer& audio_player,
                       SettingsPages& settings_pages, const Preferences& preferences)
    : widgets_{widgets},
      audio_player_{audio_player},
      dialogue_box_{widgets, preferences},
      menu_{widgets, settings_pages, dialogue_box_} {
  set_client(client);
}

void GameScreen::set_client(client::Client& client) {
  client_ = &client;
  client.movement_input_callback = [this](Point position) {
    return get_active_field() != nullptr || menu_.is_open()
               ? std::nullopt
               : widgets_.input_mapper.get_heading(world_presenter_.get_viewport().to_screen(
                     position - Point{0, body_height / 2}));
  };
}

void GameScreen::handle_command(Command command) {
  client::WorldConnection* connection = client_->get_connection();
  if (connection == nullptr) {
    if (command.control == Control::back) {
      menu_.requested_transition = GameTransition::leave;
    }
    return;
  }

  const bool is_list_open =
      menu_.is_open() || connection->get_view().dialogue_view || connection->get_view().panel;
  if (is_list_open && get_active_field() == nullptr) {
    feedback_sounds_.play_list_sound(command.control, connection->get_map().theme, now_);
  }
  command_router_.route_command(command, *connection, now_);
}

bool GameScreen::update(Time now) {
  now_ = now;
  const Time elapsed = frame_timer_.measure_elapsed(now);
  client::WorldConnection* connection = client_->get_connection();
  if (connection == nullptr) {
    dialogue_box_.update(std::nullopt, now);
    world_presenter_.clear_render_bodies();
    return client_->get_state() == client::Client::State::downloading;
  }

  widgets_.texture_cache.is_download_pending = connection->get_map_loader().is_downloading();
  apply_map_theme(*connection);
  dispatch_cues(*connection);
  const bool is_world_moving = world_presenter_.update(*connection, elapsed);
  const auto& render_bodies = world_presenter_.get_render_bodies();
  feedback_sounds_.update(*connection, hud_.update(*connection, render_bodies, now), now);
  dialogue_box_.update(connection->get_view().dialogue_view, now);
  chat_box_.update(*connection, now);
  audio_player_.play_action_sounds(render_bodies, connection->get_clock().get_interpolation_time(),
                                   now);
  audio_player_.update(now);
  return is_world_moving || dialogue_box_.is_revealing_text() || hud_.is_animating(now);
}

// Sets the theme and the window title whenever the map changes.
void GameScreen::apply_map_theme(client::WorldConnection& connection) {
  if (map_hash_ != connection.get_map_entry().map) {
    map_hash_ = connection.get_map_entry().map;
    widgets_.set_theme(connection.get_map().theme);
    widgets_.canvas.set_title(fmt::format("{} – {}", connection.get_map_entry().world,
                                          connection.get_body_sampler().get_local_body().player));
  }
}

// The voice and the mood that a cue sets last for one dialogue step.
void GameScreen::dispatch_cues(client::WorldConnection& connection) {
  if (const std::uint32_t step =
          connection.get_view().dialogue_view.value_or(DialogueView{}).step_number;
      std::exchange(last_dialogue_step_, step) != step) {
    audio_player_.stop_voice();
    dialogue_box_.clear_mood();
  }
  for (const Cue& cue : connection.get_replica().drain_cues()) {
    world_presenter_.handle_cue(cue.text, connection);
    audio_player_.handle_cue(cue, now_);
    nameplate_renderer_.handle_cue(cue.text, now_);
    dialogue_box_.handle_cue(cue.text);
  }
}

void GameScreen::draw(double scale) {
  widgets_.canvas.clear(widgets_.palette.night);
  if (client::WorldConnection* connection = client_->get_connection()) {
    world_presenter_.draw(*connection, now_);
    draw_ui(*connection, scale);
  } else {
    widgets_.canvas.scale = scale;
    draw_loading_screen(widgets_, *client_);
  }
}

void GameScreen::draw_ui(client::WorldConnection& connection, double scale) {
  Canvas& canvas = widgets_.canvas;
  canvas.scale = scale;
  const Viewport& pixel_viewport = world_presenter_.get_viewport();
  const Viewport viewport{pixel_viewport.x,
                          pixel_viewport.y,
                          pixel_viewport.pixels_per_metre_x / scale,
                          pixel_viewport.pixels_per_metre_y / scale,
                          {canvas.get_logical_size().x, canvas.get_logical_size().y}};
  nameplate_renderer_.draw(connection, world_presenter_.get_render_bodies(), viewport, now_);
  if (!menu_.is_open()) {
    nameplate_renderer_.draw_prompt(
        connection, connection.get_body_sampler().get_local_body().pose.position, viewport);
  }
  hud_.draw_status(connection, now_);
  menu_.draw(connection);
  if (menu_.is_open()) {
    if (menu_.get_page() == GameMenu::Page::account_code) {
      hud_.draw_notifications(connection, now_);
    }
    return;
  }

  const int hints_top = hud_.draw_hints(connection, now_);
  dialogue_box_.draw(connection, viewport, now_);
  if (get_active_field() == nullptr) {
    chat_box_.draw(connection, hints_top - 4, now_);
  }
  panel_box_.draw(connection, now_);
  if (get_active_field() != nullptr) {
    chat_box_.draw(connection, hints_top - 4, now_);
  }
  hud_.draw_notifications(connection, now_);
}

}  // namespace hearsay::sdl
