#include "client/sdl/input/input_mapper.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

namespace hearsay::sdl {
namespace {

constexpr int max_axis_value = 32'767;
constexpr int movement_dead_zone = max_axis_value / 4;
constexpr int menu_dead_zone = max_axis_value * 6 / 10;
constexpr Time repeat_delay = 350ms;
constexpr Time repeat_interval = 90ms;

// Additional key bindings, which apply unless the player has bound the key to another control.
constexpr auto fallback_keys =
    std::to_array<std::pair<SDL_Scancode, Control>>({{SDL_SCANCODE_UP, Control::up},
                                                     {SDL_SCANCODE_DOWN, Control::down},
                                                     {SDL_SCANCODE_LEFT, Control::left},
                                                     {SDL_SCANCODE_RIGHT, Control::right},
                                                     {SDL_SCANCODE_RETURN, Control::a},
                                                     {SDL_SCANCODE_KP_ENTER, Control::a},
                                                     {SDL_SCANCODE_ESCAPE, Control::back},
                                                     {SDL_SCANCODE_TAB, Control::next}});

// The unit vector of each direction, indexed by `Control`.
constexpr std::array<Point, 4> direction_vectors{{{0, -1}, {0, 1}, {-1, 0}, {1, 0}}};

bool is_direction(Control control) {
  return control <= Control::right;
}

std::optional<Control> get_stick_direction(Point stick_position) {
  if (is_within_range(stick_position, {}, menu_dead_zone)) {
    return std::nullopt;
  }
  const auto nearest_direction = std::ranges::max_element(
      direction_vectors, {},
      [&](Point direction) { return compute_dot_product(direction, stick_position); });
  return static_cast<Control>(nearest_direction - direction_vectors.begin());
}

struct ButtonNames {
  SDL_GameControllerButton button;
  std::array<const char*, 3> names_by_vendor;  // The order is Xbox, PlayStation, Nintendo.
};

constexpr auto button_names = std::to_array<ButtonNames>({
    {SDL_CONTROLLER_BUTTON_A, {"A", "✕", "A"}},
    {SDL_CONTROLLER_BUTTON_B, {"B", "○", "B"}},
    {SDL_CONTROLLER_BUTTON_X, {"X", "□", "X"}},
    {SDL_CONTROLLER_BUTTON_Y, {"Y", "△", "Y"}},
    {SDL_CONTROLLER_BUTTON_LEFTSHOULDER, {"LB", "L1", "L"}},
    {SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, {"RB", "R1", "R"}},
    {SDL_CONTROLLER_BUTTON_RIGHTSTICK, {"RS", "R3", "RS"}},
    {SDL_CONTROLLER_BUTTON_BACK, {"View", "Share", "−"}},
    {SDL_CONTROLLER_BUTTON_START, {"Start", "Options", "+"}},
});

std::size_t get_vendor_index(SDL_GameController* controller) {
  switch (SDL_GameControllerGetType(controller)) {
    case SDL_CONTROLLER_TYPE_PS3:
    case SDL_CONTROLLER_TYPE_PS4:
    case SDL_CONTROLLER_TYPE_PS5:
      return 1;
    case SDL_CONTROLLER_TYPE_NINTENDO_SWITCH_PRO:
      return 2;
    default:
      return 0;
  }
}

}  // namespace

// Initializes controller support. SDL reports already connected controllers through device-added
// events.
InputMapper::InputMapper(const Canvas& canvas, const Preferences& preferences)
    : canvas_{canvas}, preferences_{preferences} {
  SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER);
}

std::optional<Command> InputMapper::handle_event(const SDL_Event& event, bool is_typing, Time now) {
  switch (event.type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
      return handle_key_event(event.key, is_typing);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
      return handle_mouse_button(event.button);
    case SDL_MOUSEMOTION:
      drag_position_ =
          drag_position_ ? std::optional{to_pixels(event.motion.x, event.motion.y)} : std::nullopt;
      return std::nullopt;
    case SDL_MOUSEWHEEL:
      return event.wheel.y == 0
                 ? std::nullopt
                 : std::optional{Command{event.wheel.y > 0 ? Control::up : Control::down}};
    default:
      return handle_controller_event(event, now);
  }
}

