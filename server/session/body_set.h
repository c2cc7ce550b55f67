#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

#include "shared/core/ids.h"

namespace hearsay::session {

// A bit set of body ids. With many players in view of each other, a list of ids per player would
// use most of the server's memory.
class BodySet {
 public:
  // Clears the set and sizes it for `body_count` bodies.
  void reset(std::size_t body_count) {
    words_.assign((body_count + bits_per_word - 1) / bits_per_word, 0);
  }

  // Adds `body`, which must be within the size given to `reset`.
  void insert(BodyId body) { words_[get_word_index(body)] |= get_bit_mask(body); }

  [[nodiscard]] bool contains(BodyId body) const {
    return get_word_index(body) < words_.size() &&
           (words_[get_word_index(body)] & get_bit_mask(body)) != 0;
  }

  // Calls `visitor` with each body that is not in `other`, in ascending order. The capacity of
  // `other` must be at least that of this set.
  template <class Visitor>
  void for_each_not_in(const BodySet& other, Visitor visitor) const {
    for (std::size_t word_index = 0; word_index < words_.size(); ++word_index) {
      for (auto bits = words_[word_index] & ~other.words_[word_index]; bits != 0;
           bits &= bits - 1) {
        visitor(static_cast<BodyId>((word_index * bits_per_word) + std::countr_zero(bits)));
      }
    }
  }

 private:
  static constexpr std::size_t bits_per_word = 64;

  static std::size_t get_word_index(BodyId body) {
    return std::to_underlying(body) / bits_per_word;
  }
  static std::uint64_t get_bit_mask(BodyId body) {
    return std::uint64_t{1} << (std::to_underlying(body) % bits_per_word);
  }

  std::vector<std::uint64_t> words_;
};

}  // namespace hearsay::session
