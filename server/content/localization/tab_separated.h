#pragma once

#include <string>
#include <string_view>

namespace hearsay::content {

// Returns the tab-separated `table` with CSV quoting applied, preserving tabs and line numbers.
// Some exporters quote cells and others write cells verbatim, so a quotation mark is treated as
// literal unless it delimits a well-formed quoted cell that contains no other row.
std::string escape_literal_quotes(std::string_view table);

}  // namespace hearsay::content
