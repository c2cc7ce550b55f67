#include "tests/harness/guard_shapes.h"

#include <array>
#include <ranges>
#include <regex>

#include <fmt/core.h>

namespace hearsay::test {
namespace {

constexpr auto guard_shapes = std::to_array<GuardShape>({
    {"EnclosingIf", R"(<<if not FLAG>>
~One.
~Two.
PAY
<<endif>>
~Bye.)"},
    {"ElseArm", R"(<<if FLAG>>
~Gone.
<<else>>
~One.
PAY
<<endif>>)"},
    {"ElseIfChain", R"(<<if day() > 9>>
~Late.
<<elseif FLAG>>
~Gone.
<<elseif true>>
~One.
PAY
<<endif>>)"},
    {"Option", R"(~One is left.
-> Take it. <<if not FLAG>>
    ~Yours.
    PAY
-> No.)"},
    {"OptionWithSiblingThatStops", R"(~Well?
-> Take it. <<if not FLAG>>
-> No.
    <<stop>>

~Yours.
PAY)"},
    {"SkippedOption", R"(-> Oh. <<if FLAG>>
    <<stop>>

~Yours.
PAY)"},
    {"EarlyStop", R"(<<if FLAG>>
~Gone.
<<stop>>
<<endif>>
~Yours.
PAY)"},
    {"EarlyReturn", R"(<<detour Inner>>
~Bye.
===
title: Inner
---
<<if FLAG>>
<<return>>
<<endif>>
~Yours.
PAY)"},
    {"JumpIn", R"(<<if not FLAG>>
<<jump Give>>
<<endif>>
~Gone.
===
title: Give
---
~Yours.
PAY)"},
    {"JumpAway", R"(<<if FLAG>>
<<jump Gone>>
<<endif>>
~Yours.
PAY
===
title: Gone
---
~Gone.)"},
    {"ComputedJump", R"(<<jump {"Is" + string(FLAG)}>>
===
title: IsTrue
---
~Gone.
===
title: IsFalse
---
~Yours.
PAY)"},
    {"Detour", R"(<<if not FLAG>>
<<detour Chat>>
~Yours.
PAY
<<endif>>
===
title: Chat
---
~Hm.)"},
    {"StopInDetour", R"(<<detour Check>>
~Yours.
PAY
===
title: Check
---
<<if FLAG>>
~Gone.
<<stop>>
<<endif>>)"},
    {"DetourThatStops", R"(<<if FLAG>>
<<detour Gone>>
<<endif>>
~Yours.
PAY
===
title: Gone
---
~Gone.
<<stop>>)"},
    {"Hub", R"(~Well?
-> Take it. <<if not FLAG>>
    <<jump Give>>
-> Bye.
===
title: Give
---
~Yours.
PAY
<<jump Prize>>)"},
    {"NestedCall", R"(<<if not FLAG>>
<<play_lines Give>>
<<endif>>
===
title: Give
---
~Yours.
PAY)"},
    {"AfterNestedCall", R"(<<if not FLAG>>
<<play_lines Chat>>
PAY
<<endif>>
===
title: Chat
---
~Hm.)"},
    {"Wait", R"(<<if FLAG>>
<<stop>>
<<endif>>
<<wait 0.2>>
PAY)"},
    {"LineGroup", R"(=> Yours. <<if not FLAG>>
    ~Really.
    PAY
=> Gone. <<if FLAG>>)"},
    {"NodeGroup", R"(<<jump Group>>
===
title: Group
when: not FLAG
---
~Yours.
PAY
===
title: Group
when: FLAG
---
~Gone.)"},
    {"NodeGroupFallback", R"(<<jump Group>>
===
title: Group
when: FLAG
---
~Gone.
===
title: Group
when: always
---
~Yours.
PAY)"},
    {"SmartVariable", R"(<<declare $is_free = not FLAG>>
<<if $is_free>>
~Yours.
PAY
<<endif>>)"},
    {"CopiedVariable", R"(<<declare $may_win = false>>
<<set $may_win to not FLAG>>
~Let me see.
<<if $may_win>>
~Yours.
PAY
<<endif>>)"},
    {"DerivedFlag", R"(<<declare $may_win = false>>
<<set $may_win to false>>
<<if not FLAG>>
<<set $may_win to true>>
<<endif>>
~Let me see.
<<if $may_win>>
PAY
<<endif>>)"},
    {"WithDice", R"(<<if dice(4) > 1 and not FLAG>>
~Yours.
PAY
<<endif>>)",
     false},
    {"OptionWithDice", R"(~Well?
-> Take it. <<if not FLAG and dice(4) > 1>>
    ~Yours.
    PAY
-> No.)",
     false},
    {"ClaimedFirst", R"(<<if not FLAG>>
<<set FLAG to true>>
~Yours.
<<give prize AMOUNT>>
<<endif>>)"},
    {"AfterAFee", R"(<<if has("coins", 1) and not FLAG>>
<<take coins 1>>
~Yours.
PAY
<<endif>>)"},
    {"AfterAGift", R"(<<if not FLAG>>
<<once>>
<<give token AMOUNT>>
<<endonce>>
~Yours.
PAY
<<endif>>)"},
    {"InsideOnce", R"(<<once>>
~Hello.
<<give token AMOUNT>>
<<if not FLAG>>
~Yours.
PAY
<<endif>>
<<endonce>>)"},
    {"DialogLine", R"({"entry": [
"[not FLAG]Yours. PAY @entry !end",
~Gone.
"@entry !end"]})"},
    {"DialogOption", R"({"entry": [
~One is left.
"►[not FLAG]Take it. @give", "►No. @entry !end"], "give": [
~Yours.
"PAY @entry !end"]})"},
    {"DialogOptionAcrossTalks", R"({"entry": [
"►[not FLAG]Take it. @give !end", "►No. @entry !end"], "give": [
~Yours.
"PAY @entry !end"]})"},
    {"DialogOptionWithNoJump", R"({"entry": [
"►[not FLAG]Take it.", "►No. @entry !end",
~Yours.
"PAY @entry !end"]})"},
    {"DialogEarlyEnd", R"({"entry": [
"[FLAG]Gone. @entry !end",
~Yours.
"PAY @entry !end"]})"},
    {"DialogSilentJump", R"({"entry": [
"[not FLAG]@give", "Gone. @entry !end"], "give": [
~Yours.
"PAY @entry !end"]})"},
    {"DialogLineBeforeOptions", R"({"entry": [
"Hello.", "[FLAG]@gone", "►Take it. PAY @entry !end"], "gone": ["Gone. @entry !end"]})"},
});

