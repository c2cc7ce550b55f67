#include "server/content/dialogue_sandbox.h"

#include <algorithm>
#include <string>
#include <vector>

#include "protocol/codec/messages.h"
#include "protocol/crypto/crypto.h"
#include "server/sim/entities/entity_class.h"

namespace hearsay::content {

Content create_dialogue_sandbox(Content content, const std::string& partner_name,
                                const std::string& script) {
  constexpr Point room_centre{1500, 1500};

  // Add an entity for each map name, so that warp destinations that name a removed map still
  // resolve.
  std::vector<std::string> names{partner_name};
  std::ranges::transform(content.maps, std::back_inserter(names), &Map::name);
  for (const std::string& name : names) {
    if (!find_by_name(content.entities, name)) {
      content.entities.insert(
          std::ranges::upper_bound(content.entities, name, {}, &EntityDefinition::name),
          {.name = name});
    }
  }

  const StaticCollision empty_collision{make_empty_mask(3, 3), make_empty_mask(3, 3)};
  const Bytes encoded_map = protocol::encode_map({1, 1, empty_collision});
  content.maps = {{Map{
      "room", empty_collision, {room_centre}, metre, 0, protocol::compute_sha256(encoded_map)}}};
  content.downloads = {{protocol::compute_sha256(encoded_map), encoded_map}};
  content.sounds = {};
  content.start_map = {};
  content.npcs = {};
  content.rules = {.idle_timeout = 24h, .saliency = content.rules.saliency};

  for (EntityDefinition& entity : content.entities) {
    entity = {.name = entity.name,
              .display_name = entity.display_name,
              .entity_class = sim::find_entity_class("marker"),
              .position = room_centre,
              .verbs = entity.verbs.empty() ? std::vector<std::string>{"Talk"} : entity.verbs,
              .starts_open = entity.starts_open,
              .tags = entity.tags,
              .properties = entity.properties};
  }
  EntityDefinition& speaker =
      content.entities[find_by_name(content.entities, partner_name).value()];
  speaker.entity_class = sim::find_entity_class("thing");
  speaker.range = metre;
  speaker.script = script;
  return content;
}

}  // namespace hearsay::content
