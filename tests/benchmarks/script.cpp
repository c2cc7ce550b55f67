#include "tests/benchmarks/script.h"

#include "server/playtest/test_plan_host.h"
#include "server/text/localizer.h"
#include "shared/core/clock.h"
#include "tests/harness/directories.h"
#include "tests/harness/simulation.h"

namespace hearsay::bench {
namespace {

// Alternates between the first two options.
class OptionSelector {
 public:
  std::optional<std::uint8_t> select_option(const DialogueView& dialogue_view) {
    if (dialogue_view.text.empty()) {
      throw std::runtime_error{"the story has stopped"};
    }
    return dialogue_view.options.empty()
               ? std::nullopt
               : std::optional{static_cast<std::uint8_t>(choice_count_++ % 2)};
  }

 private:
  int choice_count_ = 0;
};

template <class PlayLine>
double measure_lines_per_second(PlayLine play_line) {
  constexpr int lines_per_clock_read = 1000;

  const Time start = read_clock();
  double line_count = 0;
  for (; read_clock() - start < 3s; line_count += lines_per_clock_read) {
    for (int line = 0; line < lines_per_clock_read; ++line) {
      play_line();
    }
  }
  return line_count / std::chrono::duration<double>{read_clock() - start}.count();
}

double measure_interpreter_rate(const Content& content) {
  const script::NodeId entry = content.program.scripts.at("Start");
  const text::Localizer localizer{content, "ada"};
  playtest::TestPlanHost host{content.program};
  OptionSelector selector;

  ScriptCursor cursor;
  script::resume_script(content.program, entry, cursor, host).value();
  return measure_lines_per_second([&] {
    const auto option =
        selector.select_option(localizer.localize_step(cursor.displayed_step, EntityId{}));
    script::answer_step(content.program, entry, cursor, host, option).value();
  });
}

double measure_simulation_rate(const test::TestWorld& world, const Content& content) {
  const text::Localizer localizer{content, "ada"};
  test::Simulation simulation{world};
  OptionSelector selector;

  Intent intent = Press{"mara", "Talk"};
  return measure_lines_per_second([&] {
    const Output out = simulation.apply_input(PlayerIntent{test::Simulation::account, intent});
    // The first event is a `TranscriptEvent`, so the conversation step is at index 1.
    const ConversationStep& step =
        std::get<UiElementUpdate<ConversationStep>>(out.player_events.at(1).event).element.value();
    intent = DialogueResponse{
        step.step_number, selector.select_option(localizer.localize_step(step.step, step.partner))};
  });
}

}  // namespace

Json::Value run_script_benchmark() {
  const test::TestWorld world =
      test::TestWorld{}
          .add_object("npc", "mara", {6, 5}, {{"dialogue", "Start"}})
          .add_file("story.yarn", test::read_text(test::get_source_directory() /
                                                  "tests/benchmarks/peers/story.yarn"));

  Json::Value metrics;
  metrics["lines_per_s"] = static_cast<int>(measure_interpreter_rate(*world.load_content()));
  metrics["simulated_lines_per_s"] =
      static_cast<int>(measure_simulation_rate(world, *world.load_content()));
  return metrics;
}

}  // namespace hearsay::bench
