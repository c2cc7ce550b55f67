#include "server/sim/routines/behaviour_tree.h"

#include <algorithm>
#include <ranges>

#include <fmt/format.h>

#include "server/model/calendar.h"
#include "server/script/interpreter/evaluator.h"
#include "server/sim/routines/tasks.h"
#include "server/sim/scripting/hooks.h"

namespace hearsay::sim {
namespace {

using NodeKind = RoutineNode::Kind;

// The bounds of the exponential backoff before a tree restarts after its root fails.
constexpr Ticks initial_failure_backoff = 1s;
constexpr Ticks max_failure_backoff = 16s;

std::optional<Ticks> get_earlier_tick(std::optional<Ticks> a, std::optional<Ticks> b) {
  return a && b ? std::min(a, b) : std::max(a, b);
}

class TreeRunner {
 public:
  TreeRunner(const StepContext& context, BodyId id)
      : context_{context},
        id_{id},
        npc_{context.world.npcs[id]},
        routine_{npc_.behaviour_tree.routine},
        stack_{npc_.behaviour_tree.stack},
        now_{context.world.now} {}

  void run() {
    NextAction next_action = resume_tree();
    for (int remaining_nodes = max_nodes_per_run;
         !std::holds_alternative<Suspended>(next_action) && npc_.behaviour_tree.routine == routine_;
         --remaining_nodes) {
      if (remaining_nodes == 0) {
        stop_routine("loops without waiting",
                     context_.content.routine_nodes[get_root()].source_location);
        return;
      }
      next_action = std::holds_alternative<bool>(next_action)
                        ? propagate_result(std::get<bool>(next_action))
                        : enter_node(std::get<RoutineNodeId>(next_action));
    }
  }

 private:
  // `NextAction` is a suspension, a node to enter, or the result of the node that has just
  // finished.
  struct Suspended {};
  using NextAction = std::variant<Suspended, RoutineNodeId, bool>;

  [[nodiscard]] RoutineNodeId get_root() const { return context_.content.routines.at(routine_); }
  [[nodiscard]] const RoutineNode& get_node(RoutineNodeId id) const {
    return context_.content.routine_nodes[id];
  }

  // Returns the duration until the world clock next reaches `minute`. Returns a full day if the
  // clock is exactly at `minute`.
  [[nodiscard]] Ticks get_time_until(int minute) const {
    const Rules& rules = context_.content.rules;
    const Ticks time_of_day =
        get_time_since_first_midnight(rules, context_.world.saved_world.clock) % rules.day_length;
    const Ticks target_time = get_minute_start(rules, minute);
    return ((target_time - time_of_day - Ticks{1} + (2 * rules.day_length)) % rules.day_length) +
           Ticks{1};
  }

  [[nodiscard]] bool is_in_time_window(TimeWindow time_window) const {
    return get_time_until(time_window.end_minute) <= get_time_until(time_window.start_minute);
  }

  // Returns the next action of the suspended tree. The outermost node whose deadline has passed
  // aborts all of its descendants.
  NextAction resume_tree() {
    const auto has_expired = [&](const TreeFrame& frame) {
      return get_earlier_tick(frame.end_tick, frame.reevaluation_tick).value_or(Ticks::max()) <=
             now_;
    };
    if (const auto frame = std::ranges::find_if(stack_, has_expired); frame != stack_.end()) {
      const NextAction next_action = frame->end_tick.value_or(Ticks::max()) <= now_
                                         ? NextAction{true}
                                         : NextAction{frame->node};
      const bool was_waiting_for_task = stack_.back().is_waiting_for_task;
      stack_.erase(frame, stack_.end());
      if (was_waiting_for_task) {
        npc_.task.command.reset();
        stop_walking(context_, id_);
      }
      return next_action;
    }

    if (stack_.empty()) {
      return npc_.behaviour_tree.restart_tick <= now_ ? NextAction{get_root()} : Suspended{};
    }
    const bool is_done = stack_.back().is_waiting_for_task && !npc_.task.is_busy();
    return is_done ? finish_node(!npc_.task.has_failed) : Suspended{};
  }

  NextAction finish_node(bool has_succeeded) {
    stack_.pop_back();
    return has_succeeded;
  }

