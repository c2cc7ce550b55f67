#pragma once

// This file is the entry point of the simulation. The simulation uses no clock, socket, file or
// logger, so the same state, content and inputs give the same result on any machine.

#include <cstdint>
#include <optional>
#include <span>

#include "server/model/content.h"
#include "server/model/inputs.h"
#include "server/model/output.h"
#include "server/model/world.h"
#include "shared/core/check.h"

namespace hearsay::sim {

// The version of the simulation rules. Increment it with any change that makes the same inputs
// produce a different state or output.
inline constexpr std::uint32_t rules_version = 6;

// Returns a world at its first tick, with no players.
World create_world(const Content& content, SavedWorld saved_world);

// Returns the world for the checkpoint `state`, or nullopt if `state` is inconsistent with
// `content`.
std::optional<World> restore_world(const Content& content, WorldState state);

// The exception that `step` throws to wrap an internal exception, which always indicates a bug.
// `std::bad_alloc` is not wrapped. The world is unusable afterwards.
struct StepError : InternalError {
  StepError(const std::string& message, Ticks failed_tick, std::size_t index)
      : InternalError{message}, tick{failed_tick}, input_index{index} {}

  Ticks tick;
  std::size_t input_index;
};

// Applies `inputs` to `world` in order, and appends the resulting events, motions and record
// changes to `output`.
void step(World& world, const Content& content, std::span<const Input> inputs, Output& output);

}  // namespace hearsay::sim
