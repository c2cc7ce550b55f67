#include <gmock/gmock.h>

#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Returns the TMX text of a 3 by 2 tile map with `layers`. Tile 2 has a wall on its left half.
std::string create_tmx(const std::string& layers) {
  return R"(<map orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
<tileset firstgid="1" tilewidth="16" tileheight="16" tilecount="2" columns="2">
<image source="art\some tiles.png"/>
<tile id="1"><objectgroup><object x="0" y="0" width="8" height="16"/></objectgroup></tile>
</tileset>
<objectgroup><object id="1" class="start" x="8" y="24"/></objectgroup>
)" + layers +
         "</map>";
}

TestWorld create_world_with_layers(const std::string& layers) {
  return TestWorld{}
      .add_file("field.tmx", create_tmx(layers))
      .add_file("art/some tiles.png", "a picture");
}

bool is_solid(const Content& content, Point point) {
  return intersects_mask(content.maps[MapId{}].static_collision.solid, make_centred_box(point, 1));
}

TEST(Loading, TheSampleTownHasNoDiagnostics) {
  const content::LoadResult result = content::load_world(
      content::WorldFiles::create_from_directory(get_source_directory() / "server/worlds/town"));

  for (const Diagnostic& diagnostic : result.diagnostics) {
    ADD_FAILURE() << to_string(diagnostic);
  }
  EXPECT_TRUE(result.content);
}

TEST(Loading, ACollisionLayerInAnyLetterCaseIsSolid) {
  const auto content =
      create_world_with_layers(
          R"(<layer name="COLLISIONS"><data encoding="csv">0,1,0,0,0,0</data></layer>)")
          .load_content();

  EXPECT_TRUE(is_solid(*content, {1900, 500}));
  EXPECT_FALSE(is_solid(*content, {2100, 500}));
}

TEST(Loading, ATilesCollisionShapeIsSolidAndFlipsWithTheTile) {
  const auto content =
      create_world_with_layers(R"(<layer><data encoding="csv">0,2,2147483650,0,0,0</data></layer>)")
          .load_content();

  EXPECT_TRUE(is_solid(*content, {1250, 500}));
  EXPECT_FALSE(is_solid(*content, {1750, 500}));
  EXPECT_FALSE(is_solid(*content, {2250, 500}));
  EXPECT_TRUE(is_solid(*content, {2750, 500}));
}

TEST(Loading, TablesCanBeDefinedInAnyTomlFile) {
  const auto content =
      TestWorld{}.add_file("a/b.toml", "\xef\xbb\xbf[item.pie]\r\nname = \"Pie\"").load_content();

  EXPECT_EQ(content->items.at("pie").display_name, "Pie");
}

TEST(Loading, AllErrorsInAllFilesAreReportedInOneRun) {
  const TestWorld world = TestWorld{}
                              .add_settings("start_mop = \"field\"\n[rules]\nrange = -1")
                              .add_file("bad.toml", "\n\nname = ")
                              .add_npc("mara", {6, 5}, R"({"start": []})", {{"rang", "2"}})
                              .add_object("npc", "mara", {7, 5})
                              .add_object("npc", "odo", {99, 5}, {{"dialogue", "missing"}});

  EXPECT_THAT(
      world.collect_diagnostics(),
      ElementsAre(HasSubstr("bad.toml:3:8: error: this is not valid TOML"),
                  HasSubstr(R"(error: npc "mara" has no setting "rang"; did you mean "range"?)"),
                  HasSubstr(R"(field.tmx:6:1: error: the object at field.tmx:5:1 is also named)"),
                  HasSubstr(R"(field.tmx:7:1: error: npc "odo" is outside the map)"),
                  HasSubstr(R"(error: no dialog or node "missing")"),
                  HasSubstr(R"(mara.dialog.json:1:1: error: this dialog has no "entry")"),

                  HasSubstr(R"(world.toml:2:1: error: a world has no setting "start_mop")"),
                  HasSubstr(R"(world.toml:4:1: error: "range" of [rules] must be a number)")));
}

TEST(Loading, AnInvalidMapIsRejectedWithItsCause) {
  const auto check_map = [](const std::string& map) {
    return TestWorld{}.add_file("field.tmx", map).collect_diagnostics();
  };

  EXPECT_THAT(check_map("<map>\n<layer></map>"),
              ElementsAre(HasSubstr("field.tmx:2:10: error: this is not valid XML")));
  EXPECT_THAT(check_map(R"(<map orientation="isometric"/>)"),
              Contains(HasSubstr(R"(this map is "isometric")")));
  EXPECT_THAT(check_map(R"(<map orientation="orthogonal" width="99999"/>)"),
              Contains(HasSubstr("the width of this map must be a number from 1 to 2048")));
  EXPECT_THAT(check_map(create_tmx("")),
              ElementsAre(HasSubstr(R"(the picture "art/some tiles.png" does not exist)")));
  EXPECT_THAT(check_map("\xff\xfe<"), ElementsAre(HasSubstr("is not UTF-8")));
}

TEST(Loading, AnUnknownObjectClassGetsOneWarning) {
  const TestWorld world = TestWorld{}.add_object("lamp", "", {1, 1}).add_object("lamp", "", {2, 2});

  EXPECT_THAT(world.collect_diagnostics(),
              ElementsAre(HasSubstr(R"(warning: objects of class "lamp")")));
}

TEST(Loading, UnnamedObjectsCanBeCopiedFreely) {
  EXPECT_THAT(TestWorld{}
                  .add_object("thing", "", {1, 1})
                  .add_object("thing", "", {2, 2})
                  .collect_diagnostics(),
              IsEmpty());
}

TEST(Loading, AMapCannotSendPlayersAFileFromOutsideTheWorld) {
  TemporaryDirectory temporary_directory;
  TestWorld{}
      .add_file("field.tmx", create_tmx(""))
      .write_to_directory(temporary_directory / "world");
  std::filesystem::create_directory(temporary_directory / "world/art");
  std::filesystem::create_symlink(temporary_directory.write("secret", "key"),
                                  temporary_directory / "world/art/some tiles.png");

  const auto result = content::load_world(
      content::WorldFiles::create_from_directory(temporary_directory / "world"));

  EXPECT_FALSE(result.content);
  EXPECT_THAT(result.diagnostics.at(0).message, HasSubstr("outside the world's directory"));
}

TEST(Conversions, ANumberIsNeverChangedToFitItsSetting) {
  EXPECT_THAT(TestWorld{}
                  .add_area("hazard", "fire", {8, 8}, {1, 1}, {{"damage", "2.5"}})
                  .collect_diagnostics(),
              testing::ElementsAre(testing::HasSubstr("must be an integer")));
  EXPECT_EQ(TestWorld{}.add_file("world.toml", "name = 1.10").load_content()->name, "1.10");
}

}  // namespace
}  // namespace hearsay::test
