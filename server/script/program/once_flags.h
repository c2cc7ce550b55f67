#pragma once

// Each `once` that a player has executed is recorded in a flag variable. The variable's value,
// called the mark, holds content hashes of the `once`, so that the flag can be migrated to the
// matching `once` blocks (the successors) after a script edit.

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace hearsay::script {

// The source text of a `once`.
struct OnceContent {
  // The name from a `#once:NAME` tag. If non-empty, only `name` identifies the `once`.
  std::string_view name;
  std::vector<std::string_view> lines;
  std::vector<std::string_view> commands;
};

// The table of every `once` in a program, with its flag variable and its mark.
class OnceFlags {
 public:
  static constexpr std::string_view prefix = "$once/";

  // The changes that migrate a saved mark to the current program.
  struct Migration {
    // The index of each `once` that must be marked as done.
    std::vector<std::size_t> successors;
    // The new value of the saved variable, unless the variable belongs to a successor. If
    // `retained_mark` is empty, the variable is erased.
    std::string retained_mark;
  };

  // Adds a `once` of the node `node`, and returns its index. The entries of one node must be added
  // consecutively.
  std::size_t add_once(const std::string& node, const OnceContent& content);

  // Computes the mark of every entry. Must be called after the last `add_once`.
  void build_marks();

  [[nodiscard]] bool has_name(std::string_view name) const { return index_by_name_.contains(name); }

  [[nodiscard]] const std::string& get_variable_name(std::size_t once_index) const {
    return entries_[once_index].variable;
  }

  // Returns the value to store in the flag variable of the `once` at `once_index`.
  [[nodiscard]] const std::string& get_mark(std::size_t once_index) const {
    return entries_[once_index].mark;
  }

  // Returns whether `variable` belongs to a `once` whose mark is `mark`, and so needs no migration.
  [[nodiscard]] bool is_current(std::string_view variable, std::string_view mark) const;

  // Returns the migration of the saved `variable` and `mark` to the current program. `has_node` is
  // true if the node named in `variable` still exists. If a script edit is ambiguous, every
  // possible match is a successor.
  [[nodiscard]] Migration plan_migration(std::string_view variable, std::string_view mark,
                                         bool has_node) const;

  // Returns the node name that is embedded in the flag variable name `variable`.
  static std::string_view get_node_name(std::string_view variable);

 private:
  // The hash of a line (odd) or a command (even).
  using StatementHash = std::uint32_t;
  using Hashes = std::vector<StatementHash>;

  struct OnceEntry {
    std::string node;
    std::string key;
    std::string variable;
    std::string mark;
    bool is_named = false;
    Hashes exact_hashes;
    // The statement hashes without numbers, punctuation and letter case. Empty if the `once` has no
    // command.
    Hashes normalized_hashes;
    // The number of other entries in `node` with the same content.
    std::size_t duplicate_count = 0;
  };
  struct SavedMark;

  [[nodiscard]] std::string format_mark(std::size_t index) const;
  [[nodiscard]] std::vector<std::size_t> list_candidates(std::string_view node,
                                                         const SavedMark& saved_mark) const;
  [[nodiscard]] std::vector<std::size_t> find_moved_entries(std::string_view node, bool has_node,
                                                            const SavedMark& saved_mark) const;

  std::vector<OnceEntry> entries_;
  std::map<std::string, std::size_t, std::less<>> index_by_variable_;
  std::map<std::string, std::size_t, std::less<>> index_by_name_;
  std::map<std::string, std::vector<std::size_t>, std::less<>> indexes_by_node_;
  std::unordered_map<StatementHash, std::vector<std::size_t>> indexes_by_statement_;
};

}  // namespace hearsay::script
