#include "client/sdl/screens/loading_screen.h"

#include <array>

namespace hearsay::sdl {

void draw_loading_screen(Widgets& widgets, const client::Client& client) {
  const SDL_Point screen_size = widgets.canvas.get_logical_size();
  widgets.draw_notification({client.get_status_text(), 20}, screen_size.y / 2,
                            widgets.palette.paper);
  if (client.get_state() == client::Client::State::downloading) {
    widgets.canvas.fill_rect({(screen_size.x / 2) - 162, (screen_size.y / 2) + 12, 324, 20},
                             widgets.palette.faint);
    widgets.draw_gauge({(screen_size.x / 2) - 160, (screen_size.y / 2) + 14, 320, 16},
                       client.get_download_progress(), widgets.palette.gold);
  }
  widgets.layout_hints(std::array{Hint{Control::back, client.translate(phrase::leave_world)}},
                       screen_size.x / 2, screen_size.x, (screen_size.y / 2) + 50);
}

}  // namespace hearsay::sdl
