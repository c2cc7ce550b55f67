// Compiles the input as a script and, if compilation succeeds, simulates a conversation.

#include <tuple>

#include "server/content/dialogue_sandbox.h"
#include "server/content/load.h"
#include "server/content/localization/string_extraction.h"
#include "server/script/analysis/graphviz_export.h"
#include "server/sim/step.h"
#include "server/text/localizer.h"
#include "tests/fuzz/target.h"

namespace hearsay::test {
namespace {

constexpr int fuzz_turn_count = 24;
constexpr AccountId fuzz_account{1};

// Returns the input for `turn`. Periodically ends the conversation or reloads the world, to
// exercise the lookup of saved script cursors.
Input choose_next_input(const Player& player, int turn) {
  if (!player.conversation) {
    return player.banners.empty()
               ? PlayerIntent{fuzz_account, Press{"mara", "Talk"}}
               : PlayerIntent{fuzz_account, DismissBanner{player.banners.back().banner.number}};
  }
  if (turn % 5 == 4 || player.conversation->resume_tick) {
    return turn % 2 == 0 ? Input{Reload{}} : PlayerIntent{fuzz_account, EndConversation{}};
  }

  const auto& options =
      player.character.script_cursors.at(player.character.character_state.conversation.value().key)
          .displayed_step.options;
  DialogueResponse answer{player.displayed_step_count};
  if (!options.empty()) {
    answer.option_index = static_cast<std::uint8_t>(turn % options.size());
  }
  return PlayerIntent{fuzz_account, answer};
}

void simulate_conversation(const Content& content) {
  World world = sim::create_world(content, {});
  Input input = Join{{fuzz_account, "ada"}};

  for (int turn = 0; turn < fuzz_turn_count; ++turn) {
    Output out;
    sim::step(world, content, {&input, 1}, out);
    for (const PlayerEvent& player_event : out.player_events) {
      if (!std::holds_alternative<TranscriptEvent>(player_event.event)) {
        std::ignore = text::Localizer{content, "ada"}.localize_event(player_event.event);
      }
    }
    input = choose_next_input(world.players.at(fuzz_account), turn);
  }
}

void fuzz_script(const std::string& file, ByteView bytes) {
  const content::LoadResult load_result = content::load_standalone_files(
      content::WorldFiles::create_from_memory({{file, Bytes(bytes.begin(), bytes.end())}}));
  content::format_diagnostics(load_result.diagnostics, "");
  if (!load_result.content || load_result.content->program.scripts.empty()) {
    return;
  }

  const script::Program& program = load_result.content->program;
  script::to_graphviz(program);
  content::extract_source_strings(*load_result.content);
  simulate_conversation(content::create_dialogue_sandbox(*load_result.content, "mara",
                                                         program.scripts.begin()->first));
}

const FuzzTarget dialog_target{"dialog",
                               [](ByteView input) { fuzz_script("script.dialog.json", input); },
                               [] { return read_sample_files(".dialog.json"); }};
const FuzzTarget yarn_target{"yarn", [](ByteView input) { fuzz_script("script.yarn", input); },
                             [] { return read_sample_files(".yarn"); }};

}  // namespace
}  // namespace hearsay::test
