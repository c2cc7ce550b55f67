#pragma once

// Derives the list of saved tables from RecordChange, so that no other file lists them.

#include <type_traits>
#include <utility>
#include <variant>

#include "db/records/persistent_state.h"

namespace hearsay {

// Appends `Element<T>` to the variant `Result` for each `TableRow<T>` in the variant `Rows`.
template <template <class> class Element, class Result, class Rows>
struct TableVariantBuilder {
  using Type = Result;
};

template <template <class> class Element, class... Elements, class Row, class... Rows>
struct TableVariantBuilder<Element, std::variant<Elements...>, std::variant<Row, Rows...>>
    : TableVariantBuilder<Element, std::variant<Elements...>, std::variant<Rows...>> {};

template <template <class> class Element, class... Elements, class Key, class Mapped, class... Rows>
struct TableVariantBuilder<Element, std::variant<Elements...>,
                           std::variant<std::pair<Key, Mapped>, Rows...>>
    : TableVariantBuilder<Element, std::variant<Elements..., Element<SortedMap<Key, Mapped>>>,
                          std::variant<Rows...>> {};

// A variant of `Element<T>` for each map type `T` that is a saved table.
template <template <class> class Element>
using TableVariant =
    typename TableVariantBuilder<Element, std::variant<>, decltype(RecordChange::row)>::Type;

// Calls `visit.operator()<T>()` for each map type `T` that is a saved table.
template <class Visitor>
void for_each_table_type(const Visitor& visit) {
  [&]<class... Tables>(std::type_identity<std::variant<std::type_identity<Tables>...>> /*list*/) {
    (visit.template operator()<Tables>(), ...);
  }(std::type_identity<TableVariant<std::type_identity>>{});
}

}  // namespace hearsay
