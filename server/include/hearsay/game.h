#pragma once

// The public API for building a game's own server with Hearsay. It requires C++17.
//
//   int main(int argc, char** argv) {
//     hearsay::Game game{"lantern", "1"};
//     game.function("luck", {}, "How lucky the player is.",
//                   [](const hearsay::game::Context& here) { return here.get("$luck").number(); });
//     return hearsay::run(argc, argv, game);
//   }
//
// A game's code is part of the simulation. To keep saving and replay correct, it must store all its
// state in script variables, get random numbers and time from the Context, and use nothing else.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace hearsay {
namespace sim {
class ScriptTransaction;
}

namespace game {

// A script value: a boolean, a number or a string. Each accessor converts the value as scripts do.
class Value {
 public:
  Value(bool flag) : held_{flag} {}
  Value(double number) : held_{static_cast<float>(number)}, precise_number_{number} {}
  // NOLINTNEXTLINE(modernize-use-constraints): this header also compiles as C++17.
  template <class Integer, std::enable_if_t<std::is_integral_v<Integer>, int> = 0>
  Value(Integer number) : Value{static_cast<double>(number)} {}
  Value(std::string text) : held_{std::move(text)} {}
  Value(const char* text) : held_{std::string{text}} {}

  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string text() const;

  // The numeric conversions. Each returns 0 for a non-numeric string. `number` rounds to a float.
  // `to_double` and `to_integer` are exact for integers up to 2^53, and `to_integer` truncates
  // towards zero.
  [[nodiscard]] float number() const;
  [[nodiscard]] double to_double() const;
  [[nodiscard]] std::int64_t to_integer() const;

  [[nodiscard]] const std::variant<bool, float, std::string>& held() const { return held_; }

 private:
  std::variant<bool, float, std::string> held_;
  double precise_number_ = 0;  // The unrounded number, if `held_` is a float.
};

// Returns `phrase` with `values` attached as format arguments. The arguments replace the
// placeholders {0}, {1}, ... after `phrase` is translated into each player's language.
std::string with_values(std::string phrase, const std::vector<Value>& values);

// The interface to the world state during one step. A step is atomic: if the callback calls
// `refuse` or throws, all of the step's changes are rolled back. A `Context` is valid only during
// the callback that receives it.
class Context {
 public:
  explicit Context(sim::ScriptTransaction& scene) : scene_{scene} {}

  // Returns the player's name, or an empty string if the step has no player, as in an NPC's
  // routine.
  [[nodiscard]] std::string player() const;

  // Returns the name of the entity that is being used or whose script is running, or an empty
  // string if there is none.
  [[nodiscard]] std::string thing() const;

  // Returns the setting `name` of the entity that `thing` names. The step fails if there is no
  // entity, or if its class has no such setting.
  [[nodiscard]] Value setting(std::string_view name) const;

  // Returns the value of `variable`. `$name` is per player, `$world_name` is global, and a name
  // without `$` is per player and entity. A variable that was never set has the value that a script
  // declares, or else is an empty string.
  [[nodiscard]] Value get(std::string_view variable) const;

  // Calls the script function `function` and returns its result, as in ask("has", {"flour", 2}). A
  // random function fails the step.
  [[nodiscard]] Value ask(std::string_view function,
                          const std::vector<Value>& arguments = {}) const;

  // Returns the time in seconds on the world clock, which does not advance while the server is
  // stopped.
  [[nodiscard]] double seconds() const;

  [[nodiscard]] int players_connected() const;

  // Assigns `value` to `variable`, which is named as for `get`. The step fails if `variable` is not
  // global and there is no player.
  void set(std::string_view variable, const Value& value);

  // Runs the script command `command`, which must not require a conversation, as in run("give",
  // {"coins", 5}). If `command` is one of the world's cues, the cue is sent to the player's client
  // with `arguments`.
  void run(std::string_view command, const std::vector<Value>& arguments = {});

  // Returns a random integer from 1 to `sides`, from the player's RNG, or from a deterministically
  // seeded RNG if the step has no player. The step fails if `sides` is less than 1.
  int roll(int sides);

  // Rolls back the step and sends `reason` to the player, as the rejection reason during an
  // interaction and as a chat message otherwise. A default message replaces an empty or invalid
  // `reason`.
  [[noreturn]] static void refuse(std::string reason);

 private:
  sim::ScriptTransaction& scene_;
};

// The type of a parameter or setting. `item` and the later types are strings that name a
// definition, and the checker verifies that the world has that definition.
enum class Type : std::uint8_t {
  flag,    // The C++ type is bool.
  number,  // The C++ type is float, or double, which is exact for integers up to 2^53.
  count,   // A positive integer. The C++ type is int, float or double.
  text,    // The C++ type of this and all later types is std::string.
  phrase,  // Player-visible text, which is translated.
  item,
  thing,
  npc,
  place,
  quest,
  event,
  sound,
};

struct Parameter {
  std::string name;
  Type type = Type::text;
};

// A custom property of an object in Tiled.
struct Setting {
  std::string name;
  Type type = Type::text;
  // The default value, as written in Tiled. An empty string means false, 0 or "", depending on
  // `type`.
  std::string usual;
  std::string summary;
  // If true, every client receives the value in the entity's `landmarks` entry.
  bool is_for_client = false;
};

// An entity class, which is an object class in Tiled. In addition to `settings`, it has the
// settings that are common to all usable entities or to all zones.
struct Kind {
  std::string name;
  std::string summary;
  // The verb in the interaction prompt. If `verb` is empty, the entity is a zone, and `act` runs
  // when a player enters the zone.
  std::string verb;
  std::vector<Setting> settings;
  std::function<void(Context&)> act;
};

// A game event that is passed to a listener. Any string member may be empty.
struct Event {
  std::string type;
  std::string item;
  int count = 1;
  std::string npc;
  std::string quest;
  std::string place;
};

// The names of the built-in event types, which need no declaration in a world. In an action point
// event, `Event::place` is the name of the action point.
inline constexpr const char* player_joined = "player_joined";
inline constexpr const char* player_leaving = "player_leaving";
inline constexpr const char* point_assigned = "point_assigned";
inline constexpr const char* point_in_use = "point_in_use";
inline constexpr const char* point_being_left = "point_being_left";
inline constexpr const char* point_left = "point_left";
inline constexpr const char* point_forced_off = "point_forced_off";

// A callback, `hear`, for the events of one `type`.
struct Listener {
  std::string type;
  std::function<void(Context&, const Event&)> hear;
};

// A script command or function. `parameters` is its declaration; `takes`, `gives` and `may_change`
// are deduced from the signature of its C++ callback.
struct Callable {
  std::string name;
  std::vector<Parameter> parameters;
  std::string summary;
  bool is_command = true;

