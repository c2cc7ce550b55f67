#pragma once

// The built-in functions that every Yarn script can call. They are the first entries of the
// signature table.

#include "server/script/interpreter/evaluator.h"
#include "server/script/program/numbers.h"

namespace hearsay::script {

// The arguments of a call, already converted to the types that the signature requires.
struct Arguments {
  std::span<const Value> values;

  [[nodiscard]] const std::string& get_text(int index) const {
    return std::get<std::string>(values[index]);
  }
  [[nodiscard]] double get_number(int index) const { return std::get<double>(values[index]); }
  [[nodiscard]] ItemCount get_count(int index) const {
    return static_cast<ItemCount>(get_number(index));
  }
};

// A built-in function's signature and implementation.
struct StandardFunction {
  Signature signature;
  Value (*run)(Evaluator&, Arguments);
};

std::span<const StandardFunction> get_standard_functions();

// Returns the signatures of the standard functions, followed by the `signature` member of each of
// `host_entries`.
template <class HostEntries>
std::vector<Signature> build_signature_table(const HostEntries& host_entries) {
  std::vector<Signature> table;
  for (const StandardFunction& function : get_standard_functions()) {
    table.push_back(function.signature);
  }
  for (const auto& host_entry : host_entries) {
    table.push_back(host_entry.signature);
  }
  return table;
}

// Rounds `number` to the nearest integer. A tie is rounded to the even integer.
double round_half_to_even(double number);

}  // namespace hearsay::script
