#pragma once

// One-time account codes, such as 7GQ2-M0XD-4KTB-9WZE. Each has 80 random bits, so its hash needs
// no salt.

#include <string>
#include <string_view>

#include "shared/core/bytes.h"

namespace hearsay::session {

std::string generate_account_code();

// Returns the SHA-256 hash of `code` after normalization, which ignores case, spaces and dashes,
// and maps O to 0, and I and L to 1.
FileHash hash_account_code(std::string_view code);

}  // namespace hearsay::session
