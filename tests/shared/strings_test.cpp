#include "shared/core/strings.h"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "shared/core/interned_string.h"

namespace hearsay::test {
namespace {

TEST(Strings, ParseNumberAcceptsOnlyAFiniteDecimalNumber) {
  EXPECT_EQ(parse_number("-1.5"), -1.5);
  EXPECT_EQ(parse_number(".5"), 0.5);
  EXPECT_EQ(parse_number("2e+3"), 2000);
  for (const char* text :
       {"", "-", "+1", " 1", "1 ", "1,5", "1e", "1-2", "0x1", "inf", "nan", "1e999"}) {
    EXPECT_EQ(parse_number(text), std::nullopt) << text;
  }
}

TEST(Strings, AnInternedStringIsFormattedAsItsText) {
  EXPECT_EQ(fmt::format("{}|{:>6}", InternedString{"bread"}, InternedString{"ale"}),
            "bread|   ale");
}

}  // namespace
}  // namespace hearsay::test
