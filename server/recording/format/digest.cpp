#include "server/recording/format/digest.h"

#include <algorithm>

#include <fmt/ranges.h>

#include "shared/core/binary_serializer.h"
#include "shared/core/strings.h"

namespace hearsay::recording {
namespace {

// The index of record type `T`, which selects its range in `Digest::column_hashes`.
template <class T>
constexpr std::size_t record_type_index = 0;
template <>
constexpr std::size_t record_type_index<Body> = 1;
template <>
constexpr std::size_t record_type_index<NpcState> = 2;
template <>
constexpr std::size_t record_type_index<Player> = 3;
template <>
constexpr std::size_t record_type_index<Character> = 4;
constexpr std::size_t columns_per_record_type = 32;

constexpr auto event_names = std::to_array<std::string_view>(
    {"arrival", "correction", "prompt", "speech", "banner", "cue", "item count", "answer", "panel",
     "entity view", "quest", "bubbles", "party", "chat", "remark", "transcript", "weather"});
static_assert(event_names.size() == std::variant_size_v<Event>);

template <class T>
std::uint64_t hash_value(const T& value, std::uint64_t seed) {
  thread_local Bytes bytes;
  bytes.clear();
  binary::write(bytes, value);
  return compute_stable_hash(to_string_view(bytes), seed);
}

template <class Visitor>
void for_each_output(const Output& out, Visitor visitor) {
  std::apply([&](const auto&... lists) { (std::ranges::for_each(lists, visitor), ...); },
             Output::fields(out));
}

// Calls `visitor` with each record in `scope` and the id of the body that owns it, or nullopt for
// the world's own record.
template <class Visitor>
void for_each_record(const WorldState& world, DigestScope scope, Visitor visitor) {
  if (scope == DigestScope::none) {
    return;
  }

  const std::size_t index_step = scope == DigestScope::all ? 1 : digest_period.count();
  const std::size_t first_index = world.now.count() % index_step;
  if (first_index == 0) {
    visitor(world.saved_world, std::optional<BodyId>{});
  }
  for (std::size_t index = first_index; index < world.bodies.size(); index += index_step) {
    const std::optional id{static_cast<BodyId>(index)};
    visitor(world.bodies[*id], id);
    if (world.npcs.has_id(*id)) {
      visitor(world.npcs[*id], id);
    }
    if (const auto owner = world.players.find(world.bodies[*id].owner);
        owner != world.players.end()) {
      visitor(owner->second.character, id);
      visitor(owner->second, id);
    }
  }
}

template <class Record>
std::uint64_t add_to_columns(Bytes& column_hashes, const Record& record, DigestScope scope) {
  static_assert(std::tuple_size_v<decltype(Record::fields(record))> <= columns_per_record_type);
  std::size_t column = record_type_index<Record> * columns_per_record_type;
  std::uint64_t sum = 0;
  const auto add_field = [&]<class Field>(const Field& field) {
    // A character is hashed as a separate record. The world's event lists are too large to hash in
    // one tick, and every change to them appears in the output.
    const bool is_excluded = std::same_as<Field, Character> ||
                             (std::same_as<Record, SavedWorld> && std::same_as<Field, EventLists> &&
                              scope != DigestScope::all);
    const std::uint64_t hash = is_excluded ? 0 : hash_value(field, column);
    column_hashes.resize(std::max(column_hashes.size(), column + 1));
    column_hashes[column] =
        static_cast<std::uint8_t>((std::uint64_t{column_hashes[column]} * 3) + hash);
    sum += hash;
    ++column;
  };
  std::apply([&](const auto&... field) { (add_field(field), ...); }, Record::fields(record));
  return sum;
}

std::string describe_subject(const WorldState& world, AccountId account) {
  const auto player = world.players.find(account);
  if (player == world.players.end()) {
    return account == AccountId::world ? "the world" : "a player who has left";
  }
  return "the player " + quote_string(player->second.character.name);
}

std::string describe_subject(const WorldState& world, BodyId body) {
  if (world.npcs.has_id(body)) {
    return "the NPC " + quote_string(world.npcs[body].name);
  }
  return world.bodies.has_id(body) && world.bodies[body].owner != AccountId::world
             ? describe_subject(world, world.bodies[body].owner)
             : "a vacant body";
}

std::string describe_record_change(const RecordChange& change) {
  return std::visit(
      Overloaded{
          [](const CharacterState&) -> std::string { return "character state"; },
          [](const WorldClock&) -> std::string { return "clock"; },
          [](const LedgerEntry&) -> std::string { return "ledger"; },
          []<StringLike Key, class Row>(const std::pair<Key, Row>& row) {
            return "record " + quote_string(row.first);
          },
          []<class Key, class Row>(const std::pair<Key, Row>&) -> std::string { return "record"; },
          [](const TableRow<ScriptCursors>& row) {
            return "place in " + quote_string(row.first.script);
          },
          [](const TableRow<EventLists>&) -> std::string { return "event list"; },
          []<class T>(const RowDeletion<T>&) -> std::string { return "erased record"; }},
      change.row);
}

std::size_t find_first_difference(const Bytes& a, const Bytes& b) {
  return std::ranges::mismatch(a, b).in1 - a.begin();
}

}  // namespace

Digest compute_digest(const WorldState& world, const Output& out, DigestScope scope) {
  Digest digest;
  const auto add_hash = [&](Bytes& hash_bytes, std::uint64_t hash) {
    hash_bytes.push_back(static_cast<std::uint8_t>(hash));
    digest.combined_hash =
        (digest.combined_hash * 0x9e37'79b1) + static_cast<std::uint32_t>(hash >> 32);
  };

  for_each_output(
      out, [&](const auto& element) { add_hash(digest.output_hashes, hash_value(element, 0)); });
  for_each_record(world, scope, [&](const auto& record, std::optional<BodyId> /*body*/) {
    add_hash(digest.record_hashes, add_to_columns(digest.column_hashes, record, scope));
  });
  if (scope == DigestScope::all) {
    // Hashing all of `world` also covers the queues and the combat state.
    digest.combined_hash += static_cast<std::uint32_t>(hash_value(world, 0));
  }
  return digest;
}

std::optional<std::string> find_output_difference(const WorldState& world, const Output& out,
                                                  const Digest& recorded_digest) {
  const Digest replayed_digest = compute_digest(world, out, DigestScope::none);
  if (replayed_digest.output_hashes == recorded_digest.output_hashes) {
    return std::nullopt;
  }

  const auto describe_element =
      Overloaded{[&](const PlayerEvent& player_event) {
                   return fmt::format("the {} of {}", event_names[player_event.event.index()],
                                      describe_subject(world, player_event.recipient));
                 },
                 [&](const BodyMotion& motion) {
                   return "the motion of " + describe_subject(world, motion.body);
                 },
                 [&](BodyId body) { return "the status of " + describe_subject(world, body); },
                 [&](const RecordChange& change) {
                   return fmt::format("the saved {} of {}", describe_record_change(change),
                                      describe_subject(world, change.owner));
                 },
                 [](const std::string& warning) { return "the warning " + quote_string(warning); }};
  std::string description = "the amount of output";
  std::size_t remaining_count =
      find_first_difference(replayed_digest.output_hashes, recorded_digest.output_hashes);
  for_each_output(out, [&](const auto& element) {
    description = remaining_count-- == 0 ? describe_element(element) : description;
  });
  return description;
}

std::optional<std::string> find_record_difference(const WorldState& world, DigestScope scope,
                                                  const Digest& recorded_digest) {
  const Digest replayed_digest = compute_digest(world, {}, scope);
  if (replayed_digest.record_hashes == recorded_digest.record_hashes) {
    return std::nullopt;
  }
  if (replayed_digest.record_hashes.size() != recorded_digest.record_hashes.size() ||
      replayed_digest.column_hashes.size() != recorded_digest.column_hashes.size()) {
    return "the set of bodies in the world";
  }

  std::string description;
  std::size_t remaining_count =
      find_first_difference(replayed_digest.record_hashes, recorded_digest.record_hashes);
  for_each_record(
      world, scope, [&]<class Record>(const Record& /*record*/, std::optional<BodyId> body) {
        if (remaining_count-- != 0) {
          return;
        }
        std::vector<std::string_view> differing_fields;
        std::size_t column = record_type_index<Record> * columns_per_record_type;
        for (const std::string_view field : split_string(Record::field_names(), ",")) {
          if (replayed_digest.column_hashes[column] != recorded_digest.column_hashes[column]) {
            differing_fields.push_back(field);
          }
          ++column;
        }
        description = fmt::format("the {} of {}",
                                  differing_fields.empty()
                                      ? "state"
                                      : fmt::to_string(fmt::join(differing_fields, " and ")),
                                  body ? describe_subject(world, *body) : "the world");
      });
  return description;
}

}  // namespace hearsay::recording
