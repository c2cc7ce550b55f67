#include "server/sim/events/reactions.h"

#include <algorithm>

#include <fmt/format.h>

#include "server/script/interpreter/interpreter.h"
#include "server/sim/entities/state.h"
#include "server/sim/events/event_lists.h"
#include "server/sim/events/gossip.h"
#include "server/sim/players/autosave.h"

namespace hearsay::sim {
namespace {

constexpr Millimetres overhead_reaction_range = 4 * metre;

// Returns the `reaction_history` key of `npc`. Overhead reactions use a separate key, so that an
// overhead reaction does not suppress the conversation reaction to the same event.
std::string make_reaction_history_key(const EntityDefinition& npc, bool is_overhead) {
  return is_overhead ? npc.name + "//overhead" : npc.name;
}

bool matches_reaction(const script::Reaction& reaction, const EventRecord& event,
                      const EntityDefinition& npc, const Player& player) {
  const std::string& subject = reaction.subject;
  const bool is_player_actor = event.id.actor == player.get_account_id();
  return reaction.matches_npc_tags(npc.tags) &&
         reaction.is_about_listener.value_or(is_player_actor) == is_player_actor &&
         (subject.empty() || subject == event.item || subject == event.npc ||
          subject == event.quest);
}

// Returns the number of constraints in `reaction`. A match on the name of `npc` scores higher than
// a match on a tag.
int compute_specificity(const script::Reaction& reaction, const EntityDefinition& npc) {
  const std::array constraints{!reaction.npcs.empty(),
                               std::ranges::count(reaction.npcs, npc.name) > 0,
                               !reaction.subject.empty(), reaction.is_about_listener.has_value()};
  return static_cast<int>(std::ranges::count(constraints, true));
}

void record_reaction_history(ScriptTransaction& transaction, const EntityDefinition& npc,
                             const ReactionMatch& match) {
  std::vector<EventId>& reacted_event_ids = transaction.get_mutable_row(
      &Character::reaction_history, make_reaction_history_key(npc, match.reaction->is_overhead));
  if (reacted_event_ids.size() >= max_recent_events) {
    const std::vector<KnownEvent> known_events =
        collect_known_events(transaction.context, npc, transaction.player.character);
    std::erase_if(reacted_event_ids, [&](EventId id) {
      return std::ranges::none_of(
          known_events, [&](const KnownEvent& known_event) { return known_event.event->id == id; });
    });
  }
  if (std::ranges::count(reacted_event_ids, match.event.id) == 0) {
    reacted_event_ids.push_back(match.event.id);
  }
}

void unpin_event(ScriptTransaction& transaction, const EntityDefinition& npc, EventId id) {
  std::vector<EventRecord>& pinned_events =
      transaction.get_mutable_row(&Character::event_lists, {EventListKey::Kind::pinned});
  if (const auto it = std::ranges::find(pinned_events, id, &EventRecord::id);
      it != pinned_events.end()) {
    std::erase_if(it->pending_tags,
                  [&](const std::string& tag) { return std::ranges::count(npc.tags, tag) > 0; });
    if (it->pending_tags.empty()) {
      pinned_events.erase(it);
    }
  }
}

// Runs the reaction's script up to its first line, and displays that line over `speaker`.
void show_overhead_reaction(const StepContext& context, Player& player, BodyId speaker,
                            const ReactionMatch& match) {
  const script::Program& program = context.content.program;
  const EntityDefinition& npc = context.get_npc_entity(speaker);
  const ActiveConversation conversation{{npc.name, match.reaction->script}};
  ScriptTransaction transaction{context, player, conversation};
  const EventListKey topic_key{EventListKey::Kind::topic, npc.name};
  const std::vector<EventRecord> previous_topic =
      transaction.get_mutable_row(&Character::event_lists, topic_key);
  begin_reaction(transaction, npc, match);

  ScriptCursor cursor;
  const auto run_result = script::resume_script(
      program, program.scripts.at(conversation.key.script), cursor, transaction);
  if (!run_result) {
    context.output.warnings.push_back(fmt::format(
        "{}: {}, so the overhead reaction of {} was skipped",
        to_string(run_result.error().position), run_result.error().reason, quote_string(npc.name)));
    return;
  }

  transaction.get_mutable_row(&Character::event_lists, topic_key) = previous_topic;
  transaction.commit();
  save_character_state(context, player);
  if (cursor.displayed_step.line) {
    context.send_event(player, OverheadLine{speaker, cursor.displayed_step.line});
  }
}

}  // namespace

std::optional<ReactionMatch> find_best_reaction(const StepContext& context, const Player& player,
                                                const EntityDefinition& npc, bool is_overhead) {
  if (context.content.program.reactions.empty() || !npc.body) {
    return std::nullopt;
  }

  const auto row =
      player.character.reaction_history.find(make_reaction_history_key(npc, is_overhead));
  const auto reacted_event_ids =
      row == player.character.reaction_history.end() ? std::span<const EventId>{} : row->second;
  std::optional<std::tuple<bool, int, Ticks>> best_rank;
  std::optional<ReactionMatch> best_match;
  for (const auto [event, is_pinned] : collect_known_events(context, npc, player.character)) {
    const bool is_unused =
        (is_pinned && !is_overhead) || std::ranges::count(reacted_event_ids, event->id) == 0;
    for (const script::Reaction& reaction : context.content.program.find_reactions(event->type)) {
      const std::tuple rank{is_pinned, compute_specificity(reaction, npc), event->timestamp};
      if (reaction.is_overhead == is_overhead && (is_unused || reaction.repeats) &&
          best_rank < rank && matches_reaction(reaction, *event, npc, player)) {
        best_rank = rank;
        best_match.emplace(&reaction, *event);
      }
    }
  }
  return best_match;
}

void begin_reaction(ScriptTransaction& transaction, const EntityDefinition& npc,
                    const ReactionMatch& match) {
  transaction.get_mutable_row(&Character::event_lists,
                              {EventListKey::Kind::topic, npc.name}) = {match.event};
  record_reaction_history(transaction, npc, match);
  if (!match.reaction->is_overhead && !match.event.pending_tags.empty()) {
    unpin_event(transaction, npc, match.event.id);
  }
}

void try_show_overhead_reaction(const StepContext& context, Player& player) {
  if (!context.content.has_overhead_lines || player.conversation ||
      context.world.now < player.next_overhead_line_tick) {
    return;
  }

  for (const BodyId id :
       find_witnesses(context, context.get_location(player), overhead_reaction_range)) {
    const EntityDefinition& npc = context.get_npc_entity(id);
    if (const auto match = is_available(context, player, npc)
                               ? find_best_reaction(context, player, npc, true)
                               : std::nullopt) {
      player.next_overhead_line_tick =
          context.world.now + context.content.rules.overhead_line_cooldown;
      show_overhead_reaction(context, player, id, *match);
      return;
    }
  }
}

}  // namespace hearsay::sim
