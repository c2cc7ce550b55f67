#include "server/sim/conversation/conversation.h"

#include <fmt/format.h>

#include "server/sim/conversation/default_script.h"
#include "server/sim/conversation/nested_calls.h"
#include "server/sim/events/reactions.h"
#include "server/sim/interaction/banners.h"
#include "server/sim/interaction/prompt.h"
#include "server/sim/movement/bodies.h"
#include "server/sim/movement/player_input.h"
#include "server/sim/party/party.h"
#include "server/sim/players/autosave.h"
#include "server/sim/quests/journal.h"
#include "server/sim/routines/npcs.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sim {
namespace {

using script::ScriptError;

// Puts `player` in a conversation with `partner`. A companion uses the entity of the recruited NPC,
// whose body is elsewhere for all other players, so that body is not paused.
void enter_conversation(const StepContext& context, Player& player, EntityId partner,
                        const ActiveConversation& active_conversation) {
  const EntityDefinition& entity = context.content.entities[partner];
  const Companion* companion = find_companion_by_entity(player, entity.name);
  const Point partner_position = companion != nullptr
                                     ? context.world.bodies[companion->body].position
                                     : context.get_entity_position(partner);

  stop_movement(context, player);
  set_body_movement(
      context, player.body,
      {compute_heading(context.get_body(player).position, partner_position), 0, true});
  player.conversation = {.partner = partner,
                         .partner_body = companion != nullptr ? std::nullopt : entity.body};
  if (const auto partner_body = player.conversation->partner_body) {
    begin_npc_conversation(context, *partner_body);
  }
  player.character.character_state.conversation = active_conversation;
}

void close_quest_offer(const StepContext& context, Player& player) {
  if (has_panel(player, PanelKind::quest_offer)) {
    close_panel(context, player);
  }
}

void exit_conversation(const StepContext& context, Player& player) {
  if (player.conversation) {
    close_quest_offer(context, player);
    release_conversation_partner(context, player);
    set_body_movement(context, player.body, {context.get_body(player).movement.heading});
    context.send_event(player, UiElementUpdate<ConversationStep>{});
  }
  player.conversation.reset();
  player.character.character_state.conversation.reset();
}

const DialogueStep& get_saved_step(Player& player, const ActiveConversation& active_conversation,
                                   const std::string& nested_script) {
  ScriptCursors& cursors = player.character.script_cursors;
  return nested_script.empty()
             ? cursors[active_conversation.key].displayed_step
             : cursors[{active_conversation.key.entity, nested_script}].displayed_step;
}

void show_step_result(const StepContext& context, Player& player, EntityId partner,
                      const ActiveConversation& active_conversation,
                      const StepResult& step_result) {
  if (!player.conversation) {
    enter_conversation(context, player, partner, active_conversation);
  }

  // Consecutive waits do not extend the idle deadline, so a script that only waits still times out.
  Conversation& conversation = player.conversation.value();
  const Ticks now = context.world.now;
  const auto wait_duration = step_result.run_result.wait_duration;
  if (!wait_duration || !conversation.resume_tick) {
    conversation.idle_deadline =
        now + wait_duration.value_or(Ticks{}) + context.content.rules.idle_timeout;
  }
  conversation.resume_tick =
      wait_duration.transform([&](Ticks duration) { return now + duration; });
  conversation.script = step_result.nested_script;
  conversation.accepts_previous_step = false;

  close_quest_offer(context, player);
  context.send_event(
      player, UiElementUpdate<ConversationStep>{ConversationStep{
                  ++player.displayed_step_count, partner,
                  step_result.offered_quest.empty()
                      ? get_saved_step(player, active_conversation, step_result.nested_script)
                      : DialogueStep{}}});
  if (!step_result.offered_quest.empty()) {
    open_panel(context, player, PanelKind::quest_offer, step_result.offered_quest);
  }
}

// Handles a step that failed and was rolled back. Unless `error` is retryable, closes the
// conversation and resets its cursors, so that a failing step cannot block `player` permanently.
IntentResult handle_step_error(const StepContext& context, Player& player,
                               const ActiveConversation& active_conversation,
                               const std::string& failed_script, const ScriptError& error,
                               const std::function<void(ScriptTransaction&)>& on_abort) {
  if (error.kind == ScriptError::Kind::retryable) {
    return reject_intent(error.reason);
  }

  ScriptTransaction transaction{context, player, active_conversation};
  transaction.get_mutable_row(&Character::script_cursors, active_conversation.key) = {};
  transaction.get_mutable_row(&Character::script_cursors,
                              {active_conversation.key.entity, failed_script}) = {};
  if (on_abort) {
    on_abort(transaction);
  }
  transaction.commit();
  exit_conversation(context, player);
  save_character_state(context, player);
  if (error.kind == ScriptError::Kind::rejected) {
    return reject_intent(error.reason);
  }

  context.output.warnings.push_back(fmt::format(
      "{}: {}, so {}'s conversation with {} was closed", to_string(error.position), error.reason,
      quote_string(player.character.name), quote_string(active_conversation.key.entity)));
  return reject_intent(phrase::script_failed);
}

IntentResult run_conversation_step(ScriptTransaction& transaction, EntityId partner,
                                   std::optional<ConversationAnswer> answer = {},
                                   const std::function<void(ScriptTransaction&)>& on_abort = {}) {
  const StepContext& context = transaction.context;
  Player& player = transaction.player;
  std::string failed_script = transaction.conversation.key.script;
  const auto step_result = run_script_step(transaction, answer, failed_script);
  if (!step_result) {
    transaction.rollback();
    return handle_step_error(context, player, transaction.conversation, failed_script,
                             step_result.error(), on_abort);
  }

  transaction.commit();
  if (step_result->run_result.was_restarted) {
    context.output.warnings.push_back(
        fmt::format("{}'s saved cursor in {} is no longer valid, so the script restarts",
                    quote_string(player.character.name),
                    quote_string(step_result->nested_script.empty()
                                     ? transaction.conversation.key.script.get_text()
                                     : step_result->nested_script)));
  }
  if (step_result->run_result.is_open && !player.is_down()) {
    show_step_result(context, player, partner, transaction.conversation, *step_result);
  } else {
    exit_conversation(context, player);
  }
  record_deferred_effects(context, player, transaction.conversation);
  save_character_state(context, player);
  return {};
}

IntentResult run_next_conversation_step(const StepContext& context, Player& player,
                                        std::optional<ConversationAnswer> answer) {
  const ActiveConversation active_conversation =
      player.character.character_state.conversation.value();
  ScriptTransaction transaction{context, player, active_conversation};
  return run_conversation_step(transaction, player.conversation.value().partner, answer);
}

// Closes the conversation if `result` is an error. An automatic step has no request to reply to, so
// the rejection reason is shown as a banner.
void handle_automatic_step_result(const StepContext& context, Player& player,
                                  const IntentResult& result) {
  if (!result) {
    close_conversation(context, player);
    show_banner(context, player, result.error());
  }
}

IntentResult validate_choice(const DialogueStep& step, std::optional<std::uint8_t> option_index) {
  if (!option_index) {
    return step.options.empty() ? IntentResult{} : reject_intent(phrase::option_required);
  }
  if (*option_index >= step.options.size() || !step.options[*option_index].enabled) {
    return reject_intent(phrase::invalid_option);
  }
  return {};
}

// Resets the script cursor for a new conversation. The default script restarts from its first
// statement, but keeps an unfinished reaction. Any other script only clears `played_scripts`.
void rewind_conversation(ScriptTransaction& transaction) {
  const ScriptKey& key = transaction.conversation.key;
  const ScriptCursors& cursors = transaction.player.character.script_cursors;
  if (key.script == default_script_name) {
    ScriptCursor& cursor = transaction.get_mutable_row(&Character::script_cursors, key);
    const bool is_in_reaction =
        cursor.nested_call && cursor.nested_call->kind == NestedCall::Kind::reaction;
    cursor = {.nested_call = is_in_reaction ? cursor.nested_call : std::nullopt};
  } else if (cursors.contains(key) && !cursors.at(key).played_scripts.empty()) {
    transaction.get_mutable_row(&Character::script_cursors, key).played_scripts.clear();
  }
}

// Starts the conversation with the reaction in `match`. The reaction is recorded even if its script
// fails, because an unrecorded reaction would block every later conversation.
IntentResult open_with_reaction(ScriptTransaction& transaction, EntityId partner,
                                const ReactionMatch& match) {
  const EntityDefinition& npc = transaction.context.content.entities[partner];
  const std::string& script = match.reaction->script;
  const auto record_reaction = [&](ScriptTransaction& target_transaction) {
    begin_reaction(target_transaction, npc, match);
  };

  record_reaction(transaction);
  transaction.get_mutable_row(&Character::script_cursors, {npc.name, script}) = {};
  if (script != transaction.conversation.key.script) {
    transaction.get_mutable_row(&Character::script_cursors, transaction.conversation.key)
        .nested_call = {NestedCall::Kind::reaction, script};
  }
  return run_conversation_step(transaction, partner, std::nullopt, record_reaction);
}

}  // namespace

