#pragma once

#include <utility>

#include <boost/asio/error.hpp>
#include <boost/asio/steady_timer.hpp>

#include "shared/core/units.h"

namespace hearsay::runtime {

// The delay after an accept error, such as running out of file descriptors. An immediate retry
// would fail in the same way, and would occupy the thread.
inline constexpr Time accept_retry_interval = 100ms;

// Accepts connections asynchronously, and calls `on_connection` with the socket of each. After an
// error it waits on `retry_timer`. The loop ends when `acceptor` and `retry_timer` are destroyed.
template <class Acceptor, class Callback>
void start_accept_loop(Acceptor& acceptor, boost::asio::steady_timer& retry_timer,
                       Callback on_connection) {
  acceptor.async_accept(
      [&acceptor, &retry_timer, on_connection](boost::system::error_code error,
                                               typename Acceptor::protocol_type::socket socket) {
        if (!error) {
          on_connection(std::move(socket));
          start_accept_loop(acceptor, retry_timer, on_connection);
        } else if (error != boost::asio::error::operation_aborted) {
          retry_timer.expires_after(accept_retry_interval);
          retry_timer.async_wait(
              [&acceptor, &retry_timer, on_connection](boost::system::error_code timer_error) {
                if (!timer_error) {
                  start_accept_loop(acceptor, retry_timer, on_connection);
                }
              });
        }
      });
}

}  // namespace hearsay::runtime
