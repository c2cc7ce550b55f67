#include "server/recording/replay/adaptive_replayer.h"

#include <algorithm>

#include "server/recording/replay/position_correction.h"
#include "server/sim/conversation/conversation.h"
#include "server/sim/interaction/prompt.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::recording {
namespace {

// The maximum number of lines that `advance_conversation_to` advances. A longer conversation is
// assumed to loop.
constexpr int max_lines_per_advance = 200;

LineId get_step_line_id(const DialogueStep& step) {
  return step.line ? step.line->id : LineId::none;
}

// Returns the index of `chosen_line` in `displayed_options`. If that option was removed, returns
// the option nearest to `chosen_index` that is not in `recorded_options`, or nullopt if there is
// none.
std::optional<std::uint8_t> find_substitute_option(
    LineId chosen_line, std::size_t chosen_index, std::span<const LineId> recorded_options,
    std::span<const DisplayedLine> displayed_options) {
  std::optional<std::uint8_t> best_index;
  const auto compute_distance = [&](std::size_t other_index) {
    return std::max(other_index, chosen_index) - std::min(other_index, chosen_index);
  };
  for (std::size_t other_index = 0; other_index < displayed_options.size(); ++other_index) {
    if (displayed_options[other_index].id == chosen_line) {
      return static_cast<std::uint8_t>(other_index);
    }
    if (std::ranges::count(recorded_options, displayed_options[other_index].id) == 0 &&
        (!best_index || compute_distance(other_index) < compute_distance(*best_index))) {
      best_index = static_cast<std::uint8_t>(other_index);
    }
  }
  return best_index;
}

}  // namespace

AdaptiveReplayer::AdaptiveReplayer(World& world, WorldState checkpoint, const Content& content,
                                   std::function<decltype(sim::step)> step)
    : world_{world}, content_{&content}, step_{std::move(step)} {
  std::map<AccountId, std::string> carried_objects;
  for (const auto& [name, state] : checkpoint.saved_world.entity_states) {
    if (state.location && state.location->kind == ObjectLocation::Kind::carried) {
      carried_objects[state.location->carrier] = name;
    }
  }
  for (auto& [account, player] : checkpoint.players) {
    const DialogueStep displayed_step = sim::get_displayed_step(player);
    PlayerProgress& progress = get_progress(player) = {
        .map_name = checkpoint.map_names[checkpoint.bodies[player.body].map].name,
        .is_in_conversation = player.conversation.has_value(),
        .line = get_step_line_id(displayed_step)};
    std::ranges::transform(displayed_step.options, std::back_inserter(progress.options),
                           &DisplayedLine::id);
    player.prompt = {};
  }

  // A reload migrates the world to the new content, but makes every player drop the carried object.
  world_ = World{std::move(checkpoint)};
  apply_input(Reload{});
  for (auto& [account, player] : world_.players) {
    if (const auto object = carried_objects.find(account); object != carried_objects.end()) {
      replay_press(player, {object->second});
    }
  }

  transcriber_ = Transcriber{world_};
  transcript_.clear();
  out_ = {};
}

Transcript AdaptiveReplayer::play_batch(const Content& content, const Batch& batch, Output& out) {
  content_ = &content;
  const Transcript& recorded_transcript = batch.transcript;
  auto line = recorded_transcript.begin();
  const auto is_player_action = [](const TranscriptLine& transcript_line) {
    return transcript_line.kind == TranscriptLine::Kind::player_action;
  };
  const auto update_progress_until = [&](Transcript::const_iterator end) {
    for (; line != end; ++line) {
      update_progress(player_progress_[line->player], *line);
    }
  };

  for (std::uint32_t index = 0; index < batch.inputs.size(); ++index) {
    const auto action_line = std::find_if(line, recorded_transcript.end(), is_player_action);
    const bool is_current_input =
        action_line != recorded_transcript.end() && action_line->input_index == index;
    if (is_current_input) {
      update_progress_until(action_line + 1);
    }
    replay_input(batch.inputs[index], is_current_input ? &*action_line : nullptr);
  }
  update_progress_until(recorded_transcript.end());

  for (auto& [account, player] : world_.players) {
    sync_conversation(player);
  }
  for (const PositionSample& sample : batch.position_samples) {
    apply_action([&](const sim::StepContext& context) {
      if (Player* player = context.find_player(sample.account)) {
        std::string& map_name = get_progress(*player).map_name;
        map_name = sample.map.empty() ? map_name : sample.map;
        restore_recorded_position(context, *player, sample, map_name);
      }
    });
  }

  out = std::exchange(out_, {});
  return std::exchange(transcript_, {});
}

