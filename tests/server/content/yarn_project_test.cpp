#include "server/content/files/yarn_project.h"

#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "tests/harness/directories.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

std::vector<std::string> select_with_project(const std::string& name, const std::string& json) {
  TestWorld world;
  for (const char* script : {"a.yarn", "act/b.yarn", "act/old/c.yarn", "Drafts/d.yarn"}) {
    world.add_file(script, "");
  }
  auto files = content::WorldFiles::create_from_memory(world.add_file(name, json).build_files());
  Diagnostics diagnostics;
  auto selected_files =
      content::select_yarn_files(files, content::list_yarn_projects(files), diagnostics);
  EXPECT_EQ(diagnostics.get_error_count(), 0);
  return selected_files;
}

TEST(YarnProjects, GlobsSelectScripts) {
  EXPECT_EQ(select_with_project("p.yarnproject", "{}").size(), 4);
  EXPECT_THAT(select_with_project("p.yarnproject", R"({"sourceFiles": ["*.yarn", "./act/*"]})"),
              ElementsAre("a.yarn", "act/b.yarn"));
  EXPECT_THAT(select_with_project("p.yarnproject", R"({"excludeFiles": ["drafts", "**/old/**"]})"),
              ElementsAre("a.yarn", "act/b.yarn"));
}

TEST(YarnProjects, GlobsAreRelativeToTheProjectFile) {
  EXPECT_THAT(
      select_with_project("act/p.yarnproject", R"({"sourceFiles": ["**.yarn", "../a.yarn"]})"),
      ElementsAre("a.yarn", "act/b.yarn", "act/old/c.yarn"));
}

TEST(YarnProjects, AnExcludedScriptIsNotLoadedAndTheWorldReloadsFromItsSources) {
  const TemporaryDirectory directory;
  create_world_with_yarn("Hi.")
      .add_file("drafts/mara.yarn", "not Yarn")
      .add_file("p.yarnproject", R"({"excludeFiles": ["drafts/**"]})")
      .write_to_directory(directory / "world");
  const auto original_content = load_world_directory(directory / "world");

  const auto reload_result =
      content::load_world(content::WorldFiles::create_from_memory(original_content->sources));

  EXPECT_FALSE(original_content->sources.contains("drafts/mara.yarn"));
  ASSERT_TRUE(reload_result.content);
  EXPECT_EQ(reload_result.content->hash, original_content->hash);
}

TEST(YarnProjects, AnInvalidGlobListIsAnError) {
  EXPECT_THAT(create_world_with_yarn("Hi.")
                  .add_file("p.yarnproject", R"({"sourceFiles": [1]})")
                  .collect_diagnostics(),
              ElementsAre(HasSubstr("sourceFiles must be an array of strings")));
}

}  // namespace
}  // namespace hearsay::test
