#include "server/recording/transcript/transcript.h"

#include <fmt/ranges.h>

#include "server/sim/conversation/conversation.h"
#include "server/sim/quests/quests.h"
#include "server/text/localizer.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"
#include "shared/messages/panel_kinds.h"

namespace hearsay::recording {
namespace {

using Kind = TranscriptLine::Kind;

// Returns whether `rejection_reason` depends only on a request's arrival time, not on the content.
bool is_timing_rejection(std::string_view rejection_reason) {
  return rejection_reason == phrase::offer_unavailable ||
         rejection_reason == phrase::step_expired || rejection_reason == phrase::option_required ||
         rejection_reason == phrase::invalid_option || rejection_reason == phrase::rate_limited;
}

std::set<std::string> list_active_party_members(const Character& character) {
  std::set<std::string> members;
  for (const auto& [member, member_state] : character.party) {
    if (!member.empty() && !member_state.is_dismissed) {
      members.insert(member);
    }
  }
  return members;
}

// Transcribes one batch.
class BatchTranscriber {
 public:
  BatchTranscriber(const Content& content, const WorldState& world, std::span<const Input> inputs,
                   const Output& out)
      : world_{world}, inputs_{inputs}, changes_{out.changes}, localizer_{content, ""} {}

  void transcribe_player_event(Transcriber::TranscribedState& player_state,
                               const PlayerEvent& player_event) {
    player_state_ = &player_state;
    player_event_ = &player_event;
    std::visit([this](const auto& event) { transcribe_event(event); }, player_event.event);
  }

  Transcript finish() && { return std::move(lines_); }

 private:
  void transcribe_event(const auto& /*ignored*/) {}

  void transcribe_event(const TranscriptEvent& transcript_event) {
    if (transcript_event.kind == TranscriptEvent::Kind::event) {
      write_line({.text = fmt::format("event {} is remembered", transcript_event.text)});
    } else if (transcript_event.kind == TranscriptEvent::Kind::marker) {
      write_line({.kind = Kind::marker, .subject = transcript_event.text});
    } else {
      action_line_index_ = lines_.size();
      TranscriptLine action_line{.kind = Kind::player_action,
                                 .input_index = transcript_event.input_index};
      intent_ = &std::get<PlayerIntent>(inputs_[transcript_event.input_index]).intent;
      std::visit([&](const auto& intent) { describe_intent(intent, action_line); }, *intent_);
      write_line(std::move(action_line));
    }
  }

  void transcribe_event(const RequestResult& result) {
    const bool is_chat = std::holds_alternative<SendChat>(*intent_) ||
                         std::holds_alternative<Ignore>(*intent_) ||
                         std::holds_alternative<AddRecordingMarker>(*intent_);
    if (is_chat || is_timing_rejection(result.rejection_reason)) {
      lines_.erase(lines_.begin() + static_cast<std::ptrdiff_t>(action_line_index_));
    } else if (!result.rejection_reason.empty()) {
      write_line({.text = "is refused " +
                          quote_string(localize_current_event<RequestResult>().rejection_reason)});
    }
  }

  void transcribe_event(const UiElementUpdate<ConversationStep>& conversation_update) {
    player_state_->is_in_conversation = conversation_update.element.has_value();
    if (!conversation_update.element) {
      player_state_->options.clear();
      write_line({.kind = Kind::conversation_end});
      return;
    }

    const DialogueStep& step = conversation_update.element->step;
    const DialogueView dialogue_view =
        localizer_.localize_step(step, conversation_update.element->partner);
    const std::string name =
        dialogue_view.speaker.empty() ? dialogue_view.partner : dialogue_view.speaker;
    // `name` can come from a script value, so it is escaped to prevent injection of a transcript
    // line.
    const std::string speaker =
        dialogue_view.is_player_speaking ? "" : quote_if_unprintable(name) + ' ';
    write_line({.kind = Kind::step,
                .text = step.line
                            ? fmt::format("{}says {}", speaker, quote_string(dialogue_view.text))
                            : "",
                .line = step.line ? step.line->id : LineId::none});
    for (std::size_t index = 0; index < step.options.size(); ++index) {
      const DialogueOption& option = dialogue_view.options[index];
      write_line({.kind = Kind::option,
                  .text = fmt::format("  {} {}", option.enabled ? "option" : "disabled option",
                                      quote_string(option.text)),
                  .line = step.options[index].id});
    }
    player_state_->options = step.options;
  }

