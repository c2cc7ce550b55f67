#include "server/sim/carrying/objects.h"

#include <map>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "server/recording/replay/replay.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

// Returns a world in which all objects are close together, to maximize contention between players.
TestWorld create_contention_world() {
  return TestWorld{10}
      .add_settings(R"(
          [rules]
          idle_time = 3
          [object.day]
          parts = ["dawn", "dusk"]
          [object.dawn]
          parts = ["spark", "spark"]
          [object.dusk]
          [object.spark])")
      .add_object("object", "day", {5, 6}, {{"is", "day"}})
      .add_object("object", "spark", {4, 4}, {{"is", "spark"}, {"reset", "7"}})
      .add_object("slot", "shrine", {7, 5}, {{"holds", "day"}, {"home", "true"}, {"reset", "20"}})
      .add_object("slot", "shelf", {3, 7}, {{"holds", "dawn"}})
      .add_object("slot", "altar", {6, 2}, {{"accepts", "spark, dusk"}})
      .add_area("puzzle", "corner", {4, 5.5}, {2, 1}, {{"reset", "15"}})
      .add_area("warp", "stairs", {0, 0}, {2, 2}, {{"to", "landing"}})
      .select_map("cellar")
      .add_object("marker", "landing", {5, 5})
      .add_object("slot", "niche", {5, 7})
      .add_area("warp", "ladder", {0, 0}, {10, 3}, {{"to", "gate"}});
}

class ObjectContention : public testing::TestWithParam<std::uint64_t> {
 protected:
  ObjectContention() {
    for (std::size_t index = 0; index < players.size(); ++index) {
      connect_player(index);
    }
  }

  void connect_player(std::size_t index) {
    players[index] = &server.add_player(fmt::format("player{}", index));
    players[index]->client.movement_input_callback = [this, index](Point /*position*/) {
      return headings[index];
    };
  }

  void perform_random_action() {
    const std::size_t index = random.generate_below(players.size());
    const int roll = random.generate_below(1000);
    client::WorldConnection* connection = players[index]->client.get_connection();
    if (roll < 2) {
      server.restart_server();
    } else if (roll < 4) {
      server.InProcessServer::reload(content);
    } else if (roll < 10) {
      server.remove_player(*players[index]);
      connect_player(index);
    } else if (roll < 30) {
      server.get_writer().is_stalled = roll < 14;
    } else if (roll < 300) {
      headings[index] =
          roll < 100
              ? std::nullopt
              : std::optional{rotate_heading(Heading::east, random.generate_below(heading_count))};
    } else if (connection != nullptr && roll < 350) {
      connection->get_request_sender().send_carried_object_action(
          roll < 320 ? CarriedObjectAction::Operation::drop
                     : CarriedObjectAction::Operation::split);
    } else if (connection != nullptr && connection->get_view().prompt) {
      ++verb_counts[connection->get_view().prompt->verbs.front()];
      connection->press_button(client::Button::a);
    }
  }

  // Returns the number of occurrences of each object in the runtime carrier, slot and registry
  // indexes. The saved records are not read.
  [[nodiscard]] std::map<EntityId, int> count_object_occurrences() const {
    std::map<EntityId, int> counts;
    for (const auto& [account, player] : server.get_world().players) {
      counts[player.carried_object.value_or(content->entities.get_next_id())] += 1;
    }
    for (const auto& [slot, object] : server.get_world().slot_contents) {
      ++counts[object];
    }
    for (const auto& registry : server.get_world().usable_entity_grids) {
      registry.for_each_near({}, 100 * metre, [&](EntityId id) { ++counts[id]; });
    }
    return counts;
  }

  // Expects each indivisible part to exist exactly once: as a standalone object, or inside one
  // composite object.
  void expect_each_part_once() {
    std::map<EntityId, int> counts = count_object_occurrences();
    for (EntityId id{}; content->entities.has_id(id); id = increment_id(id)) {
      const auto& carryable = content->entities[id].carryable;
      int copy_count = 0;
      for (std::optional ancestor = id; carryable && ancestor;
           ancestor = content->entities[*ancestor].carryable->parent_object) {
        copy_count += counts[*ancestor];
      }
      split_count += carryable && carryable->parent_object ? counts[id] : 0;
      ASSERT_TRUE(!carryable || !carryable->parts.empty() || copy_count == 1)
          << content->entities[id].name << ": " << copy_count;
    }
  }

  TemporaryDirectory temporary_directory;
  std::shared_ptr<const Content> content = create_contention_world().load_content();
  TestServer server{content,
                    {.latency = 30ms, .loss_percent = 2, .seed = GetParam()},
                    {.recording_directory = temporary_directory / "recordings"}};
  Random random{GetParam()};
  std::array<TestServer::InProcessClient*, 8> players{};
  std::array<std::optional<Heading>, 8> headings;
  std::map<std::string, int> verb_counts;
  int split_count = 0;
};

TEST_P(ObjectContention, PickingUpSwappingSplittingLeavingAndCrashingNeverLoseOrDuplicateAnObject) {
  for (int batch = 0; batch < 6000 && !HasFailure(); ++batch) {
    perform_random_action();
    server.advance_one_batch();
    expect_each_part_once();
  }

  EXPECT_GT(split_count, 0);
  for (const char* verb : {"Pick up", "Place", "Take", "Swap"}) {
    EXPECT_GT(verb_counts[verb], 0) << verb;
  }

  server.get_writer().is_stalled = false;
  server.stop_server();
  for (const auto& file : list_files(temporary_directory / "recordings", ".rec")) {
    recording::Reader reader{file};
    EXPECT_EQ(recording::replay_recording(reader, *content, {}).mismatch, std::nullopt);
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, ObjectContention, testing::Range<std::uint64_t>(1, 7));

}  // namespace
}  // namespace hearsay::test
