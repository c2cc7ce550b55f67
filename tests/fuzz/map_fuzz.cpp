// Loads the input as a Tiled map, in XML or JSON. Zero bytes separate the map from its referenced
// files. If the map has no errors, checks that a client can decode it. If it also loads as a world,
// simulates a walking player.

#include <algorithm>
#include <array>

#include "protocol/codec/messages.h"
#include "server/content/load.h"
#include "server/sim/step.h"
#include "shared/core/files.h"
#include "tests/fuzz/target.h"

namespace hearsay::test {
namespace {

constexpr int walk_tick_count = 4;

// These seeds cover JSON, templates and compressed tile data, which the sample worlds do not use.
constexpr std::string_view json_map_seed = R"({"type":"map","orientation":"orthogonal",
"width":2,"height":2,"tilewidth":16,"tileheight":16,"infinite":false,
"tilesets":[{"firstgid":1,"source":"../art/tiles.tsx"},{"firstgid":9,"name":"own","tilewidth":16,
"tileheight":16,"tilecount":2,"columns":2,"margin":0,"spacing":0,"image":"../art/tiles.png",
"tileoffset":{"x":1,"y":2},"tiles":[{"id":1,"animation":[{"tileid":0,"duration":100}],
"objectgroup":{"objects":[{"x":0,"y":0,"width":8,"height":8,"ellipse":true}]}}]}],
"layers":[{"type":"tilelayer","name":"a","width":2,"height":2,"data":[1,2,10,2684354561]},
{"type":"group","offsetx":1,"opacity":0.5,"layers":[{"type":"imagelayer","image":"../art/tiles.png"}]},
{"type":"objectgroup","objects":[{"id":1,"type":"start","x":8,"y":8,"point":true},
{"id":2,"template":"../art/thing.tx","x":20,"y":8},{"id":3,"gid":10,"x":0,"y":32,"rotation":90},
{"id":4,"type":"trigger","x":1,"y":1,"polygon":[{"x":0,"y":0},{"x":9,"y":0},{"x":0,"y":9}]},
{"id":5,"type":"chest","x":8,"y":20,"properties":[{"name":"loot","type":"string","value":"coins 5"}]}]}]})";

constexpr std::string_view infinite_map_seed =
    R"(<map orientation="orthogonal" infinite="1" tilewidth="16" tileheight="16">
<tileset firstgid="1" source="../art/tiles.tsx"/>
<layer><data encoding="base64"><chunk x="-2" y="-2" width="1" height="1">AQAAAA==</chunk></data></layer>
<layer><data encoding="base64" compression="zlib">
<chunk x="1" y="1" width="1" height="1">eJxjZGBgAAAACAAC</chunk></data></layer>
<objectgroup><object id="1" type="start" x="0" y="0"/><object id="2" template="../art/thing.tx"/>
<object id="3" x="4" y="4" rotation="30"><polyline points="0,0 8,8"/></object></objectgroup></map>)";

constexpr std::string_view template_seed =
    R"(<template><tileset firstgid="1" source="tiles.tsx"/>
<object name="well" type="thing" gid="2" width="16" height="16"/></template>)";

std::string choose_map_file_name(ByteView input) {
  return to_string_view(input).starts_with('{') ? "maps/map.tmj" : "maps/map.tmx";
}

SortedMap<std::string, Bytes> split_map_files(ByteView input) {
  static const Bytes image = read_file(get_sample_worlds_directory() / "starter/art/tiles.png");
  SortedMap<std::string, Bytes> files{{"art/tiles.png", image}, {"world.toml", {}}};

  for (const std::string& name : std::vector<std::string>{
           choose_map_file_name(input), "art/tiles.tsx", "art/thing.tx", "world.tiled-project"}) {
    const auto end = std::ranges::find(input, 0);
    if (end != input.begin()) {
      files[name] = Bytes(input.begin(), end);
    }
    input = {end == input.end() ? end : end + 1, input.end()};
  }
  return files;
}

void simulate_walk(const Content& content) {
  constexpr AccountId account{1};
  std::vector<Input> inputs{Join{{account, "ada"}}, PlayerIntent{account, MapLoaded{1}},
                            PlayerIntent{account, Walk{{}, Heading::east}}};
  inputs.resize(inputs.size() + walk_tick_count, Tick{});

  World world = sim::create_world(content, {});
  Output out;
  sim::step(world, content, inputs, out);
}

void fuzz_map(ByteView input) {
  const auto files = content::WorldFiles::create_from_memory(split_map_files(input));
  const content::LoadResult load_result = content::load_standalone_files(
      content::WorldFiles{files}.restrict_to_file(choose_map_file_name(input)));
  content::format_diagnostics(load_result.diagnostics, "");
  if (!load_result.content) {
    return;
  }

  for (const Map& map : load_result.content->maps) {
    check_invariant(
        protocol::decode_map(load_result.content->downloads.at(map.client_map_hash)).has_value(),
        "a client can read every map that loads");
  }
  if (const auto content = content::load_world(files).content) {
    simulate_walk(*content);
  }
}

std::vector<Bytes> create_map_seeds() {
  std::vector<Bytes> maps = read_sample_files(".tmx");
  for (const std::string_view map : {json_map_seed, infinite_map_seed}) {
    maps.emplace_back(map.begin(), map.end());
  }

  std::vector<Bytes> seeds;
  for (const Bytes& tileset : read_sample_files(".tsx")) {
    for (Bytes seed : maps) {
      for (const ByteView file : {ByteView{tileset}, to_byte_view(template_seed)}) {
        seed.push_back(0);
        append_bytes(seed, file);
      }
      seeds.push_back(std::move(seed));
    }
  }
  return seeds;
}

// Replaces a random numeric XML attribute or JSON member in `input` with a boundary value. Other
// numbers are skipped, because most digits are tile data.
void mutate_map_number(Bytes& input, Random& random) {
  constexpr auto numbers = std::to_array<std::string_view>(
      {"0", "1", "-1", "0.001", "1e-300", "255", "2048", "65535", "65536", "-50000", "1000000",
       "-1000000", "268435455", "2147483647", "-2147483648", "1e300", "nan"});
  const std::string_view text = to_string_view(input);
  std::size_t delimiter_index = text.find_first_of("\":", random.generate_below(text.size()));
  while (delimiter_index != std::string_view::npos &&
         text.substr(delimiter_index + 1, 1).find_first_of("-0123456789") != 0) {
    delimiter_index = text.find_first_of("\":", delimiter_index + 1);
  }
  if (delimiter_index == std::string_view::npos) {
    return;
  }

  const std::size_t end =
      std::min(text.find_first_not_of("-.0123456789e", delimiter_index + 1), text.size());
  const std::string_view number = numbers.at(random.generate_below(numbers.size()));
  const auto get_iterator = [&](std::size_t index) {
    return input.begin() + static_cast<std::ptrdiff_t>(index);
  };
  input.insert(input.erase(get_iterator(delimiter_index + 1), get_iterator(end)), number.begin(),
               number.end());
}

const FuzzTarget map_target{"map", fuzz_map, create_map_seeds, mutate_map_number};

}  // namespace
}  // namespace hearsay::test
