#pragma once

#include "server/script/yarn/enums.h"

namespace hearsay::script::yarn {

// A union-find structure of concrete types and of type variables, which are resolved by
// unification. A type is an index: bool, number and string come first, then the enums, then the
// type variables.
class TypeTable {
 public:
  static constexpr std::size_t boolean = 0;
  static constexpr std::size_t number = 1;
  static constexpr std::size_t text = 2;

  explicit TypeTable(std::vector<EnumDefinition> enums);

  // Adds an unresolved type variable, and returns its index.
  std::size_t add_type_variable();

  // Unifies the types `a` and `b`. Returns false, and changes nothing, if `a` and `b` are different
  // concrete types.
  bool unify_types(std::size_t a, std::size_t b);

  // Returns the concrete type that `type` is unified with, or `std::nullopt` if `type` is
  // unresolved.
  std::optional<std::size_t> find_concrete_type(std::size_t type);

  // Returns the enum definition that `type` resolves to, or null if `type` does not resolve to an
  // enum.
  const EnumDefinition* find_enum(std::size_t type);

  // Returns the type of the raw values if `type` is an enum, and otherwise `type` itself.
  std::size_t get_raw_type(std::size_t type);

  // Returns the index of the enum or basic type named `name`, or `std::nullopt` if there is none.
  [[nodiscard]] std::optional<std::size_t> find_type_by_name(std::string_view name) const;
  [[nodiscard]] std::vector<std::size_t> find_enums_with_case(std::string_view case_name) const;

  // Returns a description of `type` for error messages, such as "a number".
  std::string describe_type(std::size_t type);

  static std::size_t get_value_type(const Value& value) { return value.index(); }
  // Returns the table index of the signature type `type`, or `std::nullopt` for `Type::no_value`
  // and `Type::any_value`.
  static std::optional<std::size_t> to_type_index(Type type);

 private:
  static constexpr std::size_t first_enum_index = 3;

  std::size_t find_root(std::size_t type);

  std::vector<EnumDefinition> enums_;
  std::vector<std::size_t> parents_;
};

}  // namespace hearsay::script::yarn
