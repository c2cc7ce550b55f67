#pragma once

#include <deque>
#include <stdexcept>

#include <hearsay/client.h>

#include "client/c/view_model.h"
#include "client/core/facing_controller.h"
#include "client/core/frame_timer.h"
#include "client/core/path_follower.h"
#include "client/core/translation_cache.h"
#include "protocol/transport/enet/enet_transport.h"

namespace hearsay::c {

// An exception whose `code` becomes the return value of the C API call.
struct ApiError : std::runtime_error {
  ApiError(int error_code, const std::string& message)
      : std::runtime_error{message}, code{error_code} {}
  int code;
};

// The state behind one `HearsayClient` handle. Any member function may throw `ApiError`.
class ClientInstance {
 public:
  ClientInstance(const protocol::Address& server_address, const std::string& profile_directory,
                 client::JoinSettings settings);

  // Updates the client and rebuilds the view model. This invalidates all nodes, retained strings
  // and retained files.
  void poll(Time now);

  // Returns the current node at the JSON Pointer `path`. Throws if the view model has no such path.
  Node read_node(std::string_view path);

  // Returns the world connection. Throws if the client is not playing.
  client::WorldConnection& get_connection();
  client::Client& get_client() { return client_; }

  // Moves the player along `heading`, or stops the player if `heading` is `std::nullopt`. Cancels
  // any path following.
  void set_heading(std::optional<Heading> heading);
  // Starts to follow a path to within `reach` of `target`. Throws if `target` or `reach` exceeds
  // the map bounds, or if there is no path.
  void walk_to(Point target, Millimetres reach);

  // `retain_string` and `load_file` return references that are valid until the next `poll`.
  const std::string& retain_string(std::string text) {
    return retained_strings_.emplace_back(std::move(text));
  }
  const Bytes& load_file(const FileHash& hash);

  std::string auth_token;
  Point screen_size{1280, 720};

 private:
  client::JoinSettings complete_settings(client::JoinSettings settings);
  void update_from_connection(client::WorldConnection& connection, Time elapsed);

  protocol::ClientEndpoint endpoint_;
  client::Profile profile_;
  CryptoKey public_key_;
  client::TranslationCache translation_cache_;
  client::Client client_;
  client::FacingController facing_controller_;
  client::Camera camera_;
  client::FrameTimer frame_timer_;

  std::optional<Heading> heading_;
  std::optional<client::PathFollower> path_follower_;
  // The `arrival_sequence` when the path was planned.
  std::uint32_t path_map_entry_number_ = 0;

  ViewModel view_model_;
  std::deque<std::string> retained_strings_;
  std::deque<Bytes> retained_files_;
};

}  // namespace hearsay::c
