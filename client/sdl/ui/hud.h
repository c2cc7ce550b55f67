#pragma once

#include <deque>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "client/core/world_connection.h"
#include "client/sdl/ui/widgets.h"

namespace hearsay::sdl {

// The heads-up display at the edges of the screen: the party, coins, the time, quests, hints and
// banners.
class Hud {
 public:
  explicit Hud(Widgets& widgets) : widgets_{widgets} {}

  // Updates the HUD from `connection`. Call this once per frame. Returns whether an item gain was
  // added to the display, which holds at most `max_visible_gains`.
  bool update(client::WorldConnection& connection,
              std::span<const client::RenderBody> render_bodies, Time now);

  // Displays `message` starting at `now`, for a duration that increases with the message's length.
  void show_error(std::string message, Time now);

  // Draws the party and items at the top left, and the time and quests at the top right.
  void draw_status(const client::WorldConnection& connection, Time now);

  // Draws the button hints at the bottom of the screen, and returns the y coordinate of their top
  // edge.
  int draw_hints(const client::WorldConnection& connection, Time now);

  // Draws the banner, the error message and the notice that the player is down. Call this after
  // drawing any panel.
  void draw_notifications(const client::WorldConnection& connection, Time now);

  [[nodiscard]] bool is_animating(Time now) const {
    return now - banner_start_time_ < banner_slide_duration;
  }

 private:
  static constexpr Time banner_slide_duration = 250ms;

  struct ItemGain {
    ItemBalance change;
    Time received_at{};
  };

  void draw_party(const client::WorldConnection& connection, Time now);
  void draw_quest_tracker(const client::WorldConnection& connection);
  void draw_banner(const Banner& banner, Time now);
  [[nodiscard]] std::vector<Hint> build_hints(const client::WorldConnection& connection,
                                              Time now) const;
  int draw_playhead(const client::WorldConnection& connection, const Playhead& playhead,
                    int bottom);

  Widgets& widgets_;
  std::optional<Time> join_time_;
  std::optional<std::map<std::string, ItemBalance>> previous_items_;
  std::deque<ItemGain> recent_gains_;
  bool is_enemy_nearby_ = false;
  std::uint32_t last_banner_number_ = 0;
  Time banner_start_time_{};
  std::string error_message_;
  Time error_expiry_time_{};
};

}  // namespace hearsay::sdl
