#include "server/game/validation.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "server/game/values.h"
#include "server/script/program/calls.h"
#include "server/sim/entities/entity_class.h"
#include "server/sim/scripting/commands.h"
#include "shared/core/strings.h"

namespace hearsay::game {
namespace {

using NameSet = std::set<std::string_view>;

bool is_identifier(std::string_view name) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  return !name.empty() && name.size() <= max_name_bytes && letters.contains(name.front()) &&
         name.find_first_not_of(fmt::format("{}0123456789_", letters)) == std::string_view::npos;
}

const char* describe_cpp_type(Type type) {
  constexpr std::array names{"a bool", "a float or a double", "an int", "a std::string"};
  return names.at(std::to_underlying(std::min(type, Type::text)));
}

bool is_compatible_type(Type actual_type, Type declared_type) {
  return actual_type == std::min(declared_type, Type::text) ||
         (actual_type == Type::number && declared_type == Type::count);
}

bool has_valid_default(const Setting& property_definition) {
  const auto number = parse_number(property_definition.usual);
  switch (property_definition.type) {
    case Type::flag:
      return property_definition.usual == "true" || property_definition.usual == "false";
    case Type::number:
      return number && std::abs(*number) <= max_setting_value;
    case Type::count:
      return parse_integer(property_definition.usual) > 0 && number <= max_setting_value;
    case Type::phrase:
      return is_valid_text(property_definition.usual) &&
             trim_whitespace(property_definition.usual) == property_definition.usual;
    default:
      return property_definition.usual.size() <= max_name_bytes &&
             is_printable(property_definition.usual) &&
             trim_whitespace(property_definition.usual) == property_definition.usual;
  }
}

class GameValidator {
 public:
  GameValidator() {
    for (const script::Signature& signature : sim::get_command_signatures()) {
      callable_names_.insert(signature.name);
    }
    callable_names_.insert(script::reserved_words.begin(), script::reserved_words.end());
    callable_names_.insert(script::moods.begin(), script::moods.end());
    for (const sim::EntityClass& entity_class : sim::get_entity_classes()) {
      class_names_.insert(entity_class.name);
    }
  }

  void validate(const Callable& callable) {
    subject_ = fmt::format("the {} {}", callable.is_command ? "command" : "function",
                           quote_string(callable.name));
    reserve_name(callable.name, callable_names_);
    expect_true(!callable.is_command || !callable.gives,
                "returns a value, so it must be a function");
    expect_true(callable.is_command || callable.gives, "returns void, so it must be a command");
    expect_true(callable.is_command || !callable.may_change,
                "must take a const Context&, because a condition may call it at any time");
    if (!expect_true(callable.takes.size() == callable.parameters.size(),
                     fmt::format("declares {} parameters, but its code takes {}",
                                 callable.parameters.size(), callable.takes.size()))) {
      return;
    }

    for (std::size_t index = 0; const Parameter& parameter : callable.parameters) {
      const Type actual_type = callable.takes[index++];
      expect_true(is_compatible_type(actual_type, parameter.type),
                  fmt::format("takes {} as {}, but its declared type requires {}", parameter.name,
                              describe_cpp_type(actual_type), describe_cpp_type(parameter.type)));
    }
  }

  void validate(const Kind& entity_class) {
    const std::string class_description = subject_ = "the kind " + quote_string(entity_class.name);
    reserve_name(entity_class.name, class_names_);
    expect_true(entity_class.act != nullptr, "has no code");
    expect_true(entity_class.verb.empty() || has_valid_default({.usual = entity_class.verb}),
                "has a verb that is not valid display text");

    NameSet settings;
    for (const sim::PropertyDefinition& property_definition : sim::make_usable_properties({})) {
      settings.insert(property_definition.name);
    }
    settings.insert(sim::reserved_property_names.begin(), sim::reserved_property_names.end());
    for (const Setting& property_definition : entity_class.settings) {
      subject_ = fmt::format("the setting {} of {}", quote_string(property_definition.name),
                             class_description);
      reserve_name(property_definition.name, settings);
      expect_true(
          property_definition.usual.empty() || has_valid_default(property_definition),
          "has a default that is invalid for its type: " + quote_string(property_definition.usual));
    }
  }

  void validate(const Listener& listener) {
    subject_ = "the listener for " + quote_string(listener.type);
    expect_true(listener.hear != nullptr, "has no code");
  }

  void validate_calls(const Game::Parts& game) {
    for (const auto& [command, argument] : game.calls) {
      subject_ = "may_run of " + quote_string(command);
      expect_true(callable_names_.contains(command), "names no command");
    }
  }

  void validate_name(const Game::Parts& game) {
    subject_ = "the game " + quote_string(game.name);
    expect_true(!game.name.empty() && is_printable(game.name + game.version),
                "needs a printable name and version");
  }

  std::vector<std::string> errors;

 private:
  bool expect_true(bool condition, std::string_view failure_message) {
    if (!condition) {
      errors.push_back(fmt::format("{} {}", subject_, failure_message));
    }
    return condition;
  }

  void reserve_name(std::string_view name, NameSet& used_names) {
    expect_true(is_identifier(name), "needs a name of letters, digits and _, with a letter first");
    expect_true(used_names.insert(name).second, "has a name that is taken");
  }

  std::string subject_;
  NameSet callable_names_;
  NameSet class_names_;
};

}  // namespace

std::vector<std::string> validate_game(const Game::Parts& game) {
  GameValidator validator;
  const auto validate_element = [&](const auto& element) { validator.validate(element); };
  validator.validate_name(game);
  std::ranges::for_each(game.callables, validate_element);
  std::ranges::for_each(game.kinds, validate_element);
  std::ranges::for_each(game.listeners, validate_element);
  validator.validate_calls(game);
  return std::move(validator.errors);
}

}  // namespace hearsay::game
