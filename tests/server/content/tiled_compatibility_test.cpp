#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "protocol/codec/messages.h"
#include "server/content/files/images.h"
#include "shared/spatial/polygon.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

// Returns a world with an 8 by 8 map of 16-pixel tiles that contains the TMX `elements` and a
// `start` object in the last tile.
TestWorld create_tiled_world(const std::string& elements) {
  return TestWorld{}.add_file(
      "field.tmx",
      R"(<map orientation="orthogonal" width="8" height="8" tilewidth="16" tileheight="16">
          <objectgroup><object id="1" name="gate" class="start" x="120" y="120"/></objectgroup>)" +
          elements + "</map>");
}

std::string encode_png(int width, int height) {
  return std::string{to_string_view(content::create_placeholder_image({width, height}))};
}

ClientMap decode_first_map(const TestWorld& world) {
  const auto content = world.load_content();
  return protocol::decode_map(content->downloads.at(content->maps.front().client_map_hash)).value();
}

std::string create_row_layer(const std::string& tiles) {
  return R"(<layer name="Grass" width="3" height="1"><data encoding="csv">)" + tiles +
         "</data></layer>";
}

TEST(TiledImages, ATilesetIsSlicedByItsActualImageSize) {
  for (const std::string size_attributes :
       {R"(width="32" height="32")", R"(width="640" height="8")", ""}) {
    const ClientMap view = decode_first_map(
        create_tiled_world(
            fmt::format(
                R"(<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="4" columns="2">
                <image source="grass.png" {}/></tileset>{})",
                size_attributes, create_row_layer("6,0,0")))
            .add_file("grass.png", encode_png(48, 32)));
    const ImageRegion image_region = view.sprites.at(0).frames.at(0).region;

    EXPECT_EQ((Point{image_region.x, image_region.y}), (Point{32, 16})) << size_attributes;
  }
}

TEST(TiledImages, ACollectionTileHasItsActualImageSize) {
  for (const std::string size_attributes : {R"(width="16" height="16")", ""}) {
    const ClientMap view = decode_first_map(
        create_tiled_world(
            fmt::format(
                R"(<tileset firstgid="1"><tile id="0"><image source="crate.png" {}/></tile></tileset>{})",
                size_attributes, create_row_layer("1,0,0")))
            .add_file("crate.png", encode_png(32, 48)));

    EXPECT_EQ(view.sprites.at(0).size, (Point{2000, 3000})) << size_attributes;
  }
}

TEST(TiledImages, TheSizeOfEachFormatIsReadFromItsHeader) {
  using namespace std::string_view_literals;
  for (const std::string_view file :
       {"GIF89a\x05\0\x03\0\0\0\0;"sv, "RIFF\x12\0\0\0WEBPVP8L\x05\0\0\0\x2f\x04\x80\0\0\0"sv,
        "\xff\xd8\xff\xc0\0\x0b\x08\0\x03\0\x05\x01\x01\x11\0"sv}) {
    const content::ImageSize size = content::read_image_size(to_byte_view(file)).value();

    EXPECT_EQ((Point{size.width, size.height}), (Point{5, 3})) << file.substr(0, 4);
  }
  EXPECT_FALSE(content::read_image_size(to_byte_view("not an image"sv)));
}

TEST(TiledMaps, TileIdsInNoTilesetAreEmptyCellsWithOneWarning) {
  const TestWorld world =
      create_tiled_world(
          R"(<tileset firstgid="1" tilewidth="16" tileheight="16"><image source="grass.png"/></tileset>)" +
          create_row_layer("7,1,8") + create_row_layer("9,9,9"))
          .add_file("grass.png", encode_png(16, 16));
  const std::vector<Tile> tiles = decode_first_map(world).layers.at(0).tiles;

  EXPECT_THAT(world.collect_diagnostics(),
              testing::ElementsAre(testing::HasSubstr(
                  R"(warning: tile 7 at column 0, row 0 of layer "Grass" is in no tileset)")));
  EXPECT_EQ(tiles.at(0).get_id(), 0);
  EXPECT_EQ(tiles.at(1).get_id(), 1);
  EXPECT_EQ(tiles.at(2).get_id(), 0);
}

