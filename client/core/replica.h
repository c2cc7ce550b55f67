#pragma once

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "client/core/view.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::client {

// The client's copy of the state that the server replicates, and the received events that the front
// end has not read yet.
class Replica {
 public:
  // Applies one update to the replicated state. A `MapEntry` also clears the state that the server
  // resends after each map entry.
  void apply_update(MapEntry map_entry);
  void apply_update(const SnapshotDelta& snapshot_delta) { apply_snapshot(view_, snapshot_delta); }
  void apply_update(UiElementUpdate<Prompt> update) { view_.prompt = std::move(update.element); }
  void apply_update(UiElementUpdate<DialogueView> update) {
    view_.dialogue_view = std::move(update.element);
  }
  void apply_update(UiElementUpdate<Banner> update) { view_.banner = std::move(update.element); }
  void apply_update(UiElementUpdate<Panel> update) { view_.panel = std::move(update.element); }
  void apply_update(const QuestView& quest) { view_.quests[quest.name] = quest; }
  void apply_update(QuestMarkers markers) { view_.quest_markers = std::move(markers); }
  void apply_update(PartyView party) { view_.party = std::move(party); }
  void apply_update(Weather weather) { view_.weather = std::move(weather); }
  void apply_update(AccountCode code) { view_.account_code = std::move(code); }
  void apply_update(Cue cue) { cues_.push_back(std::move(cue)); }
  void apply_update(EntityView entity);
  void apply_update(const ItemBalance& item_balance);
  void apply_update(ChatLine line);
  void apply_update(Playhead playhead);

  // Returns whether `playhead` starts a replay or follows a seek.
  [[nodiscard]] bool is_seek(const Playhead& playhead) const {
    return !view_.playhead || view_.playhead->seek_generation != playhead.seek_generation;
  }

  [[nodiscard]] bool has_map_entry() const { return map_entry_.has_value(); }
  [[nodiscard]] const MapEntry& get_map_entry() const { return map_entry_.value(); }
  [[nodiscard]] const View& get_view() const { return view_; }
  // Returns the entity that the player carries, or null if there is none.
  [[nodiscard]] const EntityView* get_carried_entity() const;
  // Returns a mutable reference to the bodies, because sampling a pose discards the earlier motion
  // history.
  std::map<BodyId, RemoteBody>& get_bodies() { return view_.bodies; }

  // `drain_cues` and `drain_chat_lines` remove and return the elements received since the previous
  // call. Only the latest 200 chat lines are kept.
  std::vector<Cue> drain_cues();
  std::vector<ChatLine> drain_chat_lines();
  // Returns the translations of the current map entry, or null if no map entry has arrived since
  // the previous call.
  const TranslationTable* pop_received_translations();

 private:
  std::optional<MapEntry> map_entry_;
  View view_;
  std::vector<Cue> cues_;
  std::vector<ChatLine> unread_chat_lines_;
  bool has_unread_translations_ = false;
};

}  // namespace hearsay::client
