#include "server/session/request_handler.h"

#include <string>
#include <utility>
#include <variant>

#include "db/accounts/account_repository.h"
#include "server/session/account_codes.h"
#include "server/sim/chat/chat.h"
#include "server/text/localizer.h"
#include "shared/core/check.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::session {

void RequestHandler::handle_request(Session& session, protocol::Request request, Time now) {
  HEARSAY_CHECK(session.phase == Session::Phase::playing);
  const protocol::PeerId peer = session.connection.get_peer_id();
  if (!delayed_requests_.contains(peer) && throttle_.has_budget(session.get_account(), now)) {
    run_request(session, std::move(request), now);
  } else if (auto& delayed_queue = delayed_requests_[peer];
             delayed_queue.size() < max_delayed_requests) {
    delayed_queue.push_back(std::move(request));
  } else {
    connections_.drop_client(session, "sent too many messages");
  }
}

void RequestHandler::release_delayed_requests(Time now) {
  for (auto entry = delayed_requests_.begin(); entry != delayed_requests_.end();) {
    auto& [peer, delayed_queue] = *entry;
    Session* session = connections_.find_client(peer);
    HEARSAY_CHECK(session != nullptr);
    for (; !delayed_queue.empty() && throttle_.has_budget(session->get_account(), now);
         delayed_queue.pop_front()) {
      run_request(*session, std::move(delayed_queue.front()), now);
    }
    entry = delayed_queue.empty() ? delayed_requests_.erase(entry) : std::next(entry);
  }
}

void RequestHandler::run_request(Session& session, protocol::Request request, Time now) {
  std::visit(Overloaded{[&](Intent& intent) { queue_intent(session, std::move(intent), now); },
                        [&](protocol::Sync) {
                          pending_input_.sync_requests.push_back(session.connection.get_peer_id());
                        },
                        [&](protocol::AccountCodeRequest) { issue_account_code(session, now); }},
             request);
}

void RequestHandler::queue_intent(Session& session, Intent intent, Time now) {
  if (std::holds_alternative<SendChat>(intent) && now < session.muted_until) {
    reject_request(session, phrase::muted);
    return;
  }

  // An invalid private message is forwarded with empty text, so that the simulation rejects it like
  // any other invalid message.
  if (auto* message = std::get_if<SendChat>(&intent);
      message != nullptr && message->scope == ChatScope::direct) {
    std::string text{trim_whitespace(message->text)};
    message->text =
        sim::is_chat_text(text) ? std::to_string(pending_input_.direct_message_texts.size()) : "";
    pending_input_.direct_message_texts.push_back(std::move(text));
  }
  throttle_.charge_intent(session.get_account(), intent, now);

  // Reset the replication state: the client's body positions are stale because it extrapolated them
  // on its previous map.
  if (std::holds_alternative<MapLoaded>(intent)) {
    session.viewer = {};
  }
  pending_input_.inputs.emplace_back(PlayerIntent{session.get_account(), std::move(intent)});
}

// Generates an account code for `session`. The reply is sent only after the code's hash is
// committed.
void RequestHandler::issue_account_code(Session& session, Time now) {
  if (rules_.ticket_key) {
    reject_request(session, phrase::account_codes_disabled);
    return;
  }
  if (!session.account_code_limiter.try_acquire(account_code_rate, now)) {
    reject_request(session, phrase::rate_limited);
    return;
  }

  const std::string code = generate_account_code();
  pending_input_.job.account_tasks.emplace_back(
      [account = session.get_account(),
       hash = hash_account_code(code)](db::AccountRepository& accounts) {
        accounts.set_code(account, db::CodeKind::player_issued, hash);
      });
  std::vector<Update>& replies = pending_input_.replies[session.connection.get_peer_id()];
  replies.emplace_back(AccountCode{code});
  replies.emplace_back(RequestResult{});
  log_callback_(
      make_log_entry(session, "code", quote_string(session.name) + " made an account code"));
}

void RequestHandler::reject_request(const Session& session, const char* phrase) {
  const text::Localizer localizer{connections_.get_content(), session.name, session.language};
  pending_input_.replies[session.connection.get_peer_id()].push_back(
      localizer.localize_event(RequestResult{phrase}));
}

}  // namespace hearsay::session
