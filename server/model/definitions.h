#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/script/program/program.h"
#include "shared/core/limits.h"
#include "shared/messages/image_region.h"

namespace hearsay {

// The definitions that a world's TOML tables declare.

struct Item {
  std::string display_name;
  ItemCount max_stack_size = max_item_count;  // The maximum count in one bag slot.
  int heal_amount = 0;
  bool is_bound = false;  // If true, the item cannot be discarded or traded to a player.
};

struct Objective {
  enum class Kind : std::uint8_t { talk, reach, collect, defeat, signal };
  static constexpr std::array<std::string_view, 5> kind_names{"talk", "reach", "collect", "defeat",
                                                              "signal"};

  Kind kind = Kind::talk;
  std::string target;
  ItemCount count = 1;
  std::string text;
  SourceLocation source_location;
};

struct QuestStage {
  std::vector<Objective> objectives;
  bool requires_all_objectives = true;
};

struct Reward {
  Items items;
  int experience = 0;
};

struct Prerequisite {
  std::string quest;
  // The required outcome of `quest`, or empty if any outcome is accepted.
  std::string outcome;
};

struct Quest {
  std::string title;
  std::string description;
  std::vector<Prerequisite> prerequisites;
  std::optional<script::Expression> condition;
  std::vector<QuestStage> stages;
  Reward reward;
  // The reward for each outcome, which is granted in addition to `reward`.
  SortedMap<std::string, Reward> outcomes;
  bool is_repeatable = false;
  bool can_be_abandoned = true;
  SourceLocation source_location;
};

struct ShopItem {
  std::string item;
  ItemCount price = 0;
  std::optional<ItemCount> stock;
  SourceLocation source_location;
};

struct Shop {
  std::string display_name;
  std::vector<ShopItem> items_for_sale;
  std::vector<ShopItem> items_to_buy;
  bool shares_stock = false;
  // The delay from the first sale until the stock is replenished.
  std::optional<Ticks> restock_delay;
};

struct BarterOffer {
  Items items_given;
  Items items_received;
  SourceLocation source_location;
};

struct TradeTable {
  std::string display_name;
  std::optional<ImageRegion> portrait;
  std::vector<BarterOffer> offers;
};

inline constexpr int max_stat_value = 1'000'000;

// The stats at level 1. Each further level adds a quarter of these values.
struct CombatStats {
  int health = 20;
  int attack = 4;
};

struct PartyMemberDefinition {
  std::string display_name;
  int level = 1;
  CombatStats stats;
  std::string dialogue;
};

// Returns the name of the placeholder entity for conversations with a `member` who was not
// recruited from an NPC.
inline std::string make_placeholder_entity_name(const std::string& member) {
  return member + "//member";
}

}  // namespace hearsay
