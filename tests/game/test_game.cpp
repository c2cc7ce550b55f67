// A game that exercises the whole extension API, with valid and invalid uses. The environment
// variable TEST_GAME sets its version.

#include <cstdlib>
#include <limits>
#include <stdexcept>

#include <hearsay/game.h>

using namespace hearsay::game;

namespace {

void append_to_variable(Context& context, const std::string& variable, const std::string& token) {
  const std::string previous_value = context.get(variable).text();
  context.set(variable, previous_value.empty() ? token : previous_value + ' ' + token);
}

void inject_fault(Context& context, const std::string& fault) {
  context.run("give", {"coins", 1});
  if (fault == "refuse") {
    Context::refuse("Not today.");
  } else if (fault == "throw") {
    throw std::runtime_error{"snapped"};
  } else if (fault == "throw_int") {
    throw 7;  // NOLINT(misc-throw-by-value-catch-by-reference)
  } else if (fault == "infinity") {
    context.set("$x", std::numeric_limits<double>::infinity());
  } else if (fault == "bytes") {
    context.set("$x", "\xff");
  } else if (fault == "type") {
    context.set("$tally", "lots");
  } else if (fault == "recurse") {
    context.run("misbehave", {fault});
  } else if (fault == "dice") {
    context.set("$x", context.ask("dice", {6}));
  } else if (fault == "setting") {
    context.set("$x", context.setting("colour"));
  } else {
    context.run(fault);
  }
}

void add_invalid_registrations(hearsay::Game& game) {
  const auto no_op = [](Context& /*context*/) {};
  game.command("give", {}, "", no_op);
  game.command("jump", {}, "", no_op);
  game.command("twice", {}, "", no_op);
  game.command("two words", {}, "", no_op);
  game.command("short", {{"N", Type::number}}, "", no_op);
  game.command("lossy", {{"N", Type::number}}, "", [](Context& /*context*/, int /*n*/) {});
  game.command("giving", {}, "", [](Context& /*context*/) { return 1; });
  game.function("silent", {}, "", [](const Context& /*context*/) {});
  game.function("meddling", {}, "", [](Context& /*context*/) { return 1; });
  game.kind({"door", "", "Use", {}, no_op});
  game.kind({"idle", "", "Use", {{"range"}, {"hostile"}, {"size", Type::count, "big"}}});
  game.listen("bought", nullptr);
  game.may_run("giv", "flour");
}

void add_listeners(hearsay::Game& game) {
  game.listen(player_joined,
              [](Context& context, const Event&) { append_to_variable(context, "$log", "in"); });
  game.listen(player_leaving,
              [](Context& context, const Event&) { append_to_variable(context, "$log", "out"); });
  game.listen("found", [](Context& context, const Event& event) {
    append_to_variable(context, "$found",
                       context.player() + ':' + event.item + std::to_string(event.count));
  });
  game.listen("echo", [](Context& context, const Event&) { context.run("remember", {"echo"}); });
  for (const char* type :
       {point_assigned, point_in_use, point_being_left, point_left, point_forced_off}) {
    game.listen(type, [](Context& context, const Event& event) {
      append_to_variable(context, "$world_points",
                         event.type + '/' + context.thing() + '/' + event.place);
      context.set("$world_roll", context.roll(1000));
    });
  }
}

}  // namespace

int main(int argc, char** argv) {
  const char* version_override = std::getenv("TEST_GAME");
  const std::string version = version_override != nullptr ? version_override : "1";
  hearsay::Game game{"trial", version};

  game.function("twice", {{"N", Type::number}}, "Doubles it.",
                [](const Context& /*context*/, double number) { return 2 * number; });
  game.function("tally", {}, "",
                [](const Context& context) { return context.get("$tally").number(); });
  game.command("deposit", {{"N", Type::number}}, "", [](Context& context, double amount) {
    context.set("$fund", context.get("$fund").to_integer() + static_cast<std::int64_t>(amount));
  });
  game.function("loudness", {}, "",
                [](const Context& context) { return context.setting("loudness").to_double(); });
  game.command("bump", {}, "",
               [](Context& context) { context.set("$tally", context.ask("tally").number() + 1); });
  game.command("gamble", {{"PRIZE", Type::item}}, "",
               [](Context& context, const std::string& prize) {
                 context.run("give", {prize, context.roll(1000)});
                 context.set("$world_prize", prize);
               });
  game.command("report", {}, "", [](Context& context) {
    context.run("hud", {"crew", context.players_connected()});
    context.run("banner", {with_values("{0} of {1}", {2, "Flour"})});
  });
  game.command("misbehave", {{"HOW"}}, "", inject_fault);

  game.kind({"gong",
             "It counts its strokes.",
             "Strike",
             {{"loudness", Type::number, "1.5", "", true}},
             [](Context& context) {
               context.set("strokes",
                           context.get("strokes").number() + context.setting("loudness").number());
               context.set("$last", context.get("strokes"));
             }});
  game.kind({"bog", "It takes a coin.", "", {{"secret", Type::number, "2"}}, [](Context& context) {
               context.run("take", {"coins", 1});
             }});
  add_listeners(game);
  game.may_run("signal", "rung");
  game.may_say("Not today.");

  if (version == "mistaken") {
    add_invalid_registrations(game);
  }
  return hearsay::run(argc, argv, game);
}