std::optional<Command> InputMapper::handle_key_event(const SDL_KeyboardEvent& key, bool is_typing) {
  const SDL_Scancode scancode = key.keysym.scancode;
  if (key.type == SDL_KEYUP) {
    keys_down_.erase(scancode);
    return std::nullopt;
  }

  active_controller_ = nullptr;
  if (!is_typing) {
    keys_down_.insert(scancode);
  }
  if (const auto control = find_control(scancode, is_typing)) {
    return key.repeat == 0 || is_direction(*control) ? std::optional{Command{*control}}
                                                     : std::nullopt;
  }
  const bool is_digit_key =
      scancode >= SDL_SCANCODE_1 && scancode <= SDL_SCANCODE_9 && key.repeat == 0 && !is_typing;
  return is_digit_key ? std::optional{Command{Control::a, scancode - SDL_SCANCODE_1}}
                      : std::nullopt;
}

std::optional<Command> InputMapper::handle_mouse_button(const SDL_MouseButtonEvent& click) {
  drag_position_.reset();
  if (click.type == SDL_MOUSEBUTTONUP) {
    return std::nullopt;
  }

  active_controller_ = nullptr;
  if (click.button != SDL_BUTTON_LEFT) {
    return click.button == SDL_BUTTON_RIGHT ? std::optional{Command{Control::back}} : std::nullopt;
  }

  const Point click_position = to_pixels(click.x, click.y);
  for (const auto& [area, command] : hotspots_ | std::views::reverse) {
    if (contains(to_box(area), click_position)) {
      return command;
    }
  }
  drag_position_ = click_position;
  return std::nullopt;
}

std::optional<Command> InputMapper::handle_controller_event(const SDL_Event& event, Time now) {
  if (event.type == SDL_CONTROLLERDEVICEADDED) {
    controllers_[SDL_JoystickGetDeviceInstanceID(event.cdevice.which)].reset(
        SDL_GameControllerOpen(event.cdevice.which));
  } else if (event.type == SDL_CONTROLLERDEVICEREMOVED) {
    active_controller_ = nullptr;
    controllers_.erase(event.cdevice.which);
  } else if (event.type == SDL_CONTROLLERAXISMOTION &&
             event.caxis.axis <= SDL_CONTROLLER_AXIS_LEFTY &&
             std::abs(event.caxis.value) > movement_dead_zone) {
    active_controller_ = SDL_GameControllerFromInstanceID(event.caxis.which);
  } else if (event.type == SDL_CONTROLLERBUTTONDOWN) {
    active_controller_ = SDL_GameControllerFromInstanceID(event.cbutton.which);
    const auto binding = std::ranges::find(
        bindings, static_cast<SDL_GameControllerButton>(event.cbutton.button), &Binding::button);
    if (binding != bindings.end() && is_direction(binding->control)) {
      repeat_direction_ = binding->control;
      next_repeat_time_ = now + repeat_delay;
    }
    return binding != bindings.end() ? std::optional{Command{binding->control}} : std::nullopt;
  }
  return std::nullopt;
}

std::optional<Command> InputMapper::poll_repeat(Time now) {
  const std::optional<Control> direction = get_stick_direction(get_stick_position());
  const bool is_new = std::exchange(repeat_direction_, direction) != direction;
  if (!direction || (!is_new && now < next_repeat_time_)) {
    return std::nullopt;
  }
  next_repeat_time_ = now + (is_new ? repeat_delay : repeat_interval);
  return Command{*direction};
}

