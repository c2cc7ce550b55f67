#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>

#include "shared/core/units.h"

namespace hearsay {

// A map with a deterministic iteration order. A lookup accepts any type that is comparable to `K`.
template <class K, class V>
using SortedMap = std::map<K, V, std::less<>>;

// A key and its value in the map type `T`.
template <class T>
using TableRow = std::pair<typename T::key_type, typename T::mapped_type>;

// The count of each item, by item name.
using Items = SortedMap<std::string, ItemCount>;

}  // namespace hearsay
