#pragma once

// This file registers the commands, entity classes and listeners that a game-specific server adds
// to the simulation.

#include <algorithm>
#include <array>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/sim/entities/entity_class.h"
#include "server/sim/scripting/command.h"

namespace hearsay::sim {

// The names of the events that are delivered only to listeners. The public API defines these names
// and passes them in `Extension::event_names`.
struct ListenerEventNames {
  std::string_view player_joined;
  std::string_view player_leaving;
  std::array<std::string_view, 5> point_events;  // Indexed by `PointEvent`.

  [[nodiscard]] bool contains(std::string_view type) const {
    return type == player_joined || type == player_leaving ||
           std::ranges::count(point_events, type) > 0;
  }
};

// The maximum number of events dispatched per input, which bounds cycles between listeners. Further
// events are dropped with a warning.
inline constexpr std::size_t max_dispatched_events = 100'000;

// Subscribes `callback` to the events of `type`.
struct Listener {
  std::string_view type;
  std::function<ScriptStatus(ScriptTransaction&, const EventRecord&)> callback;
};

struct Extension {
  std::string name;  // The name is empty if there is no extension.
  std::string version;
  std::vector<Command> commands;
  std::vector<EntityClass> entity_classes;
  std::vector<Listener> listeners;
  ListenerEventNames event_names;

  // The script calls and phrases that the extension's C++ code uses. They are declared because the
  // checker and the string extractor cannot inspect that code. Each pair is a command name and its
  // first argument.
  std::vector<std::pair<std::string, std::string>> declared_calls;
  std::vector<std::string> phrases;

  // Returns the hint that the checker appends to a diagnostic about a required call that no script
  // makes.
  [[nodiscard]] const char* get_checker_hint() const {
    return name.empty() ? "" : "; if the game's own code does, say so with may_run";
  }

  // Returns `name` and `version` in the format that a recording stores.
  [[nodiscard]] std::string get_identity() const {
    return name.empty() ? "" : name + ' ' + version;
  }
};

const Extension& get_extension();

// Registers `extension`. Must be called once, before any world is loaded.
void install_extension(Extension extension);

// Queues `event` if its type has listeners. The listeners are called after the current input.
void enqueue_listener_event(const StepContext& context, const EventRecord& event);
// Calls the listeners of the queued events, including the events that those listeners raise, up to
// `max_dispatched_events`. Skips an event whose actor has left the world.
void dispatch_listener_events(const StepContext& context);

}  // namespace hearsay::sim
