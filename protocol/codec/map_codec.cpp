// Encodes and decodes the map file. Tables whose fields match their structs use the reflection
// codec, and the other tables are encoded here. The file's hash is part of
// `WorldState::layout_hash`, which a recording's checkpoints store. If the same map encodes to
// different bytes, an earlier recording diverges at its first reload, so the build order of
// strings, vectors and tables must not change.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "protocol/codec/messages.h"
#include "protocol/codec/wire_decoder.h"
#include "protocol/codec/wire_encoder.h"
#include "shared/core/compression.h"

namespace hearsay::protocol {
namespace {

// The maximum decompressed size of a map file. A larger map is treated as malformed.
constexpr std::size_t max_decompressed_map_bytes = 512 << 20;

auto build_string(Builder& builder, const std::string& text) {
  return FieldEncoder<flatbuffers::Offset<flatbuffers::String>>::encode(builder, text);
}

// Builds a vector of `Wire`, which is a table or a string, from `elements`.
template <class Wire>
auto build_offsets(Builder& builder, const auto& elements) {
  using Vector = flatbuffers::Vector<flatbuffers::Offset<Wire>>;
  return FieldEncoder<flatbuffers::Offset<Vector>>::encode(builder, elements);
}

auto build_map_entity(Builder& builder, const MapEntity& entity) {
  const auto properties = encode_vector(builder, entity.properties.entries, [&](const auto& entry) {
    const auto name = builder.CreateSharedString(entry.first);
    return wire::CreateEntityProperty(
        builder, name, entry.second.number,
        build_string(builder, entity.properties.get_string(entry.first)));
  });
  const auto name = builder.CreateString(entity.name);
  const auto display_name = build_string(builder, entity.display_name);
  const auto kind = builder.CreateSharedString(entity.kind);
  const auto polygon = encode_vector(builder, entity.polygon, to_wire<wire::Point, Point>);
  const auto barrier = to_wire<wire::Box>(entity.barrier.value_or(Barrier{}).box);

  return wire::CreateMapEntity(
      builder, name, display_name, kind, StructField<wire::Point>{entity.position},
      StructField<wire::Box>{entity.area}, entity.range,
      to_wire<std::optional<std::uint32_t>>(entity.body), entity.barrier ? &barrier : nullptr,
      entity.barrier && entity.barrier->is_low, entity.is_open, entity.is_removed, entity.has_prop,
      StructField<wire::ImageRegion>{entity.appearance}, properties, std::to_underlying(entity.id),
      StructField<wire::FileHash>{entity.sound}, entity.is_from_other_map, polygon);
}

// Encodes `animation`. Unlike `encode_table`, this function builds the stances before the name.
auto build_animation(Builder& builder, const Animation& animation) {
  const auto stances = encode_vector(builder, animation.stances, to_wire<wire::Stance, Stance>);
  return wire::CreateAnimation(builder, build_string(builder, animation.name),
                               to_wire<std::uint32_t>(animation.duration), stances,
                               to_wire<std::uint32_t>(animation.prop_tick),
                               to_wire<std::optional<std::uint32_t>>(animation.sound_tick),
                               to_wire<std::optional<std::uint32_t>>(animation.particles_tick));
}

auto build_theme(Builder& builder, const Theme& theme) {
  const auto palette = builder.CreateVectorOfStructs(
      std::apply([](auto... colour) { return std::vector{to_wire<wire::Colour>(colour)...}; },
                 Palette::fields(theme.palette)));
  const auto files = build_offsets<wire::ThemeFile>(builder, theme.files);
  const auto font = build_string(builder, theme.font);
  const auto languages = build_offsets<flatbuffers::String>(builder, theme.languages);
  const auto& [turn, blend_in, blend_out, bob, bob_pixels, carry_height] = theme.transitions;
  return wire::CreateTheme(builder, palette, font, files, languages, to_wire<std::uint16_t>(turn),
                           to_wire<std::uint16_t>(blend_in), to_wire<std::uint16_t>(blend_out),
                           to_wire<std::uint16_t>(bob), to_wire<std::uint8_t>(bob_pixels),
                           to_wire<std::uint16_t>(carry_height));
}

MapEntity read_map_entity(const wire::MapEntity* entity) {
  const auto properties = decode_vector(entity->properties(), [](const auto* property) {
    return std::pair{
        decode_value<std::string>(property->name()),
        EntityProperties::Entry{property->number(), {decode_value<std::string>(property->text())}}};
  });
  const auto barrier = decode_optional<Box>(entity->barrier());

  return {decode_value<std::string>(entity->name()),
          decode_value<std::string>(entity->display_name()),
          decode_value<std::string>(entity->kind()),
          decode_value<Point>(entity->position()),
          decode_value<Box>(entity->area()),
          entity->range(),
          decode_optional<BodyId>(entity->body()),
          barrier ? std::optional{Barrier{*barrier, entity->is_barrier_low()}} : std::nullopt,
          entity->is_open(),
          entity->is_removed(),
          entity->has_prop(),
          decode_optional<ImageRegion>(entity->appearance()),
          {{properties.begin(), properties.end()}},
          EntityId{entity->id()},
          decode_optional<FileHash>(entity->sound()),
          entity->is_from_other_map(),
          decode_value<std::vector<Point>>(entity->polygon())};
}

Theme read_theme(const wire::Theme& source) {
  using Milliseconds = std::chrono::milliseconds;
  Theme theme{{},
              decode_value<std::string>(source.font()),
              decode_value<decltype(Theme::files)>(source.files()),
              decode_value<std::vector<std::string>>(source.languages()),
              {Milliseconds{source.turn_duration()}, Milliseconds{source.blend_in_duration()},
               Milliseconds{source.blend_out_duration()}, Milliseconds{source.bob_interval()},
               source.bob_pixels(), source.carry_height()}};

  const auto colours = Palette::fields(theme.palette);
  for_each_index<std::tuple_size_v<decltype(colours)>>([&](auto index) {
    require_valid(index < source.palette()->size());
    std::get<index>(colours) = decode_value<Colour>(source.palette()->Get(index));
  });
  return theme;
}

// Throws a binary::DecodeError unless each of the grids in `map` has one element for each tile.
void validate_grid_sizes(const wire::ClientMap& map) {
  const std::size_t tile_count = std::size_t{map.width()} * map.height();
  require_valid(tile_count > 0 && std::max(map.width(), map.height()) <= max_map_side_tiles);
  require_valid(map.solid()->size() == tile_count && map.opaque()->size() == tile_count);
  if (map.layers() == nullptr) {
    return;
  }

  // Layers can share one tile vector, so without this limit a small file could exhaust memory.
  std::size_t total_tile_count = 0;
  for (const wire::Layer* layer : *map.layers()) {
    if (layer->tiles() != nullptr) {
      total_tile_count += tile_count;
      require_valid(layer->tiles()->size() == tile_count &&
                    total_tile_count * sizeof(Tile) <= max_decompressed_map_bytes);
    }
  }
}

ClientMap read_map(const wire::ClientMap& source) {
  validate_grid_sizes(source);
  const auto read_mask = [&](const auto* tiles) {
    return make_collision_mask(source.width(), source.height(),
                               decode_value<std::vector<std::uint64_t>>(tiles));
  };
  ClientMap map{source.tile_width(),
                source.tile_height(),
                {read_mask(source.solid()), read_mask(source.opaque())},
                decode_value<Point>(source.origin()),
                decode_optional<Colour>(source.background()),
                source.draws_right_to_left(),
                source.draws_bottom_to_top(),
                decode_value<Point>(source.parallax_origin()),
                decode_value<std::vector<Sprite>>(source.sprites()),
                decode_value<std::vector<Layer>>(source.layers()),
                decode_vector(source.map_entities(), read_map_entity),
                decode_value<std::vector<Asset>>(source.assets()),
                decode_value<std::string>(source.name()),
                {decode_value<std::vector<Animation>>(source.animations())},
                read_theme(*source.theme()),
                source.is_indoors()};
  validate_value(map);
  return map;
}

}  // namespace

Bytes encode_map(const ClientMap& map) {
  Builder builder;
  const auto solid = builder.CreateVector(map.static_collision.solid.tiles);
  const auto opaque = builder.CreateVector(map.static_collision.opaque.tiles);
  const auto sprites = build_offsets<wire::Sprite>(builder, map.sprites);
  const auto layers = build_offsets<wire::Layer>(builder, map.layers);
  const auto map_entities = encode_vector(builder, map.map_entities, [&](const MapEntity& entity) {
    return build_map_entity(builder, entity);
  });
  // `assets` is written even if it is empty.
  std::vector<wire::Asset> wire_assets(map.assets.size());
  std::ranges::transform(map.assets, wire_assets.begin(), to_wire<wire::Asset, Asset>);
  const auto assets = builder.CreateVectorOfStructs(wire_assets);
  const auto animations = encode_vector(builder, map.animations, [&](const Animation& animation) {
    return build_animation(builder, animation);
  });
  const auto theme = build_theme(builder, map.theme);
  const auto name = build_string(builder, map.name);

  builder.Finish(wire::CreateClientMap(
      builder, to_wire<std::uint16_t>(map.get_width()), to_wire<std::uint16_t>(map.get_height()),
      to_wire<std::uint16_t>(map.tile_width), to_wire<std::uint16_t>(map.tile_height), solid,
      opaque, StructField<wire::Point>{map.origin}, StructField<wire::Colour>{map.background},
      map.draws_right_to_left, map.draws_bottom_to_top,
      StructField<wire::Point>{map.parallax_origin}, sprites, layers, map_entities, assets, name,
      animations, theme, map.is_indoors));
  return compress({builder.GetBufferPointer(), builder.GetSize()});
}

std::optional<ClientMap> decode_map(const Bytes& bytes) {
  const auto decompressed = decompress(bytes, max_decompressed_map_bytes);
  return decompressed ? decode_buffer<wire::ClientMap>(*decompressed, read_map) : std::nullopt;
}

}  // namespace hearsay::protocol
