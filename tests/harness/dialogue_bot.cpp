#include "tests/harness/dialogue_bot.h"

#include <fmt/format.h>

namespace hearsay::test {
namespace {

constexpr Point crowd_origin{3000, 9000};
constexpr Millimetres crowd_side_length = 3 * metre;

}  // namespace

TestWorld add_npc_crowd(TestWorld world) {
  for (int index = 0; index < 9; ++index) {
    const Point position =
        crowd_origin + Point{index % 3 * crowd_side_length / 2, index / 3 * crowd_side_length / 2};
    world.add_object("npc", fmt::format("npc{}", index),
                     {position.x / double{metre}, position.y / double{metre}},
                     {{"dialogue", "Crowd"}});
  }
  return world.add_file("crowd.toml", "[item.token]").add_file("crowd.yarn", R"(title: Crowd
---
<<declare $talks = 0>>
<<set $talks += 1>>
<<give token 1>>
Talk {$talks}
-> left
    Chose left
-> right
    Chose right
===
)");
}

DialogueBot::DialogueBot(client::Client& client, std::uint64_t seed)
    : client_{client}, random_{seed}, destination_{crowd_origin} {
  client_.movement_input_callback = [this](Point position) {
    while (is_within_range(position, destination_, 300)) {
      destination_.x = crowd_origin.x + random_.generate_below(crowd_side_length);
      destination_.y = crowd_origin.y + random_.generate_below(crowd_side_length);
    }
    return compute_heading(position, destination_);
  };
}

void DialogueBot::update() {
  client::WorldConnection* connection = client_.get_connection();
  if (connection == nullptr) {
    pending_target_.clear();
    pending_option_.clear();
    return;
  }

  check_view(connection->get_view());
  if (!connection->get_request_sender().has_pending_requests()) {
    if (connection->get_view().dialogue_view) {
      check_response(*connection->get_view().dialogue_view);
    }
    pending_target_.clear();
    pending_option_.clear();
    perform_action(*connection);
  }
}

void DialogueBot::check_view(const client::View& view) {
  const ItemCount current_token_count =
      view.items.contains("token") ? view.items.at("token").count : 0;
  const std::string line = view.dialogue_view.value_or(DialogueView{}).text;
  if (current_token_count < token_count) {
    violations.push_back(
        fmt::format("lost: {} tokens were shown, and now {}", token_count, current_token_count));
  }
  if (current_token_count > press_count_ ||
      (line.starts_with("Talk") && line != fmt::format("Talk {}", current_token_count))) {
    violations.push_back(fmt::format("doubled: {} tokens from {} presses, at {:?}",
                                     current_token_count, press_count_, line));
  }
  if (unanswered_line_ && *unanswered_line_ != line) {
    violations.push_back(fmt::format("lost: {:?} was never answered, and now {:?} is shown",
                                     *unanswered_line_, line));
  }
  token_count = current_token_count;
  unanswered_line_.reset();
}

void DialogueBot::check_response(const DialogueView& dialogue) {
  if (!pending_target_.empty() && dialogue.partner != pending_target_) {
    violations.push_back(fmt::format("wrong press: the prompt showed {}, and {} answered",
                                     pending_target_, dialogue.partner));
  }
  if (!pending_option_.empty() && dialogue.options.empty() &&
      dialogue.text != "Chose " + pending_option_) {
    violations.push_back(fmt::format("wrong press: {} was chosen, and the answer is {:?}",
                                     pending_option_, dialogue.text));
  }
}

void DialogueBot::perform_action(client::WorldConnection& connection) {
  const client::View& view = connection.get_view();
  if (random_.generate_below(20) > 0) {
    unanswered_line_ =
        view.dialogue_view.transform([](const DialogueView& dialogue) { return dialogue.text; });
  } else if (view.dialogue_view && !view.dialogue_view->options.empty()) {
    const auto option_index = random_.generate_below<std::uint8_t>(2);
    pending_option_ = view.dialogue_view->options[option_index].text;
    connection.get_request_sender().choose_option(option_index);
  } else if (view.dialogue_view) {
    connection.press_button(client::Button::a);
  } else if (view.prompt && view.prompt->target.starts_with("npc")) {
    pending_target_ = view.prompt->target;
    ++press_count_;
    connection.press_button(client::Button::a);
  }
}

}  // namespace hearsay::test
