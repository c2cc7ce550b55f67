#include <algorithm>

#include "shared/core/files.h"
#include "tests/window/window_fixture.h"

namespace hearsay::test {
namespace {

using testing::HasSubstr;

TEST(StartScreen, ANameIsTypedAndTheServerIsRemembered) {
  WindowFixture fixture{TestWorld{}, R"({"name": ""})"};
  fixture.advance_time();

  fixture.enter_text("Zoë");
  fixture.press_keys({SDL_SCANCODE_RETURN});
  fixture.advance_time(1s);

  EXPECT_NE(fixture.server.get_world().find_player("Zoë"), nullptr);
  const sdl::Preferences saved_preferences =
      sdl::load_preferences(fixture.temporary_directory / "profile/settings.json").preferences;
  EXPECT_EQ(saved_preferences.player_name, "Zoë");
  EXPECT_THAT(saved_preferences.recent_servers, testing::ElementsAre("127.0.0.1:7777"));
}

TEST(StartScreen, ReappearsWithTheRejectionReason) {
  WindowFixture fixture{TestWorld{}};
  fixture.server.connect_client("ada");

  fixture.join("ada");
  EXPECT_THAT(fixture.application->get_rejection_reason(), HasSubstr("is taken"));

  fixture.enter_text("m");
  fixture.press_keys({SDL_SCANCODE_RETURN});
  fixture.advance_time(1s);
  EXPECT_NE(fixture.server.get_world().find_player("adam"), nullptr);
}

TEST(StartScreen, ACorruptKeyIsReportedAndUnmodified) {
  WindowFixture fixture{TestWorld{}};
  const std::string key_path =
      fixture.temporary_directory.write("profile/keys/for-ada.key", "short");

  fixture.join("ada");

  EXPECT_THAT(fixture.application->get_rejection_reason(), HasSubstr("for-ada.key is corrupt"));
  EXPECT_EQ(read_text(key_path), "short");
}

TEST(Settings, AKeyIsChangedInTheMenuAndKept) {
  WindowFixture fixture{create_merchant_quest_world()};
  fixture.join();

  fixture.press_keys({SDL_SCANCODE_M});
  fixture.click_hotspot({sdl::Control::a, 9});
  fixture.click_hotspot({sdl::Control::a, 5});
  fixture.click_hotspot({sdl::Control::a, 4});
  fixture.press_keys({SDL_SCANCODE_Q, SDL_SCANCODE_ESCAPE, SDL_SCANCODE_ESCAPE, SDL_SCANCODE_ESCAPE,
                      SDL_SCANCODE_E});
  EXPECT_FALSE(fixture.get_view().dialogue_view);
  fixture.press_keys({SDL_SCANCODE_Q});
  EXPECT_TRUE(fixture.get_view().dialogue_view);

  const sdl::Preferences saved_preferences =
      sdl::load_preferences(fixture.temporary_directory / "profile/settings.json").preferences;
  EXPECT_EQ(saved_preferences.get_key(sdl::Control::a), SDL_SCANCODE_Q);
  EXPECT_EQ(saved_preferences.get_key(sdl::Control::x), SDL_SCANCODE_E);
}

TEST(Settings, AnotherLanguageAppliesAtOnce) {
  WindowFixture fixture{create_world_with_yarn("Hello. #line:hello")
                            .add_file("fr.strings.csv", "id,translation\nline:hello,Bonjour.\n")};
  fixture.join();

  fixture.press_keys({SDL_SCANCODE_E, SDL_SCANCODE_M});
  fixture.click_hotspot({sdl::Control::a, 9});
  fixture.press_keys({SDL_SCANCODE_S, SDL_SCANCODE_S, SDL_SCANCODE_D});
  fixture.advance_time(1s);
  fixture.press_keys({SDL_SCANCODE_D});
  fixture.advance_time(1s);

  EXPECT_EQ(fixture.get_view().dialogue_view.value().text, "Bonjour.");
}

TEST(Settings, ACorruptFileIsReportedAndRenamed) {
  for (const char* text : {"", "{\"name\": ", "[]", R"({"volume_percent": 900})", R"({"name": 5})",
                           R"({"keys": {"use": "Nope"}})", R"({"keys": 1})"}) {
    TemporaryDirectory temporary_directory;

    const sdl::LoadedPreferences result =
        sdl::load_preferences(temporary_directory.write("settings.json", text));

    EXPECT_THAT(result.error_message, HasSubstr("The settings were damaged")) << text;
    EXPECT_EQ(result.preferences, sdl::Preferences{});
    EXPECT_EQ(read_text(temporary_directory / "settings.json.damaged"), text);
  }
}

TEST(Settings, AByteOrderMarkAndCrlfChangeNothing) {
  TemporaryDirectory temporary_directory;

  EXPECT_EQ(
      sdl::load_preferences(
          temporary_directory.write("settings.json", "\xEF\xBB\xBF{\r\n\"name\": \"Ada\"\r\n}\r\n"))
          .preferences.player_name,
      "Ada");
}

TestWorld create_sprite_sheet_world(const std::string& image) {
  return create_merchant_quest_world()
      .add_file("figures/Mara.png", image)
      .add_file("theme.toml", "[theme]\nfigures = \"figures\"");
}

std::string read_sample_sprite_sheet() {
  return read_text(get_source_directory() / "server/worlds/town/art/figures/wren.png");
}

TEST(Images, AnNpcIsDrawnFromTheSpriteSheetWithItsName) {
  constexpr std::uint32_t wren_coat_colour = 0x4a8fcc;
  WindowFixture fixture{create_sprite_sheet_world(read_sample_sprite_sheet())
                            .add_settings("calendar.weather = { sun = 1 }")};

  fixture.join();

  EXPECT_GT(fixture.count_pixels(wren_coat_colour), 40);
}

TEST(Images, AMissingImageIsAPlaceholderAndIsLoggedOnce) {
  client::Profile profile;
  sdl::Canvas canvas{{8, 8}};
  sdl::TextureCache texture_cache{canvas, profile};

  testing::internal::CaptureStderr();
  for (int frame = 0; frame < 3; ++frame) {
    texture_cache.draw({FileHash{1}}, {{{}, {8, 8}}});
  }

  EXPECT_EQ(std::ranges::count(testing::internal::GetCapturedStderr(), '\n'), 1);
  std::array<std::uint32_t, 64> pixels{};
  SDL_RenderReadPixels(canvas.get_renderer(), nullptr, SDL_PIXELFORMAT_ARGB8888, pixels.data(),
                       8 * 4);
  EXPECT_EQ(std::ranges::count(pixels, 0xffff'00ff), 32);
}

TEST(Images, AMalformedImageDisconnectsWithAReason) {
  for (const std::string& file :
       {std::string{"not a picture"}, read_sample_sprite_sheet().substr(0, 200)}) {
    WindowFixture fixture{create_sprite_sheet_world(file)};

    fixture.join();

    EXPECT_THAT(fixture.application->get_rejection_reason(), HasSubstr("damaged picture"));
    EXPECT_TRUE(fixture.server.get_world().players.empty());
  }
}

TEST(Images, NightAndRainShowOnlyOutdoors) {
  constexpr std::uint32_t ground_colour = 0x4a6842;
  const auto count_ground_pixels = [](const std::string& settings, Ticks skip_duration) {
    WindowFixture fixture{TestWorld{}.add_settings(settings)};
    fixture.join();
    fixture.server.skip_time(skip_duration);
    fixture.advance_time(1s);
    return fixture.count_pixels(ground_colour);
  };

  EXPECT_GT(count_ground_pixels("calendar.weather = { sun = 1 }", 1min), 100'000);
  EXPECT_EQ(count_ground_pixels("calendar.weather = { sun = 1 }", 15min), 0);
  EXPECT_EQ(count_ground_pixels("calendar.weather = { rain = 1 }", 1min), 0);
  EXPECT_GT(
      count_ground_pixels("calendar.weather = { rain = 1 }\ntheme.indoors = [\"field\"]", 15min),
      100'000);
}

TEST(Images, AStaticViewIsRedrawnInfrequently) {
  WindowFixture fixture{TestWorld{}.add_settings("calendar.weather = { sun = 1 }")};
  fixture.join();
  EXPECT_FALSE(fixture.application->is_animating());

  fixture.send_event({.key = {.type = SDL_KEYDOWN, .keysym = {SDL_SCANCODE_D}}});
  fixture.advance_time(1s);

  EXPECT_TRUE(fixture.application->is_animating());
}

TEST(Themes, EachErrorIsReported) {
  const auto problems = TestWorld{}
                            .add_file("theme.toml",
                                      "[theme]\ngold = \"yellow\"\nicons = \"art\"\nindoors = "
                                      "[\"feld\"]\npapre = \"#ffffff\"")
                            .collect_diagnostics();

  EXPECT_THAT(problems, testing::ElementsAre(HasSubstr("a colour such as"),
                                             HasSubstr("there is no picture in the directory"),
                                             HasSubstr("did you mean \"field\""),
                                             HasSubstr("did you mean \"paper\"")));
}

TEST(Window, ACodeFromTheMenuAuthorizesAnotherDevice) {
  WindowFixture fixture{TestWorld{}};
  fixture.join();

  fixture.press_keys({SDL_SCANCODE_M});
  fixture.click_hotspot({sdl::Control::a, 8});
  fixture.press_keys({SDL_SCANCODE_RETURN});

  client::Profile other_profile;
  TestClient ada{fixture.server.add_player(
      {.name = "ada", .credentials = {.account_code = fixture.get_view().account_code.text}},
      IpAddress::loopback, other_profile)};
  EXPECT_EQ(ada.refresh_view(), "");
  fixture.server.disconnect_client(ada);
}

TEST(Window, APasswordIsRememberedForTheSameTrimmedAddressOnly) {
  WindowFixture fixture{TestWorld{}, "{}", {.admission = {.password = "open sesame"}}};
  const auto try_join = [&](const std::string& address) {
    fixture.application->join("ada", address);
    fixture.advance_time(1s);
    return fixture.application->get_rejection_reason();
  };
  fixture.application->set_credentials({.password = "open sesame"});

  EXPECT_EQ(try_join("127.0.0.1:7777"), "");
  EXPECT_EQ(try_join(" 127.0.0.1:7777 "), "");
  EXPECT_NE(fixture.application->get_connection(), nullptr);
  EXPECT_EQ(try_join("127.0.0.1:7778"), phrase::password_required);
}

TEST(Window, ACodeIsTypedOnTheStartScreen) {
  WindowFixture fixture{TestWorld{}};
  TestClient other_client = fixture.server.connect_client("ada");
  other_client.run_command("code");
  fixture.join();
  ASSERT_EQ(fixture.application->get_connection(), nullptr);

  fixture.press_keys(
      {SDL_SCANCODE_UP, SDL_SCANCODE_UP, SDL_SCANCODE_UP, SDL_SCANCODE_RETURN, SDL_SCANCODE_DOWN});
  fixture.enter_text(other_client.get_report()["code"].asString());
  fixture.press_keys({SDL_SCANCODE_RETURN});
  fixture.advance_time(1s);

  EXPECT_NE(fixture.application->get_connection(), nullptr);
}

}  // namespace
}  // namespace hearsay::test
