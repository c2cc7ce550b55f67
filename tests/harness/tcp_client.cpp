#include "tests/harness/tcp_client.h"

#include <array>
#include <system_error>

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include "protocol/transport/address.h"

namespace hearsay::test {
namespace {

ssize_t check_result(ssize_t result, const char* call_name) {
  return result >= 0 ? result : throw std::system_error{errno, std::generic_category(), call_name};
}

}  // namespace

TcpClient::TcpClient() : socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)} {
  check_result(socket_, "socket");
}

TcpClient::TcpClient(const std::string& address) : TcpClient{} {
  const timeval timeout{.tv_sec = 30};
  setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  const sockaddr_in server_address{.sin_family = AF_INET,
                                   .sin_port = htons(protocol::parse_address(address).value().port),
                                   .sin_addr = {htonl(INADDR_LOOPBACK)}};
  check_result(
      connect(socket_, reinterpret_cast<const sockaddr*>(&server_address), sizeof server_address),
      "connect");
}

TcpClient::~TcpClient() {
  close(socket_);
}

void TcpClient::send_text(std::string_view text) const {
  check_result(send(socket_, text.data(), text.size(), MSG_NOSIGNAL), "send");
}

std::string TcpClient::read_until_closed() const {
  std::string text;
  std::array<char, 4096> buffer{};
  while (const ssize_t size = check_result(read(socket_, buffer.data(), buffer.size()), "read")) {
    text.append(buffer.data(), size);
  }
  return text;
}

std::string fetch_http(const std::string& address, const std::string& path) {
  const TcpClient client{address};
  client.send_text("GET " + path + " HTTP/1.1\r\nHost: localhost\r\n\r\n");
  return client.read_until_closed();
}

}  // namespace hearsay::test
