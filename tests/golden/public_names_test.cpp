// Checks externally visible names against golden files. Lines may be added to a golden file for new
// fields, but must never be removed. A failing test writes the actual text to the build directory.

#include <set>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "client/c/view_model.h"
#include "server/recording/format/file_format.h"
#include "server/runtime/admin/player_report.h"
#include "shared/core/files.h"
#include "tests/harness/directories.h"
#include "tests/harness/sample_values.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

// A set of entries that each contain a JSON Pointer and the type of the referenced value.
using PathList = std::set<std::string>;

void expect_golden(const std::string& file_name, const PathList& paths) {
  const std::string actual = fmt::format("{}\n", fmt::join(paths, "\n"));
  const std::string expected = read_text(get_source_directory() / "tests/golden" / file_name);
  if (actual != expected) {
    write_file(get_build_directory() / file_name, to_byte_view(actual));
  }
  EXPECT_EQ(actual, expected) << "The actual text is in " << get_build_directory() / file_name;
}

void collect_c_paths(c::Node node, const std::string& path, PathList& paths) {
  constexpr std::array type_names{"boolean", "number", "string", "array", "map", "object"};
  const std::string_view type_name = type_names.at(std::to_underlying(node.descriptor->kind));
  paths.insert(fmt::format("{} {}", path.empty() ? "/" : path, type_name));
  if (type_name == "array" || type_name == "map") {
    collect_c_paths(node.descriptor->find_child(nullptr, "0"), path + "/*", paths);
  } else if (type_name == "object") {
    node.descriptor->for_each_child(nullptr, [&](std::string_view name, c::Node field) {
      collect_c_paths(field, fmt::format("{}/{}", path, name), paths);
    });
  }
}

// Adds the JSON Pointers under `value`, prefixed with `path`, to `paths`. Array indexes and
// world-defined keys are replaced by `*`.
void collect_json_paths(const Json::Value& value, const std::string& path, PathList& paths) {
  constexpr std::array type_names{"null",   "number",  "number", "number",
                                  "string", "boolean", "array",  "object"};
  const std::set<std::string> maps{"/npcs", "/items", "/quests", "/objectives", "/bubbles"};
  paths.insert(fmt::format("{} {}", path.empty() ? "/" : path, type_names.at(value.type())));
  for (auto child = value.begin(); child != value.end(); ++child) {
    const bool is_wildcard =
        value.isArray() || maps.contains(path) || child.name().starts_with("sample");
    collect_json_paths(*child, path + '/' + (is_wildcard ? "*" : child.name()), paths);
  }
}

TEST(PublicNames, CInterfacePathsMatchTheGoldenFile) {
  PathList paths;
  collect_c_paths(c::get_root_node({}), "", paths);
  expect_golden("c_paths.txt", paths);
}

TEST(PublicNames, AdminExportMatchesTheGoldenFile) {
  const db::PlayerExport sample{.account = {.keys = {CryptoKey{}}},
                                .character = create_sample<Character>(),
                                .world_events = {create_sample<EventRecord>()},
                                .bans = {db::Ban{}}};
  PathList paths;
  collect_json_paths(runtime::export_player_json(sample), "", paths);
  expect_golden("admin_export.txt", paths);
}

TEST(PublicNames, BotJsonMatchesTheGoldenFile) {
  // The test uses a frozen copy of the sample town from release 0.1.0.
  TemporaryDirectory directory;
  const auto recording_path =
      list_files(get_source_directory() / "tests/released/0.1.0", ".rec").at(0);
  for (const auto& [name, bytes] : recording::Reader{recording_path}.load_sources()) {
    directory.write(name, to_string_view(bytes));
  }
  TestServer server{load_world_directory(directory / "")};
  TestClient ada = server.connect_client("ada");
  server.connect_client("ben");

  PathList paths;
  const auto play = [&](std::initializer_list<std::string_view> commands) {
    for (const std::string_view command : commands) {
      ada.run_command(command);
      collect_json_paths(ada.get_report(), "", paths);
    }
  };
  play(
      {"say Hello", "code", "goto nettle", "press a", "press a", "press a", "choose 1", "press a"});
  play(
      {"leave", "goto west_sheaf", "press a", "journal", "leave", "bag", "leave", "goto old_gate"});
  play({"press a", "goto wren", "press a", "press a", "press a", "leave", "party"});
  expect_golden("bot_json.txt", paths);
}

}  // namespace
}  // namespace hearsay::test
