#include "client/play/command_runner.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <expected>
#include <functional>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>
#include <fmt/format.h>

#include "client/core/path_follower.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::play {
namespace {

using client::Client;

// The timeout for a server response. When it expires, the command fails.
constexpr Time response_timeout = 20s;
constexpr Time walk_timeout = 1h;
constexpr double max_wait_seconds = 86'400;

// The time to wait for a prompt after walking. The server's copy of the player's position lags the
// client's, and the server selects the focus from that copy.
constexpr Time prompt_delay = 300ms;

}  // namespace

Result CommandRunner::wait_until_joined() {
  for (const Time deadline = advance_time_() + response_timeout;
       client_.get_connection() == nullptr;) {
    const bool has_timed_out =
        advance_time_() > deadline && client_.get_state() != Client::State::downloading;
    if (has_timed_out || client_.get_state() == Client::State::rejected) {
      return make_failure(client_.get_status_text());
    }
  }
  return {};
}

Result CommandRunner::run_look(Tokens arguments) {
  if (!arguments.empty()) {
    return make_failure("Write: look");
  }

  // The command is idempotent, so it is retried on a new connection.
  const auto refresh_view = [&] {
    get_connection().get_request_sender().request_sync();
    return wait_for_response();
  };
  if (refresh_view()) {
    return {};
  }
  const Result join_result = wait_until_joined();
  return join_result ? refresh_view() : join_result;
}

Result CommandRunner::run_goto(Tokens arguments) {
  if (arguments.empty()) {
    return make_failure("Write: goto NAME, or goto X Y");
  }
  if (get_connection().get_view().dialogue_view) {
    return make_failure("You cannot walk while you are talking.");
  }
  if (Result close_result = get_connection().get_view().panel ? run_leave({}) : Result{};
      !close_result) {
    return close_result;
  }

  if (get_connection().get_view().is_down()) {
    return make_failure(get_connection().translate(phrase::player_downed));
  }

  const auto target = parse_position(arguments);
  return target ? walk_to_position(*target) : walk_to_entity(join_tokens(arguments));
}

Result CommandRunner::run_jump(Tokens arguments) {
  const auto target = parse_position(arguments);
  if (!target) {
    return make_failure("Write: jump X Y");
  }
  if (get_connection().get_movement_controller().is_movement_blocked() ||
      get_connection().get_view().prompt || get_connection().get_view().banner) {
    return make_failure("A does not jump now.");
  }

  bool has_jumped = false;
  const Result jump_result = wait_until(
      [&] { return has_jumped = has_jumped || get_connection().press_button(client::Button::a); },
      response_timeout);
  return jump_result ? follow_path({*target}, [] { return false; }) : jump_result;
}

Result CommandRunner::run_carried_object_action(Tokens arguments,
                                                CarriedObjectAction::Operation operation) {
  if (!arguments.empty()) {
    return make_failure(operation == CarriedObjectAction::Operation::drop ? "Write: drop"
                                                                          : "Write: split");
  }
  get_connection().get_request_sender().send_carried_object_action(operation);
  return wait_for_response();
}

// Parses `arguments` as X and Y, in metres in Tiled's coordinates. Returns `std::nullopt` unless
// `arguments` is exactly two numbers.
std::optional<Point> CommandRunner::parse_position(Tokens arguments) {
  const auto x = arguments.size() == 2 ? parse_number(arguments[0]) : std::nullopt;
  const auto y = arguments.size() == 2 ? parse_number(arguments[1]) : std::nullopt;
  if (!x || !y) {
    return std::nullopt;
  }

  const auto to_map_coordinate = [](double metres, Millimetres origin) {
    return static_cast<Millimetres>(
        std::clamp<double>((metres * metre) - origin, 0, max_map_side_tiles * metre));
  };
  return Point{to_map_coordinate(*x, get_connection().get_map().origin.x),
               to_map_coordinate(*y, get_connection().get_map().origin.y)};
}

Result CommandRunner::run_press(Tokens arguments) {
  const std::string button = arguments.size() == 1 ? to_lower_case(arguments[0]) : "";
  if (button != "a" && button != "x") {
    return make_failure("Write: press a, or press x");
  }
  if (!get_connection().press_button(button == "a" ? client::Button::a : client::Button::x) &&
      button == "x") {
    return make_failure("X does nothing now.");
  }
  return wait_for_response();
}

Result CommandRunner::run_choose(Tokens arguments) {
  const client::View& view = get_connection().get_view();
  const bool is_in_dialogue = view.has_dialogue_line();
  const auto rows = view.panel && !is_in_dialogue ? client::get_selectable_rows(*view.panel)
                                                  : std::vector<const PanelRow*>{};
  const std::size_t option_count =
      is_in_dialogue ? view.dialogue_view->options.size() : rows.size();
  if (option_count == 0) {
    return make_failure("There is nothing to choose from.");
  }

  const std::string requested_option = join_tokens(arguments);
  for (std::size_t index = 0; index < option_count; ++index) {
    const std::string& text =
        is_in_dialogue ? view.dialogue_view->options[index].text : rows[index]->verbs.front();
    if (requested_option == (parse_number(requested_option) ? std::to_string(index + 1) : text) ||
        requested_option == '"' + text + '"') {
      is_in_dialogue
          ? get_connection().get_request_sender().choose_option(static_cast<std::uint8_t>(index))
          : get_connection().get_request_sender().send_panel_action(rows[index]->verbs.front(),
                                                                    rows[index]->id);
      return wait_for_response();
    }
  }
  return make_failure(fmt::format("Choose a number from 1 to {}.", option_count));
}

