#include <regex>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <sodium.h>

#include "shared/core/compression.h"
#include "shared/core/strings.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

// Returns a world with a 4 by 4 tile map that contains `layers` and a `start` object in the last
// tile. Tile id 2 is fully solid.
TestWorld create_layered_world(const std::string& layers) {
  return TestWorld{}
      .add_file("my art/tiles.png", "a picture")
      .add_file("my art/tiles.tsx",
                R"(<tileset name="tiles" tilewidth="16" tileheight="16" tilecount="2" columns="2">
          <image source="tiles.png"/>
          <tile id="1"><objectgroup><object template="block.tx"/></objectgroup></tile></tileset>)")
      .add_file("my art/block.tx", R"(<template><object width="16" height="16"/></template>)")
      .add_file(
          "field.tmx",
          R"(<map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16">
          <tileset firstgid="1" source="my art/tiles.tsx"/>
          <objectgroup><object id="1" class="start" x="56" y="56"/></objectgroup>
)" + layers + "</map>");
}

ClientMap decode_client_map(const TestWorld& world) {
  const auto content = world.load_content();
  return protocol::decode_map(content->downloads.at(content->maps.front().client_map_hash)).value();
}

TestWorld create_infinite_map_world(int west_tile_count) {
  return TestWorld{}
      .add_file("tiles.png", "a picture")
      .add_file("field.tmx", fmt::format(R"(
      <map orientation="orthogonal" infinite="1" tilewidth="16" tileheight="16">
       <tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="1"><image source="tiles.png"/></tileset>
       <layer><data encoding="csv">
        <chunk x="{}" y="-8" width="1" height="1">1</chunk>
        <chunk x="3" y="3" width="1" height="1">2684354561</chunk>
       </data></layer>
       <objectgroup><object type="start" x="-32" y="-32"/><object name="well" class="thing" x="-96" y="-96"/></objectgroup>
      </map>)",
                                         -west_tile_count));
}

TEST(Maps, TypeOrClassNegativeChunksAndFlippedTilesLoadCorrectly) {
  const ClientMap view = decode_client_map(create_infinite_map_world(8));
  const Tile flipped_tile = view.layers.at(0).tiles.back();

  EXPECT_EQ(view.origin, (Point{-8000, -8000}));
  EXPECT_EQ(view.map_entities.back().position, (Point{2000, 2000}));
  EXPECT_TRUE(flipped_tile.is_flipped_horizontally() && flipped_tile.is_transposed() &&
              !flipped_tile.is_flipped_vertically());
}

TEST(Maps, APlayerKeepsTheirPositionWhenAnInfiniteMapGrows) {
  TestServer server{create_infinite_map_world(8)};
  TestClient ada = server.connect_client("ada");
  ada.run_command("goto -5 -6");

  server.reload(create_infinite_map_world(30));

  EXPECT_EQ(ada.get_focus(), "well");
}

TEST(Maps, ATileObjectBlocksWithTheShapesOfItsTileInAnOffsetGroup) {
  const CollisionMask solid_mask =
      decode_client_map(
          create_layered_world(
              R"(<group offsetx="16"><objectgroup><object gid="2" x="0" y="16"/></objectgroup></group>)"))
          .static_collision.solid;

  EXPECT_TRUE(intersects_mask(solid_mask, make_centred_box({1500, 500}, 1)));
  EXPECT_FALSE(intersects_mask(solid_mask, make_centred_box({500, 500}, 400)));
}

TEST(Maps, ALayerIsFlatStandingOrAboveByOrderAndProperty) {
  const std::string data = R"(<data encoding="csv">1,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0</data></layer>)";
  const ClientMap view = decode_client_map(create_layered_world(
      "<layer>" + data + "<layer>" + data +
      R"(<layer><properties><property name="above" value="true"/></properties>)" + data));

  EXPECT_EQ(view.layers.at(0).depth, Layer::Depth::flat);
  EXPECT_EQ(view.layers.at(1).depth, Layer::Depth::y_sorted);
  EXPECT_EQ(view.layers.at(2).depth, Layer::Depth::foreground);
}

TEST(Maps, SettingsComeFromTemplatesClassesEnumsAndReferences) {
  const auto content =
      create_layered_world(R"(<objectgroup>
          <object id="2" name="mara" template="villager.tx" x="8" y="8"><properties>
           <property name="facing" type="int" propertytype="way" value="1"/></properties></object>
          <object id="3" type="warp" x="24" y="8"><properties><property name="to" type="object" value="2"/></properties></object>
          </objectgroup>)")
          .add_file(
              "villager.tx",
              R"(<template><object type="npc"><properties><property name="verb" value="Greet"/></properties></object></template>)")
          .add_file("world.tiled-project", R"({"propertyTypes": [
          {"name": "way", "type": "enum", "storageType": "int", "values": ["north", "west"]},
          {"name": "npc", "type": "class", "members": [{"name": "range", "value": 5}]}]})")
          .load_content();
  const EntityDefinition& mara = content->entities.back();

  EXPECT_THAT(mara.verbs, ElementsAre("Greet"));
  EXPECT_EQ(mara.range, 5 * metre);
  EXPECT_EQ(content->npcs.front().facing, Heading::west);
  EXPECT_EQ(content->entities[EntityId{1}].properties.get_string("to"), "mara");
}

