#pragma once

#include <string>
#include <string_view>
#include <utility>

#include <gmock/gmock.h>

#include "tests/harness/process.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {

// A fixture that provides temporary world, data and profile directories for a server process.
class HostedWorld : public testing::Test {
 protected:
  // The default world's only NPC gives 5 coins for each dialogue response.
  HostedWorld()
      : HostedWorld{create_world_with_mara(R"({"entry": ["Here. !give coins 5 @entry"]})")} {}

  explicit HostedWorld(const TestWorld& world) { world.write_to_directory(world_directory); }

  static ProcessResult run_hearsay(Arguments arguments, std::string_view input = "") {
    arguments.insert(arguments.begin(), get_program_path("hearsay"));
    return run_process(std::move(arguments), input);
  }

  ProcessResult run_admin(Arguments arguments) {
    arguments.insert(arguments.begin(), {"admin", "--data", data_directory});
    return run_hearsay(std::move(arguments));
  }

  // Runs `hearsay admin` with `arguments`, and expects exit code 0.
  void expect_admin_success(const Arguments& arguments) {
    const ProcessResult result = run_admin(arguments);
    EXPECT_EQ(result.exit_code, 0) << result.output << result.error_output;
  }

  std::string get_metrics_address() {
    return parse_json(run_admin({"status", "--json"}).output)["metrics"].asString();
  }

  TemporaryDirectory temporary_directory;
  std::string world_directory = temporary_directory / "world";
  std::string data_directory = temporary_directory / "data";
  std::string database_path = data_directory + "/world.db";
  std::string profile_directory = temporary_directory / "profile";
  std::string hearsay_path = get_program_path("hearsay");
};

}  // namespace hearsay::test
