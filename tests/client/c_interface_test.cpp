#include <set>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <hearsay/client.h>

#include "client/c/view_model.h"
#include "tests/harness/process.h"
#include "tests/harness/test_world.h"
#include "tests/harness/wait_until.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

TestWorld create_walled_world() {
  return create_world_with_mara(R"({"entry": ["Say \"ah\", é!", "►Ah", "►No"]})")
      .add_wall({8, 3}, {1, 4})
      .add_object("pickup", "a/b", {11, 5}, {{"loot", "flour"}});
}

// Tests the shared library against a real server process.
class CInterface : public testing::Test {
 protected:
  void start_server(const std::string& world_directory) {
    server.emplace(world_directory, temporary_directory / "data");
  }

  void start_walled_world_server() {
    create_walled_world().write_to_directory(temporary_directory / "world");
    start_server(temporary_directory / "world");
  }

  void connect(const std::string& address) {
    const std::string profile_directory = temporary_directory / "profile";
    const HearsayOptions options{address.c_str(), "ada", profile_directory.c_str(), "fr", nullptr,
                                 nullptr,         1};
    ASSERT_EQ(hearsay_connect(&options, &client), HEARSAY_OK) << hearsay_error();
  }

  void wait_for_json(const char* path, const std::string& expected) {
    int poll_result = HEARSAY_OK;
    const bool has_finished = wait_until([&] {
      if (get_json(path) == expected) {
        return true;
      }
      poll_result = hearsay_poll(client);
      return poll_result != HEARSAY_OK;
    });
    ASSERT_EQ(poll_result, HEARSAY_OK) << hearsay_error();
    ASSERT_TRUE(has_finished) << path << " is " << get_json(path);
  }

  void join() {
    connect(server.value().address);
    wait_for_json("/state", R"("playing")");
  }

  [[nodiscard]] std::string get_json(const char* path) const {
    const char* text = nullptr;
    EXPECT_EQ(hearsay_json(client, path, &text), HEARSAY_OK) << hearsay_error();
    return text;
  }

  void TearDown() override { hearsay_close(client); }

  TemporaryDirectory temporary_directory;
  std::optional<ServerProcess> server;
  HearsayClient client = 0;
  const char* text = nullptr;
  double number = 0;
  std::size_t count = 0;
  int x = 0;
  int y = 0;
};

TEST_F(CInterface, EveryCallRejectsAStaleClientHandle) {
  start_walled_world_server();
  connect(server->address);
  ASSERT_EQ(hearsay_close(client), HEARSAY_OK);
  const std::uint8_t* bytes = nullptr;

  for (const HearsayClient stale_client : {client, HearsayClient{0}, ~HearsayClient{0}}) {
    EXPECT_THAT((std::array{hearsay_use_ticket(stale_client, ""),
                            hearsay_poll(stale_client),
                            hearsay_close(stale_client),
                            hearsay_text(stale_client, "", &text),
                            hearsay_number(stale_client, "", &number),
                            hearsay_count(stale_client, "", &count),
                            hearsay_json(stale_client, "", &text),
                            hearsay_translate(stale_client, "", &text),
                            hearsay_locate(stale_client, "", &x, &y),
                            hearsay_file(stale_client, "", &bytes, &count),
                            hearsay_set_screen(stale_client, 1, 1),
                            hearsay_walk(stale_client, 0),
                            hearsay_walk_to(stale_client, 0, 0, 0),
                            hearsay_act(stale_client, 0),
                            hearsay_choose(stale_client, 0),
                            hearsay_open_panel(stale_client, "", ""),
                            hearsay_answer_panel(stale_client, "", "", 1),
                            hearsay_say(stale_client, 0, "", ""),
                            hearsay_ignore(stale_client, "", 1),
                            hearsay_mark(stale_client, "")}),
                testing::Each(HEARSAY_ERROR_STALE));
  }
  EXPECT_THAT(hearsay_error(), HasSubstr("closed"));
}

