#include <algorithm>
#include <map>

#include <gmock/gmock.h>

#include "tests/harness/process.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

// Runs Yarn Spinner's own test corpus.
class YarnCorpus : public testing::Test {
 protected:
  void SetUp() override {
    const auto external_data = find_external_test_data();
    if (!external_data) {
      GTEST_SKIP() << "HEARSAY_SHARED is not set";
    }
    corpus_directory = *external_data / "corpus/yarn-3.3";
  }

  std::filesystem::path corpus_directory;
};

TEST_F(YarnCorpus, EveryPlanPasses) {
  const ProcessResult test_result =
      run_process({get_program_path("hearsay"), "test", corpus_directory});

  EXPECT_EQ(test_result.exit_code, 0) << test_result.output;
  EXPECT_THAT(
      test_result.output,
      HasSubstr(std::to_string(list_files(corpus_directory, ".testplan").size()) + " passed"));
}

TEST_F(YarnCorpus, EveryScriptThatMustFailIsRejectedForItsReason) {
  // The expected errors, keyed by a substring of the file name.
  const std::map<std::string, std::string> expected_errors{
      {"NewlinesNotPermitted", "\">>\" is missing"},
      {"Declarations-MustHaveValues", "needs a value"},
      {"AcrossTypes", "a case of DayOfWeek, but a case of Food"},
      {"MustBeResolvable", "no enum has a case"},
      {"ConstantRawValues", "an integer literal or a string literal"},
      {"UniqueCases", "already has a case"},
      {"MustNotBeEmpty", "at least one <<case>>"},
      {"CannotBeEnums", "an integer literal or a string literal"},
      {"OfSameType", "all numbers or all strings"},
      {"IncorrectIndentation", "indented but empty"},
      {"SolelyImplicit", "cannot be inferred"},
      {"CannotChangeType", "somefunc is a number, but a bool"},
      {"Unambiguous", "several enums"},
      {"MustBeStrings", "but a string is needed"},
      {"NodeBody", "has no body"},
      {"UniqueNames", "has the same title"},
      {"UniqueSubtitles", "has the subtitle"},
      {"WhenClauses", "give each a \"when:\""},
      {"Additions", "+ adds numbers or joins strings"},
      {"OptionConditions", "an expression is missing"},
      {"SetStatements", "an expression is missing"},
      {"ValidSourceLine", "no line has the tag"},
      {"MustNotHaveExpressions", "cannot have expressions"},
      {"Loops", "depends on itself"},
      {"InferDefinition", "cannot be inferred"},
  };

  for (const std::filesystem::path& file : list_files(corpus_directory / "must-fail", ".yarn")) {
    const auto expected_error = std::ranges::find_if(
        expected_errors, [&](const auto& row) { return file.stem().string().contains(row.first); });
    const ProcessResult check_result = run_process({get_program_path("hearsay"), "check", file});

    EXPECT_EQ(check_result.exit_code, 1) << file;
    EXPECT_THAT(
        check_result.output,
        HasSubstr(expected_error == expected_errors.end() ? ": error: " : expected_error->second));
  }
}

}  // namespace
}  // namespace hearsay::test
