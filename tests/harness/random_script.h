#pragma once

#include <string>
#include <vector>

#include "shared/core/random.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {

enum class Language : std::uint8_t { json, yarn };

// A randomly generated and randomly edited script for the NPC Mara. Every conversation terminates.
// Each reward is one unit of a unique item, guarded by a common pattern such as `<<once>>` or a
// flag.
class RandomScript {
 public:
  RandomScript(Language language, std::uint64_t seed);

  // Inserts, removes or rewrites one random line.
  void apply_random_edit();

  [[nodiscard]] TestWorld create_world() const;
  [[nodiscard]] std::string get_source() const;

  struct Reward {
    std::string item;
    bool is_unconditional = false;  // True if every conversation reaches this reward.
  };
  [[nodiscard]] const std::vector<Reward>& get_rewards() const { return rewards_; }

 private:
  struct SourceLine {
    std::string prefix;
    std::string editable_text;  // Empty if the line is never edited.
    std::string suffix;
    bool is_removable = false;
  };

  std::string generate_line_text();
  std::string add_reward(bool is_unconditional);
  void add_fixed_line(const std::string& text) { source_lines_.push_back({text}); }
  void add_lines(const std::string& indent);
  void add_block(const std::string& indent, int depth, bool is_unconditional);
  void add_statement(const std::string& indent, int depth, bool is_unconditional);
  void add_yarn_reward(const std::string& indent, bool is_unconditional);
  void add_state(int state_index, int state_count);

  Language language_;
  Random random_;
  std::vector<SourceLine> source_lines_;
  std::vector<Reward> rewards_;
  int unique_line_count_ = 0;
};

}  // namespace hearsay::test