// Replays `input`. A player who rejoins uses the character state from this replay, not from the
// recorded run.
void AdaptiveReplayer::replay_input(const Input& input, const TranscriptLine* action_line) {
  const auto find_player = [&](AccountId account) {
    return sim::StepContext{world_, *content_, out_}.find_player(account);
  };
  std::visit(Overloaded{[&](const PlayerIntent& player_intent) {
                          if (Player* player = find_player(player_intent.account)) {
                            replay_intent(*player, player_intent.intent, action_line);
                          }
                        },
                        [&](const Leave& leave) {
                          if (Player* player = find_player(leave.account)) {
                            PlayerProgress& progress = get_progress(*player);
                            send_pending_responses(*player);
                            progress = {.character = player->character};
                            progress.character.character_state.position =
                                world_.bodies[player->body].position +
                                content_->maps[world_.bodies[player->body].map].origin;
                          }
                          apply_input(input);
                        },
                        [&](Join join) {
                          if (Character& retained_character =
                                  player_progress_[join.character.name].character;
                              retained_character.account == join.character.account) {
                            retained_character.minutes_offline = join.character.minutes_offline;
                            join.character = std::exchange(retained_character, {});
                          }
                          apply_input(join);
                        },
                        [&](const auto& /*other*/) { apply_input(input); }},
             input);
}

// Replays `intent`. If `action_line` is null, a press, response or panel action had no effect in
// the recorded run because of its arrival time, and is skipped.
void AdaptiveReplayer::replay_intent(Player& player, const Intent& intent,
                                     const TranscriptLine* action_line) {
  std::visit(Overloaded{[&](const Press& recorded_press) {
                          if (action_line != nullptr) {
                            replay_press(player, recorded_press);
                          }
                        },
                        [&](const DialogueResponse& recorded_response) {
                          if (action_line != nullptr) {
                            replay_dialogue_response(player, recorded_response, action_line->line);
                          }
                        },
                        [&](PanelAction recorded_action) {
                          if (action_line != nullptr) {
                            recorded_action.panel_number = player.displayed_panel_count;
                            apply_intent(player, recorded_action);
                          }
                        },
                        [&](EndConversation end_conversation) {
                          send_pending_responses(player);
                          apply_intent(player, end_conversation);
                        },
                        [&](DismissBanner /*recorded*/) {
                          apply_intent(player,
                                       DismissBanner{player.banners.empty()
                                                         ? 0
                                                         : player.banners.back().banner.number});
                        },
                        [&](MapLoaded /*recorded*/) {
                          apply_intent(player, MapLoaded{player.movement_input.arrival_sequence});
                        },
                        [&](const auto& /*other*/) { apply_intent(player, intent); }},
             intent);
}

void AdaptiveReplayer::replay_press(Player& player, Press recorded_press) {
  if (apply_intent(player, recorded_press) != phrase::offer_unavailable) {
    return;
  }

  apply_intent(player, EndConversation{});
  while (!player.banners.empty()) {
    apply_intent(player, DismissBanner{player.banners.back().banner.number});
  }
  bool has_reached_target = false;
  apply_action([&](const sim::StepContext& context) {
    has_reached_target = approach_entity(context, player, recorded_press.target);
  });
  if (!has_reached_target) {
    return;
  }

  const Prompt prompt =
      sim::build_prompt({world_, *content_, out_}, player.prompt.displayed_interaction.value());
  const bool has_verb = std::ranges::count(prompt.verbs, recorded_press.verb) > 0;
  apply_intent(player, Press{recorded_press.target,
                             has_verb ? recorded_press.verb : prompt.verbs.front(), prompt.object});
}

