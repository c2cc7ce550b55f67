#pragma once

// All fuzz targets share one executable, so that they are compiled and linked only once.

#include <filesystem>
#include <string_view>
#include <vector>

#include "shared/core/bytes.h"
#include "shared/core/random.h"

namespace hearsay::test {

// Registers a fuzz target when an instance is defined at namespace scope. tests/fuzz/run selects
// the target by `name`.
struct FuzzTarget {
  using FuzzFunction = void (*)(ByteView input);
  using SeedGenerator = std::vector<Bytes> (*)();

  // A format-aware mutator. Each mutation randomly uses either this mutator or libFuzzer's default.
  using Mutator = void (*)(Bytes& input, Random& random);

  FuzzTarget(std::string_view name, FuzzFunction fuzz_function,
             SeedGenerator seed_generator = nullptr, Mutator mutator = nullptr);
};

// If `condition` is false, prints `description` and aborts, which makes libFuzzer save the input.
void check_invariant(bool condition, std::string_view description);

// Excludes the current input from the corpus, regardless of its coverage.
void discard_input();

std::filesystem::path get_sample_worlds_directory();

// Returns the contents of each file in the sample worlds whose name ends with `suffix`.
std::vector<Bytes> read_sample_files(std::string_view suffix);

}  // namespace hearsay::test