  void transcribe_event(const OverheadLine& overhead_line) {
    if (overhead_line.line) {
      write_line({.line = overhead_line.line->id});
    }
  }

  // Transcribes a new banner. An older banner that is redisplayed after a newer one is dismissed is
  // skipped.
  void transcribe_event(const UiElementUpdate<Banner>& banner) {
    if (banner.element && banner.element->number > player_state_->banner_number) {
      player_state_->banner_number = banner.element->number;
      write_line(
          {.text = "banner " +
                   quote_string(
                       localize_current_event<UiElementUpdate<Banner>>().element.value().text)});
    }
  }

  void transcribe_event(const UiElementUpdate<Panel>& panel_update) {
    if (!panel_update.element) {
      return;
    }

    const Panel panel = localize_current_event<UiElementUpdate<Panel>>().element.value();
    const std::string subject = get_panel_subject();
    if (std::exchange(player_state_->panel_number, panel.number) != panel.number) {
      player_state_->panel_rows.clear();
      const bool is_quest_offer = panel.kind == get_panel_name(PanelKind::quest_offer);
      write_line({.kind = is_quest_offer ? Kind::quest_offer : Kind::notification,
                  .text = fmt::format("{} panel {}", panel.kind, quote_string(panel.title)),
                  .subject = subject});
    }

    const std::set<std::string> previous_rows = std::exchange(player_state_->panel_rows, {});
    for (std::string& row : format_panel_rows(panel)) {
      if (!previous_rows.contains(row)) {
        write_line({.text = row, .subject = subject});
      }
      player_state_->panel_rows.insert(std::move(row));
    }
  }

  void transcribe_event(const ItemCountChanged& count_change) {
    if (count_change.delta != 0) {
      write_line({.text = fmt::format("{:+} {}", count_change.delta, count_change.item),
                  .subject = pop_ledger_subject()});
    }
  }

  void transcribe_event(const QuestView& quest) {
    std::string text = fmt::format("quest {} is {}", quest.name, get_status_name(quest.status));
    for (const PanelRow& objective : quest.objectives) {
      text += objective.detail.empty()
                  ? ""
                  : fmt::format(", {} {}", quote_string(objective.label), objective.detail);
    }
    const bool was_open = player_state_->open_quests.erase(quest.name) > 0;
    if (quest.status == QuestStatus::active || quest.status == QuestStatus::ready) {
      player_state_->open_quests.insert(quest.name);
    }
    if (const auto hash = compute_stable_hash(text);
        std::exchange(player_state_->quest_hashes[quest.name], hash) != hash) {
      write_line({.kind = was_open && is_turned_in(quest.name) ? Kind::turn_in : Kind::notification,
                  .text = text,
                  .subject = quest.name});
    }
  }

  void transcribe_event(const PartyView& party) {
    std::set<std::string> members;
    for (const PartyMemberView& member_state : party.members) {
      if (!member_state.member.empty()) {
        members.insert(member_state.member);
      }
    }

    const auto write_set_difference = [&](const auto& candidates, const auto& excluded_members,
                                          std::string_view verb) {
      for (const std::string& member : candidates) {
        if (!excluded_members.contains(member)) {
          write_line({.text = fmt::format("{} {}", verb, member)});
        }
      }
    };
    write_set_difference(members, player_state_->party_members, "recruits");
    write_set_difference(player_state_->party_members, members, "parts with");
    player_state_->party_members = std::move(members);
  }

  void describe_intent(const auto& /*ignored*/, TranscriptLine& /*line*/) const {}

  static void describe_intent(const Press& press, TranscriptLine& action_line) {
    action_line.text = fmt::format("presses {} at {}", quote_string(press.verb),
                                   quote_if_unprintable(press.target));
  }

  void describe_intent(const DialogueResponse& response, TranscriptLine& action_line) const {
    if (response.option_index && *response.option_index < player_state_->options.size()) {
      const DisplayedLine& option = player_state_->options[*response.option_index];
      action_line.line = option.id;
      action_line.text = "chooses " + quote_string(localizer_.localize_line(option));
    }
  }

  void describe_intent(EndConversation /*intent*/, TranscriptLine& action_line) const {
    action_line.text = player_state_->is_in_conversation ? "leaves the talk" : "";
  }

  static void describe_intent(const PanelAction& panel_action, TranscriptLine& action_line) {
    if (!panel_action.verb.empty()) {
      action_line.text = "chooses " + quote_string(panel_action.verb);
      action_line.text +=
          panel_action.row_id.empty()
              ? ""
              : fmt::format(" for {} {}", panel_action.count, quote_string(panel_action.row_id));
    }
  }

