#include "server/content/files/yarn_project.h"

#include <algorithm>
#include <functional>
#include <optional>
#include <string_view>

#include <fmt/core.h>

#include "server/diagnostics/json_parser.h"
#include "shared/core/strings.h"

namespace hearsay::content {
namespace {

// Returns whether `pattern` matches all of `input`. A pattern element equal to `wildcard` matches
// zero or more input elements; other pattern elements are compared with `is_match`. The worst-case
// time is quadratic.
template <class Sequence, class Element, class Predicate>
bool match_wildcards(const Sequence& pattern, const Sequence& input, Element wildcard,
                     Predicate is_match) {
  std::size_t pattern_index = 0;
  // The index in `pattern` after the most recent wildcard, or 0 if no wildcard has been matched.
  std::size_t retry_pattern_index = 0;
  std::size_t retry_input_index = 0;
  for (std::size_t input_index = 0; input_index < input.size();) {
    if (pattern_index < pattern.size() && pattern[pattern_index] == wildcard) {
      retry_pattern_index = ++pattern_index;
      retry_input_index = input_index;
    } else if (pattern_index < pattern.size() &&
               is_match(pattern[pattern_index], input[input_index])) {
      ++pattern_index;
      ++input_index;
    } else if (retry_pattern_index > 0) {
      pattern_index = retry_pattern_index;
      input_index = ++retry_input_index;
    } else {
      return false;
    }
  }
  return std::all_of(pattern.begin() + pattern_index, pattern.end(),
                     [&](const auto& element) { return element == wildcard; });
}

// Returns whether `glob` matches `path`. `*` matches within one path segment, and `**` matches any
// number of segments.
bool match_glob(std::string_view glob, std::string_view path) {
  return match_wildcards(split_string(glob, "/"), split_string(path, "/"), std::string_view{"**"},
                         [](std::string_view pattern, std::string_view segment) {
                           return match_wildcards(pattern, segment, '*', std::equal_to{});
                         });
}

// Returns `glob` in lower case and relative to the world's root.
std::string normalize_glob(const std::string& project_name, const std::string& glob) {
  constexpr std::string_view root_prefix = "${workspaceRoot}/";
  std::string result = to_lower_case(glob.starts_with(root_prefix)
                                         ? resolve_reference("", glob.substr(root_prefix.size()))
                                         : resolve_reference(project_name, glob));
  if (const std::size_t index = result.rfind("**."); index != std::string::npos) {
    result.insert(index + 2, "/*");  // "**.yarn" abbreviates "**/*.yarn".
  }
  return result.ends_with('/') ? result + "**" : result;
}

// The normalized globs of a .yarnproject file.
struct YarnProject {
  std::vector<std::string> source_globs;
  std::vector<std::string> exclude_globs;

  // Returns whether the file `name` matches `source_globs` and not `exclude_globs`. An exclude glob
  // that matches a directory excludes its contents recursively.
  [[nodiscard]] bool contains_file(const std::string& name) const {
    const std::string path = to_lower_case(name);
    return std::ranges::any_of(source_globs,
                               [&](const std::string& glob) { return match_glob(glob, path); }) &&
           std::ranges::none_of(exclude_globs, [&](const std::string& glob) {
             return match_glob(glob + "/**", path);
           });
  }
};

// Returns the normalized globs in `root[key]`, or nullopt if the key is absent or invalid. An
// invalid value is reported in `diagnostics`.
std::optional<std::vector<std::string>> read_globs(const Json::Value& root, const char* key,
                                                   const SourceFile& source,
                                                   Diagnostics& diagnostics) {
  const Json::Value& list = root[key];
  if (list.isNull()) {
    return std::nullopt;
  }
  if (!list.isArray() ||
      !std::all_of(list.begin(), list.end(), std::mem_fn(&Json::Value::isString))) {
    diagnostics.add_error(
        source.get_location_at_offset(list.getOffsetStart()),
        fmt::format(R"({} must be an array of strings, such as ["**/*.yarn"])", key));
    return std::nullopt;
  }
  std::vector<std::string> globs;
  for (const Json::Value& glob : list) {
    globs.push_back(normalize_glob(source.get_file_name(), glob.asString()));
  }
  return globs;
}

// Parses the project file `name`. Returns the default globs for an invalid project, to avoid
// cascading errors.
YarnProject read_yarn_project(WorldFiles& files, const std::string& name,
                              Diagnostics& diagnostics) {
  YarnProject project{.source_globs = {normalize_glob(name, "**/*.yarn")}};
  const auto source = files.read_text(name, diagnostics);
  if (!source) {
    return project;
  }
  const auto root = script::parse_json(*source, source->get_text(), diagnostics);
  if (root && root->isObject()) {
    project.source_globs =
        read_globs(*root, "sourceFiles", *source, diagnostics).value_or(project.source_globs);
    project.exclude_globs =
        read_globs(*root, "excludeFiles", *source, diagnostics).value_or(project.exclude_globs);
  } else if (root) {
    diagnostics.add_error({name}, "a Yarn project must be a JSON object");
  }
  return project;
}

}  // namespace

std::vector<std::string> list_yarn_projects(const WorldFiles& files) {
  std::vector<std::string> names = files.get_names();
  std::erase_if(names,
                [](const auto& name) { return get_file_kind(name) != FileKind::yarn_project; });
  return names;
}

std::vector<std::string> select_yarn_files(WorldFiles& files, std::span<const std::string> projects,
                                           Diagnostics& diagnostics) {
  std::vector<YarnProject> parsed_projects;
  for (const std::string& name : projects) {
    parsed_projects.push_back(read_yarn_project(files, name, diagnostics));
  }

  std::vector<std::string> selected_files;
  for (const std::string& name : files.get_names()) {
    const auto contains_this_file = [&](const YarnProject& project) {
      return project.contains_file(name);
    };
    if (get_file_kind(name) == FileKind::yarn &&
        (projects.empty() || std::ranges::any_of(parsed_projects, contains_this_file))) {
      selected_files.push_back(name);
    }
  }
  return selected_files;
}

}  // namespace hearsay::content
