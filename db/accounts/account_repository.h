#pragma once

// Access control: accounts, their keys and codes, and bans.

#include <chrono>
#include <optional>
#include <string>
#include <vector>

#include "db/accounts/player_eraser.h"
#include "db/jobs.h"

namespace hearsay::db {

class StatementCache;

// A duration, or nullopt for an unlimited duration.
using OptionalDuration = std::optional<std::chrono::seconds>;

struct Account {
  AccountId id{};
  std::string name;
  std::vector<CryptoKey> keys;
  bool is_allowed = false;
  std::chrono::seconds remaining_mute_duration{};
};

// The subject of a ban. Exactly one field is set.
struct BanTarget {
  std::optional<AccountId> account;
  std::optional<CryptoKey> key;
  std::optional<IpRange> addresses;
  std::optional<std::string> subject;  // The login id of an erased account.
};

struct Ban {
  BanTarget target;
  std::string name;  // The name of the banned account.
  std::string reason;
  std::string expiry_time;  // The expiry time in UTC, or empty for a permanent ban.
};

// The issuer of an account code. An account can have one code of each kind, and a new code replaces
// only the code of the same kind.
enum class CodeKind : std::uint8_t { player_issued, operator_issued };

inline constexpr std::chrono::days operator_code_lifetime{7};

// Reads and writes the account tables. Call its methods only within a transaction of the store.
class AccountRepository {
 public:
  explicit AccountRepository(StatementCache& sql) : sql_{sql}, eraser_{sql} {}

  // Computes and stores the NameSkeletons of each account that has none.
  void index_names();

  // Authenticates `request`, and creates its account if necessary. On rejection, the result has no
  // `account`.
  SignInResult sign_in(const SignInRequest& request);

  std::optional<Account> find_account(const std::string& name);

  // Returns the character, or an error message that identifies a row that cannot be decoded.
  std::expected<Character, std::string> try_load_character(AccountId account);

  // Returns the new account's id, or nullopt if `name` is in use, is confusable with a name in use,
  // is reserved by a pending erasure, or has no visible characters.
  std::optional<AccountId> create_account(const std::string& name);

  void set_code(AccountId account, CodeKind kind, const FileHash& hash);
  void set_allowed(AccountId account, bool is_allowed);
  void mute(AccountId account, std::chrono::seconds duration);

  // Revokes `key`, or all of the account's keys if `key` is nullopt. Also deletes the account's
  // codes, because the key's holder may have created one.
  void revoke_keys(AccountId account, const std::optional<CryptoKey>& key);

  // Bans `target` for `duration`. A ban on an account also applies to any new name that uses one of
  // its keys.
  void ban(const BanTarget& target, const std::string& reason, OptionalDuration duration);
  // Removes the ban on `target`. Returns false if `target` was not banned.
  bool unban(const BanTarget& target);
  std::vector<Ban> list_bans();

  PlayerEraser& get_eraser() { return eraser_; }

 private:
  std::optional<Account> query_account(const char* query, const std::string& value);
  std::optional<std::string> find_ban_reason(std::optional<AccountId> account,
                                             const SignInRequest& request);
  std::optional<SignInError> check_ownership(const Account& account, const SignInRequest& request);
  std::optional<Account> find_named_account(const SignInRequest& request);

  StatementCache& sql_;
  PlayerEraser eraser_;
};

}  // namespace hearsay::db
