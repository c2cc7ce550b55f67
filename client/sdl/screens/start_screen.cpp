#include "client/sdl/screens/start_screen.h"

#include "protocol/transport/address.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::sdl {

StartScreen::StartScreen(Widgets& widgets, const Preferences& preferences,
                         SettingsPages& settings_pages)
    : widgets_{widgets}, preferences_{preferences}, settings_pages_{settings_pages} {
  name_field.text = preferences.player_name;
  address_field.text = preferences.recent_servers.empty() ? protocol::default_address
                                                          : preferences.recent_servers.front();
}

TextField* StartScreen::get_active_field() {
  const List current_list = build_list();
  const ListRow* row = list_box_.update_highlight(current_list);
  return row != nullptr ? row->field : nullptr;
}

StartScreen::ScreenTransition StartScreen::handle_command(Command command) {
  list_box_.handle_command(command, build_list());
  return std::exchange(requested_transition_, ScreenTransition::none);
}

void StartScreen::draw(Time now) {
  const Palette& palette = widgets_.palette;
  const SDL_Point screen_size = widgets_.canvas.get_logical_size();
  widgets_.canvas.clear(palette.night);
  draw_background_characters(now);

  const Label title{"Hearsay", std::min(screen_size.y / 11, 64), true};
  const SDL_Point size = widgets_.text_renderer.measure(title);
  const int top = screen_size.y / 24;
  widgets_.text_renderer.draw(title, {(screen_size.x - size.x) / 2, top}, palette.gold);
  list_box_.draw(build_list(), top + size.y);
}

// Draws pairs of characters that face each other along the bottom of the screen.
void StartScreen::draw_background_characters(Time now) {
  constexpr int tile_size = 48;
  const SDL_Point screen_size = widgets_.canvas.get_logical_size();
  widgets_.canvas.fill_rect({0, screen_size.y - tile_size, screen_size.x, tile_size},
                            {63, 125, 69});
  widgets_.canvas.fill_rect({0, screen_size.y - tile_size, screen_size.x, 3}, {106, 168, 79});

  const client::Viewport viewport{0, 0, tile_size, tile_size, {0, (2 * screen_size.y) - tile_size}};
  for (int index = 0; index * 2 * tile_size < screen_size.x; ++index) {
    const std::string appearance_name = std::to_string(index);
    const client::Pose pose{{(index / 2 * 4 * metre) + (index % 2 * metre) + metre, 0},
                            {index % 2 == 0 ? Heading::east : Heading::west}};
    const bool is_jumping = ((now / 250ms) + (std::int64_t{5} * index)) % 13 == 0;
    widgets_.body_renderer.draw(
        {.player = appearance_name, .pose = pose, .height = is_jumping ? 120 : 0}, viewport, now);
  }
}

List StartScreen::build_credentials_list() {
  const ListAction join_action{translate(phrase::join), [this] {
                                 requested_transition_ = ScreenTransition::join;
                                 shows_credentials_ = false;
                               }};
  return {.id = "credentials",
          .title = translate(phrase::password_or_code),
          .text = translate(phrase::credentials_help),
          .rows = {{.id = "password",
                    .label = translate(phrase::password),
                    .field = &password_field,
                    .primary_action = join_action},
                   {.id = "code",
                    .label = translate(phrase::account_code),
                    .field = &account_code_field,
                    .primary_action = join_action},
                   {.id = "join",
                    .label = translate(phrase::join),
                    .is_bold = true,
                    .primary_action = join_action}},
          .back_action = {translate(phrase::back), [this] { shows_credentials_ = false; }}};
}

List StartScreen::build_list() {
  if (shows_credentials_) {
    return build_credentials_list();
  }
  if (shows_settings_) {
    return settings_pages_.build_list([this](std::string_view text) { return translate(text); }, {},
                                      [this] { shows_settings_ = false; });
  }

  const ListAction join_action{translate(phrase::join),
                               [this] { requested_transition_ = ScreenTransition::join; }};
  List list{.id = "start", .text = error_message};
  list.rows = {{.id = "name",
                .label = translate(phrase::player_name_label),
                .field = &name_field,
                .primary_action = join_action},
               {.id = "address",
                .label = translate(phrase::server_address),
                .field = &address_field,
                .primary_action = join_action},
               {.id = "join",
                .label = translate(phrase::join),
                .is_bold = true,
                .primary_action = join_action}};

  for (const std::string& server : preferences_.recent_servers) {
    const auto join_recent_server = [this, server] {
      address_field.text = server;
      requested_transition_ = ScreenTransition::join;
    };
    list.rows.push_back({.id = "recent " + server,
                         .label = server,
                         .note = translate(phrase::recent_server),
                         .is_indented = true,
                         .primary_action = {translate(phrase::join), join_recent_server}});
  }
  list.rows.push_back(
      {.id = "credentials",
       .label = translate(phrase::password_or_code),
       .primary_action = {translate(phrase::choose), [this] { shows_credentials_ = true; }}});
  list.rows.push_back(
      {.id = "settings",
       .label = translate(phrase::settings),
       .primary_action = {translate(phrase::choose), [this] { shows_settings_ = true; }}});
  list.rows.push_back({.id = "quit",
                       .label = translate(phrase::quit),
                       .primary_action = {translate(phrase::choose), [this] {
                                            requested_transition_ = ScreenTransition::quit;
                                          }}});
  return list;
}

}  // namespace hearsay::sdl
