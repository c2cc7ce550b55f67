#include <fmt/format.h>

#include "tests/window/window_fixture.h"

namespace hearsay::test {
namespace {

using sdl::Control;

// A virtual joystick that SDL treats as a real game controller.
class VirtualController {
 public:
  explicit VirtualController(WindowFixture& fixture) : fixture_{fixture} {
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    joystick_.reset(SDL_JoystickOpen(SDL_JoystickAttachVirtual(
        SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX, 0)));
    fixture_.advance_time();
  }

  void press_buttons(std::initializer_list<SDL_GameControllerButton> buttons) {
    for (const SDL_GameControllerButton button : buttons) {
      for (const bool is_down : {true, false}) {
        SDL_JoystickSetVirtualButton(joystick_.get(), button, is_down ? SDL_PRESSED : SDL_RELEASED);
        fixture_.advance_time();
      }
    }
  }

  void move_axis(SDL_GameControllerAxis axis, std::int16_t axis_value, Time duration) {
    SDL_JoystickSetVirtualAxis(joystick_.get(), axis, axis_value);
    fixture_.advance_time(duration);
    SDL_JoystickSetVirtualAxis(joystick_.get(), axis, 0);
    fixture_.advance_time(500ms);
  }

 private:
  WindowFixture& fixture_;
  sdl::UniqueHandle<SDL_Joystick, SDL_JoystickClose> joystick_;
};

constexpr auto button_a = SDL_CONTROLLER_BUTTON_A;
constexpr auto button_b = SDL_CONTROLLER_BUTTON_B;
constexpr auto dpad_down = SDL_CONTROLLER_BUTTON_DPAD_DOWN;

TEST(Devices, AControllerWalksTalksShopsAndRecruits) {
  WindowFixture fixture{create_merchant_quest_world({10, 5})};
  fixture.join();
  VirtualController controller{fixture};

  controller.move_axis(SDL_CONTROLLER_AXIS_LEFTX, 4000, 1s);
  EXPECT_EQ(fixture.get_position().x, 5 * metre)
      << "Stick drift inside the dead zone must not move the player.";
  controller.move_axis(SDL_CONTROLLER_AXIS_LEFTX, 30'000, 1s);
  ASSERT_TRUE(fixture.get_view().prompt);
  EXPECT_EQ(fixture.application->get_input_mapper().get_button_name(Control::a), "A");

  controller.press_buttons({button_a, button_a});
  controller.move_axis(SDL_CONTROLLER_AXIS_LEFTY, 30'000, 100ms);
  controller.press_buttons({button_a});
  EXPECT_EQ(fixture.get_view().panel.value().kind, "quest");
  controller.press_buttons({button_a, SDL_CONTROLLER_BUTTON_DPAD_RIGHT, button_a});
  EXPECT_EQ(fixture.get_item_count("bread"), 2);

  controller.press_buttons({button_b, button_a, button_a});
  EXPECT_EQ(fixture.get_view().party.members.size(), 2);

  controller.press_buttons({button_a, button_b, SDL_CONTROLLER_BUTTON_START, dpad_down, button_a});
  EXPECT_EQ(fixture.get_view().panel.value().kind, "journal");
  fixture.press_keys({SDL_SCANCODE_ESCAPE});
  EXPECT_EQ(fixture.application->get_input_mapper().get_button_name(Control::a), "E");
}

TEST(Devices, AMouseWalksTalksShopsAndDiscards) {
  WindowFixture fixture{create_merchant_quest_world({10, 5})};
  fixture.join();

  fixture.send_event(
      {.button = {.type = SDL_MOUSEBUTTONDOWN, .button = SDL_BUTTON_LEFT, .x = 630, .y = 145}});
  fixture.advance_time(900ms);
  fixture.send_event({.button = {.type = SDL_MOUSEBUTTONUP, .button = SDL_BUTTON_LEFT}});
  fixture.advance_time(500ms);
  fixture.click_hotspot({Control::a});
  fixture.click_hotspot({Control::a});
  fixture.click_hotspot({Control::a, 1});
  fixture.click_hotspot({Control::a, 1});
  fixture.click_hotspot({Control::right});
  fixture.click_hotspot({Control::a});
  EXPECT_EQ(fixture.get_item_count("bread"), 2);

  fixture.click_hotspot({Control::back});
  fixture.click_hotspot({Control::menu});
  fixture.click_hotspot({Control::a, 0});
  fixture.click_hotspot({Control::x});
  EXPECT_EQ(fixture.get_item_count("bread"), 1);
}

TEST(Devices, TheFirstPressCompletesTheTextAnimationAndTheSecondAdvances) {
  WindowFixture fixture{create_merchant_quest_world(), R"({"letters_per_second": 1})"};
  fixture.join();

  fixture.press_keys({SDL_SCANCODE_E, SDL_SCANCODE_E});
  EXPECT_EQ(fixture.get_view().dialogue_view.value().text, "Hello.");
  fixture.press_keys({SDL_SCANCODE_E});
  EXPECT_EQ(fixture.get_view().dialogue_view.value().text, "Will you hear me out?");
}

TEST(Devices, RapidPressesThroughAConversationBuyNothing) {
  WindowFixture fixture{create_merchant_quest_world()};
  fixture.join();

  for (int press_index = 0; press_index < 20; ++press_index) {
    fixture.press_keys({SDL_SCANCODE_E});
  }
  EXPECT_EQ(fixture.get_view().panel.value().kind, "shop");
  EXPECT_EQ(fixture.get_item_count("bread"), 0);

  fixture.advance_time(1s);
  fixture.press_keys({SDL_SCANCODE_E, SDL_SCANCODE_E});
  EXPECT_EQ(fixture.get_item_count("bread"), 2);
}

TEST(Devices, ChatAcceptsAnyWritingSystemAndErasesByGrapheme) {
  WindowFixture fixture{TestWorld{}};
  fixture.join();
  TestClient ben = fixture.server.connect_client("ben");

  fixture.press_keys({SDL_SCANCODE_C, SDL_SCANCODE_D});
  fixture.enter_text("にほん", SDL_TEXTEDITING);
  fixture.press_keys({SDL_SCANCODE_RETURN});
  for (const char* fragment : {"日本 ", "مرحبا ", "é", "👩‍🌾", "e\u0301"}) {
    fixture.enter_text(fragment);
  }
  fixture.press_keys({SDL_SCANCODE_BACKSPACE, SDL_SCANCODE_BACKSPACE, SDL_SCANCODE_RETURN});

  EXPECT_EQ(ben.get_report()["chat"][0]["text"], "日本 مرحبا é");
  EXPECT_EQ(fixture.get_position(), (Point{5000, 5000}));
}

TEST(Devices, EveryOptionAndRowOfALongListCanBeReachedOnASmallScreen) {
  std::string options = "Pick.\n";
  std::string tables = "[shop.stall]\nsells = [";
  std::string items;
  for (int index = 1; index <= 30; ++index) {
    options += fmt::format("-> Option {}\n", index);
    tables += fmt::format("{{ item = \"item{}\", price = 0 }},", index);
    items += fmt::format("[item.item{}]\n", index);
  }
  WindowFixture fixture{create_world_with_yarn(options + "    <<open_shop stall>>")
                            .add_file("shop.toml", tables + "]\n" + items)};
  fixture.join();

  fixture.press_keys({SDL_SCANCODE_E, SDL_SCANCODE_UP});
  fixture.click_hotspot({Control::a, 29});
  for (int scroll_step = 0; scroll_step < 29; ++scroll_step) {
    fixture.send_event({.wheel = {.type = SDL_MOUSEWHEEL, .y = -1}});
  }
  fixture.click_hotspot({Control::a, 29});

  EXPECT_EQ(fixture.get_item_count("item30"), 1);
}

}  // namespace
}  // namespace hearsay::test
