#include "shared/core/binary_serializer.h"

#include <gmock/gmock.h>

#include "db/records/persistent_state.h"
#include "shared/core/interned_string.h"
#include "shared/core/strings.h"

namespace hearsay::test {
namespace {

Character create_sample_character() {
  return {
      AccountId{7},
      "Åda",
      {"field", {1500, -3}, Heading::west, {99}, ActiveConversation{{"mara", "work"}, "Talk"}},
      {{"coins", 5}},
      {{"$a", true}, {"$b", -0.5F}, {"$c", "text"}},
      {{{"mara", "work"}, {.current_statement = {"work/entry", LineId{12}}, .is_finished = true}}},
      {{"odo", "supper"}}};
}

TEST(BinarySerializer, ARecordRoundTrips) {
  EXPECT_EQ(binary::decode<Character>(binary::encode(create_sample_character())),
            create_sample_character());
}

TEST(BinarySerializer, TheBytesDependOnValuesAlone) {
  EXPECT_EQ(to_hex(binary::encode(Point{300, -1})), "02d80401");
}

TEST(BinarySerializer, EveryTruncationIsRejected) {
  const Bytes encoded_bytes = binary::encode(create_sample_character());

  for (std::size_t size = 0; size < encoded_bytes.size(); ++size) {
    EXPECT_THROW(binary::decode<Character>(ByteView{encoded_bytes}.first(size)),
                 binary::DecodeError);
  }
}

TEST(BinarySerializer, FieldsThatWereAddedLaterKeepTheirDefaults) {
  const Bytes one_field_bytes{1, 10};

  EXPECT_EQ(binary::decode<Point>(one_field_bytes), (Point{5, 0}));
}

TEST(BinarySerializer, AnInternedStringIsStoredAndOrderedAsItsText) {
  const std::string long_text(40, 'b');
  const InternedString greater_string{long_text};
  const InternedString lesser_string{"a"};

  EXPECT_EQ(binary::encode(greater_string), binary::encode(long_text));
  EXPECT_EQ(&binary::decode<InternedString>(binary::encode(long_text)).get_text(),
            &greater_string.get_text());
  EXPECT_LT(lesser_string, greater_string);
  EXPECT_EQ(InternedString{""}, InternedString{});
}

}  // namespace
}  // namespace hearsay::test