  static void describe_intent(const CarriedObjectAction& object_action,
                              TranscriptLine& action_line) {
    action_line.text =
        (object_action.operation == CarriedObjectAction::Operation::drop ? "drops " : "splits ") +
        quote_string(object_action.object);
  }

  // Formats the text and rows of `panel`. A shop row's count, the quantity that the player owns, is
  // omitted because item counts are transcribed separately.
  static std::vector<std::string> format_panel_rows(const Panel& panel) {
    std::vector<std::string> rows;
    if (!panel.text.empty()) {
      rows.push_back("  " + quote_string(panel.text));
    }
    for (const PanelRow& row : panel.rows) {
      const std::string count = row.count == 0 || get_panel_traits(panel.kind).has_prices
                                    ? ""
                                    : std::to_string(row.count);
      const std::string row_text =
          fmt::format("{} {} {} {}", fmt::join(row.verbs, "/"), count, row.label, row.detail);
      rows.push_back("  " +
                     quote_string(fmt::to_string(fmt::join(split_string(row_text, " "), " "))));
    }
    return rows;
  }

  [[nodiscard]] std::string get_panel_subject() const {
    const auto player = world_.players.find(player_event_->recipient);
    if (player == world_.players.end()) {
      return {};
    }
    return player->second.panel
        .transform([](const OpenPanel& open_panel) { return open_panel.subject; })
        .value_or("");
  }

  // Returns whether the recipient has turned in `quest`. Reads the saved phase, because a
  // repeatable quest is displayed as available as soon as it is turned in.
  [[nodiscard]] bool is_turned_in(const std::string& quest) const {
    const auto player = world_.players.find(player_event_->recipient);
    return player != world_.players.end() &&
           sim::get_quest_state(player->second, quest).phase == QuestState::Phase::turned_in;
  }

  // Consumes the next ledger entry and returns its subject. Ledger entries are in the same order as
  // the item count changes.
  std::string pop_ledger_subject() {
    for (; !changes_.empty(); changes_ = changes_.subspan(1)) {
      if (const auto* entry = std::get_if<LedgerEntry>(&changes_.front().row)) {
        changes_ = changes_.subspan(1);
        return entry->reason.action == "given" || entry->reason.action == "taken"
                   ? ""
                   : entry->reason.counterparty;
      }
    }
    return {};
  }

  template <class T>
  [[nodiscard]] T localize_current_event() const {
    return std::get<T>(localizer_.localize_event(player_event_->event));
  }

  void write_line(TranscriptLine line) {
    line.player = player_state_->player_name;
    lines_.push_back(std::move(line));
  }

  const WorldState& world_;
  std::span<const Input> inputs_;
  std::span<const RecordChange> changes_;
  text::Localizer localizer_;

  Transcriber::TranscribedState* player_state_ = nullptr;
  const PlayerEvent* player_event_ = nullptr;
  const Intent* intent_ = nullptr;     // The intent whose result is being transcribed.
  std::size_t action_line_index_ = 0;  // The index of that intent's line in `lines_`.
  Transcript lines_;
};

}  // namespace

Transcriber::Transcriber(const WorldState& world) {
  for (const auto& [account, player] : world.players) {
    player_states_[account] = {.player_name = player.character.name,
                               .is_in_conversation = player.conversation.has_value(),
                               .options = sim::get_displayed_step(player).options,
                               .banner_number = player.banner_count,
                               .panel_number = player.displayed_panel_count,
                               .party_members = list_active_party_members(player.character),
                               .open_quests = player.open_quests};
  }
}

Transcript Transcriber::transcribe_batch(const Content& content, const WorldState& world,
                                         std::span<const Input> inputs, const Output& out) {
  for (const Input& input : inputs) {
    if (const auto* join = std::get_if<Join>(&input)) {
      player_states_[join->character.account] = {
          .player_name = join->character.name,
          .party_members = list_active_party_members(join->character)};
    }
  }

  BatchTranscriber batch_transcriber{content, world, inputs, out};
  for (const PlayerEvent& player_event : out.player_events) {
    batch_transcriber.transcribe_player_event(player_states_[player_event.recipient], player_event);
  }

  for (const Input& input : inputs) {
    if (const auto* leave = std::get_if<Leave>(&input);
        leave != nullptr && !world.players.contains(leave->account)) {
      player_states_.erase(leave->account);
    }
  }
  return std::move(batch_transcriber).finish();
}

}  // namespace hearsay::recording
