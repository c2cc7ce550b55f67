#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "server/recording/format/file_format.h"
#include "server/sim/step.h"
#include "server/sim/step_context.h"

namespace hearsay::recording {

// Replays a recording's players in a world that has been edited since. It performs their actions at
// the recorded ticks and adapts each action to the current content: it advances through new lines,
// skips removed lines, finds options by their text, and walks to entities that have moved.
class AdaptiveReplayer {
 public:
  // Initializes `world` from `checkpoint`, whose ids are not valid in `content`.
  AdaptiveReplayer(World& world, WorldState checkpoint, const Content& content,
                   std::function<decltype(sim::step)> step);

  // Replays `batch` against `content`, stores its output in `out`, and returns its transcript.
  Transcript play_batch(const Content& content, const Batch& batch, Output& out);

 private:
  // One player's progress through the recorded transcript.
  struct PlayerProgress {
    std::string map_name;
    bool is_in_conversation = false;
    bool is_at_quest_offer = false;
    LineId line = LineId::none;
    std::vector<LineId> options;

    // Whether the recorded conversation has advanced since the last `sync_conversation`.
    bool has_advanced = false;

    // The number of deferred responses to recorded lines that are missing from the current content,
    // possibly because they were reworded.
    int pending_response_count = 0;
    // The character's state, retained while the player is disconnected.
    Character character;
  };

  void replay_input(const Input& input, const TranscriptLine* action_line);
  void replay_intent(Player& player, const Intent& intent, const TranscriptLine* action_line);
  void replay_press(Player& player, Press recorded_press);
  void replay_dialogue_response(Player& player, const DialogueResponse& response,
                                LineId chosen_line);

  static void update_progress(PlayerProgress& progress, const TranscriptLine& line);
  void sync_conversation(Player& player);
  void send_pending_responses(Player& player);
  bool advance_conversation(Player& player);
  void advance_conversation_to(Player& player, LineId line);

  // Steps the world with `input`. Returns the rejection reason, or an empty string if there is
  // none.
  std::string apply_input(const Input& input);
  std::string apply_intent(const Player& player, const Intent& intent) {
    return apply_input(PlayerIntent{player.get_account_id(), intent});
  }
  void apply_action(const std::function<void(const sim::StepContext&)>& action);
  void collect_output(std::span<const Input> inputs, Output out);

  PlayerProgress& get_progress(const Player& player) {
    return player_progress_[player.character.name];
  }

  World& world_;
  const Content* content_;
  std::function<decltype(sim::step)> step_;
  Transcriber transcriber_{world_};
  std::map<std::string, PlayerProgress> player_progress_;

  Transcript transcript_;
  Output out_;
};

}  // namespace hearsay::recording
