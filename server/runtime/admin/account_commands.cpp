// The admin commands that control who may join and chat.

#include <algorithm>

#include <fmt/format.h>

#include "protocol/transport/address.h"
#include "server/content/files/world_files.h"
#include "server/runtime/admin/commands.h"
#include "server/runtime/admin/player_report.h"
#include "server/session/account_codes.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {
namespace {

using session::ConnectionInfo;

constexpr std::chrono::years permanent_mute_duration{100};

db::OptionalDuration parse_minutes_argument(const AdminRequest& request) {
  return parse_integer(request["minutes"]).transform([](std::int64_t minute_count) {
    return minute_count * 60s;
  });
}

// Disconnects the players that satisfy `predicate`. Call it after the change is committed, because
// a sign-in that the database approved earlier can arrive until then.
void disconnect_matching_players(const AdminRequest& request, const char* phrase,
                                 const std::function<bool(const ConnectionInfo&)>& predicate) {
  session::Sessions& sessions = request.get_server().get_sessions();
  for (const ConnectionInfo& connection : sessions.list_connections()) {
    if (predicate(connection)) {
      sessions.close_session(connection.peer,
                             DisconnectNotice{session::append_reason(phrase, request["reason"])});
    }
  }
}

std::function<bool(const ConnectionInfo&)> make_account_predicate(AccountId account) {
  return [account](const ConnectionInfo& connection) { return connection.account == account; };
}

void kick_player(const AdminRequest& request) {
  if (const Player* player = request.find_connected_player()) {
    disconnect_matching_players(request, phrase::kicked,
                                make_account_predicate(player->get_account_id()));
    request.commit_change({"kick " + player->character.name, request["reason"]},
                          "The player was disconnected.");
  }
}

void mute_player(const AdminRequest& request, std::chrono::seconds duration) {
  request.resolve_account([=](const db::Account& account) {
    request.commit_change(
        {.summary = request["command"] + ' ' + account.name,
         .account_task =
             [=](db::AccountRepository& accounts) { accounts.mute(account.id, duration); }},
        [=](const auto& /*warnings*/) {
          request.get_server().get_sessions().mute_account(account.id, duration);
          request.send_success(duration > 0s ? "The player is muted." : "The player is unmuted.");
        });
  });
}

// Calls `callback` with the ban target that `request` specifies. `AdminChange::summary` is written
// to the recording, so only `AdminChange::detail` may contain a key or an address.
void resolve_ban_target(const AdminRequest& request,
                        const std::function<void(const db::BanTarget&, AdminRequest::AdminChange,
                                                 const std::vector<CryptoKey>&)>& callback) {
  const std::string verb = request["command"];
  if (std::ranges::count(
          std::array{request["player"], request["key"], request["address"], request["login"]},
          "") != 3) {
    request.send_rejection(fmt::format("Name one player, or one --key, or one --address{}.",
                                       verb == "unban" ? ", or one --login" : ""));
  } else if (!request["login"].empty()) {
    callback({.subject = request["login"]}, {verb + " a login id", quote_string(request["login"])},
             {});
  } else if (const auto key = protocol::parse_key(request["key"])) {
    callback({.key = key}, {verb + " a key", request["key"]}, {*key});
  } else if (const auto range = protocol::parse_ip_range(request["address"])) {
    callback({.addresses = range}, {verb + " an address", protocol::format_ip(*range)}, {});
  } else {
    request.resolve_account([=](const db::Account& account) {
      callback({.account = account.id}, {verb + ' ' + account.name}, account.keys);
    });
  }
}

void add_ban(const AdminRequest& request) {
  resolve_ban_target(request, [request](const db::BanTarget& target,
                                        AdminRequest::AdminChange change,
                                        const std::vector<CryptoKey>& keys) {
    change.account_task =
        [target, reason = request["reason"], duration = parse_minutes_argument(request)](
            db::AccountRepository& accounts) { accounts.ban(target, reason, duration); };
    request.commit_change(std::move(change), [=](const auto& /*warnings*/) {
      disconnect_matching_players(request, phrase::banned, [&](const ConnectionInfo& connection) {
        return connection.account == target.account ||
               std::ranges::count(keys, connection.key) > 0 ||
               (target.addresses && target.addresses->contains(connection.address));
      });
      request.send_success("The ban is active.");
    });
  });
}

void remove_ban(const AdminRequest& request) {
  resolve_ban_target(request,
                     [request](const db::BanTarget& target, AdminRequest::AdminChange change,
                               const std::vector<CryptoKey>& /*keys*/) {
                       const auto was_removed = std::make_shared<bool>();
                       change.account_task = [=](db::AccountRepository& accounts) {
                         *was_removed = accounts.unban(target);
                       };
                       request.commit_change(std::move(change), [=](const auto& /*warnings*/) {
                         *was_removed ? request.send_success("The ban is lifted.")
                                      : request.send_rejection("There is no such ban.");
                       });
                     });
}

void list_bans(const AdminRequest& request) {
  request.query_accounts(
      [](db::AccountRepository& accounts) { return accounts.list_bans(); },
      [request](const std::vector<db::Ban>& bans) { request.send_reply(build_ban_report(bans)); });
}

void issue_account_code(const AdminRequest& request, const db::Account& account,
                        const std::string& summary) {
  const std::string code = session::generate_account_code();
  Json::Value response;
  response["code"] = code;
  request.commit_change(
      {.summary = summary,
       .account_task =
           [id = account.id,
            hash = session::hash_account_code(code)](db::AccountRepository& accounts) {
             accounts.set_code(id, db::CodeKind::operator_issued, hash);
           }},
      fmt::format("{} can join once with the code {}, within {} days.", quote_string(account.name),
                  code, db::operator_code_lifetime.count()),
      response);
}

void run_code_command(const AdminRequest& request) {
  request.resolve_account([request](const db::Account& account) {
    issue_account_code(request, account, "code " + account.name);
  });
}

// Adds the "player" argument to the allow list. A new name is reserved with an account code;
// otherwise any client could claim the name.
void add_to_allow_list(const AdminRequest& request) {
  const std::string name = request["player"];
  request.query_accounts(
      [name](db::AccountRepository& accounts) {
        if (is_valid_player_name(name)) {
          accounts.create_account(name);
        }
        const std::optional<db::Account> account = accounts.find_account(name);
        if (account) {
          accounts.set_allowed(account->id, true);
        }
        return account;
      },
      [request](const std::optional<db::Account>& account) {
        if (!account) {
          request.send_rejection(
              "The name is invalid, or is confusable with an existing player's name.");
        } else if (account->keys.empty()) {
          issue_account_code(request, *account, "allow " + account->name);
        } else {
          request.commit_change({"allow " + account->name}, "The player is on the allow list.");
        }
      });
}

void remove_from_allow_list(const AdminRequest& request) {
  request.resolve_account([request](const db::Account& account) {
    request.commit_change(
        {.summary = "disallow " + account.name,
         .account_task = [id = account.id](
                             db::AccountRepository& accounts) { accounts.set_allowed(id, false); }},
        [=](const auto& /*warnings*/) {
          if (request.get_server().get_sessions().get_admission_rules().has_allow_list) {
            disconnect_matching_players(request, phrase::kicked,
                                        make_account_predicate(account.id));
          }
          request.send_success("The player was removed from the allow list.");
        });
  });
}

void revoke_keys(const AdminRequest& request) {
  request.resolve_account(
      [request, key = protocol::parse_key(request["key"])](const db::Account& account) {
        if (key && std::ranges::count(account.keys, *key) == 0) {
          request.send_rejection("That account has no such key.");
          return;
        }
        request.commit_change(
            {"revoke " + account.name,
             request["key"],
             {},
             [=](db::AccountRepository& accounts) { accounts.revoke_keys(account.id, key); }},
            [=](const auto& /*warnings*/) {
              disconnect_matching_players(request, phrase::kicked,
                                          [&](const ConnectionInfo& connection) {
                                            return connection.account == account.id &&
                                                   connection.key == key.value_or(connection.key);
                                          });
              request.send_success(key ? "The key and any codes are revoked."
                                       : "All keys and codes are revoked.");
            });
      });
}

// Returns whether `word` occurs in the text files of `content`, from which it could have been
// copied into a saved string.
bool is_word_in_content(const Content& content, std::string_view word) {
  return std::ranges::any_of(content.sources, [&](const auto& file) {
    const content::FileKind kind = content::get_file_kind(file.first);
    return kind != content::FileKind::image && kind != content::FileKind::sound &&
           find_word(to_string_view(file.second), word) != std::string_view::npos;
  });
}

void report_erasure(const AdminRequest& request, const std::vector<std::string>& errors) {
  request.send_success(fmt::format(
      "The player is erased. Recordings, logs and manual copies still contain the name.{}{}",
      errors.empty() ? "" : "\n", fmt::join(errors, "\n")));
}

// Erases the player that `request` names. Disconnects the player first, so that the final save is
// also erased.
void erase_player(const AdminRequest& request) {
  request.resolve_account([request](const db::Account& account) {
    const Redaction redaction{account.id, account.name,
                              is_word_in_content(request.get_server().get_content(), account.name)};
    disconnect_matching_players(request, phrase::kicked, make_account_predicate(account.id));
    request.commit_change(
        {.summary = fmt::format("erase account {}", std::to_underlying(account.id)),
         .inputs = {ErasePlayer{account.id, account.name, redaction.is_name_in_content}},
         .account_task =
             [=](db::AccountRepository& accounts) {
               accounts.get_eraser().begin_erasure(redaction);
             }},
        [=](const auto& /*warnings*/) {
          disconnect_matching_players(request, phrase::kicked, make_account_predicate(account.id));
          request.get_server().complete_erasure(std::bind_front(report_erasure, request));
        });
  });
}

}  // namespace

