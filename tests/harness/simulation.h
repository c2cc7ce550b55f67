#pragma once

#include <memory>
#include <optional>
#include <string>
#include <variant>

#include "server/sim/step.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {

// Runs the simulation without a server, with one player, to test inputs that a well-behaved client
// never sends.
class Simulation {
 public:
  static constexpr AccountId account{1};

  explicit Simulation(const TestWorld& test_world)
      : content_{test_world.load_content()}, world_{sim::create_world(*content_, {})} {
    apply_input(Join{{account, "ada"}});
  }

  Output apply_input(const Input& input) {
    Output out;
    sim::step(world_, *content_, {&input, 1}, out);
    return out;
  }

  // Applies `intent` for the player. Returns the rejection reason, or "" on success.
  std::string apply_intent(const Intent& intent) {
    const Output out = apply_input(PlayerIntent{account, intent});
    const RequestResult* result = out.player_events.empty()
                                      ? nullptr
                                      : std::get_if<RequestResult>(&out.player_events.back().event);
    return result != nullptr ? result->rejection_reason : "";
  }

  void advance_time(Ticks duration) {
    for (Ticks tick{}; tick < duration; ++tick) {
      apply_input(Tick{});
    }
  }

  void walk(Heading heading, Ticks duration) {
    apply_intent(Walk{get_time(), heading});
    advance_time(duration);
    apply_intent(Walk{get_time(), std::nullopt});
  }

  [[nodiscard]] Ticks get_time() const { return world_.now; }
  [[nodiscard]] const Player& get_player() const { return world_.players.at(account); }
  [[nodiscard]] Point get_position() const { return world_.bodies[get_player().body].position; }

  [[nodiscard]] std::string get_focus() const {
    const auto displayed_interaction = get_player().prompt.displayed_interaction;
    return displayed_interaction ? content_->entities[displayed_interaction->entity].name : "";
  }

  [[nodiscard]] std::string get_conversation_partner() const {
    return get_player()
        .character.character_state.conversation.value_or(ActiveConversation{})
        .key.entity;
  }

 private:
  std::shared_ptr<const Content> content_;
  World world_;
};

}  // namespace hearsay::test
