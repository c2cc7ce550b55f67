#pragma once

#include <memory>
#include <vector>

#include "protocol/transport/transport.h"

namespace hearsay::protocol {

// Returns one server transport that multiplexes `transports`, which must not be empty.
std::unique_ptr<ServerTransport> make_composite_transport(
    std::vector<std::unique_ptr<ServerTransport>> transports);

}  // namespace hearsay::protocol
