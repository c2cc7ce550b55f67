#include <gmock/gmock.h>

#include "tests/harness/random_script.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

class RandomScripts : public testing::TestWithParam<Language> {
 protected:
  // Advances the conversation by one step, choosing a random enabled option if there are options.
  // Returns the next step's text.
  static std::string advance_conversation(TestClient& player, Random& random) {
    const DialogueView dialogue_view =
        player.get_connection().get_view().dialogue_view.value_or(DialogueView{});
    if (dialogue_view.options.empty()) {
      return player.press_a();
    }
    std::size_t option = 0;
    do {
      option = random.generate_below(dialogue_view.options.size());
    } while (!dialogue_view.options[option].enabled);
    return player.choose_option(static_cast<int>(option) + 1);
  }

  static std::vector<std::string> collect_transcript(const RandomScript& script, std::uint64_t seed,
                                                     bool is_interrupted) {
    TestServer server{script.create_world(), {.seed = seed}};
    TestClient ada = server.connect_client("ada");
    Random random{seed};

    std::vector<std::string> steps;
    for (int step_index = 0; step_index < 40; ++step_index) {
      steps.push_back(advance_conversation(ada, random));
      if (is_interrupted) {
        server.crash_and_restart();
        steps.back() = ada.refresh_view();
      }
    }
    for (const RandomScript::Reward& reward : script.get_rewards()) {
      steps.push_back(std::to_string(ada.get_item_count(reward.item)));
    }
    return steps;
  }

  static void expect_conversation_to_end(TestClient& player, Random& random) {
    int step_count = 0;
    for (std::string step = "first"; !step.empty(); step = advance_conversation(player, random)) {
      ASSERT_FALSE(step.starts_with("refused")) << step;
      ASSERT_LT(++step_count, 500);
    }
  }
};

TEST_P(RandomScripts, SavingAndRestoringAtEveryStepGivesTheSameRun) {
  for (std::uint64_t seed = 1; seed <= 30; ++seed) {
    const RandomScript script{GetParam(), seed};
    ASSERT_EQ(collect_transcript(script, seed, true), collect_transcript(script, seed, false))
        << script.get_source();
  }
}

TEST_P(RandomScripts, EditsBetweenStepsLeaveNoPlayerStuckOrPaidTwice) {
  for (std::uint64_t seed = 1; seed <= 60; ++seed) {
    RandomScript script{GetParam(), seed};
    TestServer server{script.create_world(), {.seed = seed}};
    TestClient ada = server.connect_client("ada");
    Random random{seed};

    for (int round = 0; round < 20; ++round) {
      for (int step = random.generate_below(4); step > 0; --step) {
        ASSERT_THAT(advance_conversation(ada, random), Not(testing::StartsWith("refused")));
      }
      for (int edit_index = 0; edit_index < 4; ++edit_index) {
        script.apply_random_edit();
      }
      round % 4 == 0 ? server.crash_and_update(script.create_world())
                     : server.reload(script.create_world());
    }
    expect_conversation_to_end(ada, random);
    expect_conversation_to_end(ada, random);

    for (const auto& [item, is_unconditional] : script.get_rewards()) {
      ASSERT_THAT(ada.get_item_count(item), testing::AnyOf(1, is_unconditional ? 1 : 0))
          << item << " with seed " << seed << "\n"
          << script.get_source();
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Both, RandomScripts, testing::Values(Language::json, Language::yarn),
                         [](const auto& test) {
                           return test.param == Language::json ? "Json" : "Yarn";
                         });

}  // namespace
}  // namespace hearsay::test
