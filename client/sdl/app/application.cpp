#include "client/sdl/app/application.h"

#include <thread>
#include <tuple>

#include <fmt/format.h>

#include "client/core/join_settings.h"
#include "shared/core/clock.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sdl {
namespace {

// The minimum time between frames, which limits the frame rate when vertical sync is unavailable.
constexpr Time min_frame_interval = 12ms;
constexpr Time idle_frame_interval = 125ms;  // The redraw interval while the screen is static.
// The interval at which the connection is polled while the screen is static.
constexpr Time idle_poll_interval = 25ms;
// How long the full frame rate continues after the last input or animation, so that the response to
// a press is drawn promptly.
constexpr Time animation_grace_period = 150ms;

// Returns the UI scale, which is proportional to the screen's height but is limited so that a panel
// always fits.
double compute_ui_scale(const Canvas& canvas, int text_size_percent) {
  const SDL_Point size_in_pixels = canvas.get_size_in_pixels();
  const double requested_scale =
      std::max(canvas.get_pixel_density(), size_in_pixels.y / 720.0) * text_size_percent / 100;
  return std::max(std::min({requested_scale, size_in_pixels.x / 480.0, size_in_pixels.y / 360.0}),
                  0.5);
}

// Returns the system's language tag, such as "fr-CA", or an empty string if it is unknown.
std::string get_system_language() {
  const UniqueHandle<SDL_Locale, SDL_free> locale{SDL_GetPreferredLocales()};
  if (!locale || locale->language == nullptr) {
    return {};
  }
  return locale->country == nullptr ? locale->language
                                    : fmt::format("{}-{}", locale->language, locale->country);
}

}  // namespace

Application::ServerConnection::ServerConnection(protocol::ClientEndpoint opened_endpoint,
                                                client::Profile& profile,
                                                client::JoinSettings settings,
                                                client::TranslationCache loaded_translations)
    : endpoint{std::move(opened_endpoint)},
      client{*endpoint.transport, profile,
             client::complete_join_settings(std::move(settings), endpoint)},
      translation_cache{std::move(loaded_translations)} {
  client.set_translations(translation_cache.get_translations());
}

Application::Application(Canvas& canvas, client::Profile& profile, ConnectFunction connect_function,
                         std::string language)
    : profile_{profile},
      connect_function_{std::move(connect_function)},
      language_{std::move(language)},
      settings_file_{profile.get_directory().transform(
          [](const std::filesystem::path& directory) { return directory / "settings.json"; })},
      loaded_preferences_{settings_file_.transform(load_preferences).value_or(LoadedPreferences{})},
      widgets_{canvas, profile, preferences_},
      audio_player_{profile} {
  canvas.set_full_screen(preferences_.is_full_screen);
  AudioPlayer::set_volume(preferences_.volume_percent);
  if (!loaded_preferences_.error_message.empty()) {
    report_error(loaded_preferences_.error_message);
  }
  try {
    start_screen_.translations =
        client::TranslationCache{profile_, start_screen_.get_address(), get_language()}
            .get_translations();
  } catch (const std::runtime_error& error) {
    report_error(error.what());
  }
}

std::string Application::get_language() const {
  const std::string& language = language_.empty() ? preferences_.language : language_;
  return language.empty() ? get_system_language() : language;
}

void Application::set_credentials(client::Credentials credentials) {
  start_screen_.password_field.text = std::move(credentials.password);
  start_screen_.account_code_field.text = std::move(credentials.account_code);
  last_sent_credentials_.get_auth_token = std::move(credentials.get_auth_token);
}

void Application::join(const std::string& name, const std::string& address) {
  start_screen_.name_field.text = name.empty() ? start_screen_.name_field.text : name;
  start_screen_.address_field.text = address.empty() ? start_screen_.address_field.text : address;
  rejection_reason_.clear();
  connect();
}

bool Application::run_frame(Time now) {
  now_ = now;

  // Process events before the update, so that a press applies to the state that the last frame
  // displayed.
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    handle_event(event);
  }
  if (const auto command = widgets_.input_mapper.poll_repeat(now)) {
    handle_command(*command);
  }
  apply_preferences();
  update_connection();

  // Enable text input only while typing, because an input method would otherwise capture the
  // movement keys.
  if (const bool is_typing = get_active_field() != nullptr;
      is_typing != (SDL_IsTextInputActive() == SDL_TRUE)) {
    is_typing ? SDL_StartTextInput() : SDL_StopTextInput();
  }
  if ((is_animating() || now - last_draw_time_ >= idle_frame_interval) &&
      !widgets_.canvas.is_minimized()) {
    draw();
  }
  return is_running_;
}

TextField* Application::get_active_field() {
  return game_ ? game_->get_active_field() : start_screen_.get_active_field();
}

void Application::handle_event(const SDL_Event& event) {
  is_running_ = is_running_ && event.type != SDL_QUIT;
  if (event.type == SDL_WINDOWEVENT || event.type == SDL_TEXTINPUT ||
      event.type == SDL_TEXTEDITING || event.type == SDL_KEYDOWN) {
    animation_end_time_ = now_ + animation_grace_period;
  }

  TextField* active_field = get_active_field();
  if (settings_pages_.handle_event(event) ||
      (active_field != nullptr && active_field->handle_event(event))) {
    return;
  }
  if (const auto command =
          widgets_.input_mapper.handle_event(event, active_field != nullptr, now_)) {
    handle_command(*command);
  }
}

