#include "server/script/yarn/type_table.h"

#include <algorithm>
#include <numeric>

#include "shared/core/strings.h"

namespace hearsay::script::yarn {
namespace {

constexpr std::array<std::string_view, 3> basic_type_names{"bool", "number", "string"};

}  // namespace

TypeTable::TypeTable(std::vector<EnumDefinition> enums)
    : enums_{std::move(enums)}, parents_(first_enum_index + enums_.size()) {
  std::iota(parents_.begin(), parents_.end(), 0);
}

std::size_t TypeTable::add_type_variable() {
  return parents_.emplace_back(parents_.size());
}

bool TypeTable::unify_types(std::size_t a, std::size_t b) {
  if (find_concrete_type(a) && find_concrete_type(b)) {
    return find_root(a) == find_root(b);
  }
  // Concrete types have the lowest indexes, so they remain roots.
  const std::size_t lower_root = std::min(find_root(a), find_root(b));
  parents_[std::max(find_root(a), find_root(b))] = lower_root;
  return true;
}

std::optional<std::size_t> TypeTable::find_concrete_type(std::size_t type) {
  return find_root(type) < first_enum_index + enums_.size() ? std::optional{find_root(type)}
                                                            : std::nullopt;
}

const EnumDefinition* TypeTable::find_enum(std::size_t type) {
  return find_concrete_type(type) >= first_enum_index ? &enums_[find_root(type) - first_enum_index]
                                                      : nullptr;
}

std::size_t TypeTable::get_raw_type(std::size_t type) {
  const EnumDefinition* enumeration = find_enum(type);
  return enumeration != nullptr ? get_value_type(enumeration->cases[0].value) : find_root(type);
}

std::optional<std::size_t> TypeTable::find_type_by_name(std::string_view name) const {
  if (const auto it = std::ranges::find(enums_, name, &EnumDefinition::name); it != enums_.end()) {
    return first_enum_index + (it - enums_.begin());
  }
  const auto* basic_it = std::ranges::find(basic_type_names, to_lower_case(name));
  return basic_it == basic_type_names.end()
             ? std::nullopt
             : std::optional<std::size_t>{basic_it - basic_type_names.begin()};
}

std::vector<std::size_t> TypeTable::find_enums_with_case(std::string_view case_name) const {
  std::vector<std::size_t> matching_types;
  for (std::size_t index = 0; index < enums_.size(); ++index) {
    if (std::ranges::count(enums_[index].cases, case_name, &EnumCase::name) > 0) {
      matching_types.push_back(first_enum_index + index);
    }
  }
  return matching_types;
}

std::string TypeTable::describe_type(std::size_t type) {
  const EnumDefinition* enumeration = find_enum(type);
  return enumeration != nullptr ? "a case of " + enumeration->name
                                : std::string{"a "}.append(basic_type_names.at(find_root(type)));
}

std::optional<std::size_t> TypeTable::to_type_index(Type type) {
  switch (type) {
    case Type::no_value:
    case Type::any_value:
      return std::nullopt;
    case Type::boolean:
      return boolean;
    case Type::number:
    case Type::count:
      return number;
    default:
      return text;
  }
}

std::size_t TypeTable::find_root(std::size_t type) {
  while (parents_[type] != type) {
    type = parents_[type] = parents_[parents_[type]];
  }
  return type;
}

}  // namespace hearsay::script::yarn
