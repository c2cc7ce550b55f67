#include "client/sdl/screens/settings_pages.h"

#include <algorithm>

#include <fmt/format.h>

namespace hearsay::sdl {
namespace {

// Returns a row that selects `setting` from `values`. Left and right step through the values and
// stop at the ends, and A wraps around.
template <class T>
ListRow make_setting_row(const char* name, T& setting, std::vector<T> values,
                         const std::string& note, const TranslateFunction& translate) {
  const auto current_index = std::ranges::find(values, setting) - values.begin();
  const auto value_count = std::ssize(values);
  return {.id = name,
          .label = translate(name),
          .note = note,
          .primary_action = {translate(phrase::choose),
                             [&setting, next_value = T{values[(current_index + 1) % value_count]}] {
                               setting = next_value;
                             }},
          .on_adjust = [&setting, values, current_index, value_count](int delta) {
            setting = values[std::clamp<std::ptrdiff_t>(current_index + delta, 0, value_count - 1)];
          }};
}

}  // namespace

List SettingsPages::build_list(const TranslateFunction& translate,
                               std::span<const std::string> languages,
                               std::function<void()> on_close) {
  if (shows_key_bindings_) {
    return build_key_bindings_list(translate);
  }

  Preferences& preferences = preferences_;
  std::vector<std::string> language_tags{""};
  language_tags.insert(language_tags.end(), languages.begin(), languages.end());
  const auto format_percent = [](int number) { return fmt::format("{}%", number); };
  const std::string speed_text = preferences.characters_per_second == 0
                                     ? translate(phrase::instant)
                                     : format_percent(preferences.characters_per_second * 100 /
                                                      Preferences{}.characters_per_second);

  List list{.id = "settings",
            .title = translate(phrase::settings),
            .back_action = {translate(phrase::back), std::move(on_close)}};
  list.rows = {
      make_setting_row(phrase::text_size, preferences.text_size_percent, {80, 100, 125, 150, 200},
                       format_percent(preferences.text_size_percent), translate),
      make_setting_row(phrase::text_speed, preferences.characters_per_second, {18, 45, 90, 0},
                       speed_text, translate),
      make_setting_row(phrase::volume, preferences.volume_percent, {0, 20, 40, 60, 80, 100},
                       format_percent(preferences.volume_percent), translate),
      make_setting_row(phrase::full_screen, preferences.is_full_screen, {false, true},
                       translate(preferences.is_full_screen ? phrase::on : phrase::off), translate),
      {.id = "keys",
       .label = translate(phrase::keys),
       .primary_action = {translate(phrase::choose), [this] { shows_key_bindings_ = true; }}}};
  if (!languages.empty()) {
    list.rows.insert(list.rows.begin() + 2,
                     make_setting_row(phrase::language, preferences.language, language_tags,
                                      preferences.language.empty() ? translate(phrase::automatic)
                                                                   : preferences.language,
                                      translate));
  }
  return list;
}

List SettingsPages::build_key_bindings_list(const TranslateFunction& translate) {
  List list{.id = "keys",
            .title = translate(phrase::keys),
            .back_action = {translate(phrase::back), [this] { shows_key_bindings_ = false; }}};
  for (const Binding& binding : bindings) {
    if (binding.label != nullptr) {
      list.rows.push_back({.id = std::string{binding.name},
                           .label = translate(binding.label),
                           .note = rebinding_control_ == binding.control
                                       ? translate(phrase::key_binding_prompt)
                                       : input_mapper_.get_key_name(binding.control),
                           .primary_action = {translate(phrase::choose), [this, &binding] {
                                                rebinding_control_ = binding.control;
                                              }}});
    }
  }
  list.rows.push_back({.id = "usual",
                       .label = translate(phrase::reset_key_bindings),
                       .primary_action = {translate(phrase::choose),
                                          [this] { preferences_.key_overrides.clear(); }}});
  return list;
}

// A key press completes the rebinding. Escape, a mouse click or a controller button cancels it.
bool SettingsPages::handle_event(const SDL_Event& event) {
  const bool is_key_press = event.type == SDL_KEYDOWN && event.key.repeat == 0;
  if (!rebinding_control_ || (!is_key_press && event.type != SDL_MOUSEBUTTONDOWN &&
                              event.type != SDL_CONTROLLERBUTTONDOWN)) {
    return false;
  }

  if (is_key_press) {
    preferences_.bind_key(*rebinding_control_, event.key.keysym.scancode);
  }
  rebinding_control_.reset();
  return true;
}

}  // namespace hearsay::sdl
