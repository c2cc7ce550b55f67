#include "protocol/codec/messages.h"

#include <algorithm>
#include <array>
#include <string>
#include <typeinfo>
#include <vector>

#include <boost/core/demangle.hpp>
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "protocol/codec/message_registry.h"
#include "protocol/codec/wire_encoder.h"
#include "protocol/codec/wire_reflection.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/random.h"
#include "tests/harness/sample_values.h"

namespace hearsay::test {
namespace {

SnapshotDelta create_sample_snapshot() {
  return {Ticks{900},
          {BodyId{3}},
          {{BodyId{4}, "Åda"}},
          {{BodyId{4}, {Ticks{898}, {1500, 2500}, {Heading::west, 200, true}}},
           {BodyId{70'000}, {Ticks{886}, {}, {Heading::north}}, true},
           {BodyId{5}, {Ticks{900}, {}, {Heading::east, 200}}, true},
           {BodyId{6}, {Ticks{900}, {2'048'000, 0}, {Heading::east, 70}}}},
          false,
          {{BodyId{4}, {Ticks{899}, Ticks{930}}}}};
}

DialogueView create_dialogue_view() {
  return {7, "mara", "Mara", false, "Need anything?", {{"Work"}, {"No", false}}};
}

// Returns a default `T`, and a `T` in which every field is set.
template <class T>
std::vector<T> create_test_messages() {
  if constexpr (std::is_empty_v<T>) {
    return {T{}};
  } else {
    return {T{}, create_sample<T>()};
  }
}

// Calls `visit(message, encode, decode)` with the test messages of every FlatBuffers message type.
void for_each_message(const auto& visit) {
  const auto visit_all = [&](const auto& messages, auto encode, auto decode) {
    for (const auto& message : messages) {
      SCOPED_TRACE(boost::core::demangle(typeid(message).name()));
      visit(message, encode, decode);
    }
  };
  visit_all(create_test_messages<protocol::Hello>(), protocol::encode_hello,
            protocol::decode_hello);
  visit_all(create_test_messages<protocol::ChunkRequest>(), protocol::encode_chunk_request,
            protocol::decode_chunk_request);
  visit_all(std::vector<protocol::Chunk>{{}, {{1}, 5, 8, {1, 2, 3}}}, protocol::encode_chunk,
            protocol::decode_chunk);

  std::vector<protocol::Request> requests{protocol::Sync{}, protocol::AccountCodeRequest{}};
  protocol::for_each_index<std::variant_size_v<Intent>>([&](auto index) {
    for (const auto& intent : create_test_messages<std::variant_alternative_t<index, Intent>>()) {
      requests.emplace_back(Intent{intent});
    }
  });
  visit_all(requests, protocol::encode_request, protocol::decode_request);

  // The first batch contains every update, and each later batch contains a single update.
  std::vector<std::vector<Update>> batches(1);
  protocol::for_each_index<std::variant_size_v<Update>>([&](auto index) {
    for (const auto& update : create_test_messages<std::variant_alternative_t<index, Update>>()) {
      batches.front().emplace_back(update);
      batches.push_back({update});
    }
  });
  visit_all(batches, protocol::encode_updates, protocol::decode_updates);
}

// Returns whether the decoder accepts the encoded form of `update`.
bool is_accepted_update(const Update& update) {
  return protocol::decode_updates(protocol::encode_updates({&update, 1})).has_value();
}

TEST(Messages, EveryMessageRoundTrips) {
  for_each_message([](const auto& message, auto encode, auto decode) {
    const auto decoded = decode(encode(message));
    ASSERT_TRUE(decoded);
    EXPECT_EQ(binary::encode(*decoded), binary::encode(message));
  });
}

TEST(Messages, EveryTruncatedMessageIsRejectedUnlessItLostOnlyPadding) {
  for_each_message([](const auto& message, auto encode, auto decode) {
    const Bytes bytes = encode(message);
    for (auto end = bytes.begin(); end != bytes.end(); ++end) {
      if (const auto decoded = decode(Bytes(bytes.begin(), end))) {
        EXPECT_LT(bytes.end() - end, 8);
        EXPECT_EQ(binary::encode(*decoded), binary::encode(message));
      }
    }
  });
}

// This test relies on the sanitizers to detect an invalid memory read.
TEST(Messages, EveryMessageWithACorruptByteIsRejectedOrDecodesToAValidMessage) {
  for_each_message([](const auto& message, auto encode, auto decode) {
    Bytes bytes = encode(message);
    for (std::uint8_t& byte : bytes) {
      byte ^= 0xffU;
      if (const auto decoded = decode(bytes)) {
        EXPECT_TRUE(decode(encode(*decoded)));
      }
      byte ^= 0xffU;
    }
  });
}

TEST(Messages, EveryAlternativeUsesTheTableWithItsName) {
  const auto expect_same_names = []<class Variant, class Tables>() {
    protocol::for_each_index<std::variant_size_v<Variant>>([](auto index) {
      using Table = std::tuple_element_t<index, Tables>;
      // Each variant alternative is either the struct itself or a `UiElementUpdate` of that struct.
      EXPECT_THAT(boost::core::demangle(typeid(std::variant_alternative_t<index, Variant>).name()),
                  testing::ContainsRegex(fmt::format("::{}>?$", Table::Traits::name)));
    });
  };
  expect_same_names.operator()<Intent, protocol::IntentTables>();
  expect_same_names.operator()<Update, protocol::UpdateTables>();
}

TEST(Messages, TheSchemaEnumsHaveTheValuesOfTheStructEnums) {
  const auto get_names = []<class Wire>(const char* const* names, Wire last) {
    return std::vector<std::string_view>(names, names + std::to_underlying(last) + 1);
  };
  EXPECT_THAT(get_names(wire::EnumNamesQuestStatus(), wire::QuestStatus::MAX),
              testing::ElementsAreArray(quest_status_names));
  EXPECT_THAT(get_names(wire::EnumNamesStance(), wire::Stance::MAX),
              testing::ElementsAreArray(stance_names));

  const auto expect_same = []<class Wire>(Wire wire_value, auto value) {
    EXPECT_EQ(protocol::to_wire<Wire>(value), wire_value);
  };
  expect_same(wire::ChatScope::nearby, ChatScope::nearby);
  expect_same(wire::ChatScope::everyone, ChatScope::everyone);
  expect_same(wire::ChatScope::direct, ChatScope::direct);
  expect_same(wire::CarriedObjectOperation::drop, CarriedObjectAction::Operation::drop);
  expect_same(wire::CarriedObjectOperation::split, CarriedObjectAction::Operation::split);
  expect_same(wire::LayerDepth::flat, Layer::Depth::flat);
  expect_same(wire::LayerDepth::y_sorted, Layer::Depth::y_sorted);
  expect_same(wire::LayerDepth::foreground, Layer::Depth::foreground);

  const auto get_hidden_element = [](const Update& update) {
    const Bytes bytes = protocol::encode_updates({&update, 1});
    const void* table = flatbuffers::GetRoot<wire::Updates>(bytes.data())->tables()->Get(0);
    return static_cast<const wire::HideUiElement*>(table)->element();
  };
  EXPECT_EQ(get_hidden_element(UiElementUpdate<Prompt>{}), wire::UiElement::prompt);
  EXPECT_EQ(get_hidden_element(UiElementUpdate<DialogueView>{}), wire::UiElement::dialogue_view);
  EXPECT_EQ(get_hidden_element(UiElementUpdate<Banner>{}), wire::UiElement::banner);
  EXPECT_EQ(get_hidden_element(UiElementUpdate<Panel>{}), wire::UiElement::panel);
}

TEST(Messages, DefaultsAndEmptyStringsAreOmitted) {
  const Bytes bytes = protocol::encode_request(PanelAction{});

  EXPECT_EQ(bytes.size(), protocol::encode_request(Attack{}).size());
}

TEST(Messages, ASnapshotDeltaRoundTrips) {
  EXPECT_EQ(protocol::decode_snapshot(protocol::encode_snapshot(create_sample_snapshot())),
            create_sample_snapshot());
}

TEST(Messages, AnUnobstructedTurnEncodesInFourBytes) {
  const MotionSegment turn_segment{Ticks{899}, {}, {Heading::west, 200}};
  SnapshotDelta snapshot{.now = Ticks{900}, .motion_deltas = {{BodyId{1}, turn_segment, true}}};
  const std::size_t size_before = protocol::encode_snapshot(snapshot).size();

  snapshot.motion_deltas.push_back({BodyId{10'000}, turn_segment, true});

  EXPECT_EQ(protocol::encode_snapshot(snapshot).size(), size_before + 4);
}

TEST(Messages, ASnapshotDeltaWithInvalidValuesIsRejected) {
  const AnimationState invalid_animation{
      .phase = AnimationState::Phase{9}};  // NOLINT(*EnumCastOutOfRange)
  for (const SnapshotDelta& snapshot : std::vector<SnapshotDelta>{
           {.spawns = {{BodyId{}, "\xff"}}},
           {.motion_deltas = {{BodyId{}, {.start_position = {3'000'000, 0}}}}},
           {.status_updates = {{BodyId{}, {.flash_end_tick = Ticks::max()}}}},
           {.status_updates = {{BodyId{}, {.animation_state = invalid_animation}}}}}) {
    EXPECT_FALSE(protocol::decode_snapshot(protocol::encode_snapshot(snapshot)));
  }
}

TEST(Messages, APanelAndAnEntityViewRoundTrip) {
  const Panel panel{
      2, "loot", "You found", "Dust.", {{"coins", "Coins", 5, "shiny", {"", "Discard"}}}, "mara"};
  const EntityView entity{
      "day", true, false, Point{1, 2}, BodyId{0}, "Day", ImageRegion{{9}, 7, 1, 2, 3, 4}};
  const std::vector<Update> updates{UiElementUpdate<Panel>{panel}, entity};

  const auto decoded = protocol::decode_updates(protocol::encode_updates(updates)).value();

  EXPECT_EQ(std::get<UiElementUpdate<Panel>>(decoded.at(0)).element, panel);
  EXPECT_EQ(std::get<EntityView>(decoded.at(1)), entity);
}

TEST(Messages, AnAbsentStringIsAccepted) {
  const std::vector<Update> updates{UiElementUpdate<Panel>{Panel{}},
                                    UiElementUpdate<DialogueView>{DialogueView{}},
                                    UiElementUpdate<Banner>{Banner{}},
                                    EntityView{},
                                    Cue{},
                                    ItemBalance{},
                                    DisconnectNotice{}};

  EXPECT_TRUE(protocol::decode_updates(protocol::encode_updates(updates)));
}

TEST(Messages, ARequestWithAnOutOfRangeValueIsRejected) {
  const std::string long_name(max_name_bytes + 1, 'a');
  for (const Intent& intent : std::vector<Intent>{
           Press{"\xff", "Talk"}, Press{long_name, "Talk"}, Press{"mara", long_name},
           Press{"mara", "Talk", long_name}, Walk{Ticks{-1}}, Jump{Ticks{1LL << 32}},
           CarriedObjectAction{.object = long_name}, PanelAction{.verb = long_name},
           PanelAction{.row_id = long_name}, OpenPanelRequest{long_name},
           OpenPanelRequest{"trade", long_name}, SendChat{.recipient = long_name},
           SendChat{ChatScope{3}},  // NOLINT(*EnumCastOutOfRange)
           Ignore{long_name}}) {
    EXPECT_FALSE(protocol::decode_request(protocol::encode_request(intent))) << intent.index();
  }
}

TEST(Messages, AnUpdateWithAnOutOfRangeValueIsRejected) {
  for (const Update& update : std::vector<Update>{
           Correction{{.start_tick = Ticks{-1}}}, Correction{{.start_position = {-1, 0}}},
           UiElementUpdate<Prompt>{Prompt{}},
           UiElementUpdate<Prompt>{Prompt{"mara", {"Talk", "Trade", "Hire"}}},
           UiElementUpdate<Prompt>{Prompt{"mara", {"\xff"}}},
           UiElementUpdate<DialogueView>{
               DialogueView{.options = std::vector<DialogueOption>(max_options + 1)}},
           QuestView{.status = QuestStatus{6}},  // NOLINT(*EnumCastOutOfRange)
           PartyView{{{.health = -1, .max_health = 1}}}, PartyView{{{.max_health = 0}}},
           EntityView{.position = Point{max_offset + 1, 0}}, Playhead{.now = Ticks{-1}},
           Playhead{.elapsed = Ticks{-1}}, Playhead{.duration = Ticks{-1}}}) {
    EXPECT_FALSE(is_accepted_update(update)) << update.index();
  }
}

TEST(Messages, AMapEntrysClockIsAdjustedIntoRange) {
  const Update update =
      MapEntry{.world_clock_offset = Ticks{(1LL << 60) + 5}, .day_length = Ticks{0}};

  const auto decoded = protocol::decode_updates(protocol::encode_updates({&update, 1})).value();

  EXPECT_EQ(std::get<MapEntry>(decoded.at(0)).world_clock_offset, Ticks{5});
  EXPECT_EQ(std::get<MapEntry>(decoded.at(0)).day_length, Ticks{1});
}

TEST(Messages, AChunkWithInconsistentSizesIsRejected) {
  for (const protocol::Chunk& chunk : std::vector<protocol::Chunk>{
           {.offset = 1},
           {.file_size = 1},
           {.file_size = 1, .bytes = {1, 2}},
           {.offset = max_file_bytes + 1, .file_size = max_file_bytes + 1}}) {
    EXPECT_FALSE(protocol::decode_chunk(protocol::encode_chunk(chunk)));
  }
}

TEST(Messages, ARequestWithAnUnknownTagOrNoBodyIsRejected) {
  const auto is_accepted = [](std::uint8_t tag, bool has_body) {
    protocol::Builder builder;
    const auto body = has_body ? wire::CreateSync(builder) : 0;
    // CreateRequest asserts that the body is present.
    const auto start = builder.StartTable();
    builder.AddOffset(wire::Request::VT_BODY, body);
    builder.AddElement(wire::Request::VT_BODY_TYPE, tag);
    const flatbuffers::Offset<wire::Request> root{builder.EndTable(start)};
    return protocol::decode_request(protocol::finish_buffer(builder, root)).has_value();
  };
  const auto sync_tag = std::to_underlying(wire::RequestBody::Sync);

  EXPECT_TRUE(is_accepted(sync_tag, true));
  EXPECT_FALSE(is_accepted(sync_tag, false));
  EXPECT_FALSE(is_accepted(0, true));
  EXPECT_FALSE(is_accepted(200, true));
}

TEST(Messages, UpdatesWithTagsThatDoNotMatchTheirTablesAreRejected) {
  const auto is_accepted = [](const Bytes& tags, std::uint8_t element) {
    protocol::Builder builder;
    const std::vector<flatbuffers::Offset<wire::AnyTable>> tables{
        wire::CreateHideUiElement(builder, wire::UiElement{element}).o};
    const auto root = wire::CreateUpdatesDirect(builder, &tags, &tables);
    return protocol::decode_updates(protocol::finish_buffer(builder, root)).has_value();
  };
  const auto hide_tag = std::to_underlying(wire::Update::HideUiElement);

  EXPECT_TRUE(is_accepted({hide_tag}, 1));
  EXPECT_FALSE(is_accepted({hide_tag}, 200));
  EXPECT_FALSE(is_accepted({}, 1));
  EXPECT_FALSE(is_accepted({hide_tag, hide_tag}, 1));
  EXPECT_FALSE(is_accepted({0}, 1));
  EXPECT_FALSE(is_accepted({200}, 1));
  EXPECT_FALSE(is_accepted({std::to_underlying(wire::Update::MapEntry)}, 1));
}

// This test relies on the sanitizers to detect an invalid memory read.
TEST(Messages, CorruptBytesAreRejectedOrDecodedSafely) {
  const std::vector<Update> updates{UiElementUpdate<DialogueView>{create_dialogue_view()},
                                    Correction{}, MapEntry{}};
  Random random{1};
  int rejected_count = 0;

  for (const Bytes& valid_bytes :
       {protocol::encode_request(Press{"mara", "Talk"}),
        protocol::encode_snapshot(create_sample_snapshot()), protocol::encode_updates(updates),
        protocol::encode_chunk_request({})}) {
    for (int iteration = 0; iteration < 20'000; ++iteration) {
      Bytes bytes = valid_bytes;
      const std::size_t index = random.generate_below(bytes.size());
      bytes[index] = static_cast<std::uint8_t>(random.generate_bits());

      const std::array decode_results{protocol::decode_request(bytes).has_value(),
                                      protocol::decode_snapshot(bytes).has_value(),
                                      protocol::decode_updates(bytes).has_value(),
                                      protocol::decode_chunk_request(bytes).has_value()};
      rejected_count += std::ranges::count(decode_results, true) == 0 ? 1 : 0;
    }
  }
  EXPECT_GT(rejected_count, 1000);
}

}  // namespace
}  // namespace hearsay::test