void AdaptiveReplayer::replay_dialogue_response(Player& player, const DialogueResponse& response,
                                                LineId chosen_line) {
  PlayerProgress& progress = get_progress(player);
  if (!response.option_index) {
    const bool is_synchronized = get_step_line_id(sim::get_displayed_step(player)) == progress.line;
    progress.pending_response_count = is_synchronized ? 0 : progress.pending_response_count + 1;
    if (is_synchronized) {
      advance_conversation(player);
    }
    return;
  }

  advance_conversation_to(player, LineId::none);
  if (const auto option =
          find_substitute_option(chosen_line, *response.option_index, progress.options,
                                 sim::get_displayed_step(player).options)) {
    apply_intent(player, DialogueResponse{player.displayed_step_count, option});
  }
}

void AdaptiveReplayer::update_progress(PlayerProgress& progress, const TranscriptLine& line) {
  using enum TranscriptLine::Kind;
  if (line.kind == step || line.kind == conversation_end) {
    progress.is_in_conversation = line.kind == step;
    progress.is_at_quest_offer = false;
    progress.has_advanced = true;
    progress.line = line.line;
    progress.options.clear();
  } else if (line.kind == option) {
    progress.options.push_back(line.line);
  } else if (line.kind == quest_offer) {
    progress.is_at_quest_offer = true;
  }
}

// Advances the player's conversation to the point that the recorded conversation has reached.
void AdaptiveReplayer::sync_conversation(Player& player) {
  if (!player.conversation) {
    return;
  }

  PlayerProgress& progress = get_progress(player);
  if (!std::exchange(progress.has_advanced, false) && progress.is_in_conversation) {
    return;
  }

  if (!progress.is_in_conversation || progress.is_at_quest_offer || !progress.options.empty()) {
    advance_conversation_to(player, LineId::none);
  } else if (content_->program.texts.contains(progress.line)) {
    advance_conversation_to(player, progress.line);
  }
  if (!progress.is_in_conversation && player.conversation) {
    apply_intent(player, EndConversation{});
  }
}

void AdaptiveReplayer::send_pending_responses(Player& player) {
  for (int& pending_count = get_progress(player).pending_response_count; pending_count > 0;
       --pending_count) {
    advance_conversation(player);
  }
}

// Advances past one line or wait. Returns false at a choice or a quest offer, after a rejection,
// and when the conversation has ended.
bool AdaptiveReplayer::advance_conversation(Player& player) {
  if (player.conversation && player.conversation->resume_tick) {
    player.conversation->resume_tick = world_.now;
    apply_action(
        [&](const sim::StepContext& context) { sim::update_conversation_timers(context, player); });
    return true;
  }

  const DialogueStep step = sim::get_displayed_step(player);
  return step.line && step.options.empty() &&
         apply_intent(player, DialogueResponse{player.displayed_step_count}).empty();
}

// Advances until `line` is displayed, or as far as possible if `line` is `LineId::none`.
void AdaptiveReplayer::advance_conversation_to(Player& player, LineId line) {
  get_progress(player).pending_response_count = 0;
  for (int line_count = 0; line_count < max_lines_per_advance; ++line_count) {
    if ((line != LineId::none && get_step_line_id(sim::get_displayed_step(player)) == line) ||
        !advance_conversation(player)) {
      return;
    }
  }
}

std::string AdaptiveReplayer::apply_input(const Input& input) {
  Output out;
  step_(world_, *content_, {&input, 1}, out);

  std::string rejection_reason;
  for (const PlayerEvent& player_event : out.player_events) {
    if (const auto* result = std::get_if<RequestResult>(&player_event.event)) {
      rejection_reason = result->rejection_reason;
    }
  }
  collect_output({&input, 1}, std::move(out));
  return rejection_reason;
}

void AdaptiveReplayer::apply_action(const std::function<void(const sim::StepContext&)>& action) {
  Output out;
  action({world_, *content_, out});
  sim::refresh_stale_prompts({world_, *content_, out});
  collect_output({}, std::move(out));
}

void AdaptiveReplayer::collect_output(std::span<const Input> inputs, Output out) {
  const auto append_all = [](auto& destination, auto source) {
    std::ranges::move(source, std::back_inserter(destination));
  };
  append_all(transcript_, transcriber_.transcribe_batch(*content_, world_, inputs, out));
  append_all(out_.player_events, std::move(out.player_events));
  append_all(out_.motions, std::move(out.motions));
  append_all(out_.status_changes, std::move(out.status_changes));
  append_all(out_.warnings, std::move(out.warnings));
}

}  // namespace hearsay::recording
