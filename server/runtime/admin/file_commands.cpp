// The admin commands that act on the data directory's files, and need no running server.

#include <chrono>
#include <filesystem>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "db/reports/ledger_report.h"
#include "db/sqlite/backup.h"
#include "server/runtime/admin/commands.h"
#include "server/runtime/admin/player_report.h"
#include "server/runtime/data_directory.h"
#include "shared/core/files.h"
#include "shared/core/strings.h"

namespace hearsay::runtime {
namespace {

Json::Value back_up_database(const std::filesystem::path& data_path, const Json::Value& arguments) {
  db::create_backup(make_database_path(data_path), arguments["file"].asString());
  Json::Value reply;
  reply["result"] = "The backup was made.";
  return reply;
}

Json::Value restore_database(const std::filesystem::path& data_path, const Json::Value& arguments) {
  create_private_directory(data_path);
  const DataDirectory data_directory{data_path};
  data_directory.acquire_lock();

  const std::string old_database_path =
      fmt::format("{}.before-{}", data_directory.get_database_path().string(),
                  db::format_timestamp(std::chrono::system_clock::now()));
  const std::string carry_over_summary = db::restore_backup(
      arguments["file"].asString(), data_directory.get_database_path(), old_database_path);
  Json::Value reply;
  reply["result"] = "The backup is valid, and was restored. " + carry_over_summary +
                    (std::filesystem::exists(old_database_path)
                         ? " The old database is now " + old_database_path + '.'
                         : "");
  return reply;
}

Json::Value read_ledger_rows(const std::filesystem::path& data_path, const Json::Value& arguments) {
  Json::Value rows{Json::arrayValue};
  for (const db::LedgerLine& line :
       db::read_ledger(make_database_path(data_path), arguments["player"].asString(),
                       arguments["item"].asString())) {
    Json::Value& row = rows.append({});
    row["time"] = line.time;
    row["item"] = line.item;
    row["change"] = line.delta;
    row["balance"] = line.balance;
    row["cause"] = line.reason.action;
    row["other"] = line.reason.counterparty;
    if (line.entry_count > 1) {
      row["entries"] = line.entry_count;
    }
  }
  return rows;
}

std::string format_ledger_text(const Json::Value& rows) {
  std::string text;
  for (const Json::Value& row : rows) {
    const std::string counterparty = row["other"].asString();
    text += fmt::format(
        "{}  {:+} {}, leaving {}: {} {}{}\n", row["time"].asString(), row["change"].asInt64(),
        row["item"].asString(), row["balance"].asInt(), row["cause"].asString(),
        counterparty.empty() ? "" : quote_string(counterparty),
        row.isMember("entries") ? fmt::format(" (the sum of {})", row["entries"].asInt64()) : "");
  }
  return text;
}

Json::Value export_player_data(const std::filesystem::path& data_path,
                               const Json::Value& arguments) {
  Json::Value reply = export_player_json(
      db::read_player_export(make_database_path(data_path), arguments["player"].asString()));
  reply["ledger"] = read_ledger_rows(data_path, arguments);
  return reply;
}

std::string format_indented_json(const Json::Value& reply) {
  return reply.toStyledString();
}

}  // namespace

std::vector<AdminCommand> make_file_commands() {
  using enum AdminCommand::Effect;
  const AdminArgument player{"player", "The player's name"};
  return {{"backup",
           "Copy the database; the server need not be running",
           {{"file", "The backup file to write"}},
           back_up_database},
          {"restore",
           "Check a backup and replace the database with it; the server must be stopped",
           {{"file", "The backup file to read"}},
           restore_database,
           destructive},
          {"ledger",
           "List a player's gains and losses; the server need not be running",
           {player, {"[item]", "Only of this item"}},
           read_ledger_rows,
           ordinary,
           format_ledger_text},
          {"export",
           "Print all that is stored about a player; the server need not be running",
           {player},
           export_player_data,
           ordinary,
           format_indented_json}};
}

}  // namespace hearsay::runtime