std::string replace_all(std::string text, std::string_view placeholder,
                        std::string_view replacement) {
  for (std::size_t index = text.find(placeholder); index != std::string::npos;
       index = text.find(placeholder, index + replacement.size())) {
    text.replace(index, placeholder.size(), replacement);
  }
  return text;
}

}  // namespace

std::span<const GuardShape> get_guard_shapes() {
  return guard_shapes;
}

GuardedScript::GuardedScript(const GuardShape& shape, std::string flag) : flag_{std::move(flag)} {
  for (const auto line : std::views::split(shape.source, '\n')) {
    lines_.emplace_back(line.begin(), line.end());
  }
}

void GuardedScript::apply_random_edit(Random& random) {
  const auto line = lines_.begin() + random.generate_below(std::ssize(lines_));
  const int edit_kind = random.generate_below(4);
  if (edit_kind == 0 || !line->contains('~')) {
    amount_ = 1 + random.generate_below(9);
  } else if (edit_kind == 1) {
    lines_.insert(line, std::string{*line});
  } else if (edit_kind == 2 && line != lines_.begin() && std::prev(line)->contains('~')) {
    lines_.erase(line);
  } else {
    line->resize(line->find('~') + 1);
    *line += fmt::format("Line {}.", static_cast<char>('a' + random.generate_below(6)));
  }
}

std::string GuardedScript::get_source() const {
  const bool is_dialog = lines_.front().starts_with('{');
  std::string source = is_dialog ? "" : "title: Prize\n---\n<<declare FLAG = false>>\n";
  for (const std::string& line : lines_) {
    source += is_dialog && line.starts_with('~') ? fmt::format("\"{}\",\n", line) : line + '\n';
  }
  source += is_dialog ? "" : "===\n";

  source = replace_all(
      source, "PAY",
      is_dialog ? "!set FLAG !give prize AMOUNT" : "<<set FLAG to true>><<give prize AMOUNT>>");
  source = replace_all(source, "AMOUNT", std::to_string(amount_));
  return replace_all(replace_all(source, "FLAG", flag_), "~", "");
}

TestWorld GuardedScript::create_world() const {
  return TestWorld{}
      .add_settings("rules.saliency = 'best'\nitem.prize = {}\nitem.token = {}")
      .add_object("npc", "left", {6, 5}, {{"dialogue", "Prize"}})
      .add_object("npc", "right", {15, 5}, {{"dialogue", "Prize"}})
      .add_file(lines_.front().starts_with('{') ? "Prize.dialog.json" : "prize.yarn", get_source());
}

}  // namespace hearsay::test
