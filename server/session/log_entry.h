#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "shared/core/ids.h"

namespace hearsay::session {

struct LogEntry {
  enum class Level : std::uint8_t { info, warning, error };

  const char* event = "";  // A keyword for searching and counting entries, such as "join".
  std::string message;
  Level level = Level::info;
  std::string player;
  std::optional<IpAddress> address;
  std::string cause;
};

using LogCallback = std::function<void(const LogEntry&)>;

}  // namespace hearsay::session
