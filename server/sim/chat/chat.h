#pragma once

#include <string>

#include "server/sim/step_context.h"

namespace hearsay::sim {

// The burst size of the chat rate limit. After this many messages, a player must wait
// `chat_interval` between messages.
inline constexpr int max_chat_burst = 5;
// The maximum size of a player's ignore list. A request to exceed this size is rejected.
inline constexpr std::size_t max_ignored_players = 200;

// Returns whether `text` is printable, and has 1 to `max_chat_bytes` bytes.
bool is_chat_text(std::string_view text);

// Delivers `message` to the players in `message.scope`, except those who ignore `player`. Rejects
// `message` if the text is invalid, the rate limit is exceeded or there is no recipient.
IntentResult send_chat_message(const StepContext& context, Player& player, const SendChat& message);
// Adds `marker` to the recording. Rejects `marker` if its description is invalid or the chat rate
// limit is exceeded.
IntentResult add_recording_marker(const StepContext& context, Player& player,
                                  const AddRecordingMarker& marker);
// Adds a name to the ignore list of `player`, or removes one. Rejects `request` if the name is
// invalid or the list is full.
IntentResult update_ignore_list(const StepContext& context, Player& player, const Ignore& request);

bool is_ignoring(const Player& recipient, const Player& sender);

// Counts one message against the chat rate limit of `player`. Returns false, and counts nothing, if
// the limit would be exceeded.
bool try_consume_chat_token(const StepContext& context, Player& player);

// Sends `phrase` to `player` as a chat line. Unlike a banner, a chat line does not hide the prompt.
void send_system_message(const StepContext& context, const Player& player, std::string phrase);

}  // namespace hearsay::sim
