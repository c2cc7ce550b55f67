#include "server/runtime/admin/record_json.h"

#include <map>
#include <optional>
#include <set>
#include <variant>

#include <gtest/gtest.h>
#include <json/writer.h>

namespace hearsay::test {
namespace {

struct RecordWithEveryShape {
  std::uint64_t large_number = UINT64_MAX;
  std::map<int, bool> pairs{{-1, true}};
  std::map<std::string, int> empty_table;
  std::set<std::string> names{"a"};
  std::variant<int, std::string> alternative = "text";
  std::optional<std::variant<int, std::string>> absent;
  int unset_field = 0;
  int set_field = 2;
  HEARSAY_FIELDS(large_number, pairs, empty_table, names, alternative, absent, unset_field,
                 set_field)
  static constexpr std::size_t required_field_count = 6;
};

TEST(RecordJson, ConvertsEveryShapeAndOmitsUnsetOptionalFields) {
  EXPECT_EQ(
      Json::FastWriter{}.write(runtime::convert_record_to_json(RecordWithEveryShape{})),
      R"({"absent":null,"alternative":"text","empty_table":{},)"
      R"("large_number":18446744073709551615,"names":["a"],"pairs":[[-1,true]],"set_field":2})"
      "\n");
}

}  // namespace
}  // namespace hearsay::test
