#include "shared/core/strings.h"

#include <algorithm>

#include <fmt/core.h>

#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/content/localization/translations.h"
#include "shared/core/files.h"

namespace hearsay::app {
namespace {

using content::StringRow;

std::vector<StringRow> read_string_rows(const std::filesystem::path& file) {
  Diagnostics diagnostics;
  content::WorldFiles files = content::WorldFiles::create_standalone({});
  const auto source = files.read_text(file, diagnostics);
  std::vector<StringRow> rows =
      source ? content::read_string_table(*source, diagnostics) : std::vector<StringRow>{};

  if (diagnostics.get_error_count() > 0) {
    fmt::print(stderr, "{}", content::format_diagnostics(diagnostics.get_sorted(), ""));
    throw std::runtime_error{"fix the errors above, and try again"};
  }
  return rows;
}

std::string find_string_table_path(const Content& content, const std::string& language) {
  for (const auto& [name, bytes] : content.sources) {
    if (content::get_file_kind(name) == content::FileKind::strings &&
        normalize_language_tag(content::get_file_stem(name)) == normalize_language_tag(language)) {
      return name;
    }
  }
  return fmt::format("translations/{}.strings.csv", language);
}

}  // namespace

int update_strings(const StringsOptions& options) {
  const std::filesystem::path world_directory = resolve_world_directory(options.world);
  const auto world = playtest::load_world_quietly(
      content::WorldFiles::create_from_directory(world_directory), world_directory);
  const std::vector<content::SourceString> source_strings = content::extract_source_strings(*world);
  const std::filesystem::path table_path =
      world_directory / find_string_table_path(*world, options.language);

  std::vector<StringRow> rows =
      std::filesystem::exists(table_path) ? read_string_rows(table_path) : std::vector<StringRow>{};
  if (!options.import_path.empty()) {
    rows =
        content::merge_rows(std::move(rows), read_string_rows(options.import_path), source_strings);
  }
  rows = content::update_rows(rows, source_strings);
  write_file(table_path, to_byte_view(content::write_string_table(rows)));

  fmt::print(
      "{}: {} texts, {} to translate, {} changed, {} unused\n", table_path.string(),
      source_strings.size(),
      std::ranges::count(std::span{rows}.first(source_strings.size()), "", &StringRow::translation),
      std::ranges::count(rows, "changed", &StringRow::status), rows.size() - source_strings.size());
  return 0;
}

}  // namespace hearsay::app
