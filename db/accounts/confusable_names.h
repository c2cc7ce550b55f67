#pragma once

#include <string>
#include <string_view>

namespace hearsay::db {

// The Unicode confusable skeletons of a name. Two names are confusable if either skeleton is equal.
// Both are needed because case folding and confusable mapping do not commute: "I" is the capital of
// "i" but resembles "l".
struct NameSkeletons {
  std::string visual_skeleton;
  std::string case_folded_skeleton;
};

NameSkeletons compute_name_skeletons(std::string_view name);

}  // namespace hearsay::db
