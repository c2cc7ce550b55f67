#pragma once

#include <map>

#include "server/model/content.h"

namespace hearsay::content {

// Counts orphaned records: saved records that refer to a definition that is missing from `Content`.
class OrphanCounter {
 public:
  explicit OrphanCounter(const Content& content);

  // Adds `player_count` to the count of each orphaned record in `records`. `player_count` is the
  // number of players who have identical `records`.
  void count_orphans(Character records, int player_count);

  // Returns the number of orphaned records, keyed by a description of the missing definition.
  [[nodiscard]] const std::map<std::string, int>& get_counts() const { return counts_; }

 private:
  [[nodiscard]] std::string describe_orphan(const ScriptKey& key, const ScriptCursor& cursor) const;
  [[nodiscard]] std::string describe_orphan(const std::string& variable) const;

  const Content& content_;
  std::set<std::string> used_variables_;
  std::map<std::string, int> counts_;
};

}  // namespace hearsay::content
