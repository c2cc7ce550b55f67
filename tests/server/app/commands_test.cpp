#include <filesystem>

#include <gmock/gmock.h>

#include "server/app/worlds.h"
#include "tests/harness/process.h"

namespace hearsay::test {
namespace {

TEST(EnclosingWorld, IsTheNearestOneThatHasTheFileInTheGivenSubdirectory) {
  TemporaryDirectory directory;
  directory.write("outer/world.toml", "");
  directory.write("outer/tests/inner/world.toml", "");
  const std::string file = directory / "outer/tests/inner/maps/a.play";

  const auto nearest = app::find_enclosing_world(file).value_or(app::WorldFileLocation{});
  const auto tested = app::find_enclosing_world(file, "tests").value_or(app::WorldFileLocation{});

  EXPECT_EQ(nearest.world_directory, directory / "outer/tests/inner");
  EXPECT_EQ(nearest.name, "maps/a.play");
  EXPECT_EQ(tested.world_directory, directory / "outer");
  EXPECT_FALSE(app::find_enclosing_world(directory / "outer/a.play", "tests").has_value());
}

TEST(PreviewCommand, DeletesItsTemporaryDirectoryAfterAnError) {
  const TemporaryDirectory directory;

  // The file size limit causes the first write to the temporary profile to fail.
  const ProcessResult result = run_process(
      {"env", "TMPDIR=" + (directory / ""), "sh", "-c",
       R"(trap '' XFSZ; ulimit -f 0; exec "$@" 2>&1)", "sh", get_program_path("hearsay"), "preview",
       get_source_directory() / "server/worlds/town", directory / "map.png"});

  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.output, testing::HasSubstr(directory / "hearsay-"));
  EXPECT_TRUE(std::filesystem::is_empty(directory / ""));
}

}  // namespace
}  // namespace hearsay::test
