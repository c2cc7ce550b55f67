#pragma once

// A fingerprint is a content hash that identifies a statement after a script edit changes the
// statement's id, for example by changing an amount.

#include <optional>

#include "server/script/program/program.h"

namespace hearsay::script {

// Sets `fingerprints` on every statement of `program`. Must be called after all scripts are
// compiled.
void assign_fingerprints(Program& program);

// Returns the address of the statement in `node` whose fingerprint at `level` equals
// `fingerprints[level]`, or `std::nullopt` if there is none.
std::optional<Address> find_by_fingerprint(const Program& program, NodeId node,
                                           const Fingerprints& fingerprints, std::size_t level);

}  // namespace hearsay::script
