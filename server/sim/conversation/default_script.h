#pragma once

#include <string_view>

namespace hearsay::sim {

// The name of the script for NPCs that specify no script. This script restarts from its first
// statement in every conversation, and each script that it calls keeps a separate cursor.
inline constexpr std::string_view default_script_name = "HearsayStandardTalk";

inline constexpr std::string_view default_script_source = R"(title: HearsayStandardTalk
---
<<if verb() == "Trade" and setting("trade") != "">>
    <<open_barter {setting("trade")}>>
    <<stop>>
<<endif>>
<<if quest(own_quest()) == "ready">>
    <<play_lines {lines_for("turn_in")}>>
    <<if quest(own_quest()) == "ready">>
        <<turn_in {own_quest()}>>
    <<endif>>
<<elseif quest(own_quest()) == "active">>
    <<play_lines {lines_for("in_progress")}>>
<<else>>
    <<play_lines {lines_for("")}>>
    <<if quest(own_quest()) == "available">>
        <<offer_quest {own_quest()}>>
        <<if was_accepted()>>
            <<play_lines {lines_for("accepted")}>>
        <<else>>
            <<play_lines {lines_for("declined")}>>
        <<endif>>
    <<endif>>
<<endif>>
<<if setting("recruit_after") == "" or times_done(setting("recruit_after")) > 0>>
    <<recruit {setting("recruit")}>>
<<endif>>
<<open_shop {setting("shop")}>>
===
)";

}  // namespace hearsay::sim
