#include "server/sim/interaction/banners.h"

namespace hearsay::sim {
namespace {

// Displays the top banner, if any. A banner's timer restarts when the banner reaches the top, so
// that every banner is displayed.
void show_newest_banner(const StepContext& context, Player& player) {
  UiElementUpdate<Banner> update;
  if (!player.banners.empty()) {
    player.banners.back().expiry_tick = context.world.now + context.content.rules.banner_duration;
    update.element = player.banners.back().banner;
  }
  context.send_event(player, std::move(update));
}

}  // namespace

void show_banner(const StepContext& context, Player& player, std::string text) {
  if (player.banners.size() == max_banners) {
    player.banners.erase(player.banners.begin());
  }
  player.banners.push_back({{++player.banner_count, std::move(text)}});
  show_newest_banner(context, player);
}

void dismiss_banner(const StepContext& context, Player& player, std::uint32_t banner_number) {
  const auto has_number = [&](const ActiveBanner& active_banner) {
    return active_banner.banner.number == banner_number;
  };
  const bool is_displayed = !player.banners.empty() && has_number(player.banners.back());
  std::erase_if(player.banners, has_number);
  if (is_displayed) {
    show_newest_banner(context, player);
  }
}

void dismiss_expired_banner(const StepContext& context, Player& player) {
  if (!player.banners.empty() && player.banners.back().expiry_tick <= context.world.now) {
    dismiss_banner(context, player, player.banners.back().banner.number);
  }
}

}  // namespace hearsay::sim
