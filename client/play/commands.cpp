#include <algorithm>
#include <cmath>
#include <ranges>

#include <fmt/format.h>

#include "client/core/chat.h"
#include "client/play/command_runner.h"
#include "shared/core/strings.h"

namespace hearsay::play {

// Defines the table of play commands, and the commands that only send a request.

namespace {

constexpr auto row_commands = std::to_array<RowCommand>({
    {"buy ITEM COUNT", PanelKind::shop, PanelVerb::buy},
    {"sell ITEM COUNT", PanelKind::shop, PanelVerb::sell},
    {"barter N COUNT", PanelKind::barter, PanelVerb::barter},
    {"offer ITEM COUNT", PanelKind::trade, PanelVerb::offer},
    {"withdraw ITEM COUNT", PanelKind::trade, PanelVerb::withdraw},
    {"confirm", PanelKind::trade, PanelVerb::confirm},
    {"use ITEM", PanelKind::inventory, PanelVerb::use, true},
    {"discard ITEM COUNT", PanelKind::inventory, PanelVerb::discard, true},
    {"abandon QUEST", PanelKind::journal, PanelVerb::abandon, true},
    {"earlier", PanelKind::newspaper, PanelVerb::earlier},
    {"later", PanelKind::newspaper, PanelVerb::later},
    {"hide_name", PanelKind::newspaper, PanelVerb::hide_name, true},
    {"show_name", PanelKind::newspaper, PanelVerb::show_name, true},
    {"lead MEMBER", PanelKind::party, PanelVerb::lead, true},
    {"dismiss MEMBER", PanelKind::party, PanelVerb::dismiss, true},
});

// Parses `token` as an integer, or returns `std::nullopt`. A count above the `ItemCount` maximum is
// clamped, because the server rejects the clamped value with the same error.
std::optional<ItemCount> parse_item_count(std::string_view token) {
  const auto number = parse_number(token);
  if (!number || *number != std::floor(*number)) {
    return std::nullopt;
  }
  return static_cast<ItemCount>(
      std::clamp<double>(*number, -1, std::numeric_limits<ItemCount>::max()));
}

}  // namespace

std::span<const CommandRunner::Command> CommandRunner::get_commands() {
  static constexpr auto command_table =
      std::to_array<Command>({{"look", &CommandRunner::run_look},
                              {"goto", &CommandRunner::run_goto},
                              {"press", &CommandRunner::run_press},
                              {"choose", &CommandRunner::run_choose},
                              {"leave", &CommandRunner::run_leave},
                              {"wait", &CommandRunner::run_wait},
                              {"drop", &CommandRunner::run_drop},
                              {"split", &CommandRunner::run_split},
                              {"jump", &CommandRunner::run_jump},
                              {"attack", &CommandRunner::run_attack},
                              {"trade", &CommandRunner::run_trade},
                              {"mark", &CommandRunner::run_mark},
                              {"code", &CommandRunner::run_code}});
  return command_table;
}

std::string format_command_names() {
  std::vector<std::string_view> menu_names;
  for (const PanelTraits& traits : panel_traits) {
    if (traits.is_player_menu) {
      menu_names.emplace_back(traits.name);
    }
  }
  return fmt::format(
      "{}, {}, {}, {}",
      fmt::join(std::views::transform(CommandRunner::get_commands(), &CommandRunner::Command::name),
                ", "),
      fmt::join(menu_names, ", "),
      fmt::join(std::views::transform(row_commands, &RowCommand::get_name), ", "),
      fmt::join(client::chat_commands, ", "));
}

std::string format_panel_command(const PanelAction& action) {
  const auto command =
      std::ranges::find(row_commands, action.verb, [](const RowCommand& row_command) {
        return std::string_view{get_verb_text(row_command.verb)};
      });
  if (command == row_commands.end()) {
    return action.verb.empty() ? "leave" : "choose " + action.verb;
  }

  const std::string count = command->usage.ends_with("COUNT") ? std::to_string(action.count) : "";
  const std::string row_id = command->usage.contains(' ') ? action.row_id : "";
  return std::string{trim_whitespace(fmt::format("{} {} {}", command->get_name(), row_id, count))};
}

Result CommandRunner::run_command(std::string_view line) {
  const std::vector<std::string_view> line_tokens = split_string(line, " \t");
  const std::string name =
      line_tokens.empty() || !is_utf8(line) ? "" : to_lower_case(line_tokens[0]);
  const Tokens arguments = Tokens{line_tokens}.subspan(line_tokens.empty() ? 0 : 1);
  if (Result join_result = wait_until_joined(); !join_result) {
    return join_result;
  }

  if (const auto command = std::ranges::find(get_commands(), name, &Command::name);
      command != get_commands().end()) {
    return (this->*command->handler)(arguments);
  }
  if (const auto command = std::ranges::find(row_commands, name, &RowCommand::get_name);
      command != row_commands.end()) {
    return run_row_command(*command, arguments);
  }
  if (get_panel_traits(name).is_player_menu) {
    return open_panel(name, arguments);
  }
  if (std::ranges::count(client::chat_commands, name) > 0) {
    const auto intent = client::parse_chat_command(line);
    return intent ? send_intent(*intent)
                  : make_failure(
                        fmt::format("Write: say TEXT, shout TEXT, tell NAME TEXT or ignore NAME, "
                                    "in at most {} bytes",
                                    max_chat_bytes));
  }
  return make_failure(fmt::format("The commands are {}.", format_command_names()));
}

Result CommandRunner::run_attack(Tokens arguments) {
  return arguments.empty() ? send_intent(Attack{}) : make_failure("Write: attack");
}

Result CommandRunner::run_trade(Tokens arguments) {
  const std::string name = join_tokens(arguments);
  return is_valid_player_name(name)
             ? send_intent(OpenPanelRequest{get_panel_name(PanelKind::trade), name})
             : make_failure("Write: trade NAME");
}

Result CommandRunner::run_mark(Tokens arguments) {
  const std::string note = join_tokens(arguments);
  return note.size() <= max_chat_bytes
             ? send_intent(AddRecordingMarker{note})
             : make_failure(fmt::format("A note has at most {} bytes.", max_chat_bytes));
}

Result CommandRunner::run_code(Tokens arguments) {
  if (!arguments.empty()) {
    return make_failure("Write: code");
  }
  get_connection().get_request_sender().request_account_code();
  return wait_for_response();
}

Result CommandRunner::open_panel(std::string_view kind, Tokens arguments) {
  return arguments.empty() ? send_intent(OpenPanelRequest{std::string{kind}})
                           : make_failure(fmt::format("Write: {}", kind));
}

// Runs `command` on the panel row named in `arguments`. An omitted count defaults to 1, and an
// omitted party member defaults to the player's own character.
Result CommandRunner::run_row_command(const RowCommand& command, Tokens arguments) {
  const auto count = arguments.size() > 1 ? parse_item_count(arguments[1]) : 1;
  const std::string row_id{arguments.empty() ? "" : arguments[0]};
  if (!count || std::ssize(arguments) > std::ranges::count(command.usage, ' ') ||
      row_id.size() > max_name_bytes) {
    return make_failure(fmt::format("Write: {}", command.usage));
  }

  const std::string_view panel_name = get_panel_name(command.panel_kind);
  const bool is_open =
      get_connection().get_view().panel && get_connection().get_view().panel->kind == panel_name;
  if (!is_open && !command.opens_panel) {
    return make_failure(fmt::format("No {} is open.", panel_name));
  }
  if (Result open_result = is_open ? Result{} : open_panel(panel_name, {}); !open_result) {
    return open_result;
  }

  get_connection().get_request_sender().send_panel_action(get_verb_text(command.verb), row_id,
                                                          *count);
  if (!is_open) {
    get_connection().get_request_sender().send_panel_action("", "");
  }
  return wait_for_response();
}

Result CommandRunner::send_intent(Intent intent) {
  get_connection().get_request_sender().send_intent(std::move(intent));
  return wait_for_response();
}

}  // namespace hearsay::play
