#include "tests/benchmarks/position_accuracy.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "server/recording/replay/replay.h"

namespace hearsay::bench {
namespace {

constexpr Time max_display_lag = 150ms;

// The position of every body at the start of each tick.
using PositionHistory = std::vector<IdVector<BodyId, std::optional<Point>>>;

PositionHistory load_position_history(const std::filesystem::path& file, const Content& content) {
  PositionHistory history;
  const auto record_step = [&](World& world, const Content& step_content, auto inputs,
                               Output& out) {
    sim::step(world, step_content, inputs, out);
    while (std::ssize(history) <= world.now.count()) {
      auto& positions = history.emplace_back();
      for (BodyId id{}; world.bodies.has_id(id); id = increment_id(id)) {
        positions.push_back(world.free_body_ids.contains(id)
                                ? std::nullopt
                                : std::optional{world.bodies[id].position});
      }
    }
  };

  recording::Reader reader{file};
  if (const auto mismatch = recording::replay_recording(reader, content, {record_step}).mismatch) {
    throw std::runtime_error{"the run does not replay: " + *mismatch};
  }
  return history;
}

std::optional<Point> interpolate_position(const PositionHistory& history, BodyId body, Time time) {
  const auto tick = std::chrono::floor<Ticks>(time);
  const auto from = history.at(tick.count()).at(std::to_underlying(body));
  const auto to = history.at(tick.count() + 1).at(std::to_underlying(body));
  if (!from || !to) {
    return std::nullopt;
  }
  return interpolate_point(*from, *to, (time - tick).count(), Time{Ticks{1}}.count());
}

}  // namespace

void AccuracyMeter::record_frame(client::WorldConnection& connection, Time now) {
  Frame& frame = frames_.emplace_back(
      Frame{now, connection.get_clock().get_interpolation_time(), connection.get_map_entry().body});
  for (const client::RenderBody& render_body : connection.get_body_sampler().get_remote_bodies()) {
    frame.drawn_positions.emplace_back(render_body.body, render_body.pose.position);
  }
}

double AccuracyMeter::compute_score(const std::filesystem::path& recording_path,
                                    const Content& content, Time tick_zero) const {
  const PositionHistory history = load_position_history(recording_path, content);

  int visible_count = 0;
  int accurate_count = 0;
  for (const Frame& frame : frames_) {
    const Time time =
        std::max(frame.displayed_time, frame.captured_at - tick_zero - max_display_lag);
    const Point viewer_position = interpolate_position(history, frame.viewer, time).value();
    const auto& bodies = history.at(std::chrono::floor<Ticks>(time).count());

    for (BodyId body{}; bodies.has_id(body); body = increment_id(body)) {
      const auto actual_position = interpolate_position(history, body, time);
      if (!actual_position || body == frame.viewer ||
          !is_within_range(viewer_position, *actual_position, content.rules.view_distance)) {
        continue;
      }
      const Millimetres tolerance =
          is_within_range(viewer_position, *actual_position, 12 * metre) ? 250 : 500;
      const auto drawn_positions = std::ranges::equal_range(frame.drawn_positions, body, {},
                                                            &std::pair<BodyId, Point>::first);
      ++visible_count;
      accurate_count += !drawn_positions.empty() && is_within_range(drawn_positions.front().second,
                                                                    *actual_position, tolerance)
                            ? 1
                            : 0;
    }
  }
  return accurate_count / std::max<double>(visible_count, 1);
}

}  // namespace hearsay::bench
