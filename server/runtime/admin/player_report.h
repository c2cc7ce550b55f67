#pragma once

// Builds the admin responses about players. Every response except the export has a text version in
// its "result" member.

#include <span>

#include <json/value.h>

#include "db/reports/player_export.h"
#include "server/runtime/loop/server.h"

namespace hearsay::runtime {

Json::Value build_player_list_report(Server& server);
Json::Value build_player_report(const Server& server, const db::Account& account,
                                const Character& character);
Json::Value build_ban_report(std::span<const db::Ban> bans);
Json::Value export_player_json(const db::PlayerExport& player_export);

}  // namespace hearsay::runtime
