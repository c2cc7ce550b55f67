#include "tests/harness/random_script.h"

#include <fmt/core.h>

namespace hearsay::test {

RandomScript::RandomScript(Language language, std::uint64_t seed)
    : language_{language}, random_{seed} {
  if (language == Language::json) {
    constexpr int state_count = 4;
    add_fixed_line("{");
    for (int state_index = 0; state_index < state_count; ++state_index) {
      add_state(state_index, state_count);
    }
    add_fixed_line(R"("last": ["Goodbye. @entry !end"]})");
    return;
  }

  add_fixed_line("<<declare $count = 0>>");
  source_lines_.push_back({"", generate_line_text()});
  add_block("", 0, true);
  add_fixed_line("===\ntitle: aside\nwhen: always\n---");
  add_block("", 2, false);
  add_fixed_line("===\ntitle: aside\nwhen: once\n---");
  add_lines("");
  add_fixed_line(fmt::format("<<give {} 1>>", add_reward(false)));
}

void RandomScript::apply_random_edit() {
  std::size_t index = 0;
  do {
    index = random_.generate_below(source_lines_.size());
  } while (source_lines_[index].editable_text.empty());

  const int edit_kind = source_lines_[index].is_removable ? random_.generate_below(3) : 0;
  if (edit_kind == 1) {
    source_lines_.erase(source_lines_.begin() + static_cast<std::ptrdiff_t>(index));
    return;
  }
  if (edit_kind == 2) {
    source_lines_.insert(source_lines_.begin() + static_cast<std::ptrdiff_t>(index),
                         SourceLine{source_lines_[index]});
    index += random_.generate_below(2);
  }
  source_lines_[index].editable_text = generate_line_text();
}

TestWorld RandomScript::create_world() const {
  TestWorld world = language_ == Language::json ? create_world_with_mara(get_source())
                                                : create_world_with_yarn(get_source());
  for (const Reward& reward : rewards_) {
    world.add_settings(fmt::format("[item.{}]", reward.item));
  }
  return world;
}

std::string RandomScript::get_source() const {
  std::string source;
  for (const SourceLine& line : source_lines_) {
    source += line.prefix + line.editable_text + line.suffix + '\n';
  }
  return source;
}

// Returns the text for a new line. A third of the lines have identical text, because duplicate
// lines are the hardest to match after an edit.
std::string RandomScript::generate_line_text() {
  return random_.generate_below(3) == 0 ? "Hm." : fmt::format("Line {}.", ++unique_line_count_);
}

std::string RandomScript::add_reward(bool is_unconditional) {
  return rewards_.emplace_back(Reward{fmt::format("prize{}", rewards_.size()), is_unconditional})
      .item;
}

void RandomScript::add_lines(const std::string& indent) {
  const bool is_json = language_ == Language::json;
  for (int remaining_count = random_.generate_below(3); remaining_count > 0; --remaining_count) {
    source_lines_.push_back(
        {is_json ? "\"" : indent, generate_line_text(), is_json ? "\"," : "", true});
  }
}

void RandomScript::add_block(const std::string& indent, int depth, bool is_unconditional) {
  for (int remaining_count = depth == 0 ? 6 : random_.generate_below(3); remaining_count > 0;
       --remaining_count) {
    add_lines(indent);
    add_statement(indent, depth, is_unconditional);
  }
  add_lines(indent);
}

void RandomScript::add_statement(const std::string& indent, int depth, bool is_unconditional) {
  const std::string inner_indent = indent + "  ";
  switch (random_.generate_below(depth < 2 ? 8 : 4)) {
    case 0:
      add_fixed_line(indent + "<<set $count += dice(3)>>");
      break;
    case 1:
      source_lines_.push_back({indent, generate_line_text(), " {$count} {dice(100)}"});
      break;
    case 2:
    case 3:
      add_yarn_reward(indent, is_unconditional);
      break;
    case 4:
      add_fixed_line(indent + "<<detour aside>>");
      break;
    case 5:
      add_fixed_line(indent + (random_.generate_below(2) == 0 ? "<<if $count % 2 == 0>>"
                                                              : "<<if dice(2) == 1>>"));
      add_block(inner_indent, depth + 1, false);
      add_fixed_line(indent + "<<else>>");
      add_block(inner_indent, depth + 1, false);
      add_fixed_line(indent + "<<endif>>");
      break;
    default:
      const std::string arrow = random_.generate_below(2) == 0 ? "-> " : "=> ";
      source_lines_.push_back({indent + arrow, generate_line_text(), " <<once>>"});
      add_fixed_line(fmt::format("{}<<give {} 1>>", inner_indent, add_reward(false)));
      for (const char* condition : {" <<if dice(2) == 1>>", ""}) {
        source_lines_.push_back({indent + arrow, generate_line_text(), condition});
        add_block(inner_indent, depth + 1, false);
      }
      add_fixed_line("");
  }
}

void RandomScript::add_yarn_reward(const std::string& indent, bool is_unconditional) {
  const std::string item = add_reward(is_unconditional);
  const bool has_variable = random_.generate_below(2) == 0;

  add_fixed_line(indent + (has_variable ? fmt::format("<<if not ${}>>", item) : "<<once>>"));
  add_lines(indent);
  add_fixed_line(fmt::format("{}<<give {} 1>>", indent, item));
  add_lines(indent);
  add_fixed_line(
      indent + (has_variable ? fmt::format("<<set ${} to true>><<endif>>", item) : "<<endonce>>"));
}

void RandomScript::add_state(int state_index, int state_count) {
  const std::string next_state =
      state_index + 1 == state_count ? "last" : fmt::format("state{}", state_index + 1);
  add_fixed_line(state_index == 0 ? R"("entry": [)" : fmt::format(R"("state{}": [)", state_index));

  add_lines("");
  const std::string item = add_reward(true);
  source_lines_.push_back({fmt::format(R"("[not ${}])", item), generate_line_text(),
                           fmt::format(R"( !give {0} 1 !set ${0}",)", item)});
  add_lines("");
  source_lines_.push_back({R"("[dice(2)=1])", generate_line_text(), R"( !set met",)"});
  for (const char* option_prefix : {R"("►[dice(2)=1])", R"("►[met])", R"("►)"}) {
    source_lines_.push_back(
        {option_prefix, generate_line_text(),
         random_.generate_below(2) == 0 ? R"(",)" : fmt::format(R"( @{}",)", next_state)});
  }
  add_lines("");
  add_fixed_line(fmt::format(R"("@{}"],)", next_state));
}

}  // namespace hearsay::test