  std::vector<Type> takes;
  std::optional<Type> gives;
  bool may_change = false;
  std::function<Value(Context&, const std::vector<Value>&)> run;
};

namespace detail {

template <class T>
constexpr Type type_of() {
  static_assert(std::is_constructible_v<Value, T>, "use bool, int, float, double or std::string");
  if constexpr (std::is_same_v<T, bool>) {
    return Type::flag;
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::is_integral_v<T> ? Type::count : Type::number;
  } else {
    return Type::text;
  }
}

template <class T>
auto read_as(const Value& value) {
  if constexpr (type_of<T>() == Type::flag) {
    return value.flag();
  } else if constexpr (type_of<T>() == Type::text) {
    return value.text();
  } else {
    return static_cast<T>(value.to_double());
  }
}

template <class Result, class Here, class... Arguments, std::size_t... Index>
Value call(const std::function<Result(Here&, Arguments...)>& code, Context& here,
           [[maybe_unused]] const std::vector<Value>& values,
           std::index_sequence<Index...> /*all*/) {
  if constexpr (std::is_void_v<Result>) {
    code(here, read_as<std::decay_t<Arguments>>(values[Index])...);
    return false;
  } else {
    return code(here, read_as<std::decay_t<Arguments>>(values[Index])...);
  }
}

template <class Result, class Here, class... Arguments>
Callable with_code(Callable callable, std::function<Result(Here&, Arguments...)> code) {
  callable.takes = {type_of<std::decay_t<Arguments>>()...};
  callable.may_change = !std::is_const_v<Here>;
  if constexpr (!std::is_void_v<Result>) {
    callable.gives = type_of<std::decay_t<Result>>();
  }
  callable.run = [code = std::move(code)](Context& here, const std::vector<Value>& values) {
    return call(code, here, values, std::index_sequence_for<Arguments...>{});
  };
  return callable;
}

}  // namespace detail
}  // namespace game

// The commands, functions, entity classes and listeners that a game adds to the server. A `Game` is
// passed to `hearsay::run`.
class Game {
 public:
  // Creates a game with `name` and `version`. Change `version` whenever the same inputs would
  // produce a different result; recordings made by other versions are then compared by transcript.
  Game(std::string name, std::string version) : parts_{std::move(name), std::move(version)} {}

  // Registers the script command `name`. `code` takes a Context& and one argument for each of
  // `parameters`, and returns void.
  template <class Code>
  void command(std::string name, std::vector<game::Parameter> parameters, std::string summary,
               Code code) {
    add({std::move(name), std::move(parameters), std::move(summary), true}, std::move(code));
  }

  // Registers the script function `name`. `code` takes a const Context& and one argument for each
  // of `parameters`, and returns a value.
  template <class Code>
  void function(std::string name, std::vector<game::Parameter> parameters, std::string summary,
                Code code) {
    add({std::move(name), std::move(parameters), std::move(summary), false}, std::move(code));
  }

  // Registers an entity class.
  void kind(game::Kind kind) { parts_.kinds.push_back(std::move(kind)); }

  // Registers the callback `hear` for events of `type`. The callback runs in a separate step after
  // the step that raised the event, and both steps are saved together.
  void listen(std::string type, std::function<void(game::Context&, const game::Event&)> hear) {
    parts_.listeners.push_back({std::move(type), std::move(hear)});
  }

  // Declares to the checker that the game's code may run `command` with `first_argument`, as in
  // may_run("give", "trout").
  void may_run(std::string command, std::string first_argument) {
    parts_.calls.emplace_back(std::move(command), std::move(first_argument));
  }

  // Adds `phrase`, which the game's code displays to players, to the string tables for translators.
  void may_say(std::string phrase) { parts_.phrases.push_back(std::move(phrase)); }

  struct Parts {
    std::string name;
    std::string version;
    std::vector<game::Callable> callables;
    std::vector<game::Kind> kinds;
    std::vector<game::Listener> listeners;
    std::vector<std::pair<std::string, std::string>> calls;
    std::vector<std::string> phrases;
  };
  [[nodiscard]] const Parts& parts() const { return parts_; }

 private:
  template <class Code>
  void add(game::Callable callable, Code code) {
    parts_.callables.push_back(
        game::detail::with_code(std::move(callable), std::function{std::move(code)}));
  }

  Parts parts_;
};

// Runs the `hearsay` command line, extended by `game`. Must be called at most once. Returns the
// process exit code, which is 1 if `game` is invalid, for example because of a duplicate name.
int run(int argc, char** argv, const Game& game);

}  // namespace hearsay
