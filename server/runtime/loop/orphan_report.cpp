#include "server/runtime/loop/orphan_report.h"

#include <fmt/core.h>

#include "server/content/checks/orphaned_records.h"

namespace hearsay::runtime {

std::vector<Diagnostic> list_orphans(const Content& content,
                                     std::span<const db::RecordCount> record_counts,
                                     const std::filesystem::path& database_path) {
  content::OrphanCounter orphan_counter{content};
  for (const auto& [record, player_count] : record_counts) {
    orphan_counter.count_orphans(record, player_count);
  }

  std::vector<Diagnostic> diagnostics;
  diagnostics.reserve(orphan_counter.get_counts().size());
  for (const auto& [reason, count] : orphan_counter.get_counts()) {
    diagnostics.emplace_back(
        Diagnostic::Severity::warning, SourceLocation{database_path},
        fmt::format("{}, which orphans {} saved record{}", reason, count, count == 1 ? "" : "s"));
  }
  return diagnostics;
}

}  // namespace hearsay::runtime
