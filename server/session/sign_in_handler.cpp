#include "server/session/sign_in_handler.h"

#include <fmt/core.h>

#include "shared/core/check.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::session {

void SignInHandler::begin_sign_in(Session& session, const Hello& hello, Time now) {
  HEARSAY_CHECK(session.phase == Session::Phase::handshaking);
  auto request = admission_.validate_hello(hello, session.address, now);
  if (!request) {
    reject_session(session, request.error());
    return;
  }

  session.key = hello.key;
  session.phase = Session::Phase::signing_in;
  request->request_id = std::to_underlying(session.connection.get_peer_id());
  pending_input_.job.sign_ins.push_back(*std::move(request));
}

void SignInHandler::handle_commit_result(db::CommitResult commit_result, Time now) {
  for (const db::SignInResult& result : commit_result.sign_in_results) {
    if (Session* session = connections_.find_client(protocol::PeerId{result.request_id})) {
      finish_sign_in(*session, result, now);
    }
  }
  for (auto& [request_id, character] : commit_result.load_results) {
    Session* session = connections_.find_client(protocol::PeerId{request_id});
    if (session != nullptr && character) {
      join_world(*session, *std::move(character), now);
    } else if (session != nullptr) {
      log_callback_(
          {"load",
           fmt::format("{} cannot join: {}", quote_string(session->name), character.error()),
           LogEntry::Level::error, session->name});
      reject_session(*session, {"corrupt", {phrase::character_corrupt}});
    }
  }
}

void SignInHandler::sign_out(const Session& session) {
  if (session.phase < Session::Phase::loading) {
    return;
  }

  HEARSAY_CHECK(find_session(session.get_account()) == &session);
  sessions_by_account_.erase(session.get_account());
  const auto player_count = player_counts_by_address_.find(session.address);
  HEARSAY_CHECK(player_count != player_counts_by_address_.end());
  if (--player_count->second == 0) {
    player_counts_by_address_.erase(player_count);
  }

  if (session.phase >= Session::Phase::joined) {
    log_callback_(make_log_entry(session, "leave", quote_string(session.name) + " left"));
    pending_input_.inputs.emplace_back(Leave{session.get_account()});
  }
}

void SignInHandler::finish_sign_in(Session& session, const db::SignInResult& result, Time now) {
  HEARSAY_CHECK(session.phase == Session::Phase::signing_in);
  if (const auto rejection = admission_.handle_sign_in_result(result, session.address)) {
    reject_session(session, *rejection);
    return;
  }
  const AccountId account = result.account.value();
  if (!throttle_.has_budget(account, now)) {
    reject_session(session, {"input_rate", {phrase::server_busy, true}});
    return;
  }

  // The old connection's save and the new connection's load go in the same job, in that order.
  const Session* old_session = find_session(account);
  const bool was_connected = old_session != nullptr;
  if (was_connected) {
    connections_.close_connection(old_session->connection.get_peer_id(),
                                  DisconnectNotice{phrase::joined_elsewhere});
  }
  if (const auto rejection = check_capacity(session.address, was_connected)) {
    reject_session(session, *rejection);
    return;
  }

  sessions_by_account_[account] = &session;
  session.account = account;
  session.name = result.name;
  session.muted_until = now + result.remaining_mute_duration;
  session.phase = Session::Phase::loading;
  ++player_counts_by_address_[session.address];
  pending_input_.job.loads.push_back({result.request_id, account});
}

std::optional<Rejection> SignInHandler::check_capacity(IpAddress address,
                                                       bool was_connected) const {
  if (sessions_by_account_.size() >= get_rules().max_players) {
    return {{"full", {phrase::server_full}}};
  }
  if (const auto it = player_counts_by_address_.find(address);
      address != IpAddress::loopback && it != player_counts_by_address_.end() &&
      it->second >= get_rules().max_per_address) {
    return {{"address", {phrase::address_full}}};
  }
  if (load_shedder_.get_level() == LoadShedder::Level::defer_joins && !was_connected &&
      sessions_by_account_.size() >= min_players_to_defer_joins) {
    return {{"busy", {phrase::server_busy, true}}};
  }
  return std::nullopt;
}

void SignInHandler::join_world(Session& session, Character character, Time now) {
  HEARSAY_CHECK(session.phase == Session::Phase::loading);
  log_callback_(make_log_entry(session, "join", quote_string(session.name) + " joined"));
  session.phase = Session::Phase::joined;
  throttle_.charge_join(character, now);
  pending_input_.inputs.emplace_back(Join{std::move(character)});
}

void SignInHandler::reject_session(const Session& session, const Rejection& rejection) {
  log_callback_(make_log_entry(session, "refusal",
                               fmt::format("refused {}: {}", quote_string(session.name),
                                           translate_text({}, rejection.disconnect_notice.reason)),
                               rejection.cause));
  connections_.close_connection(session.connection.get_peer_id(), rejection.disconnect_notice);
}

}  // namespace hearsay::session
