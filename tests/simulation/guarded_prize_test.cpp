#include <map>

#include <gmock/gmock.h>

#include "server/sim/conversation/conversation.h"
#include "server/sim/step.h"
#include "shared/core/binary_serializer.h"
#include "tests/harness/guard_shapes.h"
#include "tests/harness/seed_range.h"

namespace hearsay::test {
namespace {

using testing::IsEmpty;

constexpr std::array accounts{AccountId{1}, AccountId{2}};
constexpr int initial_coins = 50;

// A harness that runs two players and two NPCs in the simulation without a server, and counts every
// payment.
class PrizeContest {
 public:
  explicit PrizeContest(const GuardedScript& script)
      : content_{script.create_world().load_content()}, world_{sim::create_world(*content_, {})} {
    for (const AccountId account : accounts) {
      apply_input(Join{{.account = account,
                        .name = account == accounts[0] ? "ada" : "ben",
                        .character_state = {.random = {std::to_underlying(account)}},
                        .items = {{"coins", initial_coins}}}});
    }
  }

  // Ends any open conversation of `account`, and starts a conversation with `npc`.
  void start_conversation(AccountId account, const std::string& npc) {
    apply_input(PlayerIntent{account, EndConversation{}});
    apply_input(RunCommand{account, "warp", {npc}});
    advance_time(Ticks{5});
    apply_input(PlayerIntent{account, Press{npc, "Talk"}});
  }

  // Chooses the first enabled option at or after index `option`. Returns false if no conversation
  // is open.
  bool send_response(AccountId account, std::size_t option = 0) {
    const Player& player = world_.players.at(account);
    if (!player.conversation) {
      return false;
    }
    if (player.conversation->resume_tick) {
      advance_time(Ticks{5});
      return true;
    }
    const std::vector<DisplayedLine> options = sim::get_displayed_step(player).options;
    while (!options.empty() && !options[option % options.size()].enabled) {
      ++option;
    }
    apply_input(PlayerIntent{
        account,
        DialogueResponse{player.displayed_step_count,
                         options.empty() ? std::nullopt
                                         : std::optional<std::uint8_t>{option % options.size()}}});
    return true;
  }

  void finish_conversation(AccountId account) {
    for (int step_count = 0; send_response(account); ++step_count) {
      ASSERT_LT(step_count, 200) << "the conversation does not end";
    }
  }

  // Reconnects `account` after a serialization round trip of its character.
  void reconnect(AccountId account) {
    const Bytes encoded_character = binary::encode(world_.players.at(account).character);
    apply_input(Leave{account});
    apply_input(Join{binary::decode<Character>(encoded_character)});
  }

  void reload(const GuardedScript& script) {
    const auto old_content = std::exchange(content_, script.create_world().load_content());
    apply_input(Reload{});
  }

  [[nodiscard]] int get_payment_count(const std::string& item, AccountId account) {
    return payment_counts_[{item, account}];
  }
  [[nodiscard]] int get_prize_count() {
    return get_payment_count("prize", accounts[0]) + get_payment_count("prize", accounts[1]);
  }
  [[nodiscard]] ItemCount get_coins(AccountId account) const {
    return world_.players.at(account).character.items.at("coins");
  }

  std::vector<std::string> failures;

 private:
  void apply_input(const Input& input) {
    Output out;
    sim::step(world_, *content_, {&input, 1}, out);
    for (const RecordChange& change : out.changes) {
      if (const auto* entry = std::get_if<LedgerEntry>(&change.row)) {
        ++payment_counts_[{entry->item, change.owner}];
      }
    }
    std::ranges::copy_if(
        out.warnings, std::back_inserter(failures),
        [](const std::string& warning) { return !warning.contains("so the script restarts"); });
  }

  void advance_time(Ticks duration) {
    for (Ticks tick{}; tick < duration; ++tick) {
      apply_input(Tick{});
    }
  }

