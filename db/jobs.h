#pragma once

#include <chrono>
#include <expected>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "db/records/persistent_state.h"
#include "shared/core/bytes.h"

namespace hearsay::db {

// A caller-assigned id that correlates a request with its result.
using RequestId = std::uint64_t;

class AccountRepository;

// An identity that a studio's login service has authenticated.
struct ExternalIdentity {
  std::string subject;  // The login service's id for the account.
  // The expiry time of the login. `expires_at` and `not_before` are Unix timestamps.
  std::int64_t expires_at = 0;
  std::int64_t not_before = 0;
  // The player name for a new account, which overrides the name that the client sends.
  std::optional<std::string> name;
};

// The maximum remaining lifetime of a login. A login that expires later, allowing for
// `max_clock_skew`, is rejected.
inline constexpr std::chrono::minutes max_login_lifetime{60};

// The maximum tolerated difference between the login service's clock and the server's.
inline constexpr std::chrono::seconds max_clock_skew{60};

// A request to find the account that `key`, `code` or `identity` authenticates, or to create an
// account if `name` is available.
struct SignInRequest {
  RequestId request_id = 0;
  std::string name;
  CryptoKey key{};
  IpAddress address{};
  std::optional<FileHash> code;
  std::optional<ExternalIdentity> identity;
  bool requires_allow_list = false;
  bool may_create = true;
};

enum class SignInError : std::uint8_t {
  name_taken,
  banned,
  not_allowed,
  wrong_code,
  login_expired,
  too_many_accounts,
  invalid_name
};

struct SignInResult {
  RequestId request_id = 0;
  bool was_creation_allowed = false;  // The request's `may_create`.
  std::optional<AccountId> account;
  std::string name;
  bool is_new = false;
  std::chrono::seconds remaining_mute_duration{};

  // The rejection details. `error` and `ban_reason` apply only if `account` is nullopt.
  SignInError error = SignInError::name_taken;
  std::string ban_reason;
};

// A task that may run on another thread. Its effects are visible once its job's CommitResult has
// been collected.
using AccountTask = std::function<void(AccountRepository&)>;

struct LoadRequest {
  RequestId request_id = 0;
  AccountId account{};
};

struct LoadResult {
  RequestId request_id = 0;
  // The loaded character, or an error message that describes a corrupt row.
  std::expected<Character, std::string> character;
};

// An atomic unit of database work. `changes` are applied first, so a load sees every earlier save.
struct Job {
  std::vector<RecordChange> changes;
  std::vector<SignInRequest> sign_ins;
  std::vector<LoadRequest> loads;
  std::vector<AccountTask> account_tasks;

  [[nodiscard]] bool empty() const {
    return changes.empty() && sign_ins.empty() && loads.empty() && account_tasks.empty();
  }
};

// The result of a job that has been durably committed.
struct CommitResult {
  std::vector<SignInResult> sign_in_results;
  std::vector<LoadResult> load_results;
};

}  // namespace hearsay::db
