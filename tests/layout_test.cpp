#include <algorithm>
#include <map>
#include <regex>
#include <set>

#include <gmock/gmock.h>

#include "shared/core/strings.h"
#include "tests/harness/process.h"

namespace hearsay::test {
namespace {

using testing::IsEmpty;

// Returns the direct dependencies of each component. A component may also include its transitive
// dependencies.
const std::map<std::string, std::vector<std::string>>& get_dependencies() {
  static const std::map<std::string, std::vector<std::string>> table{
      {"shared", {}},
      {"protocol", {"shared"}},
      {"db/records", {"shared"}},
      {"db", {"db/records"}},
      {"server/diagnostics", {"shared"}},
      {"server/script", {"db/records", "server/diagnostics"}},
      {"server/model", {"server/script"}},
      {"server/sim", {"server/model"}},
      {"server/text", {"server/model"}},
      {"server/content", {"server/sim", "server/text", "protocol"}},
      {"server/recording", {"server/sim", "server/text"}},
      {"server/session", {"server/sim", "server/text", "protocol", "db"}},
      {"server/runtime", {"server/content", "server/recording", "server/session"}},
      {"server/playtest", {"server/runtime", "client/play"}},
      {"server/app", {"server/playtest"}},
      {"server/game", {"server/app"}},
      {"client/core", {"protocol"}},
      {"client/c", {"client/core"}},
      {"client/play", {"client/core"}},
      {"client/sdl", {"client/core"}},
      {"client/bot", {"client/play"}},
  };
  return table;
}

bool can_include(const std::string& component, std::string_view header) {
  return header.starts_with(component + '/') ||
         std::ranges::any_of(get_dependencies().at(component), [&](const std::string& dependency) {
           return can_include(dependency, header);
         });
}

TEST(Layout, IncludesFollowTheDependencyOrder) {
  constexpr std::string_view directive = "#include \"";

  int include_count = 0;
  for (const auto& [component, dependencies] : get_dependencies()) {
    for (const std::filesystem::path& file : list_files(get_source_directory() / component, "")) {
      const std::string text = read_text(file);
      for (const std::string_view line : split_string(text, "\n")) {
        if (line.starts_with(directive) && !line.contains("_generated.h")) {
          EXPECT_TRUE(can_include(component, line.substr(directive.size())))
              << file << ": " << line;
          ++include_count;
        }
      }
    }
  }
  EXPECT_GT(include_count, 300);
}

std::set<std::string> find_nondeterministic_symbols(const std::string& library) {
  const std::regex forbidden_pattern{
      R"(^(time|clock|clock_gettime|gettimeofday|s?rand(om)?|getenv|f?open(64)?|f?read|f?write|)"
      R"(f?printf|f?puts|socket|(a?sin|a?cos|a?tan2?|sqrt|pow|exp|log|hypot|fmod)[fl]?)$|)"
      R"(_clock::now|random_device|fstream|std::c(out|err)|filesystem::|hearsay::\w+_file\(|)"
      R"(spdlog|sqlite|icu_)"};

  const ProcessResult nm_result =
      run_process({"nm", "--undefined-only", "--demangle", "--just-symbols", library});
  EXPECT_EQ(nm_result.exit_code, 0) << nm_result.error_output;

  std::set<std::string> symbols;
  for (const std::string_view symbol : split_string(nm_result.output, "\n")) {
    if (std::regex_search(symbol.begin(), symbol.end(), forbidden_pattern)) {
      symbols.emplace(symbol);
    }
  }
  return symbols;
}

TEST(Layout, TheSimulationLinksNoClockRandomMathOrFileFunctions) {
  EXPECT_THAT(find_nondeterministic_symbols(get_build_directory() / "server/libhearsay_sim.a"),
              IsEmpty());
  EXPECT_THAT(find_nondeterministic_symbols(get_build_directory() / "server/libhearsay_script.a"),
              IsEmpty());
  EXPECT_THAT(find_nondeterministic_symbols(get_build_directory() / "server/libhearsay_runtime.a"),
              Not(IsEmpty()));
}

}  // namespace
}  // namespace hearsay::test
