#include "server/diagnostics/json_parser.h"

#include <memory>
#include <string>
#include <string_view>

#include <fmt/core.h>

#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

// The maximum JSON nesting depth. A file with deeper nesting is rejected.
constexpr int max_json_depth = 32;

// Adds the first error in JsonCpp's `report` to `diagnostics`. Each error has the form "* Line 3,
// Column 5", with the message on the next line.
void report_json_syntax_error(const SourceFile& source, std::string_view report,
                              Diagnostics& diagnostics) {
  const auto lines = split_string(report, "\n");
  const auto tokens = split_string(lines.at(0), " ,");
  const auto parse_token_as_int = [&](std::size_t token_index) {
    return static_cast<int>(parse_number(tokens.at(token_index)).value_or(1));
  };
  diagnostics.add_error(
      source.get_location_at_offset(source.get_line_offset(parse_token_as_int(2)) +
                                    parse_token_as_int(4) - 1),
      fmt::format("this is not valid JSON: {}", lines.at(1)));
}

}  // namespace

std::optional<Json::Value> parse_json(const SourceFile& source, std::string_view text,
                                      Diagnostics& diagnostics) {
  Json::CharReaderBuilder builder;
  builder["collectComments"] = false;
  builder["rejectDupKeys"] = true;
  builder["failIfExtra"] = true;
  builder["stackLimit"] = max_json_depth;
  const std::unique_ptr<Json::CharReader> reader{builder.newCharReader()};

  Json::Value root;
  std::string report;
  try {
    if (reader->parse(std::to_address(text.begin()), std::to_address(text.end()), &root, &report)) {
      return root;
    }
    report_json_syntax_error(source, report, diagnostics);
  } catch (const Json::Exception&) {
    diagnostics.add_error(
        {source.get_file_name()},
        fmt::format("this JSON nests deeper than the maximum of {} levels", max_json_depth));
  }
  return std::nullopt;
}

}  // namespace hearsay::script
