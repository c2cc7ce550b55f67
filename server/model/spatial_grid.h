#pragma once

#include <algorithm>
#include <vector>

#include "shared/spatial/collision_mask.h"

namespace hearsay {

// A uniform grid for proximity queries on one map. The iteration order depends on the history of
// insertions, so no result may depend on that order.
template <class Id>
class SpatialGrid {
 public:
  explicit SpatialGrid(const CollisionMask& mask)
      : column_count_{(mask.width * metre / cell_size) + 1},
        row_count_{(mask.height * metre / cell_size) + 1},
        cells_(static_cast<std::size_t>(column_count_) * row_count_) {}

  void add(Id id, Point position) { get_cell(position).push_back(id); }
  void remove(Id id, Point position) { std::erase(get_cell(position), id); }

  void move(Id id, Point from, Point to) {
    if (&get_cell(from) != &get_cell(to)) {
      remove(id, from);
      add(id, to);
    }
  }

  void add(Id id, Box area) {
    for_each_cell(area, [&](int cell_index) { cells_[cell_index].push_back(id); });
  }

  // Calls `visit` for every id within `distance` of `centre`, and possibly for some that are
  // further away.
  template <class Visitor>
  void for_each_near(Point centre, Millimetres distance, Visitor visit) const {
    for_each_cell(make_centred_box(centre, distance),
                  [&](int cell_index) { std::ranges::for_each(cells_[cell_index], visit); });
  }

 private:
  template <class Visitor>
  void for_each_cell(Box box, Visitor visit) const {
    for (int row = get_row(box.min_corner); row <= get_row(box.max_corner); ++row) {
      for (int column = get_column(box.min_corner); column <= get_column(box.max_corner);
           ++column) {
        visit((row * column_count_) + column);
      }
    }
  }
  static constexpr Millimetres cell_size = 16 * metre;

  [[nodiscard]] int get_column(Point position) const {
    return std::clamp(position.x / cell_size, 0, column_count_ - 1);
  }
  [[nodiscard]] int get_row(Point position) const {
    return std::clamp(position.y / cell_size, 0, row_count_ - 1);
  }
  std::vector<Id>& get_cell(Point position) {
    return cells_[(get_row(position) * column_count_) + get_column(position)];
  }

  int column_count_;
  int row_count_;
  std::vector<std::vector<Id>> cells_;
};

}  // namespace hearsay
