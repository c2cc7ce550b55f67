#pragma once

#include <string_view>

#include <json/value.h>

#include "client/play/command_runner.h"
#include "server/model/content.h"

namespace hearsay::playtest {

// Returns the first word of `expectation`. Spaces within quotes or parentheses do not end it.
std::string_view get_expectation_field(std::string_view expectation);

// Checks `expectation`, the text after `expect` such as "items.flour is 2", against `view`, a
// player's view in the bot's JSON format. Script variables and queries are members of `view`, keyed
// by name. A failure gives the actual value or the syntax error.
play::Result check_expectation(std::string_view expectation, const Json::Value& view,
                               const Content& content);

}  // namespace hearsay::playtest