Result CommandRunner::run_leave(Tokens arguments) {
  if (!arguments.empty()) {
    return make_failure("Write: leave");
  }
  get_connection().get_request_sender().end_conversation();
  return wait_for_response();
}

Result CommandRunner::run_wait(Tokens arguments) {
  const auto seconds = arguments.size() == 1 ? parse_number(arguments[0]) : std::nullopt;
  if (!seconds || *seconds < 0 || *seconds > max_wait_seconds) {
    return make_failure(fmt::format("Write: wait SECONDS, from 0 to {}", max_wait_seconds));
  }

  const auto duration = std::chrono::duration_cast<Time>(std::chrono::duration<double>{*seconds});
  for (const Time end_time = advance_time_() + duration; advance_time_() < end_time;) {
  }
  const Result join_result = wait_until_joined();
  return join_result ? run_look({}) : join_result;
}

Result CommandRunner::walk_to_position(Point target) {
  auto waypoints = plan_path(get_connection(), target, 0);
  if (!waypoints) {
    return make_failure("There is no way to get there.");
  }
  return follow_path(*std::move(waypoints), [] { return false; });
}

std::optional<Point> CommandRunner::find_position(const std::string& name) {
  const auto located_position = locate_entity ? locate_entity(name) : std::nullopt;
  return located_position ? located_position
                          : get_connection().get_body_sampler().find_position(name);
}

Result CommandRunner::walk_to_entity(const std::string& name) {
  const auto position = find_position(name);
  if (!position) {
    return make_failure(fmt::format("Nothing on this map is named {}.", quote_string(name)));
  }
  const MapEntity* map_entity = get_connection().get_entity_index().find_map_entity(name);
  const Millimetres range = map_entity != nullptr ? map_entity->range : metre;
  if (range == 0) {
    return walk_to_position(*position);
  }

  // An object in a slot is targeted through the slot's prompt.
  const auto is_focus = [&] {
    const auto& prompt = get_connection().get_view().prompt;
    return prompt && (prompt->target == name || prompt->object == name);
  };
  if (const auto& banner = get_connection().get_view().banner; banner) {
    if (Result wait_result =
            wait_until([&] { return !get_connection().get_view().banner; }, 2 * response_timeout);
        !wait_result) {
      return wait_result;
    }
  }

  // Retry with different values of `reach`, because another entity may be nearer or the target may
  // have moved.

  for (const Millimetres reach :
       {range * 3 / 4, range, range / 2, range / 4, range / 8, range / 2, range / 4}) {
    auto waypoints = is_focus() || get_connection().get_movement_controller().is_movement_blocked()
                         ? std::nullopt
                         : plan_path(get_connection(), find_position(name).value_or(*position),
                                     std::max(reach, metre / 5));
    if (Result walk_result = waypoints ? follow_path(*std::move(waypoints), is_focus) : Result{};
        !walk_result) {
      return walk_result;
    }
  }
  return is_focus() ? Result{}
                    : make_failure(
                          fmt::format("There is no way to make {} the focus.", quote_string(name)));
}

Result CommandRunner::follow_path(std::vector<Point> waypoints,
                                  const std::function<bool()>& has_arrived) {
  client::PathFollower path_follower{std::move(waypoints),
                                     get_connection().get_map_entry().speed_per_tick};
  const std::uint32_t map_entry_number = get_connection().get_map_entry().arrival_sequence;
  const auto is_interrupted = [&] {
    return get_connection().get_map_entry().arrival_sequence != map_entry_number ||
           get_connection().get_movement_controller().is_movement_blocked();
  };

  client_.movement_input_callback = [&](Point position) {
    return is_interrupted() ? std::nullopt : path_follower.compute_next_heading(position);
  };
  Result walk_result =
      wait_until([&] { return path_follower.is_finished() || has_arrived() || is_interrupted(); },
                 walk_timeout);
  client_.movement_input_callback = nullptr;

  if (walk_result) {
    walk_result = wait_for_duration(get_connection().get_secure_connection().get_round_trip_time() +
                                    prompt_delay);
  }
  if (walk_result) {
    get_connection().get_request_sender().request_sync();
    walk_result = wait_for_response();
  }
  return walk_result && path_follower.is_stuck() && !is_interrupted()
             ? make_failure("The way is blocked.")
             : walk_result;
}

Result CommandRunner::wait_for_response() {
  client_.flush();
  if (Result wait_result =
          wait_until([&] { return !get_connection().get_request_sender().has_pending_requests(); },
                     response_timeout);
      !wait_result) {
    return wait_result;
  }
  const auto rejection_reason = get_connection().get_request_sender().pop_rejection_reason();
  return rejection_reason ? make_failure(*rejection_reason) : Result{};
}

Result CommandRunner::wait_until(const std::function<bool()>& is_done, Time timeout) {
  for (std::optional<Time> deadline; !is_done();) {
    Time now = advance_time_();
    while (client_.get_state() == Client::State::downloading) {
      now = advance_time_();
    }
    if (client_.get_connection() == nullptr) {
      return make_failure(client_.get_status_text());
    }
    deadline = deadline.value_or(now + timeout);
    if (now > *deadline) {
      return make_failure("The server is not answering.");
    }
  }
  return {};
}

Result CommandRunner::wait_for_duration(Time duration) {
  const Time end_time = get_connection().get_clock().get_prediction_time() + duration;
  return wait_until([&] { return get_connection().get_clock().get_prediction_time() >= end_time; },
                    duration + response_timeout);
}

}  // namespace hearsay::play