TEST_F(CInterface, EveryPointerMayBeNull) {
  start_walled_world_server();
  connect(server->address);
  const std::uint8_t* bytes = nullptr;
  const HearsayOptions options_without_name{server->address.c_str()};
  const HearsayOptions empty_options{};
  HearsayClient other_client = 0;

  EXPECT_THAT((std::array{hearsay_connect(nullptr, &other_client),
                          hearsay_connect(&options_without_name, &other_client),
                          hearsay_connect(&empty_options, &other_client),
                          hearsay_connect(&options_without_name, nullptr),
                          hearsay_use_ticket(client, nullptr),
                          hearsay_text(client, nullptr, &text),
                          hearsay_text(client, "/state", nullptr),
                          hearsay_number(client, nullptr, &number),
                          hearsay_number(client, "/progress", nullptr),
                          hearsay_count(client, nullptr, &count),
                          hearsay_count(client, "", nullptr),
                          hearsay_json(client, nullptr, &text),
                          hearsay_json(client, "", nullptr),
                          hearsay_translate(client, nullptr, &text),
                          hearsay_translate(client, "", nullptr),
                          hearsay_locate(client, nullptr, &x, &y),
                          hearsay_locate(client, "", nullptr, &y),
                          hearsay_locate(client, "", &x, nullptr),
                          hearsay_file(client, nullptr, &bytes, &count),
                          hearsay_file(client, "", nullptr, &count),
                          hearsay_file(client, "", &bytes, nullptr),
                          hearsay_open_panel(client, nullptr, ""),
                          hearsay_open_panel(client, "", nullptr),
                          hearsay_answer_panel(client, nullptr, "", 1),
                          hearsay_answer_panel(client, "", nullptr, 1),
                          hearsay_say(client, 0, nullptr, ""),
                          hearsay_say(client, 0, "", nullptr),
                          hearsay_ignore(client, nullptr, 1),
                          hearsay_mark(client, nullptr)}),
              testing::Each(HEARSAY_ERROR_NULL));
  EXPECT_EQ(hearsay_act(client, HEARSAY_PRESS_A), HEARSAY_ERROR_NOT_PLAYING);
}

TEST_F(CInterface, OutOfRangeArgumentsAreRejectedAndTheClientStaysUsable) {
  start_walled_world_server();
  join();
  const std::uint8_t* bytes = nullptr;
  const std::string long_text(2000, 'a');
  const HearsayOptions options_without_port{"127.0.0.1", "ada"};
  const HearsayOptions options_with_invalid_name{server->address.c_str(), " ada"};
  HearsayClient other_client = 0;

  EXPECT_THAT((std::array{hearsay_connect(&options_without_port, &other_client),
                          hearsay_connect(&options_with_invalid_name, &other_client),
                          hearsay_text(client, "state", &text),
                          hearsay_text(client, "/speech/txet", &text),
                          hearsay_text(client, "/state/0", &text),
                          hearsay_json(client, "/figures/-1", &text),
                          hearsay_file(client, "../key", &bytes, &count),
                          hearsay_set_screen(client, 0, 1),
                          hearsay_walk(client, 256),
                          hearsay_walk(client, -2),
                          hearsay_walk_to(client, -1, 0, 0),
                          hearsay_walk_to(client, 0, INT_MAX, 0),
                          hearsay_walk_to(client, 0, 0, INT_MAX),
                          hearsay_act(client, 7),
                          hearsay_act(client, -1),
                          hearsay_choose(client, 0),
                          hearsay_open_panel(client, long_text.c_str(), ""),
                          hearsay_answer_panel(client, "", "", 0),
                          hearsay_say(client, 3, "", ""),
                          hearsay_say(client, 0, "", "\xff"),
                          hearsay_say(client, 0, "", long_text.c_str()),
                          hearsay_mark(client, long_text.c_str())}),
              testing::Each(HEARSAY_ERROR_RANGE));
  EXPECT_EQ(hearsay_text(client, "/speech/text", &text), HEARSAY_ERROR_ABSENT);
  EXPECT_EQ(hearsay_count(client, "/figures/99", &count), HEARSAY_ERROR_ABSENT);
  EXPECT_EQ(hearsay_number(client, "/speech/text", &number), HEARSAY_ERROR_TYPE);

  EXPECT_EQ(hearsay_say(client, HEARSAY_TO_NEARBY, "", "Still here"), HEARSAY_OK);
  wait_for_json("/chat/0/text", R"("Still here")");
}

