#include "tests/harness/test_world.h"

#include <stdexcept>

#include <fmt/format.h>

#include "shared/core/files.h"

namespace hearsay::test {
namespace {

constexpr int tile_pixels = 16;

std::string to_xml(PointInMetres corner, PointInMetres size) {
  return fmt::format(R"(x="{}" y="{}" width="{}" height="{}")", corner.x * tile_pixels,
                     corner.y * tile_pixels, size.x * tile_pixels, size.y * tile_pixels);
}

std::string to_xml(const Properties& properties) {
  std::string xml;
  for (const auto& [name, value] : properties) {
    xml += fmt::format(R"(<property name="{}" value="{}"/>)", name, value);
  }
  return "<properties>" + xml + "</properties>";
}

}  // namespace

TestWorld::TestWorld(int side_metres) : side_metres_{side_metres} {
  add_settings("name = \"Test\"");
  add_object("start", "gate", {5, 5});
}

TestWorld& TestWorld::add_object(const std::string& entity_class, const std::string& name,
                                 PointInMetres position, const Properties& properties) {
  return add_area(entity_class, name, position, {}, properties);
}

TestWorld& TestWorld::add_area(const std::string& entity_class, const std::string& name,
                               PointInMetres corner, PointInMetres size,
                               const Properties& properties) {
  maps_[current_map_].objects +=
      fmt::format("<object id=\"{}\" name=\"{}\" type=\"{}\" {}>{}</object>\n", ++last_id_, name,
                  entity_class, to_xml(corner, size), to_xml(properties));
  return *this;
}

TestWorld& TestWorld::add_wall(PointInMetres corner, PointInMetres size,
                               const Properties& properties) {
  maps_[current_map_].walls +=
      fmt::format("<object {}>{}</object>\n", to_xml(corner, size), to_xml(properties));
  return *this;
}

TestWorld& TestWorld::select_map(const std::string& name) {
  current_map_ = name;
  maps_.try_emplace(name);
  return add_file("start_map.toml", "start_map = \"field\"");
}

TestWorld& TestWorld::add_file(const std::string& name, const std::string& text) {
  files_[name] = text;
  return *this;
}

TestWorld& TestWorld::add_settings(const std::string& toml) {
  files_["world.toml"] += toml + '\n';
  return *this;
}

TestWorld& TestWorld::add_npc(const std::string& name, PointInMetres position,
                              const std::string& dialog, Properties properties) {
  properties["dialogue"] = name;
  return add_object("npc", name, position, properties).add_file(name + ".dialog.json", dialog);
}

SortedMap<std::string, Bytes> TestWorld::build_files() const {
  std::map<std::string, std::string> texts = files_;
  for (const auto& [name, layers] : maps_) {
    texts.try_emplace(name + ".tmx",
                      fmt::format(R"(<map orientation="orthogonal"
 width="{0}" height="{0}" tilewidth="{1}" tileheight="{1}">
<objectgroup name="Things">
{2}</objectgroup>
<objectgroup name="Collision">
{3}</objectgroup>
</map>)",
                                  side_metres_, tile_pixels, layers.objects, layers.walls));
  }

  SortedMap<std::string, Bytes> encoded_files;
  for (const auto& [name, text] : texts) {
    append_bytes(encoded_files[name], to_byte_view(text));
  }
  return encoded_files;
}

void TestWorld::write_to_directory(const std::filesystem::path& directory) const {
  for (const auto& [name, bytes] : build_files()) {
    write_private_file(directory / name, bytes);
  }
}

std::vector<std::string> TestWorld::collect_diagnostics() const {
  std::vector<std::string> lines;
  for (const Diagnostic& diagnostic :
       content::load_world(content::WorldFiles::create_from_memory(build_files())).diagnostics) {
    lines.push_back(to_string(diagnostic));
  }
  return lines;
}

std::shared_ptr<const Content> TestWorld::load_content() const {
  auto loaded_content =
      content::load_world(content::WorldFiles::create_from_memory(build_files())).content;
  if (!loaded_content) {
    throw std::runtime_error{fmt::format("{}", fmt::join(collect_diagnostics(), "\n"))};
  }
  return loaded_content;
}

TestWorld create_market_world(int bag_slots) {
  return TestWorld{12}
      .add_file("bag.toml", fmt::format("rules.bag_slots = {}", bag_slots))
      .add_object("chest", "purse", {5, 4}, {{"loot", "coins 100"}})
      .add_object("npc", "grocer", {8, 5}, {{"shop", "stall"}, {"trade", "swaps"}})
      .add_object("npc", "baker", {2, 5}, {{"quest", "loaves"}})
      .add_file("market.toml", R"(
          item.bread = { stack = 5, heals = 5 }
          item.pie = { stack = 2 }
          item.gem = { stack = 1 }

          [shop.stall]
          sells = [{ item = "bread", price = 3 }, { item = "gem", price = 9, stock = 2 }]
          buys = [{ item = "bread", price = 1 }, { item = "pie", price = 4 }]
          shared = true
          restock = 30

          [trade.swaps]
          offers = [{ give = { bread = 2 }, get = { pie = 1 } }]

          [quest.loaves]
          stage = [{ objectives = [{ collect = "bread", count = 2 }] }]
          rewards = { coins = 5, gem = 1, pie = 1 }
          repeatable = true)");
}

TestWorld create_world_with_yarn(const std::string& body) {
  return TestWorld{}
      .add_object("npc", "mara", {6, 5}, {{"dialogue", "mara"}})
      .add_file("mara.yarn", "title: mara\n---\n" + body + "\n===\n")
      .add_file("items.toml", "[item.flour]");
}

TestWorld create_world_with_mara(const std::string& dialog, const Properties& properties) {
  return TestWorld{}
      .add_npc("mara", {6, 5}, dialog, properties)
      .add_file("items.toml", "[item.flour]");
}

}  // namespace hearsay::test
