#include "server/runtime/admin/socket.h"

#include <boost/asio/read_until.hpp>
#include <boost/asio/write.hpp>
#include <fmt/core.h>
#include <json/json.h>
#include <sys/stat.h>

#include "server/runtime/accept_loop.h"
#include "server/runtime/admin/client.h"

namespace hearsay::runtime {
namespace {

using LocalProtocol = boost::asio::local::stream_protocol;

// The maximum size of a request. A longer request closes the connection.
constexpr std::size_t max_request_bytes = 64 << 10;

std::string format_json_line(const Json::Value& value) {
  return Json::FastWriter{}.write(value);
}

Json::Value parse_json_line(const std::string& line) {
  Json::Value value;
  Json::Reader{}.parse(line, value);
  return value;
}

struct AdminConnection {
  LocalProtocol::socket socket;
  std::string line;
};

void serve_admin_connection(const std::shared_ptr<AdminConnection>& connection,
                            const AdminSocket::Handler& handler) {
  const auto send_reply = [connection](const Json::Value& value) {
    connection->line = format_json_line(value);
    boost::asio::async_write(connection->socket, boost::asio::buffer(connection->line),
                             [connection](std::error_code, std::size_t) {});
  };
  const auto handle_request = [connection, &handler, send_reply](std::error_code error,
                                                                 std::size_t /*length*/) {
    try {
      if (!error) {
        handler(parse_json_line(connection->line), send_reply);
      }
    } catch (const Json::Exception&) {
      connection->socket.close();
    }
  };
  boost::asio::async_read_until(connection->socket,
                                boost::asio::dynamic_buffer(connection->line, max_request_bytes),
                                '\n', handle_request);
}

[[noreturn]] void throw_connection_error(const std::filesystem::path& data_path,
                                         std::error_code error) {
  throw std::runtime_error{
      fmt::format("no server responds in {} ({}); start one, or name its directory with --data or "
                  "its world with --world",
                  data_path.string(), error.message())};
}

}  // namespace

AdminSocket::AdminSocket(boost::asio::io_context& io, const DataDirectory& data_directory,
                         Handler handler)
    : path_{data_directory.get_admin_socket_path()},
      acceptor_{io, LocalProtocol{}},
      retry_timer_{io},
      handler_{std::move(handler)} {
  // No client can connect before `listen`, so the socket is never accessible to other users.
  std::filesystem::remove(path_);
  acceptor_.bind(path_);
  std::filesystem::permissions(
      path_, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  acceptor_.listen();
  start_accept_loop(acceptor_, retry_timer_, [this](LocalProtocol::socket socket) {
    serve_admin_connection(std::make_shared<AdminConnection>(std::move(socket)), handler_);
  });
}

AdminSocket::~AdminSocket() {
  std::error_code ignored_error;
  std::filesystem::remove(path_, ignored_error);
}

Json::Value send_admin_request(const std::filesystem::path& data_path, const Json::Value& request) {
  try {
    const DataDirectory data_directory{data_path};
    boost::asio::io_context io;
    AdminConnection connection{LocalProtocol::socket{io}};
    connection.socket.connect(data_directory.get_admin_socket_path());
    boost::asio::write(connection.socket, boost::asio::buffer(format_json_line(request)));
    boost::asio::read_until(connection.socket, boost::asio::dynamic_buffer(connection.line), '\n');
    return parse_json_line(connection.line);
  } catch (const boost::system::system_error& error) {
    throw_connection_error(data_path, error.code());
  } catch (const std::system_error& error) {
    throw_connection_error(data_path, error.code());
  }
}

}  // namespace hearsay::runtime