std::optional<Heading> InputMapper::get_heading(Point player_position) const {
  std::set<Control> held_controls;
  for (const SDL_Scancode key : keys_down_) {
    held_controls.insert(find_control(key, false).value_or(Control::a));
  }
  Point direction;
  for (const Control control : held_controls) {
    direction = direction +
                (is_direction(control) ? direction_vectors[std::to_underlying(control)] : Point{});
  }

  if (direction == Point{} && !is_within_range(get_stick_position(), {}, movement_dead_zone)) {
    direction = get_stick_position();
  }
  if (direction == Point{} && drag_position_ &&
      !is_within_range(*drag_position_, player_position, canvas_.get_size_in_pixels().y / 30)) {
    direction = *drag_position_ - player_position;
  }

  // Quantize the heading, because jitter in the input would otherwise send a new heading on every
  // tick.
  constexpr int heading_step = heading_count / 32;
  const int rounded_heading =
      (std::to_underlying(compute_heading({}, direction)) + (heading_step / 2)) / heading_step *
      heading_step;
  return direction == Point{} ? std::nullopt
                              : std::optional{rotate_heading(Heading::east, rounded_heading)};
}

std::string InputMapper::get_button_name(Control control) const {
  if (active_controller_ == nullptr) {
    return get_key_name(control);
  }
  const auto names =
      std::ranges::find(button_names, get_binding(control).button, &ButtonNames::button);
  return names == button_names.end() ? ""
                                     : names->names_by_vendor[get_vendor_index(active_controller_)];
}

// Returns the name of the key bound to `control`, according to the player's keyboard layout.
std::string InputMapper::get_key_name(Control control) const {
  const SDL_Scancode key = preferences_.get_key(control);
  const std::string name = SDL_GetKeyName(SDL_GetKeyFromScancode(key));
  if (key == SDL_SCANCODE_ESCAPE) {
    return "Esc";
  }
  return name.empty() ? SDL_GetScancodeName(key) : name;
}

std::string InputMapper::get_movement_button_names() const {
  return active_controller_ != nullptr
             ? "✥"
             : fmt::format("{} {} {} {}", get_button_name(Control::up),
                           get_button_name(Control::left), get_button_name(Control::down),
                           get_button_name(Control::right));
}

void InputMapper::add_hotspot(SDL_Rect area, std::optional<Command> command) {
  hotspots_.emplace_back(canvas_.to_pixels(area), command);
}

std::optional<Control> InputMapper::find_control(SDL_Scancode key, bool is_typing) const {
  const auto binding_it = std::ranges::find(
      bindings, key, [&](const Binding& entry) { return preferences_.get_key(entry.control); });
  if (binding_it != bindings.end() && !is_typing) {
    return binding_it->control;
  }
  const auto fallback_it =
      std::ranges::find(fallback_keys, key, [](const auto& entry) { return entry.first; });
  return fallback_it == fallback_keys.end() ? std::nullopt : std::optional{fallback_it->second};
}

// Returns the left stick's position on the active controller. A pressed D-pad is treated as a stick
// at full deflection.
Point InputMapper::get_stick_position() const {
  if (active_controller_ == nullptr) {
    return {};
  }

  Point dpad_direction;
  for (const Control control : {Control::up, Control::down, Control::left, Control::right}) {
    dpad_direction = dpad_direction + (SDL_GameControllerGetButton(active_controller_,
                                                                   get_binding(control).button) != 0
                                           ? direction_vectors[std::to_underlying(control)]
                                           : Point{});
  }
  if (dpad_direction != Point{}) {
    return {dpad_direction.x * max_axis_value, dpad_direction.y * max_axis_value};
  }
  return {SDL_GameControllerGetAxis(active_controller_, SDL_CONTROLLER_AXIS_LEFTX),
          SDL_GameControllerGetAxis(active_controller_, SDL_CONTROLLER_AXIS_LEFTY)};
}

Point InputMapper::to_pixels(int x, int y) const {
  return {static_cast<int>(x * canvas_.get_pixel_density()),
          static_cast<int>(y * canvas_.get_pixel_density())};
}

}  // namespace hearsay::sdl
