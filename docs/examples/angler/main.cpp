#include <hearsay/game.h>

using hearsay::game::Context;
using hearsay::game::Event;
using hearsay::game::Type;

namespace {

int skill(const Context& here) {
  return 1 + static_cast<int>(here.get("$practice").number() / 5);
}

void practise(Context& here, int casts) {
  here.set("$practice", here.get("$practice").number() + static_cast<float>(casts));
}

void fish(Context& here) {
  if (!here.ask("has", {"worm", 1}).flag()) {
    Context::refuse("You have no bait.");
  }
  here.run("take", {"worm", 1});
  practise(here, 1);

  const int luck = here.roll(6);
  if (static_cast<float>(luck + skill(here)) > here.setting("depth").number()) {
    here.run("give", {here.setting("fish"), 1});
    here.run("remember_item", {"caught", here.setting("fish"), 1});
  }
}

void count_catch(Context& here, const Event& event) {
  here.set("$world_catch", here.get("$world_catch").number() + static_cast<float>(event.count));
}

}  // namespace

int main(int argc, char** argv) {
  hearsay::Game game{"angler", "1"};
  game.function("skill", {}, "The player's skill at fishing, from 1.", skill);
  game.command("practise", {{"CASTS", Type::count}}, "Counts as that many casts.", practise);
  game.kind({"fishing_spot",
             "A cast takes a worm, and may catch a fish.",
             "Fish",
             {{"fish", Type::item, "trout", "What lives there."},
              {"depth", Type::number, "3", "A die and the player's skill must beat this."}},
             fish});
  game.listen("caught", count_catch);

  game.may_run("give", "trout");
  game.may_run("remember_item", "caught");
  game.may_say("You have no bait.");
  return hearsay::run(argc, argv, game);
}
