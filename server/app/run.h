#pragma once

namespace hearsay::app {

// Parses the command line of the `hearsay` program, runs the subcommand and returns the exit code.
int run_command_line(int argc, char** argv);

}  // namespace hearsay::app