TEST(TiledMaps, ObjectsWithoutIdsAreNumberedAfterTheOthers) {
  const ClientMap view = decode_first_map(create_tiled_world(
      R"(<objectgroup><object class="marker" x="8" y="8"/><object class="marker" x="24" y="8"/>
         <object id="5" class="marker" x="40" y="8"/></objectgroup>)"));
  std::vector<std::string> names;
  std::ranges::transform(view.map_entities, std::back_inserter(names), &MapEntity::name);

  EXPECT_THAT(names, testing::ElementsAre("field#5", "field#6", "field#7", "gate"));
}

TEST(TiledMaps, AnAutomappingRuleMapIsNotAGameMap) {
  const TestWorld world = create_tiled_world("").add_file("rules/field.tmx", R"(
      <map orientation="isometric" width="1" height="1" tilewidth="16" tileheight="16">
       <tileset firstgid="1" source=":/automap-tiles.tsx"/>
       <layer name="InputNot_Ground"/><group><layer name="output2_Ground"/></group></map>)");

  EXPECT_THAT(world.collect_diagnostics(), testing::IsEmpty());
  EXPECT_EQ(world.load_content()->maps.size(), 1);
}

TEST(TiledMaps, ClassMembersAndNestedDefaultsAreTheSameInJsonAndTmx) {
  const std::string project = R"({"propertyTypes": [
      {"name": "Villager", "type": "class", "members": [
        {"name": "stance", "type": "class", "propertyType": "Stance", "value": {"range": 4}}]},
      {"name": "Stance", "type": "class", "members": [
        {"name": "facing", "type": "int", "propertyType": "Way", "value": 0},
        {"name": "range", "type": "int", "value": 3},
        {"name": "verb", "type": "string", "value": "Greet"}]},
      {"name": "Way", "type": "enum", "storageType": "int", "values": ["north", "west"]},
      {"name": "Link", "type": "class", "members": [{"name": "to", "type": "object", "value": 0}]}]})";
  const std::string tmx = R"(
      <map orientation="orthogonal" width="4" height="4" tilewidth="16" tileheight="16"><objectgroup>
       <object id="1" name="gate" type="start" x="56" y="56"/>
       <object id="2" name="mara" type="npc" x="8" y="40"><properties>
        <property name="role" type="class" propertytype="Villager"><properties>
         <property name="stance" type="class" propertytype="Stance"><properties>
          <property name="facing" type="int" propertytype="Way" value="1"/>
         </properties></property></properties></property></properties></object>
       <object id="3" name="pit" type="warp" x="8" y="8"><properties>
        <property name="link" type="class" propertytype="Link"><properties>
         <property name="to" type="object" value="1"/></properties></property></properties></object>
      </objectgroup></map>)";
  const std::string json = R"({"orientation": "orthogonal", "width": 4, "height": 4,
      "tilewidth": 16, "tileheight": 16, "layers": [{"type": "objectgroup", "objects": [
       {"id": 1, "name": "gate", "type": "start", "x": 56, "y": 56},
       {"id": 2, "name": "mara", "type": "npc", "x": 8, "y": 40, "properties": [
        {"name": "role", "type": "class", "propertytype": "Villager", "value": {"stance": {"facing": 1}}}]},
       {"id": 3, "name": "pit", "type": "warp", "x": 8, "y": 8, "properties": [
        {"name": "link", "type": "class", "propertytype": "Link", "value": {"to": 1}}]}]}]})";

  for (const std::string& map : {tmx, json}) {
    const auto content = TestWorld{}
                             .add_file("field.tmx", map)
                             .add_file("world.tiled-project", project)
                             .load_content();
    const EntityDefinition& mara = content->entities[EntityId{1}];

    EXPECT_EQ(content->npcs.front().facing, Heading::west);
    EXPECT_EQ(mara.range, 4 * metre);
    EXPECT_THAT(mara.verbs, testing::ElementsAre("Greet"));
    EXPECT_EQ(content->entities[EntityId{2}].properties.get_string("to"), "gate");
  }
}

TEST(TiledMaps, AZoneAppliesOnlyInsideItsShape) {
  // Each shape has the bounding box (0, 0) to (4, 4), contains (2, 1) and excludes (3.6, 3.6).
  for (const std::string shape : {R"(x="0" y="0"><polygon points="0,0 64,0 0,64"/>)",
                                  R"(x="0" y="0" width="64" height="64"><ellipse/>)",
                                  R"(x="32" y="0" width="45.25" height="45.25" rotation="45">)"}) {
    const TestWorld world = create_tiled_world(
        R"(<objectgroup><object id="2" name="pit" class="warp" )" + shape +
        R"(<properties><property name="to" value="gate"/></properties></object></objectgroup>)");
    const MapEntity pit = decode_first_map(world).map_entities.back();
    TestServer server{world};
    TestClient ada = server.connect_client("ada");

    ada.run_command("goto 3.6 3.6");
    ada.run_command("wait 0.5");
    EXPECT_TRUE(is_within_range(ada.get_position(), {3600, 3600}, 200)) << shape;
    EXPECT_FALSE(is_in_zone(pit, {3600, 3600})) << shape;
    EXPECT_TRUE(is_in_zone(pit, pit.position)) << shape;

    ada.run_command("goto 2 1");
    ada.run_command("wait 0.5");
    EXPECT_TRUE(is_within_range(ada.get_position(), {7500, 7500}, metre)) << shape;
  }
}

}  // namespace
}  // namespace hearsay::test