  std::shared_ptr<const Content> content_;
  World world_;
  std::map<std::pair<std::string, AccountId>, int> payment_counts_;
};

class GuardedPrize : public testing::TestWithParam<GuardShape> {
 protected:
  // Advances `rival` by `step_count` steps before the winner finishes, then lets `rival` continue.
  // Expects one payment in total.
  static void expect_one_payment(const std::string& flag, AccountId rival, int step_count) {
    SCOPED_TRACE(step_count);
    PrizeContest contest{GuardedScript{GetParam(), flag}};
    contest.start_conversation(rival, "left");
    for (int step = 0; step < step_count; ++step) {
      contest.send_response(rival);
    }
    for (int attempt = 0; attempt < 20 && contest.get_prize_count() == 0; ++attempt) {
      contest.start_conversation(accounts[0], "right");
      contest.finish_conversation(accounts[0]);
    }

    contest.finish_conversation(rival);
    contest.start_conversation(rival, "left");
    contest.finish_conversation(rival);

    EXPECT_EQ(contest.get_prize_count(), 1);
    EXPECT_THAT(contest.failures, IsEmpty());
  }
};

TEST_P(GuardedPrize, IsPaidToOneOfTwoPlayers) {
  for (int step_count = 0; step_count < 4; ++step_count) {
    expect_one_payment("$world_taken", accounts[1], step_count);
  }
}

TEST_P(GuardedPrize, IsPaidOnceToOnePlayerAtTwoNpcs) {
  for (int step_count = 0; step_count < 4; ++step_count) {
    expect_one_payment("$taken", accounts[0], step_count);
  }
}

INSTANTIATE_TEST_SUITE_P(Shapes, GuardedPrize, testing::ValuesIn(get_guard_shapes()),
                         [](const auto& test) { return std::string{test.param.name}; });

void play_randomly(PrizeContest& contest, GuardedScript& script, Random& random) {
  for (int action = 0; action < 30; ++action) {
    const AccountId account = accounts.at(random.generate_below(accounts.size()));
    const int kind = random.generate_below(10);
    if (kind < 2) {
      script.apply_random_edit(random);
      script.apply_random_edit(random);
      contest.reload(script);
    } else if (kind == 2) {
      contest.reconnect(account);
    } else if (kind < 6 || !contest.send_response(account, random.generate_below(4) / 3)) {
      contest.start_conversation(account, random.generate_below(2) == 0 ? "left" : "right");
    }
  }

  for (int round = 0; round < 2; ++round) {
    for (const AccountId account : accounts) {
      for (const char* npc : {"left", "right"}) {
        contest.start_conversation(account, npc);
        contest.finish_conversation(account);
      }
    }
  }
}

TEST(GuardedPrizeWithRandomEdits, IsNeverPaidTwiceAndNeverLost) {
  const auto [first, last] = get_seed_range();
  for (int seed = first; seed <= last; ++seed) {
    Random random{static_cast<std::uint64_t>(seed)};
    const GuardShape& shape = get_guard_shapes()[seed % get_guard_shapes().size()];
    const bool is_shared = random.generate_below(2) == 0;
    GuardedScript script{shape, is_shared ? "$world_taken" : "$taken"};
    PrizeContest contest{script};

    play_randomly(contest, script, random);

    SCOPED_TRACE("HEARSAY_SEEDS=" + std::to_string(seed) + '\n' + script.get_source());
    ASSERT_THAT(contest.failures, IsEmpty());
    for (const AccountId account : accounts) {
      const int own_count = contest.get_payment_count("prize", account);
      const int count = is_shared ? contest.get_prize_count() : own_count;
      ASSERT_THAT(count, testing::AnyOf(1, shape.is_deterministic ? 1 : 0));
      ASSERT_LE(contest.get_payment_count("token", account), 1);
      ASSERT_EQ(contest.get_coins(account),
                initial_coins - (shape.source.contains("<<take") ? own_count : 0));
    }
  }
}

}  // namespace
}  // namespace hearsay::test
