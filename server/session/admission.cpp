#include "server/session/admission.h"

#include "server/session/account_codes.h"
#include "server/session/auth_token.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"
#include "shared/messages/localized_strings.h"

namespace hearsay::session {

namespace {

Rejection make_invalid_name_rejection() {
  return {"name",
          {format_phrase(phrase::invalid_name, {std::to_string(max_player_name_characters)})}};
}

}  // namespace

std::expected<db::SignInRequest, Rejection> Admission::validate_hello(const Hello& hello,
                                                                      IpAddress address, Time now) {
  const auto make_rejection = [](const char* cause, std::string message) {
    return std::unexpected{Rejection{cause, {std::move(message)}}};
  };
  db::SignInRequest request{.name = hello.name,
                            .key = hello.key,
                            .address = address,
                            .requires_allow_list = rules_.has_allow_list};
  if (!trim_whitespace(hello.code).empty()) {
    request.code = hash_account_code(hello.code);
  }

  // Above the rate limit, a correct code or password is also rejected; otherwise the limit would
  // not slow a brute-force attack.
  if ((request.code || !rules_.password.empty()) &&
      !credential_attempt_limiter_.has_capacity(address, now)) {
    return make_rejection("guesses", phrase::too_many_attempts);
  }
  const std::optional<Rejection> rejection = check_credentials(hello, request);
  if (rejection || request.code) {
    credential_attempt_limiter_.try_acquire(address, now);
  }
  if (rejection) {
    return std::unexpected{*rejection};
  }

  // With a ticket, the name is validated only if the account is new.
  if (!request.identity && !is_valid_player_name(request.name)) {
    return std::unexpected{make_invalid_name_rejection()};
  }

  // The limiter is charged in advance, because several requests may be in flight, and a client may
  // disconnect before its result arrives.
  request.may_create =
      address == IpAddress::loopback || new_account_limiter_.try_acquire(address, now);
  return request;
}

std::optional<Rejection> Admission::handle_sign_in_result(const db::SignInResult& result,
                                                          IpAddress address) {
  if (result.was_creation_allowed && !result.is_new && address != IpAddress::loopback) {
    new_account_limiter_.release(address);
  }
  if (result.account) {
    return std::nullopt;
  }

  switch (result.error) {
    case db::SignInError::banned:
      return {{"banned", {append_reason(phrase::banned, result.ban_reason)}}};
    case db::SignInError::not_allowed:
      return {{"allow_list", {phrase::not_on_allow_list}}};
    case db::SignInError::wrong_code:
      return {{"code", {phrase::invalid_code}}};
    case db::SignInError::login_expired:
      return {{"ticket", {phrase::ticket_expired}}};
    case db::SignInError::too_many_accounts:
      return {{"new_accounts", {phrase::too_many_accounts}}};
    case db::SignInError::invalid_name:
      return make_invalid_name_rejection();
    case db::SignInError::name_taken:
      break;
  }
  return {{"name", {phrase::name_taken}}};
}

std::optional<Rejection> Admission::check_credentials(const Hello& hello,
                                                      db::SignInRequest& request) const {
  if (!rules_.password.empty() && !protocol::is_same_secret(hello.password, rules_.password)) {
    return {{"password",
             {hello.password.empty() ? phrase::password_required : phrase::wrong_password}}};
  }
  if (!rules_.ticket_key) {
    return std::nullopt;
  }

  request.identity =
      verify_auth_token(hello.ticket, *rules_.ticket_key, rules_.ticket_audience, hello.key);
  if (!request.identity) {
    return {{"ticket", {phrase::ticket_required}}};
  }
  return std::nullopt;
}

std::string append_reason(const char* phrase, const std::string& reason) {
  return reason.empty()
             ? phrase
             : join_phrases(std::array<std::string, 2>{phrase, mark_untranslatable(reason)}, " ");
}

}  // namespace hearsay::session
