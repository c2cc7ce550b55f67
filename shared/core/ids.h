#pragma once

#include <cstdint>
#include <utility>
#include <vector>

namespace hearsay {

// The permanent id of a player. The database assigns ids starting at 1.
enum class AccountId : std::uint32_t { world = 0 };

// Identifies a moving body while the server runs. NPCs have the lowest ids, in name order.
enum class BodyId : std::uint32_t {};

// The ids of maps and entities, which are assigned in name order when a world is loaded.
enum class MapId : std::uint32_t {};
enum class EntityId : std::uint32_t {};

// Identifies a line of dialogue by a hash that edits to other lines do not change.
enum class LineId : std::uint64_t { none = 0 };

// An IPv4 address in host byte order. 127.0.0.1 is exempt from the per-address limits, except for
// the limit on credential attempts.
enum class IpAddress : std::uint32_t { unknown = 0, loopback = 0x7f'00'00'01 };

// A range of addresses that includes both `first` and `last`.
struct IpRange {
  IpAddress first{};
  IpAddress last{};

  [[nodiscard]] bool contains(IpAddress address) const {
    return first <= address && address <= last;
  }
};

// A vector that can be indexed only by `Id`.
template <class Id, class T>
struct IdVector : std::vector<T> {
  T& operator[](Id id) { return std::vector<T>::operator[](std::to_underlying(id)); }
  const T& operator[](Id id) const { return std::vector<T>::operator[](std::to_underlying(id)); }

  [[nodiscard]] Id get_next_id() const { return static_cast<Id>(this->size()); }
  [[nodiscard]] bool has_id(Id id) const { return id < get_next_id(); }

  // Appends `element` and returns its id.
  Id add(T element) {
    const Id id = get_next_id();
    this->push_back(std::move(element));
    return id;
  }
};

template <class Id>
constexpr Id increment_id(Id id) {
  return static_cast<Id>(std::to_underlying(id) + 1);
}

}  // namespace hearsay
