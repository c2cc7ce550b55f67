#include <limits>
#include <optional>

#include <gmock/gmock.h>

#include "protocol/codec/messages.h"
#include "protocol/crypto/crypto.h"
#include "shared/core/compression.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::test {
namespace {

// Returns a valid map in which every field is set.
ClientMap create_sample_client_map() {
  const ImageRegion region{{9, 8, 7, 6, 5}, 7, 1, 2, 3, 4};
  const Box box{{1, 2}, {3, 4}};
  const Prop prop{Tile{1}, {1, 2}, {3, 4}, 90, 5, 6, "gate", Tile{0x8000'0001U}};
  const Layer layer{Layer::Depth::y_sorted,
                    {1, 2},
                    {3, 4, 5, 6},
                    {7, 8},
                    {Tile{1}, Tile{0}},
                    {prop},
                    region,
                    true,
                    false};
  const MapEntity entity{"gate",
                         "Gate",
                         "door",
                         {5, 6},
                         box,
                         7,
                         BodyId{8},
                         Barrier{box, true},
                         true,
                         false,
                         true,
                         region,
                         {{{"facing", {2, {"west"}}}}},
                         EntityId{9},
                         FileHash{10},
                         true,
                         {{1, 2}, {3, 4}}};
  return {16,
          24,
          {make_collision_mask(2, 1, {1, 2}), make_collision_mask(2, 1, {0, 2})},
          {1, 2},
          Colour{3, 4, 5, 6},
          true,
          false,
          {7, 8},
          {{{{region, 100ms}}, {1, 2}, {3, 4}}},
          {layer, Layer{}},
          {entity, MapEntity{.name = "sign", .kind = "door", .sound = FileHash{11}}},
          {{{12}, 13}},
          "town",
          {{{"sit", Ticks{4}, {Stance::sit, Stance::lie}, Ticks{1}, Ticks{2}, Ticks{3}}}},
          {{}, "serif", {{"frame", {14}}}, {"en", "fr"}, {1ms, 2ms, 3ms, 4ms, 5, 6}},
          true};
}

TEST(MapCodec, AMapRoundTrips) {
  const Bytes file = protocol::encode_map(create_sample_client_map());

  EXPECT_EQ(protocol::encode_map(protocol::decode_map(file).value()), file);
}

// Recordings store a hash of the encoded map, so any change to the encoding makes the replay of a
// reload diverge.
TEST(MapCodec, AMapEncodesToTheBytesThatRecordingsExpect) {
  const Bytes file = protocol::encode_map(create_sample_client_map());

  EXPECT_EQ(to_hex(protocol::compute_sha256(decompress(file, max_file_bytes).value())),
            "02227dc851f4e2f8ccf042e25a54230bbe08e6f02b6f4318562a0dd1edad9c8c");
}

TEST(MapCodec, AMapWithAnOutOfRangeValueIsRejected) {
  const auto is_accepted = [](void (*corrupt)(ClientMap&)) {
    ClientMap map = create_sample_client_map();
    corrupt(map);
    return protocol::decode_map(protocol::encode_map(map)).has_value();
  };

  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.tile_width = 0; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.static_collision = {}; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.static_collision.opaque.tiles.pop_back(); }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.origin.x = max_offset + 1; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.sprites[0].frames.clear(); }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.layers[0].tiles.pop_back(); }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.layers[0].tiles[0] = Tile{2}; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.layers[0].props[0].open_tile = Tile{2}; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) {
    map.layers[0].props[0].rotation_degrees = std::numeric_limits<float>::quiet_NaN();
  }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.map_entities[0].position.x = -1; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.map_entities[0].area.min_corner.y = -1; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.assets[0].size = max_file_bytes + 1; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.name = "\xff"; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.animations.front().duration = Ticks{0}; }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.animations.front().stances.clear(); }));
  EXPECT_FALSE(is_accepted([](ClientMap& map) { map.theme.transitions.bob_interval = 0ms; }));
}

}  // namespace
}  // namespace hearsay::test
