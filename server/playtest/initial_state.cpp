#include "server/playtest/initial_state.h"

#include <map>
#include <ranges>

#include <sodium.h>

#include "shared/core/binary_serializer.h"
#include "shared/core/compression.h"
#include "shared/core/limits.h"

namespace hearsay::playtest {
namespace {

constexpr int base64_variant = sodium_base64_VARIANT_ORIGINAL;

// Returns one change for each row of each table in `records`, which is a character or the world.
template <class Records>
std::vector<RecordChange> collect_row_changes(const Records& records, AccountId owner) {
  std::vector<RecordChange> changes;
  const auto add_rows = [&]<class Field>(const Field& field) {
    if constexpr (binary::is_specialization_of<Field, std::map>) {
      for (const auto& row : field) {
        changes.push_back({owner, TableRow<Field>{row}});
      }
    }
  };
  std::apply([&](const auto&... field) { (add_rows(field), ...); }, Records::fields(records));
  return changes;
}

}  // namespace

std::vector<RecordChange> to_record_changes(const SavedWorld& world) {
  std::vector<RecordChange> changes = collect_row_changes(world, AccountId::world);
  changes.push_back({AccountId::world, world.clock});
  return changes;
}

std::vector<RecordChange> to_record_changes(const Character& character) {
  std::vector<RecordChange> changes = collect_row_changes(character, character.account);
  changes.push_back({character.account, character.character_state});
  return changes;
}

InitialState renumber_accounts(InitialState state) {
  std::map<AccountId, AccountId> new_ids{{AccountId::world, AccountId::world}};
  for (Character& character : state.characters) {
    const auto new_id = static_cast<AccountId>(new_ids.size());
    new_ids[std::exchange(character.account, new_id)] = new_id;
  }

  // Accounts without a character in `state` are numbered above `first_external_id`, to avoid
  // collisions with players who are later added to the script.
  constexpr std::uint32_t first_external_id = 1'000'000;
  const auto renumber_account = [&](AccountId& account) {
    account =
        new_ids.try_emplace(account, static_cast<AccountId>(first_external_id + new_ids.size()))
            .first->second;
  };
  const auto renumber_event_actors = [&](EventLists& event_lists) {
    for (EventRecord& event_record : event_lists | std::views::values | std::views::join) {
      renumber_account(event_record.id.actor);
    }
  };

  renumber_event_actors(state.world.event_lists);
  for (Character& character : state.characters) {
    renumber_event_actors(character.event_lists);
    for (EventId& event_id : character.reaction_history | std::views::values | std::views::join) {
      renumber_account(event_id.actor);
    }
  }
  return state;
}

std::string encode_initial_state(const InitialState& state) {
  const Bytes bytes = compress(binary::encode(state));
  std::string text(sodium_base64_encoded_len(bytes.size(), base64_variant), '\0');
  sodium_bin2base64(text.data(), text.size(), bytes.data(), bytes.size(), base64_variant);
  text.pop_back();
  return text;
}

std::optional<InitialState> parse_initial_state(std::string_view text) {
  Bytes bytes(text.size());
  std::size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                        nullptr, base64_variant) != 0) {
    return std::nullopt;
  }

  try {
    return binary::decode<InitialState>(
        decompress(ByteView{bytes}.first(size), max_file_bytes).value_or(Bytes{}));
  } catch (const binary::DecodeError&) {
    return std::nullopt;
  }
}

}  // namespace hearsay::playtest