std::string resolve_dialog_override(const Content& content, const Player& player,
                                    const EntityDefinition& entity,
                                    const std::string& default_script) {
  const auto override_entry = player.character.dialogs.find(entity.name);
  const bool has_override = override_entry != player.character.dialogs.end() &&
                            content.program.scripts.contains(override_entry->second);
  return has_override ? override_entry->second : default_script;
}

IntentResult start_conversation(const StepContext& context, Player& player, EntityId partner,
                                const std::string& verb) {
  const EntityDefinition& entity = context.content.entities[partner];
  ActiveConversation active_conversation{
      {entity.name, entity.has_separate_dialogue
                        ? entity.script
                        : resolve_dialog_override(context.content, player, entity, entity.script)},
      verb};
  const auto match = find_best_reaction(context, player, entity);
  if (active_conversation.key.script.empty() && !match) {
    return {};
  }
  if (active_conversation.key.script.empty()) {
    active_conversation.key.script = match.value().reaction->script;
  }

  ScriptTransaction transaction{context, player, active_conversation};
  rewind_conversation(transaction);

  // A suspended nested call takes priority over a new reaction.
  const ScriptCursors& cursors = player.character.script_cursors;
  return match && !(cursors.contains(active_conversation.key) &&
                    cursors.at(active_conversation.key).nested_call)
             ? open_with_reaction(transaction, partner, *match)
             : run_conversation_step(transaction, partner);
}

