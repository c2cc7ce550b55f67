#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include <json/value.h>

#include "db/accounts/account_repository.h"
#include "server/runtime/loop/server.h"

namespace hearsay::runtime {

// One admin command, from its request to its reply. Copies refer to the same request.
class AdminRequest {
 public:
  using ReplyCallback = std::function<void(const Json::Value&)>;

  struct AdminChange {
    // The description for the log and the recording. Must contain no key, address or account code.
    std::string summary;
    std::string detail;  // Additional text that is written only to the log.
    std::vector<Input> inputs;
    db::AccountTask account_task;
  };

  AdminRequest(Server& server, session::LogCallback log_callback, Json::Value arguments,
               ReplyCallback reply)
      : server_{&server},
        log_callback_{std::move(log_callback)},
        arguments_{std::move(arguments)},
        reply_{std::move(reply)} {}

  [[nodiscard]] Server& get_server() const { return *server_; }
  [[nodiscard]] const Json::Value& get_arguments() const { return arguments_; }

  // Returns the value of `argument`, or an empty string if it was not given.
  [[nodiscard]] std::string operator[](const char* argument) const {
    const Json::Value& value = arguments_[argument];
    return value.isConvertibleTo(Json::stringValue) ? value.asString() : "";
  }

  void send_reply(const Json::Value& response) const { reply_(response); }
  // Replies with `response`, after setting its "result" member to `result`.
  void send_success(const std::string& result, Json::Value response = {}) const;
  // Logs the rejection and replies with `reason` as the "error" member.
  void send_rejection(const std::string& reason) const;

  // These functions look up the connected player or the account named by the "player" argument. If
  // there is none, they reject the request, and return null or do not call `callback`.
  [[nodiscard]] const Player* find_connected_player() const;
  void resolve_account(const std::function<void(const db::Account&)>& callback) const;

  // Runs `query` in the next database commit, and then calls `on_done` with its result.
  template <class Query, class Callback>
  void query_accounts(const Query& query, const Callback& on_done) const {
    const auto query_result =
        std::make_shared<std::invoke_result_t<Query, db::AccountRepository&>>();
    server_->execute_inputs(
        {}, [=](db::AccountRepository& accounts) { *query_result = query(accounts); },
        [=](const auto& /*warnings*/) { on_done(*query_result); });
  }

  // Applies and records `change`. Once it is committed, logs it and calls `on_done`.
  void commit_change(AdminChange change, const Server::CommitCallback& on_done) const;

  // Applies and records `change`. Once it is committed, logs it and calls `send_success` with
  // `result` and `response`.
  void commit_change(AdminChange change, const std::string& result,
                     const Json::Value& response = {}) const;

 private:
  Server* server_;
  session::LogCallback log_callback_;
  Json::Value arguments_;
  ReplyCallback reply_;
};

}  // namespace hearsay::runtime
