#pragma once

// Test scripts that guard one reward with a flag, one for each common control-flow pattern.

#include <span>
#include <string>
#include <string_view>

#include "shared/core/random.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {

struct GuardShape {
  std::string_view name;
  // Yarn source that starts in the body of the node "Prize", or dialog JSON if the first character
  // is "{". FLAG is a placeholder for the variable that marks the reward as claimed, and PAY for
  // the commands that set that variable and give the reward. `apply_random_edit` may change a line
  // that starts with "~".
  std::string_view source;
  // True if always choosing the first option is guaranteed to give the unclaimed reward.
  bool is_deterministic = true;
};

std::span<const GuardShape> get_guard_shapes();

// An editable script instantiated from a `GuardShape`. The NPCs "left" and "right" both run this
// script.
class GuardedScript {
 public:
  GuardedScript(const GuardShape& shape, std::string flag);

  // Rewrites, duplicates or removes a random line, or changes the reward amount.
  void apply_random_edit(Random& random);

  [[nodiscard]] std::string get_source() const;
  [[nodiscard]] TestWorld create_world() const;

 private:
  std::string flag_;
  std::vector<std::string> lines_;
  int amount_ = 1;
};

}  // namespace hearsay::test
