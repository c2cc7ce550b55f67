#pragma once

// A minimal HTTP server on a dedicated thread. All of its I/O is asynchronous, so a slow client
// delays neither other clients nor process exit.

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "protocol/transport/address.h"
#include "shared/core/units.h"

namespace hearsay::runtime {

// The maximum lifetime of a connection. When it expires, the connection is closed.
inline constexpr Time http_connection_timeout = 10s;
// The maximum number of open connections. At the limit, accepting a connection closes the oldest
// one.
inline constexpr std::size_t max_http_connections = 128;

struct HttpResponse {
  int status = 200;
  std::string content_type;
  std::string body;
};

class HttpServer {
 public:
  // Returns the response to a GET or HEAD request for `path`, which excludes the query string.
  using Handler = std::function<HttpResponse(std::string_view path)>;

  HttpServer();
  HttpServer(const HttpServer&) = delete;
  HttpServer& operator=(const HttpServer&) = delete;
  ~HttpServer();

  // Binds `address`. Returns the bound address with its actual port, or nullopt if `address` is
  // unavailable. Connections are not accepted until `start` is called.
  std::optional<protocol::Address> listen(protocol::Address address);

  // Starts the thread that serves requests with `handler`. Does nothing unless `listen` has
  // succeeded.
  void start(Handler handler);

 private:
  struct Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace hearsay::runtime
