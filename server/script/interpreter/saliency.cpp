#include "server/script/interpreter/saliency.h"

namespace hearsay::script {
namespace {

// Returns the sort key of `candidate` under the host's strategy. The lowest key is selected.
std::pair<double, int> compute_saliency_rank(const Candidate& candidate, Evaluator& evaluator) {
  switch (evaluator.host.saliency) {
    case Saliency::first:
    case Saliency::random:
      return {};
    case Saliency::best:
      return {0, -candidate.complexity};
    default:
      return {evaluator.get_counter(candidate.counter_name), -candidate.complexity};
  }
}

// A candidate and the RNG state before the evaluation of its condition.
using TestedCandidate = std::pair<const Candidate*, Random>;

// Records as guards the conditions of the `rejected_candidates` that rank at least as high as
// `selected_candidate`, because the selection depends on those conditions being false. Records
// nothing if `selected_candidate` is in a block without commands.
void record_rejected_candidates(std::span<const TestedCandidate> rejected_candidates,
                                const Candidate* selected_candidate, GuardTracker& guards) {
  Evaluator& evaluator = guards.evaluator;
  if (selected_candidate != nullptr &&
      !evaluator.program[get_next_address(selected_candidate->start)].is_in_effectful_block) {
    return;
  }
  std::size_t recorded_count = 0;
  for (const auto& [candidate, random] : rejected_candidates) {
    if (recorded_count < max_rejected_candidates &&
        (selected_candidate == nullptr ||
         compute_saliency_rank(*candidate, evaluator) <=
             compute_saliency_rank(*selected_candidate, evaluator))) {
      guards.record_candidate(candidate->start, random, GuardRecord::State::committed);
      ++recorded_count;
    }
  }
}

}  // namespace

const Candidate* select_candidate(const Select& group, GuardTracker& guards) {
  Evaluator& evaluator = guards.evaluator;
  std::vector<TestedCandidate> best_candidates;
  std::vector<TestedCandidate> rejected_candidates;
  std::pair<double, int> best_rank;
  for (const Candidate& candidate : group.candidates) {
    const TestedCandidate tested_candidate{&candidate, guards.rng};
    if (!evaluator.is_satisfied(candidate.condition)) {
      rejected_candidates.push_back(tested_candidate);
      continue;
    }
    const auto rank = compute_saliency_rank(candidate, evaluator);
    if (best_candidates.empty() || rank < best_rank) {
      best_candidates.clear();
      best_rank = rank;
    }
    if (rank == best_rank) {
      best_candidates.push_back(tested_candidate);
    }
  }

  if (best_candidates.empty()) {
    record_rejected_candidates(rejected_candidates, nullptr, guards);
    return nullptr;
  }
  const bool is_random = guards.saliency >= Saliency::random_best_least_recently_seen;
  const auto [selected_candidate, random] =
      best_candidates[is_random ? guards.rng.generate_below(best_candidates.size()) : 0];
  record_rejected_candidates(rejected_candidates, selected_candidate, guards);
  guards.record_candidate(selected_candidate->start, random, GuardRecord::State::strict);
  return selected_candidate;
}

}  // namespace hearsay::script