  NextAction enter_node(RoutineNodeId id) {
    const RoutineNode& node = get_node(id);
    if (node.time_window && !is_in_time_window(*node.time_window)) {
      schedule_reevaluation(*node.time_window);
      return false;
    }
    if (node.condition && !evaluate_condition_as_npc(context_, id_, *node.condition)) {
      return false;
    }

    TreeFrame& frame = stack_.emplace_back(id);
    frame.end_tick = node.time_window.transform(
        [&](TimeWindow time_window) { return now_ + get_time_until(time_window.end_minute); });
    if (node.kind == NodeKind::action) {
      frame.is_waiting_for_task = true;
      return run_node_actions(node);
    }
    if (node.kind == NodeKind::wait) {
      const auto duration = node.name.empty()
                                ? node.duration
                                : context_.get_npc_entity(id_).properties.get_duration(node.name);
      frame.end_tick = get_earlier_tick(
          frame.end_tick, duration.transform([&](Ticks ticks) { return now_ + ticks; }));
      return Suspended{};
    }
    if (node.kind == NodeKind::random) {
      frame.child_index =
          static_cast<std::uint32_t>(npc_.random.generate_below(node.children.size()));
    }
    return node.children.empty() ? finish_node(true) : node.children[frame.child_index];
  }

  // Makes the nearest enclosing selector re-evaluate its children when `time_window` begins.
  void schedule_reevaluation(TimeWindow time_window) {
    for (TreeFrame& frame : stack_ | std::views::reverse) {
      if (get_node(frame.node).kind == NodeKind::selector) {
        frame.reevaluation_tick = get_earlier_tick(frame.reevaluation_tick,
                                                   now_ + get_time_until(time_window.start_minute));
        return;
      }
    }
  }

  NextAction run_node_actions(const RoutineNode& node) {
    if (const ScriptStatus status = run_actions_as_npc(context_, id_, node.actions); !status) {
      stop_routine("failed: " + status.error().reason, node.source_location);
      return Suspended{};
    }
    if (stack_.empty()) {
      return Suspended{};  // The action has switched the NPC's own routine.
    }
    if (!npc_.task.command) {
      return finish_node(true);
    }

    advance_task(context_, id_);
    if (stack_.empty() || (node.waits_for_completion && npc_.task.is_busy())) {
      return Suspended{};
    }
    return finish_node(!npc_.task.has_failed);
  }

  NextAction propagate_result(bool has_succeeded) {
    if (stack_.empty()) {
      BehaviourTreeState& tree = npc_.behaviour_tree;
      tree.consecutive_failure_count =
          has_succeeded ? 0 : std::min(tree.consecutive_failure_count + 1, 8);
      tree.restart_tick = has_succeeded
                              ? now_
                              : now_ + std::min(initial_failure_backoff *
                                                    (1 << (tree.consecutive_failure_count - 1)),
                                                max_failure_backoff);
      return has_succeeded ? NextAction{get_root()} : Suspended{};
    }

    TreeFrame& frame = stack_.back();
    const RoutineNode& node = get_node(frame.node);
    const bool should_continue = node.kind == NodeKind::selector
                                     ? !has_succeeded
                                     : has_succeeded && node.kind != NodeKind::random;
    if (should_continue && ++frame.child_index < node.children.size()) {
      return node.children[frame.child_index];
    }
    if (should_continue && node.kind == NodeKind::repeat &&
        ++frame.iteration_count != node.repeat_count) {
      return node.children[frame.child_index = 0];
    }
    return finish_node(has_succeeded);
  }

  void stop_routine(const std::string& reason, const SourceLocation& source_location) {
    context_.output.warnings.push_back(
        fmt::format("{}: the routine {} of {} {}, so it was stopped", to_string(source_location),
                    quote_string(routine_), quote_string(npc_.name), reason));
    npc_.behaviour_tree = {};
  }

  const StepContext& context_;
  BodyId id_;
  NpcState& npc_;
  std::string routine_;
  std::vector<TreeFrame>& stack_;
  Ticks now_;
};

}  // namespace

std::optional<Ticks> get_tree_due_tick(const NpcState& npc) {
  const BehaviourTreeState& tree = npc.behaviour_tree;
  if (tree.routine.empty() || tree.stack.empty()) {
    return tree.routine.empty() ? std::nullopt : std::optional{tree.restart_tick};
  }

  std::optional<Ticks> due_tick = tree.stack.back().is_waiting_for_task && !npc.task.is_busy()
                                      ? std::optional{Ticks{}}
                                      : std::nullopt;
  for (const TreeFrame& frame : tree.stack) {
    due_tick =
        get_earlier_tick(due_tick, get_earlier_tick(frame.end_tick, frame.reevaluation_tick));
  }
  return due_tick;
}

void run_behaviour_tree(const StepContext& context, BodyId npc) {
  if (!context.world.npcs[npc].behaviour_tree.routine.empty()) {
    TreeRunner{context, npc}.run();
  }
}

}  // namespace hearsay::sim
