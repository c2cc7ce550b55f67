#pragma once

#include <optional>
#include <string>
#include <vector>

#include "client/core/client.h"
#include "shared/core/random.h"
#include "tests/harness/test_world.h"

namespace hearsay::test {

// Returns `world` with nine NPCs added south of the start point, densely spaced so that the focus
// changes frequently. Each conversation gives a token, and then offers a choice.
TestWorld add_npc_crowd(TestWorld world);

// A bot that walks among the NPCs of `add_npc_crowd`, starts conversations while moving, and
// validates every view that it receives.
class DialogueBot {
 public:
  DialogueBot(client::Client& client, std::uint64_t seed);
  DialogueBot(const DialogueBot&) = delete;
  DialogueBot& operator=(const DialogueBot&) = delete;
  ~DialogueBot() { client_.movement_input_callback = nullptr; }

  // Validates the current view and may send one request. Must be called after each client update.
  void update();

  std::vector<std::string> violations;
  ItemCount token_count = 0;  // The token count in the most recent view.

 private:
  void check_view(const client::View& view);
  void check_response(const DialogueView& dialogue);
  void perform_action(client::WorldConnection& connection);

  client::Client& client_;
  Random random_;
  Point destination_;
  int press_count_ = 0;
  // The NPC and the option of the request in flight. Both are cleared when the server responds.
  std::string pending_target_;
  std::string pending_option_;
  // The displayed line, if the bot has not responded to it.
  std::optional<std::string> unanswered_line_;
};

}  // namespace hearsay::test
