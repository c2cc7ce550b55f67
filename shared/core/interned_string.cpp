#include "shared/core/interned_string.h"

#include <functional>
#include <mutex>
#include <unordered_set>

namespace hearsay {
namespace {

struct TransparentStringHash : std::hash<std::string_view> {
  using is_transparent = void;  // NOLINT(readability-identifier-naming)
};

}  // namespace

const std::string& InternedString::intern(std::string_view text) {
  if (text.empty()) {
    return empty_string;
  }

  // Records are loaded on one thread and used by the simulation on another.
  static std::mutex mutex;
  static std::unordered_set<std::string, TransparentStringHash, std::equal_to<>> intern_pool;
  const std::scoped_lock lock{mutex};
  const auto it = intern_pool.find(text);
  return it != intern_pool.end() ? *it : *intern_pool.emplace(text).first;
}

}  // namespace hearsay
