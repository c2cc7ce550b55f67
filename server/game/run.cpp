// Converts a game's commands, functions, entity classes and listeners to entries in the
// simulation's tables.

#include "server/app/run.h"

#include <fmt/format.h>
#include <hearsay/game.h>

#include "server/game/validation.h"
#include "server/game/values.h"
#include "server/sim/chat/chat.h"
#include "server/sim/scripting/extension.h"

namespace hearsay {
namespace game {
namespace {

constexpr sim::ListenerEventNames listener_event_names{
    player_joined,
    player_leaving,
    {point_assigned, point_in_use, point_being_left, point_left, point_forced_off}};

// The maximum depth of nested calls into game code, which can be recursive. A deeper call fails the
// step.
constexpr int max_game_call_depth = 32;

script::Type to_script_type(Type type) {
  using enum script::Type;
  return std::array{boolean, number, count,         text,  phrase,         item,
                    entity,  npc,    entity_or_map, quest, recorded_event, sound}
      .at(std::to_underlying(type));
}

// Calls `callback`, and converts any thrown exception to an error result. `name` identifies the
// callback in the error message.
sim::CommandResult call_game_code(sim::ScriptTransaction& transaction, std::string_view name,
                                  const std::function<Value(Context&)>& callback) {
  const auto make_failure = [&](std::string_view reason) {
    return script::make_script_error(
        fmt::format("in the game's {}, {}", quote_string(name), reason));
  };
  if (transaction.game_call_depth == max_game_call_depth) {
    return make_failure(fmt::format("the call depth exceeds the limit of {}", max_game_call_depth));
  }

  sim::CommandResult result;
  ++transaction.game_call_depth;
  try {
    Context game_context{transaction};
    result = to_checked_script_value(callback(game_context));
  } catch (const script::ScriptError& script_error) {
    const bool needs_error_context =
        script_error.kind == script::ScriptError::Kind::failed && transaction.game_call_depth == 1;
    result =
        needs_error_context ? make_failure(script_error.reason) : std::unexpected{script_error};
  } catch (const std::exception& error) {
    result = make_failure(quote_string(error.what()) + " was thrown");
  } catch (...) {
    result = make_failure("an exception of unknown type was thrown");
  }
  --transaction.game_call_depth;
  return result;
}

sim::ScriptStatus run_game_step(sim::ScriptTransaction& transaction, std::string_view name,
                                const std::function<void(Context&)>& callback) {
  const sim::CommandResult result = call_game_code(transaction, name, [&](Context& game_context) {
    callback(game_context);
    return true;
  });
  return result ? sim::ScriptStatus{} : std::unexpected{result.error()};
}

sim::Command to_sim_command(const Callable& callable) {
  script::Signature signature{
      .name = callable.name, .summary = callable.summary, .trait = script::Trait::opaque};
  for (const auto& [name, type] : callable.parameters) {
    signature.parameters.push_back({name, to_script_type(type)});
  }
  if (const auto return_type = callable.gives) {
    signature.result = to_script_type(return_type == Type::count ? Type::number : *return_type);
  }

  return {signature, [&callable](sim::ScriptTransaction& transaction, script::Arguments arguments) {
            std::vector<Value> values;
            std::ranges::transform(arguments.values, std::back_inserter(values), to_game_value);
            return call_game_code(transaction, callable.name, [&](Context& game_context) {
              return callable.run(game_context, values);
            });
          }};
}

sim::PropertyDefinition to_property_definition(const Setting& property_definition) {
  using enum sim::PropertyType;
  constexpr std::array property_types{boolean, decimal, integer, string, multiline_text};
  const bool is_reference = property_definition.type > Type::phrase;
  return {.name = property_definition.name,
          .type = is_reference ? string
                               : property_types.at(std::to_underlying(property_definition.type)),
          .default_value = property_definition.usual,
          .summary = property_definition.summary,
          .reference_type = to_script_type(property_definition.type),
          .min_value = property_definition.type == Type::count ? 1 : -max_setting_value,
          .max_value = max_setting_value,
          .is_client_visible = property_definition.is_for_client};
}

sim::EntityClass to_entity_class(const Kind& entity_class) {
  std::vector<sim::PropertyDefinition> settings(entity_class.settings.size());
  std::ranges::transform(entity_class.settings, settings.begin(), to_property_definition);

  const auto use_entity = [&entity_class](sim::ScriptTransaction& transaction,
                                          EntityId /*id*/) -> sim::ScriptStatus {
    sim::ScriptStatus status = run_game_step(transaction, entity_class.name, entity_class.act);
    if (!status && status.error().kind == script::ScriptError::Kind::failed) {
      transaction.context.output.warnings.push_back(status.error().reason);
      return sim::make_retryable_error(phrase::action_unavailable);
    }
    return status;
  };
  if (!entity_class.verb.empty()) {
    settings.push_back(sim::make_verb_property(entity_class.verb));
    return {.name = entity_class.name,
            .summary = entity_class.summary,
            .properties = sim::make_usable_properties(std::move(settings)),
            .on_use = use_entity};
  }

  return {
      .name = entity_class.name,
      .summary = entity_class.summary,
      .role = sim::EntityRole::zone,
      .properties = sim::make_zone_properties(std::move(settings)),
      .on_enter = [use_entity](const sim::StepContext& context, Player& player, EntityId id) {
        const ActiveConversation conversation{{context.content.entities[id].name}};
        if (const sim::IntentResult result = sim::run_transaction(
                context, player,
                [&](sim::ScriptTransaction& transaction) { return use_entity(transaction, id); },
                conversation);
            !result) {
          sim::send_system_message(context, player, result.error());
        }
      }};
}

sim::Listener to_sim_listener(const Listener& listener) {
  return {listener.type,
          [&listener](sim::ScriptTransaction& transaction, const EventRecord& event_record) {
            const Event event{event_record.type, event_record.item,  event_record.count,
                              event_record.npc,  event_record.quest, event_record.location_name};
            return run_game_step(
                transaction, "listener for " + listener.type,
                [&](Context& game_context) { listener.hear(game_context, event); });
          }};
}

// Converts `game` to a `sim::Extension`. The result references the strings and callbacks of `game`,
// and must not outlive `game`.
sim::Extension make_extension(const Game::Parts& game) {
  sim::Extension extension{.name = game.name,
                           .version = game.version,
                           .event_names = listener_event_names,
                           .declared_calls = game.calls,
                           .phrases = game.phrases};
  std::ranges::transform(game.callables, std::back_inserter(extension.commands), to_sim_command);
  std::ranges::transform(game.kinds, std::back_inserter(extension.entity_classes), to_entity_class);
  std::ranges::transform(game.listeners, std::back_inserter(extension.listeners), to_sim_listener);
  return extension;
}

}  // namespace
}  // namespace game

int run(int argc, char** argv, const Game& game) {
  const std::vector<std::string> errors = game::validate_game(game.parts());
  for (const std::string& error : errors) {
    fmt::print(stderr, "error: {}\n", error);
  }
  if (!errors.empty()) {
    return 1;
  }

  sim::install_extension(game::make_extension(game.parts()));
  return app::run_command_line(argc, argv);
}

}  // namespace hearsay
