#include <gmock/gmock.h>

#include "shared/core/binary_serializer.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

std::string evaluate_expression(const std::string& expression) {
  TestServer server{create_world_with_yarn("{" + expression + "}")};
  return server.connect_client("ada").press_a();
}

TEST(ScriptNumbers, IntegersAreExactUpToTwoToThe53) {
  EXPECT_EQ(evaluate_expression("16777216 + 1"), "16777217");
  EXPECT_EQ(evaluate_expression("9007199254740991 + 1"), "9007199254740992");
  EXPECT_EQ(evaluate_expression("0 - 99999999 * 9999999"), "-999999890000001");
  EXPECT_EQ(evaluate_expression("1000000007 % 10"), "7");
  EXPECT_EQ(evaluate_expression("floor(1000000007 / 10)"), "100000000");
  EXPECT_EQ(evaluate_expression("floor(1000000000 / 3)"), "333333333");
  EXPECT_EQ(evaluate_expression("round(1000000007 * 0.1)"), "100000001");
  EXPECT_EQ(evaluate_expression("max(16777217, 16777216)"), "16777217");
  EXPECT_EQ(evaluate_expression("16777217 > 16777216"), "True");
  EXPECT_EQ(evaluate_expression(R"(format("{0:N0}", number("123456789012")))"), "123,456,789,012");
}

TEST(ScriptNumbers, FractionsHaveTheResultsOfAFloat) {
  EXPECT_EQ(evaluate_expression("0.1 + 0.2"), "0.3");
  EXPECT_EQ(evaluate_expression("0.1 + 0.2 == 0.3"), "True");
  EXPECT_EQ(evaluate_expression("1 / 3"), "0.33333334");
  EXPECT_EQ(evaluate_expression("0.1 * 1000000000"), "100000000");
  EXPECT_EQ(evaluate_expression("round_places(3.14159, 2) == 3.14"), "True");
}

TEST(ScriptNumbers, ALargeIntegerSurvivesARestart) {
  TestServer server{create_world_with_yarn(
      "<<declare $world_fund = 9007199254740989>>\n<<set $world_fund += 1>>\n{$world_fund}")};
  TestClient ada = server.connect_client("ada");
  ada.advance_conversation();
  ada.press_a();

  server.crash_and_restart();

  EXPECT_EQ(ada.refresh_view(), "9007199254740991");
}

TEST(ScriptNumbers, TheStoredFormReadsAFloatAndKeepsADouble) {
  EXPECT_EQ(binary::decode<double>(binary::encode(0.1F)), 0.1F);
  for (const double number : {0.0, 0.1, -16'777'217.0, 9'007'199'254'740'991.0}) {
    EXPECT_EQ(binary::decode<double>(binary::encode(number)), number);
  }
}

}  // namespace
}  // namespace hearsay::test
