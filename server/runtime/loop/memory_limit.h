#pragma once

// Out-of-memory detection. The kernel kills a process that exceeds its control group's memory
// limit, so these functions report insufficient memory as an error beforehand.

#include <cstdint>
#include <filesystem>
#include <optional>

namespace hearsay::runtime {

// Returns how many more bytes this process can use under its resource limits and control groups, or
// nullopt if no limit leaves less than the size of physical memory.
std::optional<std::uint64_t> get_memory_headroom();

// Limits the process so that an allocation throws std::bad_alloc if it would grow the process by
// more than `bytes` beyond its current size.
void limit_memory_growth(std::uint64_t bytes);

// Returns whether there is enough memory to load the world in `directory` in addition to the
// running world. If an estimate is inconclusive, runs `hearsay check` in a child process limited to
// 75% of the available memory.
bool has_memory_to_load(const std::filesystem::path& directory);

}  // namespace hearsay::runtime
