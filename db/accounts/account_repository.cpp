#include "db/accounts/account_repository.h"

#include <algorithm>

#include "db/accounts/confusable_names.h"
#include "db/errors.h"
#include "db/sqlite/statement_cache.h"
#include "db/tables/load_records.h"
#include "shared/core/check.h"
#include "shared/core/strings.h"

namespace hearsay::db {
namespace {

constexpr const char* select_account_by_name =
    "SELECT id, name, is_allowed, muted_until - unixepoch() FROM accounts WHERE name = ?";
constexpr const char* select_account_by_subject =
    "SELECT id, name, is_allowed, muted_until - unixepoch() FROM accounts WHERE subject = ?";

std::optional<std::int64_t> to_optional_seconds(OptionalDuration duration) {
  return duration.transform([](std::chrono::seconds seconds) { return seconds.count(); });
}

std::optional<IpAddress> get_range_bound(const BanTarget& target, IpAddress IpRange::* bound) {
  return target.addresses.transform([&](IpRange range) { return range.*bound; });
}

}  // namespace

void AccountRepository::index_names() {
  std::vector<std::pair<std::int64_t, NameSkeletons>> unindexed_accounts;
  sql_.for_each_row("SELECT id, name FROM accounts WHERE by_look IS NULL", [&](Statement& row) {
    unindexed_accounts.emplace_back(row.getColumn(0).getInt64(),
                                    compute_name_skeletons(row.getColumn(1).getString()));
  });
  for (const auto& [id, skeletons] : unindexed_accounts) {
    sql_.execute("UPDATE accounts SET by_look = ?, by_case = ? WHERE id = ?",
                 skeletons.visual_skeleton, skeletons.case_folded_skeleton, id);
  }
}

// Writes nothing until every check that can reject `request` has passed.
SignInResult AccountRepository::sign_in(const SignInRequest& request) {
  HEARSAY_CHECK(sql_.is_in_transaction());
  SignInResult result{request.request_id, request.may_create};
  const auto reject = [&](SignInError error) {
    result.error = error;
    return result;
  };

  const std::optional<ExternalIdentity>& identity = request.identity;
  if (identity && !sql_.has_row("SELECT 1 WHERE ?1 - unixepoch() BETWEEN 1 - ?3 AND ?4 + ?3"
                                " AND ?2 <= unixepoch() + ?3",
                                identity->expires_at, identity->not_before, max_clock_skew.count(),
                                std::chrono::seconds{max_login_lifetime}.count())) {
    return reject(SignInError::login_expired);
  }

  const std::optional<Account> linked_account =
      identity ? query_account(select_account_by_subject, identity->subject) : std::nullopt;
  const std::optional<Account> account =
      linked_account ? linked_account : find_named_account(request);
  const std::optional<AccountId> existing_id =
      account.transform([](const Account& candidate) { return candidate.id; });
  const bool has_key = account && std::ranges::count(account->keys, request.key) > 0;
  if (const auto error =
          account && !linked_account ? check_ownership(*account, request) : std::nullopt) {
    return reject(*error);
  }
  if (auto reason = find_ban_reason(existing_id, request)) {
    result.ban_reason = *std::move(reason);
    return reject(SignInError::banned);
  }
  if (request.requires_allow_list && !(account && account->is_allowed)) {
    return reject(SignInError::not_allowed);
  }
  if (!account && (request.code || !request.may_create)) {
    return reject(request.code ? SignInError::wrong_code : SignInError::too_many_accounts);
  }

  const std::string new_name = identity && identity->name ? *identity->name : request.name;
  if (!account && !is_valid_player_name(new_name)) {
    return reject(SignInError::invalid_name);
  }

  result.account = account ? existing_id : create_account(new_name);
  if (!result.account) {
    return reject(SignInError::name_taken);
  }
  if (identity) {
    sql_.execute("UPDATE accounts SET subject = ? WHERE id = ?", identity->subject, result.account);
  }
  if (!has_key) {
    sql_.execute("INSERT INTO account_keys VALUES (?, ?)", result.account, request.key);
    sql_.execute("DELETE FROM revocations WHERE account_id = ? AND public_key = ?", result.account,
                 request.key);
    sql_.execute("DELETE FROM codes WHERE account = ? AND hash = ?", result.account, request.code);
  }
  result.name = account ? account->name : new_name;
  result.is_new = !account;
  result.remaining_mute_duration =
      account ? account->remaining_mute_duration : std::chrono::seconds{};
  return result;
}

std::optional<Account> AccountRepository::find_account(const std::string& name) {
  return query_account(select_account_by_name, name);
}

std::expected<Character, std::string> AccountRepository::try_load_character(AccountId account) {
  try {
    return load_character(sql_, account);
  } catch (const CorruptRowError& error) {
    return std::unexpected{error.what()};
  }
}

std::optional<AccountId> AccountRepository::create_account(const std::string& name) {
  const auto [visual_skeleton, case_folded_skeleton] = compute_name_skeletons(name);
  std::optional<AccountId> account_id;
  if (!visual_skeleton.empty() &&
      !sql_.has_row("SELECT 1 FROM accounts WHERE by_look = ?1 OR by_case = ?2 OR name = ?3"
                    " UNION ALL SELECT 1 FROM erasures WHERE pending_name = ?3",
                    visual_skeleton, case_folded_skeleton, name)) {
    sql_.for_each_row(
        "INSERT INTO accounts (name, by_look, by_case) VALUES (?, ?, ?) RETURNING id",
        [&](Statement& row) { account_id = AccountId{row.getColumn(0).getUInt()}; }, name,
        visual_skeleton, case_folded_skeleton);
  }
  return account_id;
}

void AccountRepository::set_code(AccountId account, CodeKind kind, const FileHash& hash) {
  const OptionalDuration lifetime =
      kind == CodeKind::operator_issued ? OptionalDuration{operator_code_lifetime} : std::nullopt;
  sql_.execute("REPLACE INTO codes SELECT id, ?, ?, unixepoch() + ? FROM accounts WHERE id = ?",
               kind, hash, to_optional_seconds(lifetime), account);
}

void AccountRepository::set_allowed(AccountId account, bool is_allowed) {
  sql_.execute("UPDATE accounts SET is_allowed = ? WHERE id = ?", is_allowed, account);
}

void AccountRepository::mute(AccountId account, std::chrono::seconds duration) {
  sql_.execute("UPDATE accounts SET muted_until = unixepoch() + ? WHERE id = ?", duration.count(),
               account);
}

void AccountRepository::revoke_keys(AccountId account, const std::optional<CryptoKey>& key) {
  sql_.execute(
      "REPLACE INTO revocations SELECT account, public_key FROM account_keys"
      " WHERE account = ?1 AND public_key = coalesce(?2, public_key)",
      account, key);
  sql_.execute(
      "DELETE FROM account_keys WHERE account = ?1 AND public_key = coalesce(?2, public_key)",
      account, key);
  sql_.execute("DELETE FROM codes WHERE account = ?", account);
}

void AccountRepository::ban(const BanTarget& target, const std::string& reason,
                            OptionalDuration duration) {
  unban(target);
  sql_.execute("DELETE FROM bans WHERE until <= unixepoch()");
  sql_.execute("INSERT INTO bans VALUES (?, ?, ?, ?, ?, unixepoch() + ?, ?)", target.account,
               target.key, get_range_bound(target, &IpRange::first),
               get_range_bound(target, &IpRange::last), reason, to_optional_seconds(duration),
               target.subject);
}

bool AccountRepository::unban(const BanTarget& target) {
  return sql_.has_row(
      "DELETE FROM bans WHERE account = ? OR public_key = ? OR subject = ?"
      " OR (first_address = ? AND last_address = ?) RETURNING 1",
      target.account, target.key, target.subject, get_range_bound(target, &IpRange::first),
      get_range_bound(target, &IpRange::last));
}

std::vector<Ban> AccountRepository::list_bans() {
  std::vector<Ban> active_bans;
  sql_.for_each_row(
      "SELECT name, reason, datetime(until, 'unixepoch'), account, public_key, first_address,"
      " last_address, bans.* FROM bans LEFT JOIN accounts ON id = account"
      " WHERE until IS NULL OR until > unixepoch() ORDER BY bans.rowid",
      [&](Statement& row) {
        const auto get_text = [&](int column) { return row.getColumn(column).getString(); };
        const auto get_number = [&](int column) { return row.getColumn(column).getUInt(); };
        BanTarget& target =
            active_bans.emplace_back(BanTarget{}, get_text(0), get_text(1), get_text(2)).target;
        if (!row.isColumnNull(3)) {
          target.account = AccountId{get_number(3)};
        } else if (!row.isColumnNull(4)) {
          target.key = read_key(row.getColumn(4));
          if (!target.key) {
            active_bans.pop_back();  // A key of the wrong length matches no client.
          }
        } else if (row.isColumnNull(5)) {
          target.subject = row.getColumn("subject").getString();
        } else {
          target.addresses = {IpAddress{get_number(5)}, IpAddress{get_number(6)}};
        }
      });
  return active_bans;
}

// Returns the account for a `request` that has no registered login id. The ticket's name applies
// only to a new account, so an account whose key or code the client holds takes precedence.
std::optional<Account> AccountRepository::find_named_account(const SignInRequest& request) {
  std::optional<Account> account = find_account(request.name);
  if (request.identity && request.identity->name &&
      (!account || check_ownership(*account, request))) {
    return find_account(*request.identity->name);
  }
  return account;
}

std::optional<Account> AccountRepository::query_account(const char* query,
                                                        const std::string& value) {
  std::optional<Account> account;
  sql_.for_each_row(
      query,
      [&](Statement& row) {
        account = {AccountId{row.getColumn(0).getUInt()},
                   row.getColumn(1).getString(),
                   {},
                   row.getColumn(2).getInt() != 0,
                   std::chrono::seconds{std::max<std::int64_t>(row.getColumn(3).getInt64(), 0)}};
      },
      value);
  if (account) {
    sql_.for_each_row(
        "SELECT public_key FROM account_keys WHERE account = ?",
        [&](Statement& row) {
          // A key of the wrong length is skipped and authenticates no client. Failing the commit
          // instead would stop the server for all players.
          if (const std::optional<CryptoKey> key = read_key(row.getColumn(0))) {
            account->keys.push_back(*key);
          }
        },
        account->id);
  }
  return account;
}

std::optional<std::string> AccountRepository::find_ban_reason(std::optional<AccountId> account,
                                                              const SignInRequest& request) {
  std::optional<std::string> reason;
  sql_.for_each_row(
      "SELECT reason FROM bans WHERE (until IS NULL OR until > unixepoch()) AND"
      " (account = ?1 OR public_key = ?2 OR (first_address <= ?3 AND last_address >= ?3)"
      " OR subject = ?4 OR account IN (SELECT account FROM account_keys WHERE public_key = ?2))",
      [&](Statement& row) { reason = row.getColumn(0).getString(); }, account, request.key,
      request.address, request.identity.transform([](const ExternalIdentity& identity) {
        return identity.subject;
      }));
  return reason;
}

// Returns nullopt if `request` has a key or a valid code for `account`, and otherwise the sign-in
// error. A request with a login is rejected if `account` is already linked to a login. An account
// that predates the studio's login service is linked through one of its keys or codes.
std::optional<SignInError> AccountRepository::check_ownership(const Account& account,
                                                              const SignInRequest& request) {
  if (request.identity &&
      sql_.has_row("SELECT 1 FROM accounts WHERE id = ? AND subject IS NOT NULL", account.id)) {
    return SignInError::name_taken;
  }
  if (std::ranges::count(account.keys, request.key) > 0 ||
      sql_.has_row("SELECT 1 FROM codes WHERE account = ? AND hash = ?"
                   " AND (expires_at IS NULL OR expires_at > unixepoch())",
                   account.id, request.code)) {
    return std::nullopt;
  }
  return request.code ? SignInError::wrong_code : SignInError::name_taken;
}

}  // namespace hearsay::db
