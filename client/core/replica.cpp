#include "client/core/replica.h"

#include <cstddef>
#include <utility>

namespace hearsay::client {

void Replica::apply_update(MapEntry map_entry) {
  view_.prompt.reset();
  view_.dialogue_view.reset();
  view_.items.clear();
  view_.panel.reset();
  view_.entities.clear();
  view_.quests.clear();
  view_.quest_markers = {};
  map_entry_ = std::move(map_entry);
  has_unread_translations_ = true;
}

void Replica::apply_update(EntityView entity) {
  EntityView& stored_entity = view_.entities[entity.name];
  stored_entity = std::move(entity);
}

void Replica::apply_update(const ItemBalance& item_balance) {
  view_.items.erase(item_balance.item);
  if (item_balance.count > 0) {
    view_.items[item_balance.item] = item_balance;
  }
}

void Replica::apply_update(ChatLine line) {
  constexpr std::size_t max_unread_lines = 200;  // The oldest line is discarded at this limit.
  if (unread_chat_lines_.size() == max_unread_lines) {
    unread_chat_lines_.erase(unread_chat_lines_.begin());
  }
  unread_chat_lines_.push_back(std::move(line));
}

void Replica::apply_update(Playhead playhead) {
  if (is_seek(playhead)) {
    view_.bodies.clear();
  }
  view_.playhead = std::move(playhead);
}

const EntityView* Replica::get_carried_entity() const {
  return find_carried_entity(view_, get_map_entry().body);
}

std::vector<Cue> Replica::drain_cues() {
  return std::exchange(cues_, {});
}

std::vector<ChatLine> Replica::drain_chat_lines() {
  return std::exchange(unread_chat_lines_, {});
}

const TranslationTable* Replica::pop_received_translations() {
  return std::exchange(has_unread_translations_, false) ? &get_map_entry().translations : nullptr;
}

}  // namespace hearsay::client
