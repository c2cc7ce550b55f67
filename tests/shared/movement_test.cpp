#include "shared/spatial/movement.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "shared/core/random.h"
#include "shared/spatial/pathfinding.h"

namespace hearsay::test {
namespace {

constexpr Millimetres body_radius = 300;

StaticCollision create_collision(std::initializer_list<Box> boxes) {
  CollisionMask mask = make_empty_mask(10, 10);
  for (const Box box : boxes) {
    fill_box(mask, box);
  }
  return {mask, mask};
}

TEST(Movement, ABodyStopsAgainstAWall) {
  const StaticCollision collision = create_collision({{{5000, 0}, {6000, 10'000}}});

  EXPECT_EQ(walk_one_tick({collision, body_radius}, {4600, 2000}, {Heading::east, 200}),
            (Point{4700, 2000}));
}

TEST(Movement, ABodySlidesAlongAWall) {
  const StaticCollision collision = create_collision({{{5000, 0}, {6000, 10'000}}});

  EXPECT_EQ(walk_one_tick({collision, body_radius}, {4700, 2000},
                          {rotate_heading(Heading::east, 32), 200}),
            (Point{4700, 2141}));
}

TEST(Movement, ACornerDoesNotSnagABodyThatIsMostlyPastIt) {
  const StaticCollision collision = create_collision({{{5000, 0}, {6000, 4000}}});
  const auto walk_east_from = [&](Point position) {
    for (int tick = 0; tick < 20; ++tick) {
      position = walk_one_tick({collision, body_radius}, position, {Heading::east, 200});
    }
    return position;
  };

  EXPECT_GT(walk_east_from({4000, 4050}).x, 7000);
  EXPECT_EQ(walk_east_from({4000, 3900}), (Point{4700, 3900}));
}

TEST(Movement, NoWalkEndsInAWallOrOffTheMap) {
  const StaticCollision collision =
      create_collision({{{5000, 0}, {5125, 7000}}, {{2000, 4000}, {3000, 5000}}});
  Random random{1};
  Point position{1000, 1000};

  for (int tick = 0; tick < 20'000; ++tick) {
    const Heading heading = rotate_heading(Heading::east, random.generate_below(heading_count));
    position = walk_one_tick({collision, body_radius}, position, {heading, 1000});
    ASSERT_TRUE(CollisionMap(collision, body_radius).can_fit_body(position));
  }
}

TEST(Geometry, EveryHeadingIsFoundFromItsOffset) {
  for (int heading_index = 0; heading_index < heading_count; ++heading_index) {
    const Heading heading = rotate_heading(Heading::east, heading_index);
    EXPECT_EQ(compute_heading({}, compute_offset(heading, 10'000)), heading);
  }
}

TEST(Pathfinding, APathGoesAroundAWall) {
  const StaticCollision collision = create_collision({{{5000, 0}, {6000, 8000}}});

  const auto corners =
      find_path({collision, body_radius}, {{1000, 1000}, {9000, 1000}}).waypoints.value();

  EXPECT_EQ(corners.back(), (Point{9000, 1000}));
  EXPECT_GE(std::ranges::max(corners, {}, &Point::y).y, 8000 + body_radius);
  EXPECT_LE(corners.size(), 4);
}

TEST(Pathfinding, NoPathGoesThroughAGapThatIsTooNarrow) {
  const StaticCollision collision =
      create_collision({{{5000, 0}, {6000, 4000}}, {{5000, 4500}, {6000, 10'000}}});

  EXPECT_FALSE(find_path({collision, body_radius}, {{1000, 1000}, {9000, 1000}}).waypoints);
}

TEST(Pathfinding, FindsADoorwayThatIsNotAlignedToTiles) {
  const StaticCollision collision =
      create_collision({{{5000, 0}, {6000, 4625}}, {{5000, 5375}, {6000, 10'000}}});

  EXPECT_TRUE(find_path({collision, body_radius}, {{1000, 1000}, {9000, 1000}}).waypoints);
}

TEST(Pathfinding, AnEnclosedGoalExpandsFewNodesOnAHugeMap) {
  CollisionMask mask = make_empty_mask(1000, 1000);
  for (const Box wall : {Box{{0, 6000}, {7000, 7000}}, {{6000, 0}, {7000, 7000}}}) {
    fill_box(mask, wall);
  }
  const StaticCollision collision{mask, mask};

  const PathResult result = find_path({collision, body_radius}, {{500'000, 500'000}, {3000, 3000}});

  EXPECT_FALSE(result.waypoints || result.is_budget_exhausted);
  EXPECT_LT(result.node_count, 2000);
}

}  // namespace
}  // namespace hearsay::test
