#include "server/sim/reload/record_migration.h"

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "server/model/calendar.h"
#include "server/script/program/values.h"
#include "shared/core/limits.h"

namespace hearsay::sim {
namespace {

std::string apply_rename(const SortedMap<std::string, std::string>& rename_table,
                         std::string_view name) {
  const auto it = rename_table.find(name);
  return it == rename_table.end() ? std::string{name} : it->second;
}

// Applies `renames` to the entity name `name`. A generated name consists of the map name and the
// object id, as in "square#12". A child object's name starts with its parent's name, as in
// "plinth//1".
std::string migrate_entity_name(const RenameTables& renames, std::string_view name) {
  const std::size_t name_end = std::min(name.find("//"), name.size());
  const std::string_view base_name = name.substr(0, name_end);
  const std::size_t id_offset = base_name.rfind('#');
  const std::string renamed_base =
      renames.entities.contains(base_name) || id_offset == std::string_view::npos
          ? std::string{base_name}
          : apply_rename(renames.maps, base_name.substr(0, id_offset))
                .append(base_name.substr(id_offset));
  return apply_rename(renames.entities, renamed_base).append(name.substr(name_end));
}

// Applies `renames` to the node name `node`, which starts with the script name, as in "mara/work"
// or "Gossip.rain".
std::string migrate_node_name(const RenameTables& renames, std::string_view node) {
  if (renames.scripts.contains(node)) {
    return apply_rename(renames.scripts, node);
  }
  const std::size_t name_end = std::min(node.find(node.contains('/') ? '/' : '.'), node.size());
  return apply_rename(
      renames.states,
      apply_rename(renames.scripts, node.substr(0, name_end)).append(node.substr(name_end)));
}

// Applies `renames` to the variable name `name`. Script-local variables have the forms
// "$visits/NODE/" and "ENTITY/DIALOG/NAME".
std::string migrate_variable_name(const RenameTables& renames, std::string_view name) {
  const std::size_t last_slash = name.rfind('/');
  const std::size_t previous_slash =
      last_slash == 0 ? std::string_view::npos : name.rfind('/', last_slash - 1);
  if (last_slash == std::string_view::npos || previous_slash == std::string_view::npos) {
    return apply_rename(renames.variables, name);
  }
  return fmt::format(
      "{}/{}/{}", migrate_entity_name(renames, name.substr(0, previous_slash)),
      migrate_node_name(renames, name.substr(previous_slash + 1, last_slash - previous_slash - 1)),
      apply_rename(renames.variables, name.substr(last_slash + 1)));
}

ScriptKey migrate_script_key(const RenameTables& renames, const ScriptKey& key) {
  return {migrate_entity_name(renames, key.entity), apply_rename(renames.scripts, key.script)};
}

// Calls `update` on a copy of each row of `table`, and stores the rows that changed. A renamed row
// never overwrites an existing row.
template <class T, class Update>
void update_rows(AccountId owner, T& table, std::vector<RecordChange>& changes, Update update) {
  std::vector<std::pair<typename T::key_type, TableRow<T>>> updated_rows;
  for (const auto& old_row : table) {
    TableRow<T> row{old_row};
    update(row);
    if (row != TableRow<T>{old_row}) {
      updated_rows.emplace_back(old_row.first, std::move(row));
    }
  }

  for (auto& [old_key, row] : updated_rows) {
    if (row.first != old_key && table.contains(row.first)) {
      continue;
    }
    if (row.first != old_key) {
      table.erase(old_key);
      changes.push_back({owner, RowDeletion<T>{old_key}});
    }
    table[row.first] = row.second;
    changes.push_back({owner, std::move(row)});
  }
}

// Applies `renames.items` to the inventory of `character`. If two items are renamed to the same
// name, their counts are summed. A rename is skipped if the sum would exceed `max_item_count`.
void rename_items(const RenameTables& renames, Character& character,
                  std::vector<RecordChange>& changes) {
  for (const auto& [old_name, new_name] : renames.items) {
    const auto old_row = character.items.find(old_name);
    if (old_row == character.items.end()) {
      continue;
    }
    const auto new_row = character.items.find(new_name);
    const ItemCount balance =
        old_row->second + (new_row == character.items.end() ? 0 : new_row->second);
    if (balance > max_item_count) {
      continue;
    }

    character.items[new_name] = balance;
    changes.push_back({character.account, TableRow<Items>{new_name, balance}});
    changes.push_back({character.account, RowDeletion<Items>{old_name}});
    if (const ItemCount count = old_row->second; count > 0) {
      changes.push_back(
          {character.account, LedgerEntry{old_name, -count, 0, {"renamed", new_name}}});
      changes.push_back(
          {character.account, LedgerEntry{new_name, count, balance, {"renamed", old_name}}});
    }
    character.items.erase(old_row);
  }
}

void migrate_once_flags(const script::Program& program, AccountId owner, Variables& variables,
                        std::vector<RecordChange>& changes) {
  constexpr std::string_view prefix = script::OnceFlags::prefix;
  const script::OnceFlags& once_flags = program.once_flags;

  // All flags are matched before any is rewritten, because the successor of one flag can be the
  // variable of another.
  std::vector<std::pair<InternedString, script::OnceFlags::Migration>> migrations;
  for (auto row = variables.lower_bound(prefix);
       row != variables.end() && row->first.get_text().starts_with(prefix); ++row) {
    const std::string flag_value = script::to_text(row->second);
    if (!flag_value.empty() && !once_flags.is_current(row->first, flag_value)) {
      const bool has_node = program.scripts.contains(script::OnceFlags::get_node_name(row->first));
      migrations.emplace_back(row->first,
                              once_flags.plan_migration(row->first, flag_value, has_node));
    }
  }

  const auto store_flag = [&](InternedString name, const Value& flag_value) {
    if (std::exchange(variables[name], flag_value) != flag_value) {
      changes.push_back({owner, TableRow<Variables>{name, flag_value}});
    }
  };
  for (const auto& [name, migration] : migrations) {
    const bool is_own_successor = std::ranges::any_of(
        migration.successors,
        [&](std::size_t once_index) { return name == once_flags.get_variable_name(once_index); });
    if (!migration.retained_mark.empty()) {
      store_flag(name, migration.retained_mark);
    } else if (!is_own_successor) {
      variables.erase(name);
      changes.push_back({owner, RowDeletion<Variables>{name}});
    }
  }
  for (const auto& [name, migration] : migrations) {
    for (const std::size_t once_index : migration.successors) {
      store_flag(once_flags.get_variable_name(once_index), once_flags.get_mark(once_index));
    }
  }
}

void rename_nodes(const RenameTables& renames, std::span<StatementReference> references) {
  for (StatementReference& reference : references) {
    reference.node = migrate_node_name(renames, reference.node);
  }
}

void apply_renames(const RenameTables& renames, GuardRecord& guard) {
  guard.node = migrate_node_name(renames, guard.node);
  rename_nodes(renames, guard.detour_stack);
  if (guard.entry_position) {
    rename_nodes(renames, {&*guard.entry_position, 1});
  }
  for (GuardInput& input : guard.inputs) {
    const bool is_renamed_call =
        input.arguments && std::ranges::any_of(*input.arguments, [&](const Value& argument) {
          const std::string name = script::to_text(argument);
          return renames.items.contains(name) || renames.quests.contains(name) ||
                 renames.members.contains(name) || renames.entities.contains(name);
        });
    if (!input.arguments) {
      input.name = migrate_variable_name(renames, input.name);
    } else if (is_renamed_call && !input.is_pinned) {
      input.value.reset();  // Forces validation to re-evaluate the guard with the new name.
    }
  }
  for (VariableWrite& write : guard.effects.writes) {
    write.name = migrate_variable_name(renames, write.name);
  }
  for (CommandCall& call : guard.effects.compensations) {
    if (!call.arguments.empty()) {
      call.arguments[0] = apply_rename(renames.items, script::to_text(call.arguments[0]));
    }
  }
}

void apply_renames(const RenameTables& renames, TableRow<EventLists>& row) {
  if (row.first.kind != EventListKey::Kind::printed) {
    row.first.name = migrate_entity_name(renames, row.first.name);
  }
  for (EventRecord& event : row.second) {
    event.item = apply_rename(renames.items, event.item);
    event.npc = migrate_entity_name(renames, event.npc);
    event.quest = apply_rename(renames.quests, event.quest);
    event.location_name = apply_rename(renames.maps, event.location_name);
    for (auto* names : {&event.gossip_route, &event.pending_tags}) {
      for (std::string& name : *names) {
        name = migrate_entity_name(renames, name);
      }
    }
  }
}

// Applies `renames` to `progress_key`, which has the form "talk TARGET/ENTITY". A target that still
// appears in `quest` is a tag or a signal, and is not renamed.
std::string migrate_progress_key(const RenameTables& renames, const Quest& quest,
                                 std::string_view progress_key) {
  const std::size_t target_start = progress_key.find(' ') + 1;
  const std::size_t name_end = std::min(progress_key.find('/', target_start), progress_key.size());
  const std::string_view target = progress_key.substr(target_start, name_end - target_start);
  const bool is_current_target = std::ranges::any_of(quest.stages, [&](const QuestStage& stage) {
    return std::ranges::count(stage.objectives, target, &Objective::target) > 0;
  });
  return fmt::format("{}{}/{}", progress_key.substr(0, target_start),
                     is_current_target ? target : migrate_entity_name(renames, target),
                     migrate_entity_name(renames, progress_key.substr(std::min(
                                                      name_end + 1, progress_key.size()))));
}

void apply_renames(const Content& content, TableRow<QuestStates>& row) {
  const RenameTables& renames = content.renames.value();
  auto& [name, state] = row;
  name = apply_rename(renames.quests, name);
  for (const auto& [item, count] : std::exchange(state.collected_items, {})) {
    state.collected_items[apply_rename(renames.items, item)] += count;
  }
  if (const auto quest = content.quests.find(name); quest != content.quests.end()) {
    for (const auto& [progress_key, count] : std::exchange(state.objective_progress, {})) {
      state.objective_progress[migrate_progress_key(renames, quest->second, progress_key)] += count;
    }
  }
}

// Migrates the tables that are common to `Character` and `SavedWorld`.
template <class Records>
void migrate_common_records(const Content& content, AccountId owner, Records& records,
                            std::vector<RecordChange>& changes) {
  if (const auto& renames = content.renames) {
    update_rows(owner, records.variables, changes, [&](TableRow<Variables>& row) {
      row.first = migrate_variable_name(*renames, row.first);
    });
    update_rows(owner, records.event_lists, changes,
                [&](TableRow<EventLists>& row) { apply_renames(*renames, row); });
    update_rows(owner, records.stock_states, changes, [&](TableRow<StockStates>& row) {
      const std::size_t item_offset = row.first.find('/') + 1;
      row.first = row.first.substr(0, item_offset) +
                  apply_rename(renames->items, row.first.substr(item_offset));
    });
    update_rows(owner, records.entity_states, changes, [&](TableRow<EntityStates>& row) {
      row.first = migrate_entity_name(*renames, row.first);
      if (auto& location = row.second.location) {
        location->map = apply_rename(renames->maps, location->map);
        location->slot = migrate_entity_name(*renames, location->slot);
      }
    });
  }
  migrate_once_flags(content.program, owner, records.variables, changes);
}

}  // namespace

void migrate_records(const Content& content, Character& character,
                     std::vector<RecordChange>& changes) {
  migrate_common_records(content, character.account, character, changes);
  if (!content.renames) {
    return;
  }

  const RenameTables& renames = *content.renames;
  rename_items(renames, character, changes);
  update_rows(
      character.account, character.script_cursors, changes, [&](TableRow<ScriptCursors>& row) {
        row.first = migrate_script_key(renames, row.first);
        row.second.current_statement.node =
            migrate_node_name(renames, row.second.current_statement.node);
        rename_nodes(renames, row.second.detour_stack);
        for (GuardRecord& guard : row.second.guard_records) {
          apply_renames(renames, guard);
        }
        if (auto& nested_call = row.second.nested_call) {
          const bool is_quest_offer = nested_call->kind == NestedCall::Kind::quest_offer;
          nested_call->name =
              apply_rename(is_quest_offer ? renames.quests : renames.scripts, nested_call->name);
        }
        for (std::string& played_script : row.second.played_scripts) {
          played_script = apply_rename(renames.scripts, played_script);
        }
      });
  update_rows(character.account, character.dialogs, changes, [&](TableRow<EnabledDialogs>& row) {
    row = {migrate_entity_name(renames, row.first), apply_rename(renames.scripts, row.second)};
  });

  update_rows(character.account, character.quests, changes,
              [&](TableRow<QuestStates>& row) { apply_renames(content, row); });
  update_rows(
      character.account, character.reaction_history, changes,
      [&](TableRow<ReactionHistory>& row) { row.first = migrate_entity_name(renames, row.first); });
  update_rows(character.account, character.party, changes, [&](TableRow<Party>& row) {
    row.first = apply_rename(renames.members, row.first);
    row.second.npc = migrate_entity_name(renames, row.second.npc);
  });

  CharacterState& character_state = character.character_state;
  const CharacterState old_state = character_state;
  character_state.map = apply_rename(renames.maps, character_state.map);
  if (character_state.conversation) {
    character_state.conversation->key =
        migrate_script_key(renames, character_state.conversation->key);
  }
  if (character_state != old_state) {
    changes.push_back({character.account, character_state});
  }
}

void migrate_records(const Content& content, SavedWorld& saved_world,
                     std::vector<RecordChange>& changes) {
  migrate_common_records(content, AccountId::world, saved_world, changes);
  if (const WorldClock clock = apply_day_length(content.rules, saved_world.clock);
      clock != saved_world.clock) {
    saved_world.clock = clock;
    changes.push_back({AccountId::world, clock});
  }
}

}  // namespace hearsay::sim
