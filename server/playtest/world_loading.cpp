#include "server/playtest/world_loading.h"

#include <stdexcept>
#include <utility>
#include <vector>

#include <fmt/core.h>

namespace hearsay::playtest {

std::shared_ptr<const Content> require_content(const content::LoadResult& load_result,
                                               const std::filesystem::path& directory) {
  fmt::print(stderr, "{}", content::format_diagnostics(load_result.diagnostics, directory));
  if (!load_result.content) {
    throw std::runtime_error{"fix the errors above, and try again"};
  }
  return load_result.content;
}

std::shared_ptr<const Content> load_world_or_throw(const std::filesystem::path& directory) {
  return require_content(content::load_world(content::WorldFiles::create_from_directory(directory)),
                         directory);
}

std::shared_ptr<const Content> load_world_quietly(content::WorldFiles files,
                                                  const std::filesystem::path& directory) {
  content::LoadResult load_result = content::load_world(std::move(files));
  std::erase_if(load_result.diagnostics, [](const Diagnostic& diagnostic) {
    return diagnostic.severity == Diagnostic::Severity::warning;
  });
  return require_content(load_result, directory);
}

}  // namespace hearsay::playtest
