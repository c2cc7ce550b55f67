#include "server/playtest/scenario_runner.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "client/play/report.h"
#include "server/model/calendar.h"
#include "server/playtest/compound_commands.h"
#include "server/playtest/expectation.h"
#include "server/playtest/script_query.h"
#include "server/script/program/calls.h"
#include "server/script/program/numbers.h"
#include "server/script/program/values.h"
#include "server/sim/entities/state.h"
#include "server/sim/party/party.h"
#include "shared/core/strings.h"

namespace hearsay::playtest {
namespace {

using play::make_failure;
using play::Result;

constexpr double max_wait_seconds = 86'400;

// Splits `line` into its first word, in lower case, and the remaining text.
std::pair<std::string, std::string_view> split_keyword(std::string_view line) {
  const auto [keyword, remainder] = split_first_word(line);
  return {to_lower_case(keyword), remainder};
}

// Returns the duration until `time_text`, or nullopt if `time_text` is invalid. "21:30" means the
// next occurrence of that time. "day 2 21:30" is absolute, and yields zero if it is in the past.
std::optional<Ticks> compute_time_until(std::string_view time_text, const Rules& rules,
                                        WorldClock clock) {
  const std::vector<std::string_view> tokens = split_string(time_text, " \t:");
  const bool has_day = tokens.size() == 4 && to_lower_case(tokens[0]) == "day";
  if (!has_day && tokens.size() != 2) {
    return std::nullopt;
  }

  const double day = has_day ? parse_number(tokens[1]).value_or(0)
                             : static_cast<double>(get_day_number(rules, clock));
  const double hour = parse_number(tokens[tokens.size() - 2]).value_or(-1);
  const double minute = parse_number(tokens.back()).value_or(-1);
  if (day < 1 || day > 1e6 || hour < 0 || hour >= hours_per_day || minute < 0 ||
      minute >= minutes_per_hour) {
    return std::nullopt;
  }

  const auto minutes =
      static_cast<std::int64_t>(((day - 1) * minutes_per_day) + (hour * minutes_per_hour) + minute);
  const Ticks remaining_time =
      get_minute_start(rules, minutes) - get_time_since_first_midnight(rules, clock);
  return has_day ? std::max(remaining_time, Ticks{})
                 : (remaining_time + rules.day_length) % rules.day_length;
}

// Parses a duration on the world clock, such as "3 hours". Returns nullopt if `text` is invalid.
std::optional<Ticks> parse_world_duration(std::string_view text, const Rules& rules) {
  const auto [number, unit] = split_first_word(text);
  const double count = parse_number(number).value_or(-1);
  for (const auto& [name, minutes] :
       {std::pair{"minute", 1}, {"hour", minutes_per_hour}, {"day", minutes_per_day}}) {
    if (count >= 0 && count < 1e6 &&
        (to_lower_case(unit) == name || to_lower_case(unit) == name + std::string{"s"})) {
      return std::chrono::round<Ticks>(rules.day_length * count * minutes / minutes_per_day);
    }
  }
  return std::nullopt;
}

// Parses `token` as a Yarn literal, except that an unquoted word is also a string.
Value parse_value_literal(std::string_view token) {
  if (const auto number = parse_number(token).and_then(script::to_script_number)) {
    return *number;
  }
  return token == "true" || token == "false" ? Value{token == "true"} : Value{std::string{token}};
}

}  // namespace

ScenarioRunner::ScenarioRunner(std::shared_ptr<const Content> content, std::uint64_t seed,
                               const std::optional<InitialState>& initial_state)
    : server_{std::move(content),
              {.seed = initial_state ? initial_state->world.seed : seed},
              {.step = std::bind_front(&ScenarioRunner::step_and_transcribe, this)}} {
  if (initial_state) {
    server_.restore_state(initial_state->world, initial_state->characters);
  }
}

void ScenarioRunner::step_and_transcribe(World& world, const Content& content,
                                         std::span<const Input> inputs, Output& out) {
  if (!transcriber_) {
    transcriber_.emplace(world);
  }
  sim::step(world, content, inputs, out);
  std::ranges::move(transcriber_->transcribe_batch(content, world, inputs, out),
                    std::back_inserter(transcript_));
  std::ranges::move(std::exchange(out.warnings, {}), std::back_inserter(warnings_));
}

Result ScenarioRunner::run_line(const std::string& player, std::string_view line) {
  const auto [keyword, arguments] = split_keyword(line);
  if (keyword == "expect") {
    return run_expect_command(player, arguments);
  }

  cached_views_.clear();
  if (player.empty()) {
    return line.starts_with("<<") ? run_script_command(AccountId::world, line)
                                  : run_world_command(keyword, arguments);
  }
  const Result join_result = join_player(player);
  return join_result ? run_player_command(player, line) : join_result;
}

client::WorldConnection* ScenarioRunner::find_connection(const std::string& player) {
  return clients_.contains(player) ? clients_[player]->client.get_connection() : nullptr;
}

Result ScenarioRunner::run_world_command(std::string_view keyword, std::string_view arguments) {
  if (keyword == "wait" || keyword == "skip") {
    return keyword == "wait" ? run_wait_command(arguments) : run_skip_command(arguments);
  }
  if ((keyword == "restart" || keyword == "crash") && arguments.empty()) {
    return restart_server(keyword == "restart");
  }
  return make_failure(
      "begin with a player's name and a colon, or write wait, skip, restart, crash, expect or a "
      "<<command>>");
}

Result ScenarioRunner::run_player_command(const std::string& player, std::string_view line) {
  const auto [keyword, arguments] = split_keyword(line);
  play::CommandRunner& command_runner = clients_.at(player)->command_runner;
  if (line.starts_with("<<")) {
    return run_script_command(get_world().find_player(player)->get_account_id(), line);
  }
  if (keyword == "defeat") {
    return run_defeat_command(player, arguments);
  }

  const std::map<std::string, std::function<Result()>> nullary_commands{
      {"join", [] { return Result{}; }},
      {"quit",
       [&] {
         server_.remove_player(*clients_.extract(player).mapped());
         return synchronize_clients();
       }},
      {"read", [&] { return advance_to_choice(command_runner); }},
      {"finish", [&] { return finish_conversation(command_runner); }}};
  if (const auto command = nullary_commands.find(keyword); command != nullary_commands.end()) {
    return arguments.empty() ? command->second() : make_failure("Write: " + keyword);
  }
  return command_runner.run_command(line);
}

Result ScenarioRunner::join_player(const std::string& player) {
  if (!clients_.contains(player)) {
    clients_[player] = &server_.add_player(player);
    clients_[player]->command_runner.locate_entity =
        std::bind_front(&ScenarioRunner::find_npc_position, this, player);
  }
  return clients_[player]->command_runner.wait_until_joined();
}

// Runs the `defeat` command for `player`. `arguments` has the form "NAME" or "NAME with PLAYER,
// PLAYER".
Result ScenarioRunner::run_defeat_command(const std::string& player, std::string_view arguments) {
  constexpr std::string_view separator = " with ";
  std::size_t name_end = arguments.find(separator);
  while (name_end != std::string_view::npos &&
         !find_by_name(get_content().entities, arguments.substr(0, name_end))) {
    name_end = arguments.find(separator, name_end + 1);
  }
  const std::string hostile{arguments.substr(0, name_end)};
  std::vector<std::string_view> names{player};
  if (name_end != std::string_view::npos) {
    std::ranges::copy(script::split_quoted(arguments.substr(name_end + separator.size()), ", \t"),
                      std::back_inserter(names));
  }

  const auto id = find_by_name(get_content().entities, hostile);
  const std::optional<BodyId> body = id ? get_content().entities[*id].body : std::nullopt;
  std::vector<Combatant> combatants;
  for (const std::string_view listed_name : names) {
    const std::string name{listed_name};
    if (!clients_.contains(name)) {
      return make_failure(fmt::format("The player {} has not joined.", quote_string(name)));
    }
    combatants.push_back({name, &clients_.at(name)->command_runner, [this, name, body] {
                            const Player* combatant = get_world().find_player(name);
                            return body && combatant != nullptr &&
                                   combatant->party_state.enemies.contains(*body);
                          }});
  }
  return defeat_hostile(combatants, hostile);
}

Result ScenarioRunner::wait_for_respawn(std::string_view name) {
  const auto id = find_by_name(get_content().entities, name);
  if (!id || !get_content().entities[*id].properties.get_flag("hostile")) {
    return make_failure(fmt::format("No hostile NPC is named {}.", quote_string(name)));
  }

  const EntityDefinition& hostile = get_content().entities[*id];
  const auto has_reset_timer = [&](EntityId entity) {
    return sim::get_shared_entity_state(get_world(), get_content().entities[entity])
        .reset_tick.has_value();
  };
  const Ticks deadline =
      get_world().now + std::chrono::round<Ticks>(std::chrono::duration<double>{max_wait_seconds});
  while (!sim::is_enabled(hostile, sim::get_shared_entity_state(get_world(), hostile))) {
    const bool is_scheduled =
        has_reset_timer(*id) || (hostile.puzzle && has_reset_timer(*hostile.puzzle));
    if (!is_scheduled || get_world().now > deadline) {
      return make_failure(fmt::format("{} does not respawn.", quote_string(name)));
    }
    server_.advance_time(Ticks{1});
  }
  return synchronize_clients();
}

Result ScenarioRunner::restart_server(bool is_graceful) {
  if (is_graceful) {
    server_.stop_server();
  }
  server_.restart_server();
  return synchronize_clients();
}

Result ScenarioRunner::run_wait_command(std::string_view arguments) {
  const auto [keyword, time_text] = split_keyword(arguments);
  if (keyword == "for") {
    return wait_for_respawn(time_text);
  }
  const auto time_to_target =
      keyword == "until"
          ? compute_time_until(time_text, get_content().rules, get_world().saved_world.clock)
          : std::nullopt;
  const double seconds = time_to_target ? std::chrono::duration<double>{*time_to_target}.count()
                                        : parse_number(arguments).value_or(-1);
  if (seconds < 0 || seconds > max_wait_seconds) {
    return make_failure(
        fmt::format("write: wait SECONDS, up to {}, or wait until 21:30", max_wait_seconds));
  }

  server_.advance_time(std::chrono::round<Time>(std::chrono::duration<double>{seconds}));
  return synchronize_clients();
}

Result ScenarioRunner::run_skip_command(std::string_view arguments) {
  const auto [keyword, time_text] = split_keyword(arguments);
  const auto ticks = keyword == "to" ? compute_time_until(time_text, get_content().rules,
                                                          get_world().saved_world.clock)
                                     : parse_world_duration(arguments, get_content().rules);
  if (!ticks || *ticks > max_clock_advance) {
    return make_failure("write: skip 3 hours, skip 2 days or skip to 21:30");
  }

  server_.skip_time(*ticks);
  return synchronize_clients();
}

Result ScenarioRunner::run_script_command(AccountId account, std::string_view command) {
  const std::vector<std::string_view> tokens = script::split_quoted(
      command.ends_with(">>") ? command.substr(2, command.size() - 4) : "", " \t");
  if (tokens.empty()) {
    return make_failure("write a command as <<give coins 5>>");
  }

  RunCommand input{account, std::string{tokens[0]}};
  if (input.command == "set") {
    const script::Scope scope = script::get_variable_scope(tokens.size() == 4 ? tokens[1] : "");
    const bool is_accessible = scope == script::Scope::world ||
                               (scope == script::Scope::player && account != AccountId::world);
    if (!is_accessible || (tokens[2] != "to" && tokens[2] != "=")) {
      return make_failure(
          "write this as <<set $name to VALUE>>, after a player's name unless it is the world's");
    }
    input.arguments = {std::string{tokens[1]}, parse_value_literal(tokens[3])};
  } else {
    std::ranges::transform(tokens | std::views::drop(1), std::back_inserter(input.arguments),
                           [](std::string_view token) { return std::string{token}; });
  }

  server_.submit_input(std::move(input));
  return synchronize_clients();
}

Result ScenarioRunner::run_expect_command(const std::string& player, std::string_view expectation) {
  if (!player.empty() && !cached_views_.contains(player)) {
    const Result join_result = join_player(player);
    if (Result look_result =
            join_result ? clients_[player]->command_runner.run_command("look") : join_result;
        !look_result) {
      return look_result;
    }
    cached_views_[player] = play::build_report(clients_[player]->client, {});
  }

  Json::Value view = player.empty() ? Json::objectValue : cached_views_[player];
  const auto add_variable = [&](const std::string& name, const Value& value) {
    view[name] =
        std::visit([](const auto& alternative) { return Json::Value{alternative}; }, value);
  };
  for (const script::Variable& variable : get_content().program.variables) {
    if (!variable.formula) {
      add_variable(variable.name, variable.initial_value);
    }
  }
  const Player* owner = get_world().find_player(player);
  for (const Variables& variables : {get_world().saved_world.variables,
                                     owner != nullptr ? owner->character.variables : Variables{}}) {
    for (const auto& [name, value] : variables) {
      add_variable(name, value);
    }
  }
  if (const std::string_view field = get_expectation_field(expectation);
      is_script_query(field, get_content())) {
    const auto value = evaluate_script_query(field, get_world(), get_content(), player);
    if (!value) {
      return make_failure(value.error());
    }
    view[std::string{field}] = *value;
  }
  return check_expectation(expectation, view, get_content());
}

// Advances time until every client is in the world and has received all updates.
Result ScenarioRunner::synchronize_clients() {
  server_.advance_time(Ticks{1});
  for (const auto& [name, client] : clients_) {
    if (Result look_result = client->command_runner.run_command("look"); !look_result) {
      return look_result;
    }
  }
  return {};
}

// Returns the position of the NPC `entity_name` on the map of `player`, or nullopt. Uses the
// server's state, so that `player` can walk to an NPC that is out of view.
std::optional<Point> ScenarioRunner::find_npc_position(const std::string& player,
                                                       const std::string& entity_name) const {
  const auto id = find_by_name(get_content().entities, entity_name);
  const Player* requesting_player = get_world().find_player(player);
  if (!id || !get_content().entities[*id].body || requesting_player == nullptr ||
      sim::find_companion_by_entity(*requesting_player, entity_name) != nullptr) {
    return std::nullopt;
  }

  const Body& body = get_world().bodies[get_content().entities[*id].body.value()];
  return body.map == get_world().bodies[requesting_player->body].map ? std::optional{body.position}
                                                                     : std::nullopt;
}

}  // namespace hearsay::playtest
