// The HEARSAY_FUZZ environment variable names the target to run. If it is unset, the program lists
// the targets. If HEARSAY_FUZZ_SEEDS names a directory, the target's seeds are written to that
// directory before fuzzing.

#include "tests/fuzz/target.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <utility>

#include <fmt/core.h>

#include "shared/core/files.h"

namespace hearsay::test {
namespace {

struct RegisteredTarget {
  FuzzTarget::FuzzFunction fuzz_function = nullptr;
  FuzzTarget::SeedGenerator seed_generator = nullptr;
  FuzzTarget::Mutator mutator = nullptr;
};

std::map<std::string_view, RegisteredTarget>& get_target_registry() {
  static std::map<std::string_view, RegisteredTarget> targets;
  return targets;
}

RegisteredTarget selected_target;
bool is_input_discarded = false;

void select_target() {
  const char* name = std::getenv("HEARSAY_FUZZ");
  if (name == nullptr || !get_target_registry().contains(name)) {
    for (const auto& [target_name, target] : get_target_registry()) {
      fmt::print("{}\n", target_name);
    }
    std::exit(name == nullptr ? EXIT_SUCCESS : EXIT_FAILURE);
  }

  selected_target = get_target_registry().at(name);

  const char* directory = std::getenv("HEARSAY_FUZZ_SEEDS");
  if (directory != nullptr && selected_target.seed_generator != nullptr) {
    int seed_count = 0;
    for (const Bytes& seed : selected_target.seed_generator()) {
      write_file(fmt::format("{}/seed-{}", directory, ++seed_count), seed);
    }
  }
}

}  // namespace

FuzzTarget::FuzzTarget(std::string_view name, FuzzFunction fuzz_function,
                       SeedGenerator seed_generator, Mutator mutator) {
  get_target_registry()[name] = {fuzz_function, seed_generator, mutator};
}

void check_invariant(bool condition, std::string_view description) {
  if (!condition) {
    fmt::print(stderr, "Invariant violated: {}.\n", description);
    std::abort();
  }
}

void discard_input() {
  is_input_discarded = true;
}

std::filesystem::path get_sample_worlds_directory() {
  return HEARSAY_WORLDS_DIRECTORY;
}

std::vector<Bytes> read_sample_files(std::string_view suffix) {
  std::vector<Bytes> files;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator{get_sample_worlds_directory()}) {
    if (entry.path().string().ends_with(suffix)) {
      files.push_back(read_file(entry.path()));
    }
  }
  return files;
}

}  // namespace hearsay::test

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** /*arguments*/) {
  hearsay::test::select_target();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  hearsay::test::selected_target.fuzz_function({data, size});
  return std::exchange(hearsay::test::is_input_discarded, false) ? -1 : 0;
}

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size,
                                               std::size_t max_size, unsigned seed) {
  const auto mutator = hearsay::test::selected_target.mutator;
  hearsay::Random random{seed};
  if (mutator == nullptr || size == 0 || random.generate_below(2) == 0) {
    return LLVMFuzzerMutate(data, size, max_size);
  }

  hearsay::Bytes input(data, data + size);
  mutator(input, random);
  input.resize(std::min(input.size(), max_size));
  std::ranges::copy(input, data);
  return input.size();
}
// NOLINTEND(readability-identifier-naming)
