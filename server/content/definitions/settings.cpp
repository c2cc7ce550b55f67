#include "server/content/definitions/settings.h"

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "server/sim/scripting/extension.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

void read_party_rules(TableReader& fields, Rules& rules) {
  CombatStats& combat_stats = rules.player_stats;
  combat_stats.health =
      fields.read_count("player_health", 1, max_stat_value).value_or(combat_stats.health);
  combat_stats.attack =
      fields.read_count("player_attack", 0, max_stat_value).value_or(combat_stats.attack);
  rules.max_companions = fields.read_count("party_size", 0, 16).value_or(rules.max_companions);
  rules.experience_per_level =
      fields.read_count("level_experience", 1, max_stat_value).value_or(rules.experience_per_level);
  rules.attack_range = fields.read_distance("attack_range", {0.5, 32}).value_or(rules.attack_range);
  rules.attack_cooldown =
      fields.read_duration("attack_cooldown", 0.05).value_or(rules.attack_cooldown);
  rules.overhead_line_cooldown =
      fields.read_duration("remark_cooldown", 1).value_or(rules.overhead_line_cooldown);
  rules.min_absence_for_recap =
      fields.read_duration("recap_after", 60).value_or(rules.min_absence_for_recap);
  rules.revive_window = fields.read_duration("wake_time", 0).value_or(rules.revive_window);
}

Rules read_rules(TableReader fields) {
  constexpr std::array<std::string_view, 2> shape_names{"around", "ahead"};
  Rules rules;
  rules.player_speed_per_tick =
      fields.read_speed("player_speed").value_or(rules.player_speed_per_tick);
  rules.npc_speed_per_tick = fields.read_speed("npc_speed").value_or(rules.npc_speed_per_tick);
  rules.body_radius = fields.read_distance("body_radius", {0.05, 2}).value_or(rules.body_radius);
  rules.view_distance =
      fields.read_distance("view_distance", {4, 128}).value_or(rules.view_distance);
  rules.default_interaction_range =
      fields.read_distance("range", range_bounds).value_or(rules.default_interaction_range);
  rules.interaction_shape =
      static_cast<InteractionShape>(fields.read_choice("reach", shape_names).value_or(0));
  rules.interaction_box_size =
      fields.read_distance("reach_size", range_bounds).value_or(rules.interaction_box_size);
  rules.interaction_box_offset =
      fields.read_distance("reach_offset", range_bounds).value_or(rules.interaction_box_offset);
  rules.focus_interval =
      fields.read_duration("focus_interval", 0.05).value_or(rules.focus_interval);
  rules.interaction_grace_period =
      fields.read_duration("offer_grace", 0).value_or(rules.interaction_grace_period);
  rules.banner_duration = fields.read_duration("banner_time", 0.05).value_or(rules.banner_duration);
  rules.idle_timeout = fields.read_duration("idle_time", 1).value_or(rules.idle_timeout);

  rules.focus_hook_cooldown =
      fields.read_duration("notice_cooldown", 0).value_or(rules.focus_hook_cooldown);
  rules.jump_duration =
      std::min<Ticks>(fields.read_duration("jump_time", 0.05).value_or(rules.jump_duration), 60s);
  rules.jump_delay_after_prompt = std::min<Ticks>(
      fields.read_duration("jump_pause", 0).value_or(rules.jump_delay_after_prompt), 60s);
  rules.flash_duration = fields.read_duration("flash_time", 0.05).value_or(rules.flash_duration);
  rules.split_distance =
      fields.read_distance("split_distance", {0, 8}).value_or(rules.split_distance);
  if (const auto saliency = fields.read_choice("saliency", script::saliency_names)) {
    rules.saliency = static_cast<script::Saliency>(*saliency);
  }
  rules.bag_slots = fields.read_count("bag_slots", 1, 1000).value_or(rules.bag_slots);
  rules.day_length = fields.read_duration("day_length", 10).value_or(rules.day_length);
  rules.trade_range = fields.read_distance("trade_range", range_bounds).value_or(rules.trade_range);
  rules.chat_range = fields.read_distance("chat_range", {1, 128}).value_or(rules.chat_range);
  rules.chat_interval = fields.read_duration("chat_interval", 0.05).value_or(rules.chat_interval);
  read_party_rules(fields, rules);

  fields.report_unknown_keys();
  return rules;
}

}  // namespace

DeferredSettings read_settings(TableReader& root, Content& content) {
  content.name = root.read_text("name").value_or("Hearsay");
  if (const auto game = root.read_text("game"); game && *game != sim::get_extension().name) {
    root.get_compilation().diagnostics.add_error(
        root.find_field("game")->position,
        "this world needs the game's own server, " + quote_string(*game));
  }
  content.cues = root.read_list("cues");
  content.language = normalize_language_tag(root.read_text("language").value_or("en"));
  if (!is_language_tag(content.language)) {
    root.reject_field("language", R"(a tag such as "en" or "pt-BR")");
  }
  if (const TomlTable* rules = root.find_subtable("rules")) {
    content.rules = read_rules({*rules, "[rules]", root.get_compilation()});
  }

  const Field* start_map = root.find_field("start_map");
  return {root.read_text("start_map"),
          start_map != nullptr ? start_map->position : root.get_source_location()};
}

}  // namespace hearsay::content
