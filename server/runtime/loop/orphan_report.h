#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "db/reports/record_counts.h"
#include "server/diagnostics/diagnostics.h"
#include "server/model/content.h"

namespace hearsay::runtime {

// Returns a warning for each kind of saved record in `record_counts` that references a definition
// missing from `content`. The location of each warning is `database_path`.
std::vector<Diagnostic> list_orphans(const Content& content,
                                     std::span<const db::RecordCount> record_counts,
                                     const std::filesystem::path& database_path);

}  // namespace hearsay::runtime
