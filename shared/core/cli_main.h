#pragma once

// The code that the `main` functions of all executables share.

#include <functional>
#include <iostream>

#include <CLI/CLI.hpp>

namespace hearsay {

// Calls `define_options`, parses the command line, and runs the command that `define_options`
// returned. Returns 0 for --help or --version, 2 for a usage error, 1 if an exception is thrown,
// and otherwise the command's exit code.
inline int run_program(
    const std::string& name, const std::string& summary, int argc, char** argv,
    const std::function<std::function<int()>(CLI::App&)>& define_options) noexcept {
  try {
    CLI::App app{summary, name};
    app.set_version_flag("--version", name + " " HEARSAY_VERSION);
    const std::function<int()> command = define_options(app);
    try {
      app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app.exit(error) == 0 ? 0 : 2;
    }
    return command();
  } catch (const std::exception& error) {
    std::cerr << name << ": " << error.what() << '\n';
    return 1;
  }
}

}  // namespace hearsay
