#pragma once

#include <stdexcept>

#include "shared/core/clock.h"
#include "tests/harness/process.h"

namespace hearsay::bench {

template <class Action>
double measure_seconds(Action action) {
  const Time start = read_clock();
  action();
  return std::chrono::duration<double>{read_clock() - start}.count();
}

// Returns the seconds that `hearsay` takes to run with `arguments`. Throws if it fails.
inline double measure_command_seconds(test::Arguments arguments) {
  arguments.insert(arguments.begin(), test::get_program_path("hearsay"));
  return measure_seconds([&] {
    if (const test::ProcessResult process_result = test::run_process(arguments);
        process_result.exit_code != 0) {
      throw std::runtime_error{process_result.output + process_result.error_output};
    }
  });
}

}  // namespace hearsay::bench