TEST(Maps, EachErrorNamesTheFileTheObjectAndTheLikelyFix) {
  const auto match_error = [](const std::string& file, const std::string& message) {
    return ElementsAre(ContainsRegex(file + ":[0-9]+:[0-9]+: error: " + message));
  };

  EXPECT_THAT(
      create_layered_world(
          R"(<tileset firstgid="9" tilewidth="1" tileheight="1"><image source="Tiles.PNG"/></tileset>)")
          .collect_diagnostics(),
      match_error("field.tmx",
                  R"(the picture "Tiles.PNG" does not exist; did you mean "my art/tiles.png")"));
  EXPECT_THAT(
      TestWorld{}.select_map("cellar").add_object("marker", "gate", {1, 1}).collect_diagnostics(),
      match_error("field.tmx", R"(the object at cellar.tmx:.* is also named "gate"; rename one)"));
  EXPECT_THAT(
      TestWorld{}.add_object("warp", "exit", {1, 1}, {{"to", "gaet"}}).collect_diagnostics(),
      match_error("field.tmx",
                  R"(no thing or map "gaet" for warp "exit" to lead to; did you mean "gate")"));
  EXPECT_THAT(TestWorld{}.add_wall({4, 4}, {2, 2}).collect_diagnostics(),
              match_error("field.tmx", R"(start "gate" is in or against a wall; move it)"));
  EXPECT_THAT(
      TestWorld{}.add_object("chest", "box", {1, 1}, {{"lot", "coins"}}).collect_diagnostics(),
      match_error("field.tmx", R"(chest "box" has no setting "lot"; did you mean "loot")"));
}

TEST(Maps, ALayerThatDecompressesPastItsSizeIsRejected) {
  const Bytes compressed_bytes = compress(Bytes(32 << 20));
  std::string text(
      sodium_base64_ENCODED_LEN(compressed_bytes.size(), sodium_base64_VARIANT_ORIGINAL), ' ');
  sodium_bin2base64(text.data(), text.size(), compressed_bytes.data(), compressed_bytes.size(),
                    sodium_base64_VARIANT_ORIGINAL);
  text.pop_back();

  EXPECT_THAT(create_layered_world(R"(<layer><data encoding="base64" compression="zstd">)" + text +
                                   "</data></layer>")
                  .collect_diagnostics(),
              ElementsAre(HasSubstr("decompresses to more than 16 tiles")));
  EXPECT_THAT(create_infinite_map_world(3000).collect_diagnostics(),
              ElementsAre(HasSubstr("a side has at most 2048")));
}

TEST(Maps, AMapCannotSendPlayersANonImageFile) {
  EXPECT_THAT(create_layered_world(R"(<imagelayer><image source="world.toml"/></imagelayer>)")
                  .collect_diagnostics(),
              ElementsAre(HasSubstr(R"(error: "world.toml" is not a picture)")));
}

TEST(Maps, TheSampleTownIsTheSameWithByteOrderMarksAndCrlfInANonAsciiDirectory) {
  TemporaryDirectory temporary_directory;
  const auto original_content = load_world_directory(get_source_directory() / "server/worlds/town");
  for (const auto& [name, bytes] : original_content->sources) {
    std::string text{to_string_view(bytes)};
    if (is_utf8(text) && !name.ends_with(".csv")) {
      text = "\xef\xbb\xbf" + std::regex_replace(text, std::regex{"\n"}, "\r\n");
    }
    temporary_directory.write("mon côté/là bas/" + name, text);
  }
  std::filesystem::rename(temporary_directory / "mon côté/là bas/world.toml",
                          temporary_directory / "mon côté/world.toml");

  const auto converted_content = load_world_directory(temporary_directory / "mon côté");

  EXPECT_EQ(converted_content->downloads, original_content->downloads);
  EXPECT_EQ(converted_content->object_types.at("day").definition,
            original_content->object_types.at("day").definition);
  EXPECT_EQ(converted_content->translations.at("fr").phrases,
            original_content->translations.at("fr").phrases);
  EXPECT_EQ(TestServer{converted_content}.connect_client("ada").use_entity("wren"),
            TestServer{original_content}.connect_client("ada").use_entity("wren"));
}

}  // namespace
}  // namespace hearsay::test