TEST_F(CInterface, AnUnwritableProfileReturnsAnErrorWithoutThrowing) {
  start_walled_world_server();
  const std::string profile_directory = temporary_directory.write("file", "") + "/profile";
  const HearsayOptions options{server->address.c_str(), "ada", profile_directory.c_str()};

  EXPECT_EQ(hearsay_connect(&options, &client), HEARSAY_ERROR_FAILED);
  EXPECT_THAT(hearsay_error(), HasSubstr(profile_directory));
}

TEST_F(CInterface, ThePlayerTalksAndWalksAroundAWall) {
  start_walled_world_server();
  join();
  wait_for_json("/prompt/verbs", R"(["Talk"])");

  hearsay_act(client, HEARSAY_PRESS_A);
  EXPECT_EQ(get_json("/is_waiting"), "true");
  wait_for_json("/is_waiting", "false");
  hearsay_text(client, "/speech/text", &text);
  EXPECT_STREQ(text, "Say \"ah\", é!");
  EXPECT_EQ(parse_json(get_json("/speech"))["text"], text);
  EXPECT_EQ(hearsay_choose(client, 2), HEARSAY_ERROR_RANGE);
  hearsay_act(client, HEARSAY_LEAVE);
  wait_for_json("/is_held", "false");

  ASSERT_EQ(hearsay_locate(client, "a/b", &x, &y), HEARSAY_OK);
  ASSERT_EQ(hearsay_walk_to(client, x, y, 1000), HEARSAY_OK);
  wait_for_json("/prompt/target", R"("a/b")");
  hearsay_act(client, HEARSAY_PRESS_A);
  wait_for_json("/things/a~1b/is_gone", "true");
  EXPECT_EQ(get_json("/items/flour/count"), "1");

  hearsay_act(client, HEARSAY_DROP);
  wait_for_json("/is_waiting", "false");
  EXPECT_NE(get_json("/refusal"), "null");
}

TEST_F(CInterface, ExposesAllDataNeededToDrawTheSampleTown) {
  start_server(get_source_directory() / "server/worlds/town");
  join();
  hearsay_set_screen(client, 300, 150);
  hearsay_poll(client);

  const Json::Value view = parse_json(get_json(""));
  const Json::Value& map = view["map"];
  EXPECT_EQ(map["layers"][0]["tiles"].size(),
            map["walls"]["solid"]["width"].asUInt() * map["walls"]["solid"]["height"].asUInt());
  EXPECT_EQ(view["me"]["player"], "ada");
  EXPECT_EQ(view["camera"]["across"], 10);

  const std::uint8_t* bytes = nullptr;
  ASSERT_EQ(hearsay_file(client, map["sprites"][0]["frames"][0]["cutout"]["picture"].asCString(),
                         &bytes, &count),
            HEARSAY_OK);
  EXPECT_THAT(to_string_view({bytes, count}), testing::StartsWith("\x89PNG"));
  hearsay_translate(client, "Talk", &text);
  EXPECT_STREQ(text, "Parler");
}

TEST_F(CInterface, ExposesOnlyTheClientVisibleCustomProperties) {
  TestWorld{}
      .add_object("bog", "bog", {9, 9})
      .add_object("gong", "gong", {12, 9})
      .write_to_directory(temporary_directory / "world");
  server.emplace(temporary_directory / "world", temporary_directory / "data", Arguments{},
                 "127.0.0.1:0", "hearsay-test-game");
  join();

  const Json::Value map_entities = parse_json(get_json("/map/landmarks"));
  EXPECT_EQ(map_entities[0]["name"], "bog");
  EXPECT_TRUE(map_entities[0]["settings"].empty());
  EXPECT_EQ(map_entities[map_entities.size() - 1]["settings"]["loudness"]["number"], 1500);
}

