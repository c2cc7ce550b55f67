#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "client/core/translation_cache.h"
#include "client/sdl/screens/game_screen.h"
#include "client/sdl/screens/start_screen.h"
#include "protocol/transport/enet/enet_transport.h"

namespace hearsay::sdl {

// The graphical client, which switches between the start screen and the game screen.
class Application {
 public:
  // Opens an endpoint to the server at `address`, which is HOST:PORT. Throws on failure.
  using ConnectFunction = std::function<protocol::ClientEndpoint(const std::string& address)>;

  // A non-empty `language` overrides the player's saved language setting.
  Application(Canvas& canvas, client::Profile& profile, ConnectFunction connect_function,
              std::string language = {});

  // Sets the credentials for the next join.
  void set_credentials(client::Credentials credentials);

  // Connects to `address` as `name`. For an empty argument, the start screen's current value is
  // used.
  void join(const std::string& name, const std::string& address);

  // Processes the pending events, updates the client, and redraws if necessary. Returns false once
  // the application should exit.
  bool run_frame(Time now);

  // Returns whether an animation is in progress, in which case the next frame should run without an
  // idle wait.
  [[nodiscard]] bool is_animating() const { return now_ < animation_end_time_; }

  // Returns the server's rejection reason or the error that ended the last connection, or an empty
  // string if there has been none since the last `join`.
  [[nodiscard]] const std::string& get_rejection_reason() const { return rejection_reason_; }

  // Returns the world connection, or null unless the player is in a world.
  client::WorldConnection* get_connection() {
    return server_connection_ ? server_connection_->client.get_connection() : nullptr;
  }
  [[nodiscard]] const InputMapper& get_input_mapper() const { return widgets_.input_mapper; }

 private:
  struct ServerConnection {
    ServerConnection(protocol::ClientEndpoint opened_endpoint, client::Profile& profile,
                     client::JoinSettings settings, client::TranslationCache loaded_translations);

    protocol::ClientEndpoint endpoint;
    client::Client client;
    client::TranslationCache translation_cache;
  };

  TextField* get_active_field();
  void handle_event(const SDL_Event& event);
  void handle_command(Command command);
  client::Credentials prepare_credentials(const std::string& address);
  // Returns the language tag from the first source that has one: the command line, the settings, or
  // the system.
  [[nodiscard]] std::string get_language() const;
  void connect();
  void update_connection();
  void return_to_start_screen(std::string rejection_reason);
  void report_error(const std::string& message);
  void apply_preferences();
  void draw();

  client::Profile& profile_;
  ConnectFunction connect_function_;
  std::string language_;
  client::Credentials last_sent_credentials_;
  std::string last_server_address_;
  std::optional<std::filesystem::path> settings_file_;
  LoadedPreferences loaded_preferences_;
  Preferences& preferences_ = loaded_preferences_.preferences;
  Preferences applied_preferences_ = preferences_;

  Widgets widgets_;
  AudioPlayer audio_player_;
  SettingsPages settings_pages_{widgets_.input_mapper, preferences_};
  StartScreen start_screen_{widgets_, preferences_, settings_pages_};
  std::unique_ptr<ServerConnection> server_connection_;
  std::optional<GameScreen> game_;
  std::string rejection_reason_;

  bool is_running_ = true;
  Time now_{};
  Time animation_end_time_{};
  Time last_draw_time_{};
};

// Runs `application` in real time until it exits.
void run_main_loop(Application& application);

}  // namespace hearsay::sdl
