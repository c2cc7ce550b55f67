#pragma once

#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

namespace hearsay {

// A table of content rows by name, for tables that have thousands of rows in a large world. Lookup
// takes constant time, and iteration is in insertion order.
template <class Row>
class IndexedTable {
 public:
  using Entry = std::pair<std::string, Row>;

  // Returns the row `name`, and inserts a default row if there is none.
  Row& operator[](const std::string& name) {
    const auto [it, is_new] = indexes_.try_emplace(name, entries_.size());
    if (is_new) {
      entries_.emplace_back(name, Row{});
    }
    return entries_[it->second].second;
  }

  // Inserts a row constructed from `fields`, unless a row `name` already exists.
  template <class... Fields>
  void try_emplace(const std::string& name, const Fields&... fields) {
    if (!contains(name)) {
      (*this)[name] = {fields...};
    }
  }

  [[nodiscard]] auto find(const std::string& name) const {
    const auto it = indexes_.find(name);
    return it == indexes_.end() ? end() : begin() + it->second;
  }
  [[nodiscard]] const Row& at(const std::string& name) const {
    return entries_[indexes_.at(name)].second;
  }
  [[nodiscard]] bool contains(const std::string& name) const { return indexes_.contains(name); }

  [[nodiscard]] auto begin() const { return entries_.begin(); }
  [[nodiscard]] auto end() const { return entries_.end(); }
  [[nodiscard]] bool empty() const { return entries_.empty(); }

 private:
  std::vector<Entry> entries_;
  std::unordered_map<std::string, std::ptrdiff_t> indexes_;
};

}  // namespace hearsay
