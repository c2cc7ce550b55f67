#pragma once

// A script query is a field of an `expect` line that the server evaluates as a script expression.

#include <expected>
#include <string>
#include <string_view>

#include <json/value.h>

#include "server/model/content.h"
#include "server/model/world.h"

namespace hearsay::playtest {

// Returns whether `field` is `[ENTITY/]FUNCTION(ARGUMENTS)`, `ENTITY/[SCRIPT/]VARIABLE` or a smart
// variable.
bool is_script_query(std::string_view field, const Content& content);

// Returns the value of `field` for `player`, or for the world if `player` is empty. Returns an
// error for an unknown name, and JSON null for an unset variable.
std::expected<Json::Value, std::string> evaluate_script_query(std::string_view field,
                                                              const World& world,
                                                              const Content& content,
                                                              const std::string& player);

}  // namespace hearsay::playtest
