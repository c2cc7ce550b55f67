#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/harness/process.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class NewWorld : public testing::Test {
 protected:
  ProcessResult run_new_command(Arguments arguments = {}) {
    arguments.insert(arguments.begin(), {get_program_path("hearsay"), "new", world_directory});
    return run_process(arguments);
  }

  void expect_guide_near_start() {
    TestServer server{load_world_directory(world_directory)};
    TestClient ada = server.connect_client("ada");
    EXPECT_TRUE(is_within_range(
        ada.get_position(), ada.get_connection().get_body_sampler().find_position("guide").value(),
        4 * metre));
    EXPECT_THAT(ada.use_entity("guide"), HasSubstr("Welcome, ada."));
  }

  // Returns whether each of the three cells in the top row of the first map is a wall.
  [[nodiscard]] std::vector<bool> read_top_walls() const {
    const auto content = load_world_directory(world_directory);
    std::vector<bool> walls;
    for (const Millimetres x : {500, 1500, 2500}) {
      walls.push_back(intersects_mask(content->maps.front().static_collision.solid,
                                      make_centred_box({x, 500}, 1)));
    }
    return walls;
  }

  TemporaryDirectory temporary_directory;
  std::string world_directory = temporary_directory / "my world";
};

TEST_F(NewWorld, HasNoDiagnosticsAndAGuideWithDialogue) {
  EXPECT_EQ(run_new_command().exit_code, 0);

  EXPECT_EQ(run_process({get_program_path("hearsay"), "check", world_directory}).output, "");
  expect_guide_near_start();
}

TEST_F(NewWorld, NonEmptyDirectoryIsNotModified) {
  const std::string file = temporary_directory.write("my world/world.toml", "mine");

  EXPECT_EQ(run_new_command().exit_code, 1);
  EXPECT_EQ(read_text(file), "mine");
}

TEST_F(NewWorld, ImportedMapIsCopiedWithInvalidObjectsDisabledAndListed) {
  temporary_directory.write("art/é tiles.png", "a picture");
  temporary_directory.write(
      "art/é tiles.tsx",
      R"(<tileset tilewidth="16" tileheight="16" tilecount="1"><image source="é tiles.png"/></tileset>)");
  const std::string map = temporary_directory.write("maps/old town.tmx", R"(
      <map orientation="orthogonal" width="20" height="9" tilewidth="16" tileheight="16">
       <tileset firstgid="1" source="..\art\é tiles.tsx"/>
       <imagelayer><image source="C:/gone.png"/></imagelayer>
       <objectgroup name="Collision"><object x="64" y="0" width="32" height="144"/></objectgroup>
       <objectgroup>
        <object id="1" name="exit" type="warp" x="200" y="8"><properties><property name="to" value="cave"/></properties></object>
        <object id="2" name="bob" type="npc" x="150" y="8"/>
        <object id="3" name="bob" type="npc" x="170" y="8"/>
        <object id="4" type="start" x="70" y="70"/>
       </objectgroup>
      </map>)");

  const ProcessResult result = run_new_command({"--map", map});

  EXPECT_THAT(result.output, AllOf(HasSubstr(R"(Set aside warp "exit")"),
                                   HasSubstr(R"(Set aside npc "bob" (object 3))"),
                                   HasSubstr("Set aside start"), HasSubstr("is a placeholder")));
  EXPECT_EQ(read_text(world_directory + "/art/é tiles.png"), "a picture");
  EXPECT_GT(load_world_directory(world_directory)->maps.front().spawn_points.at(0).x, 6 * metre);
  expect_guide_near_start();
}

// Returns a TMX map of 3 by 3 tiles, in which tile 2 has the property `tile_property`.
std::string format_tmx(const std::string& layer, const std::string& tiles,
                       const std::string& tile_property = "grassy") {
  return fmt::format(
      R"(<map orientation="orthogonal" width="3" height="3" tilewidth="16" tileheight="16">
       <tileset firstgid="1" tilewidth="16" tileheight="16"><image source="gone.png" width="32" height="16"/>
        <tile id="1"><properties><property name="{}" type="bool" value="true"/></properties></tile></tileset>
       <layer name="{}"><data encoding="csv">{}</data></layer></map>)",
      tile_property, layer, tiles);
}

TEST_F(NewWorld, EachCollisionConventionIsConvertedAndReported) {
  const std::string json = R"({"orientation": "orthogonal", "width": 3, "height": 3,
      "tilewidth": 16, "tileheight": 16, "tilesets": [{"firstgid": 1, "tilewidth": 16,
       "tileheight": 16, "image": "gone.png", "imagewidth": 32, "imageheight": 16,
       "tiles": [{"id": 1, "properties": [{"name": "collides", "type": "bool", "value": true}]}]}],
      "layers": [{"type": "tilelayer", "name": "ground", "data": [1,2,1,1,1,1,1,1,1]}]})";
  for (const auto& [map, expected] : std::vector<std::pair<std::string, std::string>>{
           {json, R"(the tile property "collides")"},
           {format_tmx("ground", "1,2,1,1,1,1,1,1,1", "Collision"),
            R"(the tile property "Collision")"},
           {format_tmx("Walls-Collisions", "0,1,0,0,0,0,0,0,0"), R"(the layer "Walls-Collisions")"},
           {format_tmx("Not walkable", "0,1,0,0,0,0,0,0,0"), R"(the layer "Not walkable")"},
           {format_tmx("Walkable", "1,0,1,1,1,1,1,1,1"),
            R"(the cells outside the layer "Walkable")"}}) {
    std::filesystem::remove_all(world_directory);

    EXPECT_THAT(run_new_command({"--map", temporary_directory.write("field.tmx", map)}).output,
                HasSubstr("Walls come from " + expected));
    EXPECT_THAT(read_top_walls(), testing::ElementsAre(false, true, false)) << expected;
  }
}

TEST_F(NewWorld, AMapWithoutWallsIsReported) {
  const std::string map =
      temporary_directory.write("field.tmx", format_tmx("no collision", "1,2,1,1,1,1,1,1,1"));

  EXPECT_THAT(run_new_command({"--map", map}).output, HasSubstr("Found no walls"));
  EXPECT_THAT(read_top_walls(), testing::Each(false));
}

TEST_F(NewWorld, SeveralMapsADirectoryOrAWorldFileMakeOneWorldThatPassesTheCheck) {
  const std::string map = format_tmx("ground", "1,1,1,1,1,1,1,1,1");
  const std::string first_map = temporary_directory.write("game/ow-1.tmx", map);
  const std::string second_map = temporary_directory.write("game/caves/ow-1.tmx", map);
  const std::string unsupported_map =
      temporary_directory.write("game/iso.tmx", R"(<map orientation="isometric"/>)");
  const std::string world_file = temporary_directory.write("game/all.world", R"({
      "maps": [{"fileName": "caves/ow-1.tmx"}, {"fileName": "iso.tmx"}],
      "patterns": [{"regexp": "ow-(\\d+)\\.tmx"}]})");

  for (const Arguments& arguments :
       std::vector<Arguments>{{"--map", first_map, second_map, unsupported_map},
                              {"--map", temporary_directory / "game"},
                              {"--map", world_file}}) {
    std::filesystem::remove_all(world_directory);

    EXPECT_THAT(run_new_command(arguments).output, HasSubstr("Left out maps/iso.tmx"));
    EXPECT_EQ(run_process({get_program_path("hearsay"), "check", world_directory}).exit_code, 0);
    EXPECT_EQ(load_world_directory(world_directory)->maps.size(), 2);
    expect_guide_near_start();
  }
}

}  // namespace
}  // namespace hearsay::test
