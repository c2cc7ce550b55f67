#include <algorithm>
#include <cstring>

#include <SQLiteCpp/SQLiteCpp.h>

#include "shared/core/clock.h"
#include "shared/core/files.h"
#include "tests/harness/process.h"
#include "tests/harness/wait_until.h"
#include "tests/window/window_fixture.h"

namespace hearsay::test {
namespace {

// The colours of the test world's theme. No other screen element uses these colours.
constexpr std::uint32_t theme_paper = 0xfe'dc'ba;
constexpr std::uint32_t theme_gold = 0x12'fe'34;
constexpr std::uint32_t theme_accent = 0xfe'12'34;

// Runs a real client process on its own Xvfb display, whose framebuffer is a file.
class RealWindow {
 public:
  RealWindow(const std::string& address, const std::string& name) {
    temporary_directory_.write("profile/settings.json", R"({"letters_per_second": 0})");
    client_.emplace(Arguments{"env", display_, "SDL_RENDER_DRIVER=software",
                              "SDL_FRAMEBUFFER_ACCELERATION=0", "SDL_AUDIODRIVER=none",
                              get_program_path("hearsay-client"), address, "--name", name,
                              "--profile", temporary_directory_ / "profile"});
    wait_for_display("the hints", [&] { return count_pixels(theme_gold) > 0; });
  }

  [[nodiscard]] std::ptrdiff_t count_pixels(std::uint32_t rgb) const {
    const Bytes file = read_file(temporary_directory_ / "Xvfb_screen0");
    std::vector<std::uint32_t> pixels(std::size_t{1280} * 720);
    std::memcpy(pixels.data(), ByteView{file}.last(pixels.size() * 4).data(), pixels.size() * 4);
    return std::ranges::count(pixels, rgb, [](std::uint32_t pixel) { return pixel & 0xff'ff'ff; });
  }

  void run_xdotool(const std::string& action, const std::string& key) {
    EXPECT_EQ(run_process({"env", display_, "xdotool", action, key}).exit_code, 0);
  }

  // Presses each of `keys` in order. Each key press must change a dialogue box or panel, and the
  // function waits for that change before the next press.
  void press_keys(std::initializer_list<std::string> keys) {
    for (const std::string& key : keys) {
      const std::ptrdiff_t previous_count = wait_for_stable_pixel_count();
      run_xdotool("key", key);
      wait_for_display("a response to the key " + key,
                       [&] { return count_pixels(theme_paper) != previous_count; });
    }
  }

  void wait_for_display(const std::string& description, const std::function<bool()>& condition) {
    if (!wait_until(condition, 60s)) {
      throw std::runtime_error{"timed out after 60 s waiting for the window to show " +
                               description + '\n' + client_.value().read_error_output()};
    }
  }

  ProcessResult close() {
    client_.value().send_signal(SIGTERM);
    return client_.value().wait_for_exit();
  }

  RealWindow(const RealWindow&) = delete;
  RealWindow& operator=(const RealWindow&) = delete;
  ~RealWindow() {
    client_.reset();
    x_server_.send_signal(SIGTERM);  // SIGTERM lets Xvfb remove its lock file.
    x_server_.wait_for_exit();
  }

 private:
  // Waits until the count of `theme_paper` pixels is stable, and returns the count. A single
  // framebuffer read can return a partially drawn frame.
  std::ptrdiff_t wait_for_stable_pixel_count() {
    std::ptrdiff_t last_count = -1;
    int repeat_count = 0;
    Time last_change_time{};
    wait_for_display("a stable frame", [&] {
      const std::ptrdiff_t pixel_count = count_pixels(theme_paper);
      repeat_count = std::exchange(last_count, pixel_count) == pixel_count ? repeat_count + 1 : 0;
      last_change_time = repeat_count == 0 ? read_clock() : last_change_time;
      return repeat_count >= 6 && read_clock() - last_change_time >= 200ms;
    });
    return last_count;
  }

  TemporaryDirectory temporary_directory_;
  Process x_server_{{"Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24", "-nolisten", "tcp",
                     "-fbdir", temporary_directory_ / ""}};
  std::string display_ = "DISPLAY=:" + x_server_.read_line();
  std::optional<Process> client_;
};

TEST(TwoWindows, RealKeysTakeBothPlayersThroughAConversationAPurchaseAQuestAndARecruit) {
  const TemporaryDirectory temporary_directory;
  create_merchant_quest_world({6.5, 5})

      .add_settings(
          "calendar.weather = { sun = 1 }\nrules.banner_time = 600\n[theme]\npaper = "
          "\"#fedcba\"\ngold = \"#12fe34\"\naccent = \"#fe1234\"")
      .write_to_directory(temporary_directory / "world");
  ServerProcess server{temporary_directory / "world", temporary_directory / "data"};
  RealWindow ada{server.address, "Ada"};
  RealWindow ben{server.address, "Ben"};

  constexpr std::ptrdiff_t min_box_pixels = 5000;
  for (RealWindow* window : {&ada, &ben}) {
    EXPECT_LT(window->count_pixels(theme_paper), min_box_pixels);
    window->press_keys({"e"});
    window->wait_for_display("a dialogue box",
                             [&] { return window->count_pixels(theme_paper) > min_box_pixels; });
    window->press_keys({"e", "2"});
    window->wait_for_display(
        "a panel", [&] { return window->count_pixels(theme_paper) > 10 * min_box_pixels; });
    window->press_keys({"Return", "Right", "e"});
  }
  ada.press_keys({"e"});

  for (RealWindow* window : {&ada, &ben}) {
    window->press_keys({"Escape"});
    window->wait_for_display("the shop closed",
                             [&] { return window->count_pixels(theme_paper) < min_box_pixels; });
    const std::ptrdiff_t single_gauge_pixels = window->count_pixels(theme_accent);
    window->press_keys({"e", "e"});
    window->wait_for_display("a companion's gauge and the banner", [&] {
      return window->count_pixels(theme_accent) > 2 * single_gauge_pixels;
    });
    const ProcessResult result = window->close();
    EXPECT_EQ(result.exit_code, 0) << result.error_output;
  }
  server.stop();

  SQLite::Database database{temporary_directory / "data/world.db"};
  EXPECT_EQ(
      database
          .execAndGet("SELECT group_concat(name || ' ' || item || ' ' || count, ', ') FROM (SELECT "
                      "* FROM items JOIN accounts ON account = id ORDER BY name, item)")
          .getString(),
      "Ada bread 1, Ada coins 1, Ben coins 4");
  EXPECT_EQ(database.execAndGet("SELECT count(*) FROM quests WHERE phase = 'turned_in'").getInt(),
            2);
  EXPECT_EQ(database.execAndGet("SELECT count(*) FROM party WHERE member = 'mara'").getInt(), 2);
}

}  // namespace
}  // namespace hearsay::test
