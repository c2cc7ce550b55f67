#include "tests/benchmarks/check.h"

#include <utility>

#include <fmt/core.h>

#include "db/sqlite/store.h"
#include "protocol/crypto/crypto.h"
#include "server/script/program/statement_lookup.h"
#include "shared/core/clock.h"
#include "tests/benchmarks/timing.h"
#include "tests/harness/process.h"
#include "tests/harness/test_world.h"

namespace hearsay::bench {
namespace {

constexpr int lines_per_node = 10;
constexpr int nodes_per_npc = 10;
// The number of script cursors, and of variables, generated per saved player.
constexpr int records_per_kind = 3;

std::string generate_yarn_script(int npc_index) {
  std::string yarn;
  for (int node_index = 0; node_index < nodes_per_npc; ++node_index) {
    yarn += fmt::format(R"(title: npc{0}_{1}
---
Mara: Good morning. This is tale {1} of neighbour {0}, and it is a long one.
Player: I have heard {{$heard{0}}} of them so far, in the house of {0} on day {1}.
<<set $heard{0} += 1>>
<<if $heard{0} > 3 and has("coins", 1)>>
    Mara: Then you know how the miller {0} lost hat number {1}.
<<else>>
    Mara: Then sit down, neighbour {0}, on stool number {1}.
<<endif>>
=> Mara: It was raining on {0} for {1} days.
=> Mara: It was snowing on {0} for {1} days.
-> Go on about {0} and {1}.
    <<once>>
        <<give coins 1>>
    <<endonce>>
    Mara: You are kind to listen to {0} for {1} hours.
    <<jump npc{0}_{2}>>
-> Enough of {0} and {1}.
    Mara: Another time, then, for {0} and {1}.
===
)",
                        npc_index, node_index, (node_index + 1) % nodes_per_npc);
  }
  return yarn;
}

std::string generate_dialog_json(int npc_index) {
  std::string json = R"({"entry": ["@tale0"])";
  for (int node_index = 0; node_index < nodes_per_npc; ++node_index) {
    json += fmt::format(",\n\"tale{}\": [\n", node_index);
    for (int line_index = 3; line_index < lines_per_node; ++line_index) {
      json += fmt::format("\"This is line {} of tale {} of neighbour {}, and a long one.\",\n",
                          line_index, node_index, npc_index);
    }
    json += fmt::format(R"("[not paid]Here is a coin from {0} for {1}. !give coins 1 !set paid",
"►Go on about {0} and {1}. @tale{2}", "►Enough of {0} and {1}. @entry !end"])",
                        npc_index, node_index, (node_index + 1) % nodes_per_npc);
  }
  return json + '}';
}

test::TestWorld make_dialogue_world(int npc_count) {
  test::TestWorld world{512};
  for (int npc_index = 0; npc_index < npc_count; ++npc_index) {
    const std::string name = fmt::format("npc{}", npc_index);
    const test::PointInMetres position{(npc_index % 500) + 1.0,
                                       (((npc_index * 7) + (npc_index / 500 * 23)) % 500) + 1.0};
    if (npc_index % 2 == 0) {
      world.add_object("npc", name, position, {{"dialogue", name + "_0"}})
          .add_file(name + ".yarn", generate_yarn_script(npc_index));
    } else {
      world.add_npc(name, position, generate_dialog_json(npc_index));
    }
  }
  return world;
}

// Returns a play script that has one conversation with each NPC up to index `npc_count`.
std::string generate_play_script(int npc_count) {
  std::string script;
  for (int npc_index = 0; npc_index <= npc_count; ++npc_index) {
    script += fmt::format("ada: goto npc{}\nada: press a\nada: read\nada: leave\n", npc_index);
  }
  return script;
}

void save_players(const std::string& database, const Content& content, int player_count) {
  Random random{1};
  db::Job job;
  for (int number = 1; number <= player_count; ++number) {
    const auto account = static_cast<AccountId>(number);
    job.sign_ins.push_back({0, fmt::format("player{}", number), protocol::generate_secret_key()});
    job.changes.push_back({account, CharacterState{"field", {5000, 5000}}});
    job.changes.push_back({account, TableRow<Items>{"coins", number}});

    for (int record_index = 0; record_index < records_per_kind; ++record_index) {
      const EntityDefinition& npc =
          content
              .entities[content
                            .npcs[static_cast<BodyId>(random.generate_below(content.npcs.size()))]
                            .entity];
      const auto node =
          static_cast<script::NodeId>(std::to_underlying(content.program.scripts.at(npc.script)) +
                                      random.generate_below(nodes_per_npc));
      ScriptCursor cursor;
      script::set_statement_reference(cursor.current_statement, content.program, {node, 1});
      job.changes.push_back({account, TableRow<ScriptCursors>{{npc.name, npc.script}, cursor}});
      job.changes.push_back(
          {account,
           TableRow<Variables>{
               fmt::format("$heard{}", 2 * random.generate_below((content.npcs.size() + 1) / 2)),
               1.0F}});
    }
  }
  db::Store{database, {}, 1}.commit({&job, 1});
}

}  // namespace

Json::Value run_check_benchmark(int line_count) {
  test::TemporaryDirectory temporary_directory;
  const std::string world_directory = temporary_directory / "world";
  const std::string data_directory = temporary_directory / "data";
  const int npc_count = line_count / lines_per_node / nodes_per_npc;
  const test::TestWorld world = make_dialogue_world(npc_count);
  world.write_to_directory(world_directory);
  save_players(data_directory + "/world.db", *world.load_content(), line_count);

  Json::Value metrics;
  metrics["check_s"] = measure_command_seconds({"check", world_directory});
  metrics["check_data_s"] =
      measure_command_seconds({"check", world_directory, "--data", data_directory});

  std::optional<test::ServerProcess> server;
  metrics["start_s"] = measure_seconds([&] { server.emplace(world_directory, data_directory); });
  temporary_directory.write("world/more.toml", "[item.pie]");
  metrics["reload_s"] = measure_command_seconds({"admin", "--data", data_directory, "reload"});
  metrics["join_s"] = measure_seconds([&] {
    test::BotProcess{server.value().address, "ada", temporary_directory / "profile"}.run_command(
        "look");
  });
  metrics["backup_s"] = measure_command_seconds(
      {"admin", "--data", data_directory, "backup", temporary_directory / "copy.db"});
  server.reset();

  temporary_directory.write("world/tests/round.play", generate_play_script(npc_count / 10));
  metrics["test_s"] = measure_command_seconds({"test", world_directory});
  metrics["explore_s"] = measure_command_seconds(
      {"explore", world_directory, "--players", "2", "--output", temporary_directory / "findings"});
  metrics["export_s"] = measure_command_seconds({"strings", "export", world_directory, "fr"});
  return metrics;
}

}  // namespace hearsay::bench
