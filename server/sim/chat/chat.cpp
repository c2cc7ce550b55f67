#include "server/sim/chat/chat.h"

#include "server/sim/movement/bodies.h"
#include "shared/core/rate_limiter.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

std::vector<Player*> find_chat_recipients(const StepContext& context, const Player& sender,
                                          const SendChat& message) {
  if (message.scope == ChatScope::nearby) {
    return find_players_near(context, context.get_location(sender),
                             context.content.rules.chat_range);
  }

  std::vector<Player*> recipients;
  const std::string recipient_name = to_lower_case(message.recipient);
  for (auto& [account, player] : context.world.players) {
    if (message.scope == ChatScope::everyone ||
        to_lower_case(player.character.name) == recipient_name) {
      recipients.push_back(&player);
    }
  }
  return recipients;
}

}  // namespace

bool is_chat_text(std::string_view text) {
  return !text.empty() && text.size() <= max_chat_bytes && is_printable(text);
}

IntentResult send_chat_message(const StepContext& context, Player& player,
                               const SendChat& message) {
  const std::string_view text = trim_whitespace(message.text);
  if (!is_chat_text(text)) {
    return reject_intent(phrase::invalid_message);
  }
  if (!try_consume_chat_token(context, player)) {
    return reject_intent(phrase::rate_limited);
  }
  const std::vector<Player*> recipients = find_chat_recipients(context, player, message);
  if (recipients.empty()) {
    return reject_intent(phrase::player_not_found);
  }

  // The sender is not notified when a recipient has the sender on an ignore list.
  const ChatLine line{message.scope, player.character.name,
                      message.scope == ChatScope::direct ? recipients.front()->character.name : "",
                      std::string{text}};
  context.send_event(player, line);
  for (const Player* recipient : recipients) {
    if (recipient != &player && !is_ignoring(*recipient, player)) {
      context.send_event(*recipient, line);
    }
  }
  return {};
}

IntentResult add_recording_marker(const StepContext& context, Player& player,
                                  const AddRecordingMarker& marker) {
  if (marker.description.size() > max_chat_bytes || !is_printable(marker.description)) {
    return reject_intent(phrase::invalid_message);
  }
  if (!try_consume_chat_token(context, player)) {
    return reject_intent(phrase::rate_limited);
  }

  context.send_event(
      player, TranscriptEvent{.kind = TranscriptEvent::Kind::marker, .text = marker.description});
  send_system_message(context, player, phrase::bug_marker_added);
  return {};
}

IntentResult update_ignore_list(const StepContext& context, Player& player, const Ignore& request) {
  PlayerNameSet& ignored_players = player.character.ignored_players;
  const std::string name = to_lower_case(request.player);
  if (!is_valid_player_name(name)) {
    return reject_intent(phrase::player_not_found);
  }
  if (request.should_ignore && ignored_players.size() >= max_ignored_players) {
    return reject_intent(phrase::ignore_list_full);
  }

  if (request.should_ignore) {
    ignored_players[name] = true;
  } else {
    ignored_players.erase(name);
  }
  context.output.changes.push_back(
      {player.get_account_id(), TableRow<PlayerNameSet>{name, request.should_ignore}});
  return {};
}

bool is_ignoring(const Player& recipient, const Player& sender) {
  const PlayerNameSet& ignored_players = recipient.character.ignored_players;
  return !ignored_players.empty() && ignored_players.contains(to_lower_case(sender.character.name));
}

bool try_consume_chat_token(const StepContext& context, Player& player) {
  BasicRateLimiter<Ticks> limiter{player.chat_replenished_tick};
  const bool is_acquired =
      limiter.try_acquire({max_chat_burst, context.content.rules.chat_interval}, context.world.now);
  player.chat_replenished_tick = limiter.get_replenished_time();
  return is_acquired;
}

void send_system_message(const StepContext& context, const Player& player, std::string phrase) {
  context.send_event(player, ChatLine{.text = std::move(phrase)});
}

}  // namespace hearsay::sim
