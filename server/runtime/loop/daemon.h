#pragma once

#include <memory>

#include "server/model/content.h"
#include "server/runtime/settings.h"

namespace hearsay::runtime {

// Serves `content` on real sockets until a signal or an admin command stops the server. `settings`
// must name the world directory and the data directory. Throws if the server cannot start or fails
// while running.
void run_daemon(std::shared_ptr<const Content> content, const DaemonSettings& settings);

}  // namespace hearsay::runtime
