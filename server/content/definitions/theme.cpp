#include "server/content/definitions/theme.h"

#include <fmt/format.h>

#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

void read_palette(TableReader& fields, Palette& palette) {
  constexpr auto names = Palette::get_external_names();
  auto name = names.begin();
  const auto read_colour = [&](Colour& colour) {
    const auto raw_text = fields.read_text(*name);
    if (const auto parsed_colour = raw_text.and_then(parse_colour)) {
      colour = *parsed_colour;
    } else if (raw_text) {
      fields.reject_field(*name, R"(a colour such as "#f6cc60")");
    }
    ++name;
  };
  std::apply([&](auto&... colour) { (read_colour(colour), ...); }, Palette::fields(palette));
}

void read_transition_settings(TableReader& fields, TransitionSettings& transitions) {
  for (const auto& [name, duration] : {std::pair{"turn_time", &transitions.turn_duration},
                                       {"blend_in_time", &transitions.blend_in_duration},
                                       {"blend_out_time", &transitions.blend_out_duration},
                                       {"bob_time", &transitions.bob_interval}}) {
    if (const auto seconds = fields.read_number(name, {0.01, 10})) {
      *duration =
          std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>{*seconds});
    }
  }
  transitions.bob_pixels = fields.read_count("bob_pixels", 0, 32).value_or(transitions.bob_pixels);
  transitions.carry_height =
      fields.read_distance("carry_height", {0, 4}).value_or(transitions.carry_height);
}

void read_asset_directory(TableReader& fields, std::string_view setting, FileKind kind,
                          AssetLoader& assets, Theme& theme) {
  const auto directory = fields.read_text(setting, max_text_bytes);
  if (!directory) {
    return;
  }

  const SourceLocation& position = fields.find_field(setting)->position;
  for (const auto& [name, file] :
       assets.load_directory(resolve_reference(position.file, *directory + '/'), kind, position)) {
    theme.files[fmt::format("{}/{}", setting, name)] = file;
  }
}

}  // namespace

ThemeSettings read_theme(TableReader& root, AssetLoader& assets) {
  const TomlTable* table = root.find_subtable("theme");
  if (table == nullptr) {
    return {};
  }

  TableReader fields{*table, "[theme]", root.get_compilation()};
  Theme theme{.font = fields.read_text("font").value_or("")};
  read_palette(fields, theme.palette);
  read_transition_settings(fields, theme.transitions);
  for (const char* setting : {"figures", "portraits", "icons"}) {
    read_asset_directory(fields, setting, FileKind::image, assets, theme);
  }
  read_asset_directory(fields, "sounds", FileKind::sound, assets, theme);
  if (const auto frame = assets.load_image_setting(fields, "frame")) {
    theme.files["frame"] = frame->image;
  }

  const Field* indoors_field = fields.find_field("indoors");
  ThemeSettings settings{std::move(theme), fields.read_list("indoors"),
                         indoors_field != nullptr ? indoors_field->position : SourceLocation{}};
  fields.report_unknown_keys();
  return settings;
}

}  // namespace hearsay::content
