#include "server/runtime/admin/request.h"

#include <fmt/core.h>

#include "shared/core/strings.h"

namespace hearsay::runtime {

void AdminRequest::send_success(const std::string& result, Json::Value response) const {
  response["result"] = result;
  reply_(response);
}

void AdminRequest::send_rejection(const std::string& reason) const {
  log_callback_({.event = "admin",
                 .message = fmt::format("an operator's {} was refused: {}",
                                        quote_string((*this)["command"]), reason),
                 .cause = "refused"});
  Json::Value response;
  response["error"] = reason;
  reply_(response);
}

const Player* AdminRequest::find_connected_player() const {
  const std::string name = to_lower_case((*this)["player"]);
  for (const auto& [account, player] : server_->get_world().players) {
    if (to_lower_case(player.character.name) == name) {
      return &player;
    }
  }
  send_rejection(fmt::format("No player named {} is connected.", quote_string((*this)["player"])));
  return nullptr;
}

void AdminRequest::resolve_account(const std::function<void(const db::Account&)>& callback) const {
  query_accounts(
      [name = (*this)["player"]](db::AccountRepository& accounts) {
        return accounts.find_account(name);
      },
      [self = *this, callback](const std::optional<db::Account>& account) {
        account ? callback(*account)
                : self.send_rejection(fmt::format("No player named {} has joined this world.",
                                                  quote_string(self["player"])));
      });
}

void AdminRequest::commit_change(AdminChange change, const Server::CommitCallback& on_done) const {
  const std::string message = fmt::format("an operator: {}{}{}", change.summary,
                                          change.detail.empty() ? "" : ", ", change.detail);
  const LogEntry entry{.event = "admin", .message = message, .cause = (*this)["command"]};

  change.inputs.insert(change.inputs.begin(), AdminNote{change.summary});
  server_->execute_inputs(
      std::move(change.inputs), std::move(change.account_task),
      [log_callback = log_callback_, entry, on_done](const std::vector<std::string>& warnings) {
        log_callback(entry);
        on_done(warnings);
      });
}

void AdminRequest::commit_change(AdminChange change, const std::string& result,
                                 const Json::Value& response) const {
  commit_change(std::move(change), [self = *this, result, response](const auto& /*warnings*/) {
    self.send_success(result, response);
  });
}

}  // namespace hearsay::runtime
