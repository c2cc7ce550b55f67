#include "client/sdl/screens/game_menu.h"

#include <functional>
#include <string>
#include <string_view>
#include <utility>

namespace hearsay::sdl {

std::optional<Control> GameMenu::handle_command(Command command,
                                                client::WorldConnection& connection) {
  const bool closes_page =
      command.control == Control::menu || (command.control == Control::log && page_ == Page::log);
  list_box_.handle_command(closes_page ? Command{Control::back} : command,
                           build_page_list(connection));
  return std::exchange(selected_control_, std::nullopt);
}

void GameMenu::draw(client::WorldConnection& connection) {
  if (is_open()) {
    list_box_.draw(build_page_list(connection));
  } else {
    list_box_.close();
  }
}

List GameMenu::build_page_list(client::WorldConnection& connection) {
  if (page_ == Page::settings) {
    return settings_pages_.build_list(
        [&](std::string_view text) { return connection.translate(text); },
        connection.get_map().theme.languages, [this] { page_ = Page::menu; });
  }
  if (page_ == Page::account_code) {
    return build_account_code_list(connection);
  }
  if (page_ == Page::menu) {
    return build_menu_list(connection);
  }
  return build_log_list(connection);
}

List GameMenu::build_log_list(const client::WorldConnection& connection) {
  List log{.id = "log",
           .title = connection.translate(phrase::conversation_log),
           .text = dialogue_box_.get_log().empty() ? connection.translate(phrase::empty_list) : "",
           .back_action = {connection.translate(phrase::close), [this] { page_ = Page::none; }},
           .starts_at_end = true};
  const std::string* previous_speaker = nullptr;
  for (const auto& [speaker, text] : dialogue_box_.get_log()) {
    if ((previous_speaker == nullptr || *previous_speaker != speaker) && !speaker.empty()) {
      log.rows.push_back({.label = speaker, .is_bold = true});
    }
    log.rows.push_back({.label = text, .is_indented = true});
    previous_speaker = &speaker;
  }
  return log;
}

List GameMenu::build_menu_list(const client::WorldConnection& connection) {
  List menu{.id = "menu",
            .title = connection.get_map_entry().world,
            .back_action = {connection.translate(phrase::close), [this] { page_ = Page::none; }}};
  const auto add_row = [&](const char* label, std::string key_name,
                           std::function<void()> on_select) {
    menu.rows.push_back(
        {.id = label,
         .label = connection.translate(label),
         .note = std::move(key_name),
         .primary_action = {connection.translate(phrase::choose), std::move(on_select)}});
  };

  for (const Binding& binding : bindings) {
    if (binding.control >= Control::bag && binding.control <= Control::mark) {
      add_row(binding.label, widgets_.input_mapper.get_button_name(binding.control),
              [this, &binding] {
                page_ = Page::none;
                selected_control_ = binding.control;
              });
    }
  }
  add_row(phrase::account_code, "", [this] { page_ = Page::account_code; });
  add_row(phrase::settings, "", [this] { page_ = Page::settings; });
  add_row(phrase::leave_world, "", [this] { requested_transition = GameTransition::leave; });
  add_row(phrase::quit, "", [this] { requested_transition = GameTransition::quit; });
  return menu;
}

List GameMenu::build_account_code_list(client::WorldConnection& connection) {
  List page{.id = "code",
            .title = connection.translate(phrase::account_code),
            .text = connection.translate(phrase::account_code_help),
            .back_action = {connection.translate(phrase::back), [this] { page_ = Page::menu; }}};
  if (const std::string& account_code = connection.get_view().account_code.text;
      !account_code.empty()) {
    page.rows.push_back({.label = account_code, .is_bold = true});
  }
  page.rows.push_back({.id = "make",
                       .label = connection.translate(phrase::create_account_code),
                       .primary_action = {connection.translate(phrase::choose), [&connection] {
                                            connection.get_request_sender().request_account_code();
                                          }}});
  return page;
}

}  // namespace hearsay::sdl
