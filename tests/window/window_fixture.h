#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <gmock/gmock.h>

#include "client/sdl/app/application.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {

// Runs the real SDL client without a display, connected to an in-process test server.
class WindowFixture {
 public:
  // Starts a server for `world`, and opens the client with `settings` as its settings.json.
  explicit WindowFixture(const TestWorld& world,
                         const std::string& settings = R"({"letters_per_second": 0})",
                         const runtime::ServerSettings& server_settings = {})
      : server{world, {}, server_settings} {
    SDL_setenv("SDL_AUDIODRIVER", "none", 1);
    temporary_directory.write("profile/settings.json", settings);
    application.emplace(canvas, profile, [this](const std::string& /*address*/) {
      return protocol::ClientEndpoint{server.get_network().open_client(), {}, true};
    });
  }

  // Joins the server as `name`, and advances time by 1 s.
  void join(const std::string& name = "ada") {
    application->join(name, "");
    advance_time(1s);
  }

  // Advances time by `duration`, and draws a frame every 25 ms.
  void advance_time(Time duration = 100ms) {
    for (const Time end = server.get_network().get_time() + duration;
         server.get_network().get_time() < end;) {
      server.advance_time(25ms);
      application->run_frame(server.get_network().get_time());
    }
  }

  // Pushes `event` onto SDL's event queue, and advances time by 100 ms.
  void send_event(SDL_Event event) {
    SDL_PushEvent(&event);
    advance_time();
  }

  // Presses and releases each of `keys` in order.
  void press_keys(std::initializer_list<SDL_Scancode> keys) {
    for (const SDL_Scancode key : keys) {
      SDL_Event key_down_event{.key = {.type = SDL_KEYDOWN, .keysym = {key}}};
      SDL_PushEvent(&key_down_event);
      send_event({.key = {.type = SDL_KEYUP, .keysym = {key}}});
    }
  }

  // Sends `text` as one event of `event_type`, which is SDL_TEXTINPUT or SDL_TEXTEDITING.
  void enter_text(std::string_view text, SDL_EventType event_type = SDL_TEXTINPUT) {
    SDL_Event event{.type = event_type};
    text.copy(event_type == SDL_TEXTINPUT ? static_cast<char*>(event.text.text)
                                          : static_cast<char*>(event.edit.text),
              SDL_TEXTINPUTEVENT_TEXT_SIZE - 1);
    send_event(event);
  }

  // Clicks the centre of the topmost hotspot for `command`. Fails the test if the hotspot does not
  // exist or extends below the canvas.
  void click_hotspot(sdl::Command command) {
    const auto& hotspots = application->get_input_mapper().get_hotspots();
    const auto hotspot =
        std::find_if(hotspots.rbegin(), hotspots.rend(), [&](const auto& candidate) {
          return candidate.second && candidate.second->control == command.control &&
                 candidate.second->row_index == command.row_index;
        });
    ASSERT_NE(hotspot, hotspots.rend());
    const auto [x, y, width, height] = hotspot->first;
    ASSERT_LE(y + height, canvas.get_size_in_pixels().y);
    send_event({.button = {.type = SDL_MOUSEBUTTONDOWN,
                           .button = SDL_BUTTON_LEFT,
                           .x = x + (width / 2),
                           .y = y + (height / 2)}});
    send_event({.button = {.type = SDL_MOUSEBUTTONUP, .button = SDL_BUTTON_LEFT}});
  }

  const client::View& get_view() { return application->get_connection()->get_view(); }
  ItemCount get_item_count(const std::string& item) {
    return get_view().items.contains(item) ? get_view().items.at(item).count : 0;
  }
  Point get_position() {
    return application->get_connection()->get_body_sampler().get_local_body().pose.position;
  }

  // Returns the number of pixels in the last frame that have the colour `rgb`.
  [[nodiscard]] std::ptrdiff_t count_pixels(std::uint32_t rgb) const {
    const SDL_Point size = canvas.get_size_in_pixels();
    std::vector<std::uint32_t> pixels(static_cast<std::size_t>(size.x) * size.y);
    SDL_RenderReadPixels(canvas.get_renderer(), nullptr, SDL_PIXELFORMAT_ARGB8888, pixels.data(),
                         size.x * 4);
    return std::ranges::count(pixels, 0xff00'0000 | rgb);
  }

  TemporaryDirectory temporary_directory;
  TestServer server;
  client::Profile profile{temporary_directory / "profile"};
  sdl::Canvas canvas{{640, 480}};
  std::optional<sdl::Application> application;
};

// Returns a world with the NPC Mara at `position`. Her script gives 10 coins, offers a choice and a
// quest for two loaves, and then opens her shop. She joins the party of any player who completes
// the quest.
inline TestWorld create_merchant_quest_world(PointInMetres position = {6, 5}) {
  return TestWorld{}
      .add_object("npc", "mara", position,
                  {{"dialogue", "Mara"},
                   {"quest", "loaves"},
                   {"turn_in_dialogue", "Thanks"},
                   {"shop", "stall"},
                   {"recruit", "mara"},
                   {"recruit_after", "loaves"}})
      .add_file("mara.yarn", R"(title: Mara
---
<<once>>
    <<give coins 10>>
<<endonce>>
Hello.
Will you hear me out?
-> No
    So be it.
-> Yes
===
title: Thanks
---
Two whole loaves! Then I am with you.
===
)")
      .add_file("tables.toml", R"([item.bread]
[member.mara]
[shop.stall]
sells = [{ item = "bread", price = 3 }]
[quest.loaves]
stage = [{ objectives = [{ collect = "bread", count = 2 }] }]
)");
}

}  // namespace hearsay::test
