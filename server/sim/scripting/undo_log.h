#pragma once

#include <optional>
#include <variant>
#include <vector>

#include "db/records/saved_tables.h"
#include "server/model/output.h"

namespace hearsay::sim {

// Records the previous value of each modified row, so that a step can be committed or rolled back
// atomically. Except in deferred effects, scripts modify records only through this class.
class UndoLog {
 public:
  // Returns the row `key` of `table` for modification, inserting it if necessary, and logs its
  // previous value.
  template <class T>
  typename T::mapped_type& get_mutable_row(AccountId owner, T& table,
                                           const typename T::key_type& key) {
    const auto [row, is_new] = table.try_emplace(key);
    entries_.emplace_back(
        UndoEntry<T>{owner, &table, row, is_new ? std::nullopt : std::optional{row->second}});
    return row->second;
  }

  // Restores every logged row, in reverse order.
  void rollback();
  // Appends each modified row to `changes`, and clears the log.
  void commit(std::vector<RecordChange>& changes);

 private:
  template <class T>
  struct UndoEntry {
    AccountId owner;
    T* table;
    typename T::iterator row;
    std::optional<typename T::mapped_type> old_value;
  };

  std::vector<TableVariant<UndoEntry>> entries_;
};

}  // namespace hearsay::sim