std::vector<AdminCommand> make_account_commands() {
  using enum AdminCommand::Effect;
  using Kind = AdminArgument::Kind;
  const AdminArgument player{"player", "The player's name"};
  const AdminArgument optional_player{"[player]", "The player's name"};
  const AdminArgument key{"--key", "A key, instead of a player", Kind::key};
  const AdminArgument address{"--address", "An address or address block, instead of a player",
                              Kind::addresses};
  const AdminArgument reason{"--reason", "The reason that is displayed to the player"};
  const AdminArgument minutes{"--minutes", "The duration; permanent if omitted", Kind::number};
  return {
      {"kick", "Disconnect a player", {player, reason}, kick_player},
      {"mute",
       "Block a player from sending chat",
       {player, minutes},
       [](const AdminRequest& request) {
         mute_player(request, parse_minutes_argument(request).value_or(permanent_mute_duration));
       }},
      {"unmute",
       "Allow a muted player to chat again",
       {player},
       [](const AdminRequest& request) { mute_player(request, 0s); }},
      {"ban",
       "Ban a player and their keys, a key or an address",
       {optional_player, key, address, reason, minutes},
       add_ban},
      {"unban",
       "Lift a ban",
       {optional_player, key, address, {"--login", "The login id of an erased player"}},
       remove_ban},
      {"bans", "List the active bans", {}, list_bans},
      {"allow", "Put a name on the allow list; a new one gets a code", {player}, add_to_allow_list},
      {"disallow", "Remove a name from the allow list", {player}, remove_from_allow_list},
      {"code", "Issue a one-time code that adds a key to an account", {player}, run_code_command},
      {"revoke",
       "Revoke an account's keys and codes",
       {player, {"[key]", "Only this key", Kind::key}},
       revoke_keys,
       destructive},
      {"erase", "Delete a player permanently", {player}, erase_player, destructive}};
}

}  // namespace hearsay::runtime
