#include <gmock/gmock.h>

#include "client/sdl/platform/canvas.h"
#include "tests/harness/process.h"

namespace hearsay::test {
namespace {

TEST(Display, ClientWithoutADisplayReportsItAndFails) {
  const TemporaryDirectory temporary_directory;

  const ProcessResult result =
      run_process({"env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", "-u", "XDG_RUNTIME_DIR", "-u",
                   "SDL_VIDEODRIVER", get_program_path("hearsay-client"), "--profile",
                   temporary_directory / "profile"});

  EXPECT_EQ(result.exit_code, 1);
  EXPECT_THAT(result.error_output, testing::HasSubstr("there is no display"));
}

TEST(Display, ExplicitDummyDriverOpensAWindowThatShowsInputMethodCandidates) {
  SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "dummy", SDL_HINT_OVERRIDE);

  const sdl::Canvas canvas;

  EXPECT_STREQ(SDL_GetCurrentVideoDriver(), "dummy");
  EXPECT_STREQ(SDL_GetHint(SDL_HINT_IME_SHOW_UI), "1");
}

}  // namespace
}  // namespace hearsay::test
