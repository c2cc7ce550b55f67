#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "client/sdl/input/preferences.h"
#include "client/sdl/platform/canvas.h"
#include "shared/core/units.h"

namespace hearsay::sdl {

// Maps keyboard, mouse and controller input to commands and a heading.
class InputMapper {
 public:
  InputMapper(const Canvas& canvas, const Preferences& preferences);

  // Returns the command for `event`, if there is one. If `is_typing` is set, only keys that produce
  // no text are commands.
  std::optional<Command> handle_event(const SDL_Event& event, bool is_typing, Time now);

  // Returns the auto-repeat command for a direction held on a controller, or `std::nullopt` if no
  // repeat is due at `now`.
  std::optional<Command> poll_repeat(Time now);

  // Returns the heading from the current keyboard, stick or mouse input, if any. A mouse heading is
  // relative to `player_position`, which is in pixels.
  [[nodiscard]] std::optional<Heading> get_heading(Point player_position) const;

  // Returns the name of the button for `control` on the last-used device, such as "E" or "✕", or an
  // empty string if that device has no such button.
  [[nodiscard]] std::string get_button_name(Control control) const;
  [[nodiscard]] std::string get_movement_button_names() const;
  [[nodiscard]] std::string get_key_name(Control control) const;
  [[nodiscard]] bool is_using_controller() const { return active_controller_ != nullptr; }

  // Maps clicks in `area` to `command` until the next frame. A later hotspot takes precedence over
  // an earlier one.
  void add_hotspot(SDL_Rect area, std::optional<Command> command);
  [[nodiscard]] const auto& get_hotspots() const { return hotspots_; }
  void clear_hotspots() { hotspots_.clear(); }

 private:
  std::optional<Command> handle_key_event(const SDL_KeyboardEvent& key, bool is_typing);
  std::optional<Command> handle_mouse_button(const SDL_MouseButtonEvent& click);
  std::optional<Command> handle_controller_event(const SDL_Event& event, Time now);
  [[nodiscard]] std::optional<Control> find_control(SDL_Scancode key, bool is_typing) const;
  [[nodiscard]] Point get_stick_position() const;
  [[nodiscard]] Point to_pixels(int x, int y) const;

  const Canvas& canvas_;
  const Preferences& preferences_;
  std::set<SDL_Scancode> keys_down_;

  // The clickable areas of the current frame, in pixels, and their commands.
  std::vector<std::pair<SDL_Rect, std::optional<Command>>> hotspots_;
  // The mouse position, while the button is held down outside any hotspot.
  std::optional<Point> drag_position_;

  std::map<SDL_JoystickID, UniqueHandle<SDL_GameController, SDL_GameControllerClose>> controllers_;
  SDL_GameController* active_controller_ = nullptr;
  std::optional<Control> repeat_direction_;
  Time next_repeat_time_{};
};

}  // namespace hearsay::sdl
