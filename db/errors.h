#pragma once

#include <stdexcept>

namespace hearsay::db {

// Thrown when the disk or the database file fails. This error does not indicate a bug in Hearsay.
struct StorageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Thrown when a row cannot be decoded. The message names the row's account and table.
struct CorruptRowError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace hearsay::db
