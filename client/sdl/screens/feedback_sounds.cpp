#include "client/sdl/screens/feedback_sounds.h"

#include <utility>

namespace hearsay::sdl {

void FeedbackSounds::play_list_sound(Control control, const Theme& theme, Time now) {
  if (control <= Control::x) {
    audio_player_.play_theme_sound(theme, control <= Control::right ? "move" : "choose", now);
  }
}

void FeedbackSounds::update(const client::WorldConnection& connection, bool has_gained_item,
                            Time now) {
  const client::View& view = connection.get_view();
  const int health = view.party.members.empty() ? 0 : view.party.members.front().health;
  for (const auto& [sound, is_due] :
       {std::pair{"gain", has_gained_item},
        {"hurt", std::exchange(last_health_, health) > health},
        {"banner", view.banner && std::exchange(last_banner_number_, view.banner->number) !=
                                      view.banner->number}}) {
    if (is_due) {
      audio_player_.play_theme_sound(connection.get_map().theme, sound, now);
    }
  }
}

}  // namespace hearsay::sdl
