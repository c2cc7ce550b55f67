#pragma once

// The admin interface: a Unix domain socket that only the owner of the data directory can open.
// Each connection carries one line of JSON in each direction.

#include <functional>

#include <boost/asio/io_context.hpp>
#include <boost/asio/local/stream_protocol.hpp>
#include <boost/asio/steady_timer.hpp>
#include <json/value.h>

#include "server/runtime/data_directory.h"

namespace hearsay::runtime {

class AdminSocket {
 public:
  // The handler may call its `ReplyCallback` immediately or later.
  using ReplyCallback = std::function<void(const Json::Value&)>;
  using Handler = std::function<void(const Json::Value&, const ReplyCallback&)>;

  AdminSocket(boost::asio::io_context& io, const DataDirectory& data_directory, Handler handler);
  AdminSocket(const AdminSocket&) = delete;
  AdminSocket& operator=(const AdminSocket&) = delete;
  ~AdminSocket();

 private:
  std::string path_;
  boost::asio::local::stream_protocol::acceptor acceptor_;
  boost::asio::steady_timer retry_timer_;
  Handler handler_;
};

}  // namespace hearsay::runtime
