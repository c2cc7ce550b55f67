#include "server/sim/scripting/undo_log.h"

namespace hearsay::sim {

void UndoLog::rollback() {
  for (; !entries_.empty(); entries_.pop_back()) {
    std::visit(
        [](auto& undo_entry) {
          if (undo_entry.old_value) {
            undo_entry.row->second = *std::move(undo_entry.old_value);
          } else {
            undo_entry.table->erase(undo_entry.row);
          }
        },
        entries_.back());
  }
}

void UndoLog::commit(std::vector<RecordChange>& changes) {
  // Most scripts end with a default cursor, which is equivalent to having none, so those rows are
  // erased.
  std::vector<std::pair<ScriptCursors*, ScriptKey>> default_cursors;

  for (const auto& entry : entries_) {
    std::visit(
        [&]<class T>(const UndoEntry<T>& undo_entry) {
          if constexpr (std::same_as<T, ScriptCursors>) {
            if (undo_entry.row->second == ScriptCursor{}) {
              default_cursors.emplace_back(undo_entry.table, undo_entry.row->first);
              if (undo_entry.old_value) {
                changes.push_back(
                    {undo_entry.owner, RowDeletion<ScriptCursors>{undo_entry.row->first}});
              }
              return;
            }
          }
          if (undo_entry.old_value != undo_entry.row->second) {
            changes.push_back({undo_entry.owner, TableRow<T>{*undo_entry.row}});
          }
        },
        entry);
  }

  for (const auto& [table, key] : default_cursors) {
    table->erase(key);
  }
  entries_.clear();
}

}  // namespace hearsay::sim
