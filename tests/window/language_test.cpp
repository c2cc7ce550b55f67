#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <gmock/gmock.h>

#include "server/content/localization/translations.h"
#include "tests/window/window_fixture.h"

namespace hearsay::test {
namespace {

constexpr const char* hebrew_settings = R"({"letters_per_second": 0, "language": "he"})";

TestWorld create_hebrew_world() {
  const TranslationTable translations{{"{0}, is this line long enough to widen the box?",
                                       "{0}, האם השורה הזאת ארוכה מספיק כדי להרחיב את התיבה?"},
                                      {"Yes", "כן"},
                                      {"No", "לא"},
                                      {phrase::no_response, "אין תשובה"}};
  TestWorld world = create_world_with_yarn(
      "{\"Ada\"}, is this line long enough to widen the box?\n-> Yes\n-> No");
  auto rows = content::update_rows({}, content::extract_source_strings(*world.load_content()));
  for (content::StringRow& row : rows) {
    row.translation = translations.contains(row.source) ? translations.at(row.source) : "";
  }
  return world.add_file("he.strings.csv", content::write_string_table(rows));
}

// Returns the horizontal centre of the first option's text, as a fraction of its row's width.
double measure_option_position(WindowFixture& fixture) {
  for (const auto& [area, command] : fixture.application->get_input_mapper().get_hotspots()) {
    if (!command || command->row_index != 0U) {
      continue;
    }
    std::vector<std::uint32_t> pixels(area.w);
    const SDL_Rect scanline{area.x, area.y + (area.h / 2), area.w, 1};
    SDL_RenderReadPixels(fixture.canvas.get_renderer(), &scanline, SDL_PIXELFORMAT_ARGB8888,
                         pixels.data(), area.w * 4);
    double x_sum = 0;
    int pixel_count = 0;
    for (std::size_t x = 0; x < pixels.size(); ++x) {
      if (pixels[x] != pixels[pixels.size() / 2]) {
        x_sum += static_cast<double>(x);
        ++pixel_count;
      }
    }
    return x_sum / pixel_count / area.w;
  }
  ADD_FAILURE() << "no option is drawn";
  return 0.5;
}

TEST(WindowLanguage, OptionsAlignWithTheLanguageDirection) {
  const auto measure_with_settings = [](const std::string& settings) {
    WindowFixture fixture{create_hebrew_world(), settings};
    fixture.join();
    fixture.press_keys({SDL_SCANCODE_E});
    fixture.advance_time(1s);
    return measure_option_position(fixture);
  };

  EXPECT_GT(measure_with_settings(hebrew_settings), 0.75);
  EXPECT_LT(measure_with_settings(R"({"letters_per_second": 0, "language": "en"})"), 0.25);
}

TEST(WindowLanguage, ConnectionErrorUsesThePhrasesOfThePreviousRun) {
  WindowFixture fixture{create_hebrew_world(), hebrew_settings};
  fixture.join();
  protocol::NetworkSimulator empty_network{{}};

  fixture.application.emplace(fixture.canvas, fixture.profile, [&](const std::string& /*address*/) {
    return protocol::ClientEndpoint{empty_network.open_client(), {}, true};
  });
  fixture.application->join("ada", "");
  for (int second = 0; second < 60 && fixture.application->get_rejection_reason().empty();
       ++second) {
    empty_network.advance_time(1s);
    fixture.application->run_frame(empty_network.get_time());
  }
  const std::string actual = fixture.application->get_rejection_reason();
  fixture.application.reset();

  EXPECT_EQ(actual, "אין תשובה");
}

}  // namespace
}  // namespace hearsay::test
