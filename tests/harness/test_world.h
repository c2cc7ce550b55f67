#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "server/content/load.h"

namespace hearsay::test {

// A position or a size, in metres.
struct PointInMetres {
  double x = 0;
  double y = 0;
};

using Properties = std::map<std::string, std::string>;

// Builds a world's source files in their authoring formats. The maps are square, and the first map
// has a start point at (5, 5).
class TestWorld {
 public:
  explicit TestWorld(int side_metres = 20);

  TestWorld& add_object(const std::string& entity_class, const std::string& name,
                        PointInMetres position, const Properties& properties = {});
  TestWorld& add_area(const std::string& entity_class, const std::string& name,
                      PointInMetres corner, PointInMetres size, const Properties& properties = {});
  TestWorld& add_wall(PointInMetres corner, PointInMetres size, const Properties& properties = {});
  // Selects the map `name`, which is created if necessary, for subsequent objects and walls.
  TestWorld& select_map(const std::string& name);
  TestWorld& add_file(const std::string& name, const std::string& text);
  // Appends `toml` to world.toml.
  TestWorld& add_settings(const std::string& toml);

  // Adds an NPC, and a dialog file with the same `name` and the JSON source `dialog`.
  TestWorld& add_npc(const std::string& name, PointInMetres position, const std::string& dialog,
                     Properties properties = {});

  [[nodiscard]] SortedMap<std::string, Bytes> build_files() const;
  void write_to_directory(const std::filesystem::path& directory) const;

  // Loads the world, and returns every error and warning in the format of `hearsay check`.
  [[nodiscard]] std::vector<std::string> collect_diagnostics() const;

  // Loads the world, and returns its content. Throws if the world has an error.
  [[nodiscard]] std::shared_ptr<const Content> load_content() const;

 private:
  struct Layers {
    std::string objects;
    std::string walls;
  };

  int side_metres_;
  int last_id_ = 0;
  std::string current_map_ = "field";
  std::map<std::string, Layers> maps_;
  std::map<std::string, std::string> files_;
};

// Returns a world with an item "flour", and the NPC Mara next to the start point. `dialog` is
// Mara's dialog JSON.
TestWorld create_world_with_mara(const std::string& dialog, const Properties& properties = {});

// Returns a world with a grocer's shop and barter table, a quest that requires two bread items, and
// a chest of 100 coins, all near the start point.
TestWorld create_market_world(int bag_slots = 3);

// Returns a world like that of `create_world_with_mara`, with a Yarn script. `body` is the body of
// Mara's node, and may start further nodes after "\n===\n".
TestWorld create_world_with_yarn(const std::string& body);

}  // namespace hearsay::test
