#include "client/c/client_instance.h"

#include "client/core/join_settings.h"
#include "shared/core/strings.h"

namespace hearsay::c {

ClientInstance::ClientInstance(const protocol::Address& server_address,
                               const std::string& profile_directory, client::JoinSettings settings)
    : endpoint_{protocol::open_client_endpoint(server_address)},
      profile_{client::Profile::resolve_directory(profile_directory)},
      public_key_{profile_.load_identity(settings.name).public_key},
      translation_cache_{profile_, endpoint_.address.to_string(), settings.language},
      client_{*endpoint_.transport, profile_, complete_settings(std::move(settings))},
      view_model_{.status = client_.get_status_text(), .public_key = public_key_} {
  client_.set_translations(translation_cache_.get_translations());
  client_.movement_input_callback = [this](Point position) {
    return path_follower_ ? path_follower_->compute_next_heading(position) : heading_;
  };
}

client::JoinSettings ClientInstance::complete_settings(client::JoinSettings settings) {
  settings.credentials.get_auth_token = [this] { return auth_token; };
  return client::complete_join_settings(std::move(settings), endpoint_);
}

void ClientInstance::poll(Time now) {
  // Clear the view model and retained data first, because `client_.update` may free the data that
  // they point to and then throw.
  view_model_ = {.public_key = public_key_};
  retained_strings_.clear();
  retained_files_.clear();

  client_.update(now);
  view_model_.state = client_.get_state();
  view_model_.status = client_.get_status_text();
  view_model_.download_progress = client_.get_download_progress();

  const Time elapsed = frame_timer_.measure_elapsed(now);
  if (client::WorldConnection* connection = client_.get_connection()) {
    update_from_connection(*connection, elapsed);
  } else {
    path_follower_.reset();
  }
}

void ClientInstance::update_from_connection(client::WorldConnection& connection, Time elapsed) {
  if (path_follower_ && (path_follower_->is_finished() ||
                         connection.get_movement_controller().is_movement_blocked() ||
                         connection.get_map_entry().arrival_sequence != path_map_entry_number_)) {
    path_follower_.reset();
  }

  translation_cache_.update(connection.get_replica());

  fill_view_model(view_model_, connection,
                  facing_controller_.update_render_bodies(connection, elapsed));
  for (const Cue& cue : view_model_.cues) {
    camera_.handle_cue(cue.text, connection);
  }
  view_model_.camera = camera_.update(connection, screen_size, elapsed);
}

Node ClientInstance::read_node(std::string_view path) {
  // Refresh the status flags, because sending an intent changes them between polls.
  const client::WorldConnection* connection = client_.get_connection();
  view_model_.has_pending_requests =
      connection != nullptr && connection->get_request_sender().has_pending_requests();
  view_model_.is_movement_blocked =
      connection != nullptr && connection->get_movement_controller().is_movement_blocked();
  view_model_.is_following_path = path_follower_.has_value();

  const auto node = find_node(get_root_node(view_model_), path);
  if (!node) {
    throw ApiError{HEARSAY_ERROR_RANGE, "the view has no path " + quote_string(path)};
  }
  return *node;
}

client::WorldConnection& ClientInstance::get_connection() {
  client::WorldConnection* connection = client_.get_connection();
  if (connection == nullptr) {
    throw ApiError{HEARSAY_ERROR_NOT_PLAYING, client_.get_status_text()};
  }
  return *connection;
}

void ClientInstance::set_heading(std::optional<Heading> heading) {
  heading_ = heading;
  path_follower_.reset();
}

void ClientInstance::walk_to(Point target, Millimetres reach) {
  const Point map_size{get_connection().get_map().get_width() * metre,
                       get_connection().get_map().get_height() * metre};
  if (!contains({{}, map_size}, target) || reach < 0 || reach > std::max(map_size.x, map_size.y)) {
    throw ApiError{HEARSAY_ERROR_RANGE, "x, y and reach must be within the map, which is " +
                                            std::to_string(map_size.x) + " by " +
                                            std::to_string(map_size.y) + " mm"};
  }
  auto waypoints = client::plan_path(get_connection(), target, reach);
  if (!waypoints) {
    throw ApiError{HEARSAY_ERROR_ABSENT, "there is no path to (" + std::to_string(target.x) + ", " +
                                             std::to_string(target.y) + ")"};
  }

  heading_.reset();
  path_follower_.emplace(*std::move(waypoints), get_connection().get_map_entry().speed_per_tick);
  path_map_entry_number_ = get_connection().get_map_entry().arrival_sequence;
}

const Bytes& ClientInstance::load_file(const FileHash& hash) {
  auto bytes = profile_.load_cached_file(hash);
  if (!bytes) {
    throw ApiError{HEARSAY_ERROR_ABSENT, "the file " + to_hex(hash) + " has not been downloaded"};
  }
  return retained_files_.emplace_back(*std::move(bytes));
}

}  // namespace hearsay::c
