#pragma once

#include <string>
#include <string_view>

namespace hearsay::test {

// A TCP connection to a port on 127.0.0.1. Each method throws on failure.
class TcpClient {
 public:
  // Connects to `address`, which has the form "127.0.0.1:PORT".
  explicit TcpClient(const std::string& address);
  TcpClient(const TcpClient&) = delete;
  TcpClient& operator=(const TcpClient&) = delete;
  ~TcpClient();

  void send_text(std::string_view text) const;
  [[nodiscard]] std::string read_until_closed() const;

 private:
  // Opens the socket. The public constructor delegates to this one, so that the destructor closes
  // the socket if connecting throws.
  TcpClient();

  int socket_;
};

// Sends a GET request for `path` to `address`, and returns the complete response, including the
// status line and headers.
std::string fetch_http(const std::string& address, const std::string& path);

}  // namespace hearsay::test
