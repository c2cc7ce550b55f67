#include "server/content/definitions/events.h"

#include <algorithm>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "server/sim/scripting/extension.h"

namespace hearsay::content {
namespace {

void add_built_in_events(Content& content) {
  for (const auto& [name, recap] : {std::pair{built_in_event::bought, "You bought {2} × {1}."},
                                    {built_in_event::sold, "You sold {2} × {1}."},
                                    {built_in_event::bartered, "You bartered for {2} × {1}."},
                                    {built_in_event::found, "You found {2} × {1}."},
                                    {built_in_event::defeated, "You defeated {3}."},
                                    {built_in_event::recruited, "{3} joined you."},
                                    {built_in_event::quest_done, "You finished {4}."}}) {
    content.events[name] = {.recap = recap, .is_built_in = true};
  }
}

// Returns the text setting `name` with each `{field}` placeholder replaced by the field's index,
// because translations use indexed placeholders. Returns nullopt if the setting is absent.
std::optional<std::string> read_event_template(TableReader& fields, std::string_view name) {
  auto text = fields.read_text(name, max_text_bytes);
  for (std::size_t brace_index = text ? text->find('{') : std::string::npos;
       text && brace_index != std::string::npos; brace_index = text->find('{', brace_index + 1)) {
    const std::string field =
        text->substr(brace_index + 1, text->find('}', brace_index) - brace_index - 1);
    const auto* it = std::ranges::find(event_text_fields, field);
    if (it == event_text_fields.end()) {
      fields.report_error(fmt::format("has no field {} for its {}{}", quote_string(field), name,
                                      format_suggestion(field, event_text_fields)));
    } else {
      text->replace(brace_index + 1, field.size(), std::to_string(it - event_text_fields.begin()));
    }
  }
  return text;
}

void read_event(TableReader& fields, EventType& type) {
  type.source_location = fields.get_source_location();
  type.is_public = fields.read_flag("public").value_or(false);
  type.witness_range = fields.read_distance("witnesses", range_bounds);
  type.pinned_tags = fields.read_names("pinned");
  type.recap = read_event_template(fields, "recap").value_or(type.recap);
  type.headline = read_event_template(fields, "headline").value_or("");
  if (!type.headline.empty() && !type.is_public) {
    fields.report_error("has a headline, so it must be public");
  }
}

void read_newspaper(TableReader& root, Content& content) {
  const TomlTable empty_table;
  const TomlTable* table = root.find_subtable("newspaper");
  TableReader fields{table != nullptr ? *table : empty_table, "the newspaper",
                     root.get_compilation()};
  content.newspaper.title = fields.read_text("title").value_or(content.newspaper.title);
  for (const auto& [weather, weight] : content.calendar.weather_weights) {
    content.newspaper.forecasts[weather] =
        fields.read_text(weather, max_text_bytes).value_or(fmt::format("Tomorrow: {}.", weather));
  }
  fields.report_unknown_keys();
}

class ReactionLinter {
 public:
  ReactionLinter(const Content& content, Diagnostics& diagnostics)
      : content_{content}, diagnostics_{diagnostics} {
    for (const Npc& npc : content.npcs) {
      for (const std::string& tag : content.entities[npc.entity].tags) {
        npcs_by_tag_[tag].push_back(&content.entities[npc.entity]);
      }
    }
  }

  void check_reaction(const script::Reaction& reaction) {
    for (const std::string& tag : reaction.npcs) {
      expect_npc_with_tag(tag, reaction.position);
    }
    const std::string& subject = reaction.subject;
    if (!subject.empty() && !content_.items.contains(subject) &&
        !content_.quests.contains(subject) && !find_by_name(content_.entities, subject)) {
      diagnostics_.add_error(reaction.position, "no item, NPC or quest " + quote_string(subject));
    }
  }

  void check_pinned_tags(const EventType& type, std::span<const script::Reaction> reactions) {
    for (const std::string& tag : type.pinned_tags) {
      const auto is_matching_reaction = [&](const script::Reaction& reaction) {
        return !reaction.is_overhead && reaction.is_about_listener != false &&
               std::ranges::any_of(npcs_by_tag_.at(tag), [&](const EntityDefinition* npc) {
                 return reaction.matches_npc_tags(npc->tags);
               });
      };
      if (expect_npc_with_tag(tag, type.source_location) &&
          std::ranges::none_of(reactions, is_matching_reaction)) {
        diagnostics_.add_error(type.source_location,
                               fmt::format("this event is pinned for {}, who has no reaction to it",
                                           quote_string(tag)));
      }
    }
  }

 private:
  bool expect_npc_with_tag(const std::string& tag, const SourceLocation& position) {
    if (!npcs_by_tag_.contains(tag)) {
      diagnostics_.add_error(position,
                             fmt::format("no NPC has the name or tag {}{}", quote_string(tag),
                                         format_suggestion(tag, std::views::keys(npcs_by_tag_))));
    }
    return npcs_by_tag_.contains(tag);
  }

  const Content& content_;
  Diagnostics& diagnostics_;
  SortedMap<std::string, std::vector<const EntityDefinition*>> npcs_by_tag_;
};

}  // namespace

void read_events(TableReader& root, Content& content) {
  add_built_in_events(content);
  root.for_each_named_table("event", [&](const std::string& name, TableReader& fields) {
    read_event(fields, content.events[name]);
    content.has_gossip = content.has_gossip || content.events[name].witness_range;
  });
  content.has_overhead_lines = std::ranges::any_of(
      root.get_compilation().program.reactions | std::views::values | std::views::join,
      &script::Reaction::is_overhead);
  read_newspaper(root, content);
  content.recap_title = root.read_text("recap_title").value_or(content.recap_title);
}

void lint_reactions(const Content& content, std::span<const script::ContentReference> references,
                    Diagnostics& diagnostics) {
  std::set<std::string_view> recorded_types;
  for (const script::ContentReference& reference : references) {
    if (reference.type == script::Type::recorded_event) {
      recorded_types.insert(reference.name);
    }
  }

  for (const auto& [command, type] : sim::get_extension().declared_calls) {
    if (command.starts_with("remember")) {
      recorded_types.insert(type);
    }
  }
  for (const sim::Listener& listener : sim::get_extension().listeners) {
    if (!content.events.contains(listener.type) &&
        !sim::get_extension().event_names.contains(listener.type)) {
      diagnostics.add_warning(
          {"world.toml"},
          fmt::format("the game listens for {}, but there is no such event{}",
                      quote_string(listener.type),
                      format_suggestion(listener.type, std::views::keys(content.events))));
    }
  }

  ReactionLinter linter{content, diagnostics};
  for (const auto& [name, type] : content.events) {
    const auto reactions = content.program.find_reactions(name);
    linter.check_pinned_tags(type, reactions);
    for (const script::Reaction& reaction : reactions) {
      linter.check_reaction(reaction);
      if (!type.is_built_in && !recorded_types.contains(name)) {
        diagnostics.add_warning(
            reaction.position,
            fmt::format("no script records {}; have one call remember{}", quote_string(name),
                        sim::get_extension().get_checker_hint()));
      }
    }
  }
}

}  // namespace hearsay::content