TEST_F(CInterface, TheTerminalExampleFinishesAQuest) {
  start_server(get_source_directory() / "tests/client/sample_world");

  const ProcessResult result =
      run_process({get_program_path("hearsay-terminal"), server->address, "ada",
                   temporary_directory / "profile"},
                  read_text(get_source_directory() / "tests/client/sample_world/commands.txt"));

  EXPECT_EQ(result.exit_code, 0) << result.error_output;
  EXPECT_THAT(result.output, HasSubstr("You have 7 coins"));
}

#ifdef HEARSAY_HAS_WINDOW
// Returns the functions of the client core that the object files or archives in `files` call, named
// without their namespace and parameters. An inline function leaves no undefined symbol.
std::set<std::string> list_core_calls(const std::vector<std::filesystem::path>& files) {
  Arguments arguments{"nm", "--undefined-only", "--demangle", "--just-symbols"};
  arguments.insert(arguments.end(), files.begin(), files.end());
  const ProcessResult result = run_process(arguments);
  EXPECT_EQ(result.exit_code, 0) << result.error_output;

  constexpr std::string_view prefix = "hearsay::client::";
  std::set<std::string> calls;
  std::istringstream symbols{result.output};
  for (std::string symbol; std::getline(symbols, symbol);) {
    if (symbol.starts_with(prefix)) {
      calls.insert(symbol.substr(prefix.size(), symbol.find_first_of("([") - prefix.size()));
    }
  }
  return calls;
}

TEST(CViewModel, ExposesEveryCoreFunctionThatTheWindowCalls) {
  const std::filesystem::path directory = get_build_directory() / "client";
  auto c_files = list_files(directory / "CMakeFiles/hearsay_client.dir", ".o");
  c_files.push_back(directory / "libhearsay_c.a");
  std::set<std::string> c_interface_calls = list_core_calls(c_files);
  c_interface_calls.insert({// `hearsay_act` calls the following functions through `perform_action`.
                            "WorldConnection::press_button", "RequestSender::end_conversation",
                            "RequestSender::request_account_code",
                            // The paths "/figures", "/map/landmarks" and "/things" expose the
                            // results or inputs of the following functions.
                            "BodySampler::get_local_body", "BodySampler::get_remote_bodies",
                            "BodySampler::get_position", "EntityIndex::find_map_entity",
                            "find_carried_entity", "resolve_entity_view",
                            // The following functions are pure, and do not access the connection.
                            "compute_animation_frame", "parse_chat_command"});
  const std::set<std::string> window_calls = list_core_calls({directory / "libhearsay_sdl.a"});

  EXPECT_GT(window_calls.size(), 20);
  EXPECT_THAT(window_calls, testing::IsSubsetOf(c_interface_calls));
}
#endif

// Appends to `rows` one Markdown table row for each record type under `node`, at the first `path`
// where the type occurs.
void append_field_rows(c::Node node, const std::string& path,
                       std::set<const c::TypeDescriptor*>& visited_types, std::string& rows) {
  using enum c::TypeDescriptor::Kind;
  if (node.descriptor->kind == list || node.descriptor->kind == table) {
    append_field_rows(node.descriptor->find_child(nullptr, "0"),
                      path + (node.descriptor->kind == list ? "/N" : "/NAME"), visited_types, rows);
  } else if (node.descriptor->kind == record && visited_types.insert(node.descriptor).second) {
    std::vector<std::string_view> names;
    node.descriptor->for_each_child(
        nullptr, [&](std::string_view name, c::Node /*field*/) { names.push_back(name); });
    rows += fmt::format("| `{}` | {} |\n", path.empty() ? R"("")" : path, fmt::join(names, ", "));
    node.descriptor->for_each_child(nullptr, [&](std::string_view name, c::Node field) {
      append_field_rows(field, fmt::format("{}/{}", path, name), visited_types, rows);
    });
  }
}

TEST(CViewModel, TheManualListsEveryField) {
  std::set<const c::TypeDescriptor*> visited_types;
  std::string rows;
  append_field_rows(c::get_root_node({}), "", visited_types, rows);

  EXPECT_TRUE(read_text(get_source_directory() / "docs/engines.md").contains(rows)) << rows;
}

}  // namespace
}  // namespace hearsay::test
