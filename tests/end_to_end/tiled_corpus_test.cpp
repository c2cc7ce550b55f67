#include <gmock/gmock.h>

#include "server/content/load.h"
#include "tests/harness/process.h"

#ifdef HEARSAY_HAS_WINDOW
#include <algorithm>

#include <SDL_image.h>

#include "protocol/codec/messages.h"
#endif

namespace hearsay::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

// Uses the test maps of two other Tiled loaders, pytiled_parser and rs-tiled.
class TiledCorpus : public testing::Test {
 protected:
  void SetUp() override {
    const auto external_data = find_external_test_data();
    if (!external_data) {
      GTEST_SKIP() << "HEARSAY_SHARED is not set";
    }
    corpus_directory = *external_data / "corpus/tiled";
  }

  [[nodiscard]] std::vector<fs::path> list_maps() const {
    std::vector<fs::path> map_files = list_files(corpus_directory, ".tmx");
    std::ranges::copy_if(
        list_files(corpus_directory, ".json"), std::back_inserter(map_files),
        [](const fs::path& file) { return read_text(file).contains(R"("layers")"); });
    return map_files;
  }

  // Loads `map`, and returns its client encoding with the map name cleared.
  [[nodiscard]] Bytes compile_map(const std::string& map) const {
    const auto content = content::load_standalone_files(
                             content::WorldFiles::create_standalone({corpus_directory / map}))
                             .content;
    ClientMap client_map =
        protocol::decode_map(content->downloads.at(content->maps.front().client_map_hash)).value();
    client_map.name.clear();
    return protocol::encode_map(client_map);
  }

  fs::path corpus_directory;
  TemporaryDirectory temporary_directory;
};

TEST_F(TiledCorpus, OrthogonalMapsImportAndOtherOrientationsAreRejectedByName) {
  int loaded_count = 0;
  for (const fs::path& map : list_maps()) {
    const ProcessResult check_result = run_process({get_program_path("hearsay"), "check", map});
    if (map.string().contains("hexagonal") || map.string().contains("oblique")) {
      EXPECT_THAT(check_result.output,
                  testing::ContainsRegex(R"re(this map is "(hexagonal|oblique)")re"));
      continue;
    }

    const std::string world = temporary_directory / std::to_string(++loaded_count);
    EXPECT_EQ(check_result.exit_code, 0) << check_result.output;
    EXPECT_EQ(run_process({get_program_path("hearsay"), "new", world, "--map", map}).exit_code, 0)
        << map;
    EXPECT_EQ(run_process({get_program_path("hearsay"), "check", world}).exit_code, 0) << map;
  }
  EXPECT_EQ(loaded_count, 60);
}

TEST_F(TiledCorpus, EveryEncodingOfAMapGivesTheSameContent) {
  for (const std::string encoding : {"base64", "base64_gzip", "base64_zlib", "base64_zstandard"}) {
    EXPECT_EQ(compile_map("rs-tiled/assets/tiled_" + encoding + ".tmx"),
              compile_map("rs-tiled/assets/tiled_csv.tmx"))
        << encoding;
  }
  const std::string layer_tests_directory = "pytiled_parser/tests/test_data/layer_tests/";
  for (const std::string map : {"b64/map.json", "b64_gzip/map.tmx", "b64_gzip/map.json",
                                "b64_zlib/map.tmx", "b64_zlib/map.json"}) {
    EXPECT_EQ(compile_map(layer_tests_directory + map),
              compile_map(layer_tests_directory + "b64/map.tmx"))
        << map;
  }
  for (const std::string map : {"all_layer_types", "infinite_map", "infinite_map_b64"}) {
    EXPECT_EQ(compile_map(layer_tests_directory + map + "/map.json"),
              compile_map(layer_tests_directory + map + "/map.tmx"))
        << map;
  }
}

#ifdef HEARSAY_HAS_WINDOW
// Returns the pixels of the image `file` as RGBA bytes.
Bytes read_rgba_pixels(const std::string& file) {
  using Surface = std::unique_ptr<SDL_Surface, decltype(&SDL_FreeSurface)>;
  const Surface source_image{IMG_Load(file.c_str()), SDL_FreeSurface};
  const Surface image{SDL_ConvertSurfaceFormat(source_image.get(), SDL_PIXELFORMAT_RGBA32, 0),
                      SDL_FreeSurface};
  const auto* first_byte = static_cast<const std::uint8_t*>(image->pixels);
  return {first_byte, std::next(first_byte, std::ptrdiff_t{image->h} * image->pitch)};
}

class TiledRendering : public TiledCorpus, public testing::WithParamInterface<const char*> {};

TEST_P(TiledRendering, ClientImageMatchesTiledsRasterizer) {
  const fs::path map = corpus_directory / GetParam();
  run_process({get_program_path("hearsay"), "new", temporary_directory / "world", "--map", map});
  const ServerProcess server{temporary_directory / "world", temporary_directory / "data"};
  const ProcessResult client_result =
      run_process({get_program_path("hearsay-client"), server.address, "--profile",
                   temporary_directory / "profile", "--picture", temporary_directory / "ours.png"});
  // The object layers are hidden, because Tiled would draw the outlines of their shapes.
  const ProcessResult rasterizer_result =
      run_process({"/usr/bin/env", "QT_QPA_PLATFORM=offscreen", "tmxrasterizer", "--no-smoothing",
                   "--hide-layer", "Object Layer 1", "--hide-layer", "Object group", map,
                   temporary_directory / "theirs.png"});
  ASSERT_EQ(client_result.exit_code, 0) << client_result.error_output;
  ASSERT_EQ(rasterizer_result.exit_code, 0) << rasterizer_result.error_output;

  // The two renderers round differently in alpha blending.
  const auto is_within_tolerance = [](int a, int b) { return std::abs(a - b) <= 8; };
  const Bytes expected = read_rgba_pixels(temporary_directory / "theirs.png");
  EXPECT_TRUE(std::ranges::equal(read_rgba_pixels(temporary_directory / "ours.png"), expected,
                                 is_within_tolerance));
  EXPECT_LT(std::ranges::count(expected, 0), std::ssize(expected) * 9 / 10);
}

INSTANTIATE_TEST_SUITE_P(
    Varied, TiledRendering,
    testing::Values("rs-tiled/assets/tiled_flipped.tmx", "rs-tiled/assets/tiled_group_layers.tmx",
                    "rs-tiled/assets/tiled_repeat.tmx",
                    "rs-tiled/assets/tiled_base64_zlib_infinite.tmx",
                    "rs-tiled/assets/ldk_tiled_export.tmx",
                    "pytiled_parser/tests/test_data/layer_tests/b64_gzip/map.tmx"));
#endif

}  // namespace
}  // namespace hearsay::test
