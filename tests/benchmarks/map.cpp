#include "tests/benchmarks/map.h"

#include <fmt/format.h>

#include "server/sim/step.h"
#include "tests/benchmarks/timing.h"

namespace hearsay::bench {
namespace {

constexpr int tile_layer_count = 3;
constexpr int tiles_per_entity = 100;
constexpr int walking_player_count = 100;
constexpr int measured_ticks = 4000;
constexpr std::array entity_class_names{"npc",   "chest",  "sign",   "door",
                                        "lever", "pickup", "hazard", "slot"};

// Returns random tile ids for `layer` as CSV. Tile 4 is a wall, and layers above 0 are mostly
// empty.
std::string generate_tile_csv(int side_tiles, int layer) {
  Random random{static_cast<std::uint64_t>(layer)};
  std::string csv;
  for (int index = 0; index < side_tiles * side_tiles; ++index) {
    const bool is_painted =
        layer == 0 || (random.generate_below(20) == 0 && index % side_tiles != 5);
    csv += fmt::format("{}{}", index == 0 ? "" : ",",
                       is_painted ? 1 + layer + random.generate_below(2) : 0);
  }
  return csv;
}

struct MapTemplate {
  std::string_view file;
  std::string_view map;
  std::string_view layer;
  std::string_view object;
};

constexpr MapTemplate tmx_template{
    "land.tmx",
    R"(<map orientation="orthogonal" width="{0}" height="{0}" tilewidth="16" tileheight="16">
       <tileset firstgid="1" source="../art/tiles.tsx"/>{1}
       <objectgroup>{2}<object type="start" x="88" y="88"/></objectgroup></map>)",
    R"(<layer><data encoding="csv">{}</data></layer>)",
    R"(<object name="thing{}" type="{}" x="{}" y="{}"><properties>
       <property name="enabled" type="bool" value="true"/></properties></object>)"};

constexpr MapTemplate json_template{
    "land.tmj",
    R"({{"orientation": "orthogonal", "width": {0}, "height": {0}, "tilewidth": 16, "tileheight": 16,
       "tilesets": [{{"firstgid": 1, "source": "../art/tiles.tsx"}}], "layers": [{1}
       {{"type": "objectgroup", "objects": [{2} {{"type": "start", "x": 88, "y": 88}}]}}]}})",
    R"({{"type": "tilelayer", "data": [{}]}},)",
    R"({{"name": "thing{}", "type": "{}", "x": {}, "y": {},
       "properties": [{{"name": "enabled", "type": "bool", "value": true}}]}},)"};

// Writes the starter world with a generated map, and returns its directory. The entity density is
// the same for every map size.
std::string write_world(test::TemporaryDirectory& temporary_directory, int side_tiles,
                        const MapTemplate& map_template) {
  std::string tiles;
  for (int layer = 0; layer < tile_layer_count; ++layer) {
    tiles += fmt::format(fmt::runtime(map_template.layer), generate_tile_csv(side_tiles, layer));
  }
  std::string objects;
  for (int index = 0; index < side_tiles * side_tiles / tiles_per_entity; ++index) {
    objects += fmt::format(fmt::runtime(map_template.object), index,
                           entity_class_names[index % entity_class_names.size()],
                           16 * ((index * 10 % side_tiles) + 1),
                           16 * ((index * 10 / side_tiles * 10) + 1));
  }

  const std::string name = fmt::format("{}-{}", side_tiles, map_template.file);
  measure_command_seconds({"new", temporary_directory / name});
  std::filesystem::remove(temporary_directory / (name + "/maps/meadow.tmx"));
  temporary_directory.write(
      fmt::format("{}/maps/{}", name, map_template.file),
      fmt::format(fmt::runtime(map_template.map), side_tiles, tiles, objects));
  return temporary_directory / name;
}

// Returns the mean tick time of the world in `directory`, with `walking_player_count` players who
// each change heading about once per second.
double measure_microseconds_per_tick(const std::string& directory) {
  const auto content = test::load_world_directory(directory);
  World world = sim::create_world(*content, {});
  Random random{1};
  std::vector<Input> inputs;
  for (int number = 1; number <= walking_player_count; ++number) {
    inputs.emplace_back(Join{{static_cast<AccountId>(number), std::to_string(number)}});
  }

  const double seconds = measure_seconds([&] {
    for (int tick = 0; tick < measured_ticks; ++tick) {
      for (int number = 1 + (tick % ticks_per_second); number <= walking_player_count;
           number += ticks_per_second) {
        inputs.emplace_back(
            std::in_place_type<PlayerIntent>, static_cast<AccountId>(number),
            Walk{world.now, rotate_heading(Heading::east, random.generate_below(heading_count))});
      }
      inputs.emplace_back(Tick{});
      Output out;
      sim::step(world, *content, std::exchange(inputs, {}), out);
    }
  });
  return seconds * 1e6 / measured_ticks;
}

}  // namespace

Json::Value run_map_benchmark(int side_tiles) {
  test::TemporaryDirectory temporary_directory;
  const std::string large_world_directory =
      write_world(temporary_directory, side_tiles, tmx_template);

  Json::Value metrics;
  metrics["check_tmx_s"] = measure_command_seconds({"check", large_world_directory});
  metrics["check_json_s"] = measure_command_seconds(
      {"check", write_world(temporary_directory, side_tiles, json_template)});
  std::optional<test::ServerProcess> server;
  metrics["start_s"] =
      measure_seconds([&] { server.emplace(large_world_directory, temporary_directory / "data"); });
  metrics["join_s"] = measure_seconds([&] {
    test::BotProcess{server->address, "ada", temporary_directory / "profile"}.run_command("look");
  });
  server.reset();
  metrics["small_tick_us"] =
      measure_microseconds_per_tick(write_world(temporary_directory, 100, tmx_template));
  metrics["large_tick_us"] = measure_microseconds_per_tick(large_world_directory);
  return metrics;
}

}  // namespace hearsay::bench
