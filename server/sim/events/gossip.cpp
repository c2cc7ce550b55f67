#include "server/sim/events/gossip.h"

#include <algorithm>
#include <ranges>

#include "server/sim/entities/state.h"
#include "server/sim/events/event_lists.h"
#include "server/sim/movement/bodies.h"

namespace hearsay::sim {
namespace {

constexpr Millimetres gossip_range = 3 * metre;
constexpr Ticks gossip_delay{10};
// The maximum number of NPCs dequeued from `gossip_queue` per tick. The remaining NPCs stay queued
// for the next tick.
constexpr int max_gossips_per_tick = 100;

bool can_witness_events(const StepContext& context, BodyId id) {
  if (!context.content.npcs.has_id(id) || context.content.npcs[id].is_hostile) {
    return false;
  }
  const EntityDefinition& npc = context.get_npc_entity(id);
  return !npc.action_point &&
         (!npc.is_shared || is_enabled(npc, get_shared_entity_state(context.world, npc)));
}

// Holds an NPC and its event list, so that the list is looked up once for all of the NPC's
// exchanges.
struct GossipParticipant {
  BodyId body{};
  EventLists::value_type* event_list = nullptr;
};

GossipParticipant make_gossip_participant(const StepContext& context, BodyId npc) {
  const EventListKey list_key{EventListKey::Kind::witnessed, context.get_npc_entity(npc).name};
  return {npc, &*context.world.saved_world.event_lists.try_emplace(list_key).first};
}

// Copies events from `sender` to `recipient`. Returns false if none was added.
bool share_events(const StepContext& context, GossipParticipant sender,
                  GossipParticipant recipient) {
  std::vector<EventRecord>& recipient_events = recipient.event_list->second;
  bool has_new_events = false;
  for (const EventRecord& event : sender.event_list->second | std::views::reverse) {
    if (event.gossip_route.size() < max_gossip_hops &&
        insert_with_fair_eviction(recipient_events, event, max_witnessed_events)) {
      std::ranges::find(recipient_events, event.id, &EventRecord::id)
          ->gossip_route.push_back(sender.event_list->first.name);
      has_new_events = true;
    }
  }

  if (has_new_events) {
    context.output.changes.push_back(
        {AccountId::world, TableRow<EventLists>{*recipient.event_list}});
    schedule_gossip(context, recipient.body);
  }
  return has_new_events;
}

bool can_witness_location(const StepContext& context, BodyId id, Location location) {
  return can_witness_events(context, id) &&
         context.world.collision_maps[location.map].can_see(context.world.bodies[id].position,
                                                            location.position);
}

void run_npc_gossip(const StepContext& context, BodyId npc) {
  const Body& body = context.world.bodies[npc];
  if (body.movement.speed_per_tick != 0 || !can_witness_events(context, npc)) {
    return;
  }

  const Location location{body.map, body.position};
  std::vector<BodyId> nearby_npcs = find_bodies_near(context, location, gossip_range);
  std::erase_if(nearby_npcs, [&](BodyId id) {
    return id == npc || context.world.bodies[id].movement.speed_per_tick != 0 ||
           !can_witness_location(context, id, location);
  });
  if (nearby_npcs.empty()) {
    return;
  }

  const GossipParticipant initiator = make_gossip_participant(context, npc);
  for (const BodyId id : nearby_npcs) {
    const GossipParticipant partner = make_gossip_participant(context, id);
    const bool has_shared_events = share_events(context, initiator, partner);
    if (!share_events(context, partner, initiator) && !has_shared_events) {
      continue;
    }
    for (const Player* bystander :
         find_players_near(context, location, context.content.rules.chat_range)) {
      context.send_event(*bystander, OverheadLine{npc});
      context.send_event(*bystander, OverheadLine{id});
    }
  }
}

}  // namespace

std::vector<BodyId> find_witnesses(const StepContext& context, Location location,
                                   Millimetres range) {
  std::vector<BodyId> witnesses = find_bodies_near(context, location, range);
  std::erase_if(witnesses, [&](BodyId id) { return !can_witness_location(context, id, location); });
  return witnesses;
}

void schedule_gossip(const StepContext& context, BodyId npc) {
  if (std::optional<Ticks>& due_tick = context.world.npcs[npc].next_gossip_tick;
      context.content.has_gossip && !due_tick) {
    due_tick = context.world.now + gossip_delay;
    context.world.gossip_queue.push_back(npc);
  }
}

void propagate_gossip(const StepContext& context) {
  World& world = context.world;
  for (int processed_count = 0;
       processed_count < max_gossips_per_tick && !world.gossip_queue.empty() &&
       world.npcs[world.gossip_queue.front()].next_gossip_tick <= world.now;
       ++processed_count) {
    const BodyId npc = world.gossip_queue.front();
    world.gossip_queue.pop_front();
    world.npcs[npc].next_gossip_tick.reset();
    run_npc_gossip(context, npc);
  }
}

}  // namespace hearsay::sim
