#include "server/runtime/http/http_server.h"

#include <deque>
#include <thread>

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/empty_body.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>

#include "server/runtime/accept_loop.h"

namespace hearsay::runtime {
namespace {

namespace http = boost::beast::http;
using boost::asio::ip::tcp;
using boost::system::error_code;

}  // namespace

// Serves one request, and lives for as long as an operation on its socket is pending.
// NOLINTNEXTLINE(misc-use-internal-linkage): a member of HttpServer has this type.
class HttpConnection : public std::enable_shared_from_this<HttpConnection> {
 public:
  explicit HttpConnection(tcp::socket socket)
      : socket_{std::move(socket)}, timer_{socket_.get_executor(), http_connection_timeout} {}

  void serve_request(const HttpServer::Handler& handler) {
    timer_.async_wait([weak_self = weak_from_this()](error_code /*error*/) {
      if (const auto self = weak_self.lock()) {
        self->close();
      }
    });
    http::async_read(socket_, buffer_, request_,
                     [self = shared_from_this(), &handler](error_code error, std::size_t /*size*/) {
                       if (!error) {
                         self->send_response(handler);
                       }
                     });
  }

  void close() {
    error_code ignored_error;
    std::ignore = socket_.close(ignored_error);
  }

 private:
  void send_response(const HttpServer::Handler& handler) {
    const std::string_view target{request_.target().data(), request_.target().size()};
    const bool is_head = request_.method() == http::verb::head;
    HttpResponse result = is_head || request_.method() == http::verb::get
                              ? handler(target.substr(0, target.find('?')))
                              : HttpResponse{405, "text/plain", "only GET and HEAD are allowed\n"};

    response_.version(request_.version());
    response_.result(result.status);
    response_.keep_alive(false);
    response_.set(http::field::content_type, result.content_type);
    response_.content_length(result.body.size());
    response_.body() = is_head ? "" : std::move(result.body);
    http::async_write(socket_, response_,
                      [self = shared_from_this()](error_code /*error*/, std::size_t /*size*/) {});
  }

  tcp::socket socket_;
  boost::asio::steady_timer timer_;
  boost::beast::flat_buffer buffer_;
  http::request<http::empty_body> request_;
  http::response<http::string_body> response_;
};

struct HttpServer::Impl {
  void serve_connection(tcp::socket socket) {
    std::erase_if(connections, [](const auto& connection) { return connection.expired(); });
    if (connections.size() == max_http_connections) {
      connections.front().lock()->close();
      connections.pop_front();
    }
    const auto connection = std::make_shared<HttpConnection>(std::move(socket));
    connections.push_back(connection);
    connection->serve_request(handler);
  }

  Handler handler;
  boost::asio::io_context io{1};
  tcp::acceptor acceptor{io};
  boost::asio::steady_timer retry_timer{io};
  // The open connections, from oldest to newest.
  std::deque<std::weak_ptr<HttpConnection>> connections;
  std::jthread thread;
};

HttpServer::HttpServer() : impl_{std::make_unique<Impl>()} {}

HttpServer::~HttpServer() {
  impl_->io.stop();
}

std::optional<protocol::Address> HttpServer::listen(protocol::Address address) {
  try {
    const tcp::endpoint endpoint =
        tcp::resolver{impl_->io}
            .resolve(tcp::v4(), address.host, std::to_string(address.port), tcp::resolver::passive)
            .begin()
            ->endpoint();
    impl_->acceptor = tcp::acceptor{impl_->io, endpoint};
    address.port = impl_->acceptor.local_endpoint().port();
    return address;
  } catch (const boost::system::system_error&) {
    return std::nullopt;
  }
}

void HttpServer::start(Handler handler) {
  if (impl_->acceptor.is_open()) {
    impl_->handler = std::move(handler);
    // The thread is joined while `impl_` is being destroyed, so it must not read that member.
    Impl* const impl = impl_.get();
    start_accept_loop(impl->acceptor, impl->retry_timer,
                      [impl](tcp::socket socket) { impl->serve_connection(std::move(socket)); });
    impl->thread = std::jthread{[impl] { impl->io.run(); }};
  }
}

}  // namespace hearsay::runtime
