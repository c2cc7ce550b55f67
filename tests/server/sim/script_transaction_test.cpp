#include "server/sim/scripting/script_transaction.h"

#include <memory>
#include <stdexcept>
#include <tuple>

#include <gmock/gmock.h>

#include "server/sim/commerce/items.h"
#include "server/sim/step.h"
#include "shared/core/check.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

class ScriptTransactions : public testing::Test {
 protected:
  ScriptTransactions() { player.character.items["coins"] = 5; }

  // Modifies an existing row, inserts a row, emits a player event and defers a ledger entry.
  void make_changes(sim::ScriptTransaction& transaction) {
    ASSERT_TRUE(sim::exchange_items(transaction, player, {}, {{"coins", 2}}, {"test"}));
    transaction.set_variable("$world_open", true);
  }

  void expect_no_changes() const {
    EXPECT_EQ(sim::get_item_count(player, "coins"), 5);
    EXPECT_THAT(world.saved_world.variables, IsEmpty());
    EXPECT_THAT(output.changes, IsEmpty());
  }

  std::shared_ptr<const Content> content = TestWorld{}.load_content();
  World world = sim::create_world(*content, {});
  Output output;
  sim::StepContext context{world, *content, output};
  Player player{{AccountId{1}, "ada"}};
};

TEST_F(ScriptTransactions, DestructorRollsBackUncommittedChanges) {
  context.send_event(player, Cue{"earlier"});
  {
    sim::ScriptTransaction transaction{context, player, sim::no_conversation};
    make_changes(transaction);
  }

  expect_no_changes();
  EXPECT_THAT(output.player_events, SizeIs(1));
}

TEST_F(ScriptTransactions, AnExceptionRollsBackUncommittedChanges) {
  const auto throw_after_changes = [&](sim::ScriptTransaction& transaction) -> sim::ScriptStatus {
    make_changes(transaction);
    throw std::runtime_error{"failure"};
  };

  EXPECT_THROW(std::ignore = sim::run_transaction(context, player, throw_after_changes),
               std::runtime_error);

  expect_no_changes();
  EXPECT_THAT(output.player_events, IsEmpty());
}

TEST_F(ScriptTransactions, DestructorKeepsCommittedChanges) {
  {
    sim::ScriptTransaction transaction{context, player, sim::no_conversation};
    make_changes(transaction);
    transaction.commit();
  }

  EXPECT_EQ(sim::get_item_count(player, "coins"), 7);
  EXPECT_THAT(world.saved_world.variables, SizeIs(1));
  EXPECT_THAT(output.changes, SizeIs(3));
  EXPECT_THAT(output.player_events, SizeIs(1));
}

TEST_F(ScriptTransactions, DestructorKeepsEventsSentAfterAnExplicitRollback) {
  {
    sim::ScriptTransaction transaction{context, player, sim::no_conversation};
    make_changes(transaction);
    transaction.rollback();
    context.send_event(player, Cue{"later"});
  }

  expect_no_changes();
  EXPECT_THAT(output.player_events, SizeIs(1));
}

TEST_F(ScriptTransactions, UseAfterCommitFailsACheck) {
  sim::ScriptTransaction transaction{context, player, sim::no_conversation};
  transaction.commit();

  EXPECT_THROW(transaction.set_variable("$world_open", true), InternalError);
  EXPECT_THROW(transaction.defer_effect([] {}), InternalError);
  EXPECT_THROW(transaction.commit(), InternalError);
  EXPECT_THROW(transaction.rollback(), InternalError);
}

}  // namespace
}  // namespace hearsay::test