void start_conversation_automatically(const StepContext& context, Player& player,
                                      EntityId partner) {
  if (!player.conversation) {
    handle_automatic_step_result(context, player, start_conversation(context, player, partner, ""));
    context.world.stale_prompts.insert(player.get_account_id());
  }
}

void restore_conversation(const StepContext& context, Player& player) {
  const auto active_conversation =
      std::exchange(player.character.character_state.conversation, std::nullopt);
  const auto partner = active_conversation
                           ? find_by_name(context.content.entities, active_conversation->key.entity)
                           : std::nullopt;
  if (!active_conversation || !partner ||
      !context.content.program.scripts.contains(active_conversation->key.script)) {
    return;
  }

  ScriptCursors previous_cursors;
  for (auto it = player.character.script_cursors.lower_bound({active_conversation->key.entity});
       it != player.character.script_cursors.end() &&
       it->first.entity == active_conversation->key.entity;
       ++it) {
    previous_cursors.insert(*it);
  }
  ScriptTransaction transaction{context, player, *active_conversation};
  handle_automatic_step_result(context, player, run_conversation_step(transaction, *partner));

  // If the step is unchanged, a response to the previous step number that is still in transit
  // remains valid.
  if (const auto& conversation = player.conversation;
      conversation && !player.panel && player.displayed_step_count > 1) {
    const auto previous_cursor = previous_cursors.find(player.get_displayed_script());
    player.conversation->accepts_previous_step =
        previous_cursor != previous_cursors.end() &&
        previous_cursor->second.displayed_step ==
            get_saved_step(player, *active_conversation, conversation->script);
  }
}

DialogueStep get_displayed_step(const Player& player) {
  const auto& conversation = player.conversation;
  if (!conversation || conversation->resume_tick || has_panel(player, PanelKind::quest_offer)) {
    return {};
  }

  return player.character.script_cursors.at(player.get_displayed_script()).displayed_step;
}

IntentResult handle_dialogue_response(const StepContext& context, Player& player,
                                      const DialogueResponse& response) {
  const auto& conversation = player.conversation;
  const bool is_displayed =
      conversation && (response.step_number == player.displayed_step_count ||
                       (conversation->accepts_previous_step &&
                        response.step_number + 1 == player.displayed_step_count));
  if (!is_displayed || conversation->resume_tick || has_panel(player, PanelKind::quest_offer)) {
    return reject_intent(phrase::step_expired);
  }

  const DialogueStep& step = get_saved_step(
      player, player.character.character_state.conversation.value(), conversation->script);
  const IntentResult validation_result = validate_choice(step, response.option_index);
  return validation_result ? run_next_conversation_step(context, player,
                                                        ConversationAnswer{response.option_index})
                           : validation_result;
}

IntentResult answer_quest_offer(const StepContext& context, Player& player, bool is_accepted) {
  return run_next_conversation_step(context, player,
                                    ConversationAnswer{.accepts_quest = is_accepted});
}

void close_conversation(const StepContext& context, Player& player) {
  if (player.conversation) {
    exit_conversation(context, player);
    save_character_state(context, player);
  }
}

void update_conversation_timers(const StepContext& context, Player& player) {
  if (!player.conversation) {
    return;
  }

  if (player.conversation->idle_deadline <= context.world.now) {
    close_conversation(context, player);
  } else if (player.conversation->resume_tick.value_or(Ticks::max()) <= context.world.now) {
    handle_automatic_step_result(context, player,
                                 run_next_conversation_step(context, player, std::nullopt));
    refresh_prompt(context, player);
  }
}

void release_conversation_partner(const StepContext& context, const Player& player) {
  if (player.conversation && player.conversation->partner_body) {
    end_npc_conversation(context, *player.conversation->partner_body);
  }
}

}  // namespace hearsay::sim
