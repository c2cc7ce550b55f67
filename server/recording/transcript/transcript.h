#pragma once

#include <map>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "server/model/content.h"
#include "server/model/inputs.h"
#include "server/model/output.h"
#include "server/model/world.h"

namespace hearsay::recording {

struct TranscriptLine {
  // Recordings store these numeric values, so add new enumerators at the end.
  enum class Kind : std::uint8_t {
    notification,
    player_action,  // An action of the player. The lines for its effects follow it.
    // A conversation step. If it has no line and no options follow, the script is waiting.
    step,
    option,
    quest_offer,  // The conversation is suspended at a quest panel.
    conversation_end,
    turn_in,
    marker,
  };

  std::string player;
  Kind kind = Kind::notification;
  // The line's text. Empty for a line that only synchronizes a replay.
  std::string text;
  LineId line = LineId::none;  // The dialogue line that is displayed or chosen.
  // The quest, shop or trade table that produced the line, or a marker's note.
  std::string subject;
  std::uint32_t input_index = 0;  // The index of a player action's input in its batch.
  HEARSAY_FIELDS(player, kind, text, line, subject, input_index)

  bool operator==(const TranscriptLine&) const = default;
};

using Transcript = std::vector<TranscriptLine>;

// Transcribes each player's actions, displayed text, item changes and rejected requests. Omits
// ticks, positions, chat, rejections caused by timing, and everything that depends on which bodies
// are in view, so that unrelated edits do not change a transcript.
class Transcriber {
 public:
  explicit Transcriber(const WorldState& world);

  // Returns the transcript lines of one batch. Call it after each call of `step`, with that call's
  // `inputs` and `out`.
  Transcript transcribe_batch(const Content& content, const WorldState& world,
                              std::span<const Input> inputs, const Output& out);

  // The state that has already been transcribed for a player, so that only changes are written.
  struct TranscribedState {
    std::string player_name;
    bool is_in_conversation = false;
    std::vector<DisplayedLine> options;
    std::uint32_t banner_number = 0;
    std::uint32_t panel_number = 0;
    std::set<std::string> panel_rows;
    std::set<std::string> party_members;
    std::set<std::string> open_quests;
    SortedMap<InternedString, std::uint64_t>
        quest_hashes;  // A hash of the last line written for each quest.
  };

 private:
  std::map<AccountId, TranscribedState> player_states_;
};

}  // namespace hearsay::recording
