#pragma once

// The kinds of panel and the verbs of their rows. Messages and recordings identify both by a
// string, which the tables in this file map to an id.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "shared/messages/localized_strings.h"

namespace hearsay {

enum class PanelKind : std::uint8_t {
  inventory,
  journal,
  party,
  newspaper,
  trade,
  shop,
  barter,
  quest_offer,
  loot,
  sign,
  recap,
  unknown,  // Represents any unrecognized kind name.
};

struct PanelTraits {
  PanelKind kind = PanelKind::unknown;
  const char* name = "";  // The value of `Panel::kind` and `OpenPanelRequest::kind`.
  // If true, a player can open the panel with an `OpenPanelRequest` that has no subject.
  bool is_player_menu = false;
  // If true, the panel lists an NPC's offers, and the player must stay near the position at which
  // it was opened.
  bool is_vendor = false;
  // If true, the panel is a conversation step: the player must choose a verb and cannot close the
  // panel.
  bool is_conversation_step = false;
  // If true, each row with an id has an icon, and the row's verbs accept a count.
  bool lists_items = false;
  // If true, the rows are bought or sold for coins, and a row's `count` is the quantity that the
  // player owns.
  bool has_prices = false;
};

// The traits of each panel kind, indexed by `PanelKind`.
inline constexpr auto panel_traits = std::to_array<PanelTraits>({
    {.kind = PanelKind::inventory, .name = "bag", .is_player_menu = true, .lists_items = true},
    {.kind = PanelKind::journal, .name = "journal", .is_player_menu = true},
    {.kind = PanelKind::party, .name = "party", .is_player_menu = true},
    {.kind = PanelKind::newspaper, .name = "newspaper", .is_player_menu = true},
    {.kind = PanelKind::trade, .name = "trade", .lists_items = true},
    {.kind = PanelKind::shop,
     .name = "shop",
     .is_vendor = true,
     .lists_items = true,
     .has_prices = true},
    {.kind = PanelKind::barter, .name = "barter", .is_vendor = true, .lists_items = true},
    {.kind = PanelKind::quest_offer, .name = "quest", .is_conversation_step = true},
    {.kind = PanelKind::loot, .name = "loot", .lists_items = true},
    {.kind = PanelKind::sign, .name = "sign"},
    {.kind = PanelKind::recap, .name = "recap"},
    {.kind = PanelKind::unknown},
});

// Returns the string that identifies `kind` in messages.
constexpr const char* get_panel_name(PanelKind kind) {
  return panel_traits.at(std::to_underlying(kind)).name;
}

// Returns the traits of the kind called `name`, or those of `PanelKind::unknown` if there is none.
constexpr const PanelTraits& get_panel_traits(std::string_view name) {
  for (const PanelTraits& traits : panel_traits) {
    if (traits.name == name) {
      return traits;
    }
  }
  return panel_traits.back();
}

enum class PanelVerb : std::uint8_t {
  accept,
  decline,
  abandon,
  buy,
  sell,
  barter,
  offer,
  withdraw,
  confirm,
  use,
  discard,
  lead,
  dismiss,
  earlier,
  later,
  hide_name,
  show_name,
};

struct PanelVerbText {
  PanelVerb verb{};
  const char* text = "";  // Identifies the verb in messages, and is the key of its translations.
};

// The text of each panel verb, indexed by `PanelVerb`.
inline constexpr auto panel_verb_texts = std::to_array<PanelVerbText>({
    {PanelVerb::accept, phrase::accept},
    {PanelVerb::decline, phrase::decline},
    {PanelVerb::abandon, phrase::abandon},
    {PanelVerb::buy, phrase::buy},
    {PanelVerb::sell, phrase::sell},
    {PanelVerb::barter, phrase::barter},
    {PanelVerb::offer, phrase::offer},
    {PanelVerb::withdraw, phrase::withdraw},
    {PanelVerb::confirm, phrase::confirm},
    {PanelVerb::use, phrase::use},
    {PanelVerb::discard, phrase::discard},
    {PanelVerb::lead, phrase::lead},
    {PanelVerb::dismiss, phrase::dismiss},
    {PanelVerb::earlier, phrase::earlier},
    {PanelVerb::later, phrase::later},
    {PanelVerb::hide_name, phrase::hide_name},
    {PanelVerb::show_name, phrase::show_name},
});

// Returns the English text of `verb`, for `PanelRow::verbs` and `PanelAction::verb`.
constexpr const char* get_verb_text(PanelVerb verb) {
  return panel_verb_texts.at(std::to_underlying(verb)).text;
}

// Returns the verb whose English text is `text`, or nullopt if there is none.
constexpr std::optional<PanelVerb> find_panel_verb(std::string_view text) {
  for (const PanelVerbText& entry : panel_verb_texts) {
    if (entry.text == text) {
      return entry.verb;
    }
  }
  return std::nullopt;
}

// Checks that each table is in the order of its enum and has no duplicate strings.
static_assert(std::ranges::all_of(panel_traits, [](const PanelTraits& traits) {
  return get_panel_traits(get_panel_name(traits.kind)).kind == traits.kind;
}));
static_assert(std::ranges::all_of(panel_verb_texts, [](const PanelVerbText& entry) {
  return find_panel_verb(get_verb_text(entry.verb)) == entry.verb;
}));

}  // namespace hearsay
