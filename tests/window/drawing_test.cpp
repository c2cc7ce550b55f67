#include <set>

#include "client/sdl/world/props.h"
#include "shared/core/files.h"
#include "tests/window/window_fixture.h"

namespace hearsay::test {
namespace {

// The theme's paper colour. In these tests the map width fits the screen, so one metre is 32 pixels
// and the player is at pixel (160, 160).
constexpr std::uint32_t paper_colour = 0xfe'dc'ba;
constexpr std::uint32_t gold_colour = 0x12'fe'34;
constexpr std::uint32_t accent_colour = 0xfe'12'34;
constexpr std::uint32_t blue_colour = 0x12'34'fe;

std::string create_blue_image() {
  const TemporaryDirectory temporary_directory;
  const sdl::Canvas canvas{{8, 8}};
  canvas.clear({0x12, 0x34, 0xfe});
  canvas.save_png(temporary_directory / "blue.png");
  return read_text(temporary_directory / "blue.png");
}

TestWorld apply_test_theme(TestWorld world) {
  return world.add_file("blue.png", create_blue_image()).add_file("look.toml", R"(
      calendar.weather = { sun = 1 }
      theme = { paper = "#fedcba", gold = "#12fe34", accent = "#fe1234" })");
}

// Returns the bounding box of the pixels in `region` that have the colour `rgb`, or a zero-width
// box if no pixel matches.
SDL_Rect find_colour_bounds(const WindowFixture& fixture, std::uint32_t rgb,
                            SDL_Rect region = {0, 0, 640, 480}) {
  std::vector<std::uint32_t> pixels(std::size_t{640} * 480);
  SDL_RenderReadPixels(fixture.canvas.get_renderer(), nullptr, SDL_PIXELFORMAT_ARGB8888,
                       pixels.data(), 640 * 4);
  std::vector<SDL_Point> matching_pixels;
  for (int index = 0; index < std::ssize(pixels); ++index) {
    if (pixels[index] == (0xff00'0000 | rgb)) {
      matching_pixels.push_back({index % 640, index / 640});
    }
  }
  SDL_Rect bounds{};
  SDL_EnclosePoints(matching_pixels.data(), static_cast<int>(matching_pixels.size()), &region,
                    &bounds);
  return bounds;
}

// Returns a world with Mara at pixel (448, 160), in interaction range of the start position.
TestWorld create_distant_npc_world(Properties mara_properties = {}) {
  mara_properties.insert({{"range", "12"}, {"camera", "false"}, {"dialogue", "Mara"}});
  return apply_test_theme(
      TestWorld{}
          .add_object("npc", "mara", {14, 5}, mara_properties)
          .add_file("mara.yarn", "title: Mara\n---\nHello.\nPlayer: Hi.\n===\n"));
}

constexpr SDL_Rect region_above_mara{410, 0, 76, 145};

TEST(Drawing, ThePromptsButtonHintsAreBesideThePlayer) {
  WindowFixture fixture{create_distant_npc_world({{"extra_verbs", "Wave"}})};
  fixture.join();

  std::vector<sdl::Control> nearby_controls;
  for (const auto& [area, command] : fixture.application->get_input_mapper().get_hotspots()) {
    if (command && std::abs(area.x + area.w - 160) < 32 && std::abs(area.y - 160) < 48) {
      nearby_controls.push_back(command->control);
    }
  }

  EXPECT_THAT(nearby_controls, testing::ElementsAre(sdl::Control::a, sdl::Control::x));
}

TEST(Drawing, AMoodIsShownOnlyWithItsLine) {
  const auto measure_box_areas = [](const std::string& mood) {
    WindowFixture fixture{apply_test_theme(
        create_world_with_mara(R"({"entry": ["Hm.)" + mood + R"(", "Well."]})",
                               {{"display_name", "Mara of the Mill by the River"}}))};
    fixture.join();
    std::vector<std::int64_t> areas;
    for (int line = 0; line < 2; ++line) {
      fixture.press_keys({SDL_SCANCODE_E});
      fixture.advance_time(1s);
      areas.push_back(fixture.count_pixels(paper_colour));
    }
    return areas;
  };
  const auto plain_areas = measure_box_areas("");

  EXPECT_THAT(measure_box_areas(" !angry"),
              testing::ElementsAre(testing::Gt(plain_areas[0]), plain_areas[1]));
}

TEST(Drawing, ANameplateHasItsHeightAQuestMarkerAboveItAndABobbingChevron) {
  const auto measure_top = [](const Properties& mara_properties) {
    WindowFixture fixture{create_distant_npc_world(mara_properties)};
    fixture.join();
    return find_colour_bounds(fixture, gold_colour, region_above_mara).y;
  };
  const int default_top = measure_top({});
  EXPECT_NEAR(measure_top({{"plate_height", "2.15"}}), default_top - 32, 1);
  EXPECT_LT(measure_top({{"bubble", "true"}}), default_top - 20);

  const auto measure_bob_range = [](const std::string& setting) {
    WindowFixture fixture{create_distant_npc_world().add_file("moves.toml", setting)};
    fixture.join();
    std::set<int> heights;
    for (int frame = 0; frame < 10; ++frame) {
      fixture.advance_time();
      heights.insert(find_colour_bounds(fixture, gold_colour, region_above_mara).h);
    }
    return *heights.rbegin() - *heights.begin();
  };
  EXPECT_EQ(measure_bob_range(""), 2);
  EXPECT_EQ(measure_bob_range("theme.bob_pixels = 5"), 5);
  EXPECT_EQ(measure_bob_range("theme.bob_time = 10"), 0);
}

TEST(Drawing, TheDialogueBoxIsAboveTheSpeakerAtTheNpcsConfiguredHeight) {
  WindowFixture fixture{create_distant_npc_world({{"box_height", "0.15"}})};
  fixture.join();
  const auto read_next_box_anchor = [&] {
    fixture.press_keys({SDL_SCANCODE_E});
    fixture.advance_time(1s);
    const SDL_Rect box = find_colour_bounds(fixture, paper_colour, {0, 70, 640, 130});
    return Point{box.x + (box.w / 2), box.y + box.h};
  };

  const Point mara_anchor = read_next_box_anchor();
  const Point ada_anchor = read_next_box_anchor();

  EXPECT_NEAR(mara_anchor.x, 448, 4);
  EXPECT_NEAR(ada_anchor.x, 160, 4);
  EXPECT_NEAR(mara_anchor.y - ada_anchor.y, 32, 2);
}

TEST(Drawing, AnIdleAnimationMovesTheBody) {
  for (const auto& [idle, expected_position_count] : {std::pair{"still", 1U}, {"hop", 2U}}) {
    WindowFixture fixture{create_distant_npc_world({{"idle", idle}, {"range", "1"}})};
    fixture.join();

    constexpr std::uint32_t outline_colour = 0x24'1c'26;
    std::set<int> tops;
    for (int frame = 0; frame < 20; ++frame) {
      fixture.advance_time();
      tops.insert(find_colour_bounds(fixture, outline_colour, region_above_mara).y);
    }

    EXPECT_EQ(tops.size(), expected_position_count) << idle;
  }
}

TEST(Drawing, ATradeTableShowsItsPortrait) {
  WindowFixture fixture{
      create_distant_npc_world({{"trade", "swaps"}}).add_file("swaps.toml", R"(item.pie = {}
      trade.swaps = { portrait = "blue.png", offers = [{ give = { coins = 1 }, get = { pie = 1 } }] })")};
  fixture.join();

  fixture.press_keys({SDL_SCANCODE_Q});
  fixture.advance_time(1s);

  EXPECT_EQ(find_colour_bounds(fixture, blue_colour).w, 64);
}

// Returns a world with a slot south of the player and a sign to the west.
TestWorld create_shrine_world() {
  return apply_test_theme(TestWorld{}
                              .add_settings("object.day.picture = \"blue.png\"")
                              .add_object("slot", "altar", {5, 6.8}, {{"holds", "day"}})
                              .add_object("sign", "notice", {3.5, 5}));
}

constexpr SDL_Rect slot_region{130, 205, 60, 35};

TEST(Drawing, TheFocusAndTheOtherCandidatesAreOutlined) {
  WindowFixture fixture{create_shrine_world()};
  fixture.join();

  EXPECT_GT(find_colour_bounds(fixture, gold_colour, slot_region).w, 30);
  EXPECT_GT(find_colour_bounds(fixture, paper_colour, {88, 150, 48, 30}).w, 30);
}

TEST(Drawing, ACarriedObjectIsAboveItsCarrierAtTheThemesHeight) {
  for (const auto& [setting, metres] : {std::pair{"", 1.4}, {"theme.carry_height = 1.25", 2.4}}) {
    WindowFixture fixture{create_shrine_world().add_file("moves.toml", setting)};
    fixture.join();

    fixture.press_keys({SDL_SCANCODE_E});
    fixture.advance_time(1s);

    const SDL_Rect object = find_colour_bounds(fixture, blue_colour);
    EXPECT_NEAR(object.x + (object.w / 2.0), 160, 2);
    EXPECT_NEAR(object.y + (object.h / 2.0), 160 - (metres * 32), 2);
  }
}

TEST(Drawing, TheDebugKeyShowsAndHidesSlots) {
  WindowFixture fixture{create_shrine_world()};
  fixture.join();
  constexpr std::uint32_t pivot_colour = 0x9e'3e'2c;  // This colour does not depend on the theme.
  const auto is_pivot_visible = [&] {
    return find_colour_bounds(fixture, pivot_colour, slot_region).w > 0;
  };

  EXPECT_FALSE(is_pivot_visible());
  fixture.press_keys({SDL_SCANCODE_G});
  EXPECT_TRUE(is_pivot_visible());
  fixture.press_keys({SDL_SCANCODE_G});
  EXPECT_FALSE(is_pivot_visible());
}

TEST(Drawing, APlayerWhoIsHurtFlashes) {
  WindowFixture fixture{
      apply_test_theme(TestWorld{}.add_area("hazard", "spikes", {4.9, 4.9}, {0.2, 0.2}))};
  fixture.join();

  constexpr std::uint32_t outline_colour = 0x24'1c'26;
  std::set<bool> untinted_states;
  for (int frame = 0; frame < 8; ++frame) {
    fixture.advance_time(50ms);
    untinted_states.insert(find_colour_bounds(fixture, outline_colour, {140, 120, 40, 25}).w > 0);
  }

  EXPECT_EQ(untinted_states.size(), 2);
}

TEST(Drawing, APropIsInTheChosenHandAndParticlesFlyFromIt) {
  for (const std::string hand : {"right", "left"}) {
    WindowFixture fixture{apply_test_theme(
        TestWorld{}
            .add_settings("object.hammer.picture = \"blue.png\"")
            .add_object(
                "action_point", "anvil", {10, 5},
                {{"action", "work"}, {"prop", "hammer"}, {"hand", hand}, {"particles", "sparks"}})
            .add_object("npc", "smith", {10, 6}, {{"routine", "use_point"}, {"point", "anvil"}}))};
    fixture.join();
    fixture.advance_time(3s);

    const SDL_Rect prop = find_colour_bounds(fixture, blue_colour);
    ASSERT_GT(prop.w, 0);
    EXPECT_EQ(prop.x + (prop.w / 2) > 320, hand == "left") << "The smith faces south.";

    // Particles fade over time, so only newly emitted particles have the exact colour.
    client::RenderBody smith =
        fixture.application->get_connection()->get_body_sampler().get_remote_bodies().at(0);
    smith.animation_frame.value().particles_age = Time{};
    sdl::TextureCache texture_cache{fixture.canvas, fixture.profile};
    sdl::draw_prop_and_particles(fixture.canvas, texture_cache, smith,
                                 {10, 7.5, 32, 32, {640, 480}});
    EXPECT_GT(fixture.count_pixels(0xff'd6'5a), 0);
  }
}

TEST(Sounds, ACueIsPlayed) {
  SDL_setenv("SDL_AUDIODRIVER", "dummy", 1);
  client::Profile profile;
  sdl::AudioPlayer audio_player{profile};
  constexpr int first_free_channel = 1;
  ASSERT_EQ(Mix_GetChunk(first_free_channel), nullptr);

  audio_player.handle_cue(Cue{"sound pick_up"}, {});

  EXPECT_NE(Mix_GetChunk(first_free_channel), nullptr);
}

TEST(PromptSuppression, AMenuHidesThePrompt) {
  WindowFixture fixture{create_distant_npc_world({{"extra_verbs", "Wave"}})};
  fixture.join();

  fixture.press_keys({SDL_SCANCODE_M});

  // The menu does not use button X, so a hotspot for X could only belong to the prompt.
  for (const auto& [area, command] : fixture.application->get_input_mapper().get_hotspots()) {
    EXPECT_FALSE(command && command->control == sdl::Control::x);
  }
}

}  // namespace
}  // namespace hearsay::test
