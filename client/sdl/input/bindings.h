#pragma once

#include <array>
#include <optional>
#include <string_view>

#include <SDL.h>

#include "shared/messages/localized_strings.h"

namespace hearsay::sdl {

// The logical input that a key, a controller button or a click maps to.
enum class Control : std::uint8_t {
  up,
  down,
  left,
  right,
  a,
  x,
  attack,
  drop,
  split,
  bag,
  journal,
  party,
  newspaper,
  trade,
  log,
  chat,
  mark,
  back,
  menu,
  next,
  debug
};

// The default key and controller button of one control.
struct Binding {
  Control control;
  std::string_view name;  // The key of this binding in the settings file.
  const char* label;      // The label in the settings, or null if not rebindable.
  SDL_Scancode key;
  SDL_GameControllerButton button = SDL_CONTROLLER_BUTTON_INVALID;
};

// The default bindings, indexed by `Control`. Except for `Control::debug`, a control with no
// controller button is available from the menu.
inline constexpr auto bindings = std::to_array<Binding>({
    {Control::up, "up", phrase::up, SDL_SCANCODE_W, SDL_CONTROLLER_BUTTON_DPAD_UP},
    {Control::down, "down", phrase::down, SDL_SCANCODE_S, SDL_CONTROLLER_BUTTON_DPAD_DOWN},
    {Control::left, "left", phrase::left, SDL_SCANCODE_A, SDL_CONTROLLER_BUTTON_DPAD_LEFT},
    {Control::right, "right", phrase::right, SDL_SCANCODE_D, SDL_CONTROLLER_BUTTON_DPAD_RIGHT},
    {Control::a, "use", phrase::use, SDL_SCANCODE_E, SDL_CONTROLLER_BUTTON_A},
    {Control::x, "second_verb", phrase::second_verb, SDL_SCANCODE_Q, SDL_CONTROLLER_BUTTON_X},
    {Control::attack, "attack", phrase::attack, SDL_SCANCODE_SPACE, SDL_CONTROLLER_BUTTON_Y},
    {Control::drop, "drop", phrase::drop, SDL_SCANCODE_R, SDL_CONTROLLER_BUTTON_LEFTSHOULDER},
    {Control::split, "split", phrase::split, SDL_SCANCODE_F, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER},
    {Control::bag, "bag", phrase::bag, SDL_SCANCODE_I, SDL_CONTROLLER_BUTTON_BACK},
    {Control::journal, "journal", phrase::journal, SDL_SCANCODE_J},
    {Control::party, "party", phrase::party, SDL_SCANCODE_P},
    {Control::newspaper, "newspaper", phrase::newspaper, SDL_SCANCODE_N},
    {Control::trade, "trade", phrase::trade, SDL_SCANCODE_T},
    {Control::log, "log", phrase::conversation_log, SDL_SCANCODE_L},
    {Control::chat, "chat", phrase::chat, SDL_SCANCODE_C},
    {Control::mark, "mark", phrase::mark_bug, SDL_SCANCODE_F8},
    {Control::back, "back", nullptr, SDL_SCANCODE_ESCAPE, SDL_CONTROLLER_BUTTON_B},
    {Control::menu, "menu", phrase::menu, SDL_SCANCODE_M, SDL_CONTROLLER_BUTTON_START},
    {Control::next, "next", nullptr, SDL_SCANCODE_TAB, SDL_CONTROLLER_BUTTON_RIGHTSTICK},
    {Control::debug, "debug", nullptr, SDL_SCANCODE_G},
});

inline const Binding& get_binding(Control control) {
  return bindings[std::to_underlying(control)];
}

// A control, and the index of the row or option that it targets, if any.
struct Command {
  Control control{};
  std::optional<std::size_t> row_index;
};

}  // namespace hearsay::sdl