void Application::handle_command(Command command) {
  animation_end_time_ = now_ + animation_grace_period;
  if (game_) {
    game_->handle_command(command);
    return;
  }

  const StartScreen::ScreenTransition screen_transition = start_screen_.handle_command(command);
  is_running_ = is_running_ && screen_transition != StartScreen::ScreenTransition::quit;
  if (screen_transition == StartScreen::ScreenTransition::join) {
    join("", "");
  }
}

// Returns the credentials to send to `address`. A password or account code that was last used for a
// different server is cleared, so that it is not sent to this one.
client::Credentials Application::prepare_credentials(const std::string& address) {
  const bool is_different_server = std::exchange(last_server_address_, address) != address;
  for (const auto& [entered_value, sent_value] :
       {std::tie(start_screen_.password_field.text, last_sent_credentials_.password),
        std::tie(start_screen_.account_code_field.text, last_sent_credentials_.account_code)}) {
    sent_value = entered_value =
        is_different_server && entered_value == sent_value ? "" : entered_value;
  }
  return last_sent_credentials_;
}

void Application::connect() {
  server_connection_.reset();
  try {
    const std::string address = start_screen_.get_address();
    client::TranslationCache translation_cache{profile_, address, get_language()};
    start_screen_.translations = translation_cache.get_translations();
    protocol::ClientEndpoint endpoint = connect_function_(address);
    server_connection_ = std::make_unique<ServerConnection>(
        std::move(endpoint), profile_,
        client::JoinSettings{.name = start_screen_.get_player_name(),
                             .downloads_assets = true,
                             .language = get_language(),
                             .credentials = prepare_credentials(address)},
        std::move(translation_cache));
  } catch (const std::runtime_error& error) {
    return_to_start_screen(error.what());
    return;
  }

  if (game_) {
    game_->set_client(server_connection_->client);
  } else {
    game_.emplace(server_connection_->client, widgets_, audio_player_, settings_pages_,
                  preferences_);
  }
}

// Updates the client and the game screen. An I/O error in the profile ends the connection, but does
// not exit the program.
void Application::update_connection() {
  if (!server_connection_ || !game_) {
    return;
  }

  try {
    server_connection_->client.update(now_);
    client::TranslationCache& translation_cache = server_connection_->translation_cache;
    if (client::WorldConnection* connection = get_connection();
        connection != nullptr && translation_cache.update(connection->get_replica())) {
      start_screen_.translations = translation_cache.get_translations();
    }
    animation_end_time_ = game_->update(now_) ? now_ + animation_grace_period : animation_end_time_;
  } catch (const std::runtime_error& error) {
    return_to_start_screen(error.what());
    return;
  }

  if (get_connection() != nullptr) {
    start_screen_.account_code_field.text.clear();
    preferences_.player_name = start_screen_.get_player_name();
    preferences_.add_recent_server(start_screen_.get_address());
    if (!loaded_preferences_.error_message.empty()) {
      game_->show_error(std::exchange(loaded_preferences_.error_message, {}));
    }
  }

  is_running_ = is_running_ && game_->get_requested_transition() != GameTransition::quit;
  if (server_connection_->client.get_state() == client::Client::State::rejected) {
    return_to_start_screen(server_connection_->client.get_status_text());
  } else if (std::exchange(widgets_.texture_cache.has_corrupt_image, false)) {
    return_to_start_screen(translate_text(start_screen_.translations, phrase::image_corrupt));
  } else if (game_->get_requested_transition() == GameTransition::leave) {
    return_to_start_screen("");
  }
}

void Application::return_to_start_screen(std::string rejection_reason) {
  game_.reset();
  server_connection_.reset();
  widgets_.set_theme({});
  widgets_.texture_cache.clear();
  widgets_.canvas.set_title("Hearsay");
  if (!rejection_reason.empty()) {
    fmt::print(stderr, "hearsay-client: {}\n", rejection_reason);
  }
  start_screen_.error_message = rejection_reason_ = std::move(rejection_reason);
  animation_end_time_ = now_ + animation_grace_period;
}

void Application::report_error(const std::string& message) {
  fmt::print(stderr, "hearsay-client: {}\n", message);
  start_screen_.error_message = loaded_preferences_.error_message = message;
}

void Application::apply_preferences() {
  if (preferences_ == applied_preferences_) {
    return;
  }

  const Preferences previous_preferences = std::exchange(applied_preferences_, preferences_);
  widgets_.canvas.set_full_screen(preferences_.is_full_screen);
  AudioPlayer::set_volume(preferences_.volume_percent);
  try {
    if (settings_file_) {
      save_preferences(*settings_file_, preferences_);
    }
  } catch (const std::system_error& error) {
    report_error(error.what());
  }

  // The server localizes the text and receives the language only at join, so a change of language
  // needs a reconnect.
  if (previous_preferences.language != preferences_.language && server_connection_) {
    language_.clear();
    connect();
  }
}

void Application::draw() {
  last_draw_time_ = now_;
  widgets_.input_mapper.clear_hotspots();
  widgets_.canvas.scale = compute_ui_scale(widgets_.canvas, preferences_.text_size_percent);
  game_ ? game_->draw(widgets_.canvas.scale) : start_screen_.draw(now_);
  widgets_.canvas.present();
  widgets_.text_renderer.end_frame();
}

void run_main_loop(Application& application) {
  for (Time now = read_clock(); application.run_frame(now); now = read_clock()) {
    if (application.is_animating()) {
      std::this_thread::sleep_for(now + min_frame_interval - read_clock());
    } else {
      SDL_WaitEventTimeout(nullptr, static_cast<int>(idle_poll_interval / 1ms));
    }
  }
}

}  // namespace hearsay::sdl
