#include "server/playtest/script_writer.h"

#include <algorithm>
#include <map>
#include <ranges>

#include <fmt/format.h>

#include "client/play/command_runner.h"
#include "server/model/calendar.h"
#include "server/playtest/fight_tracker.h"
#include "server/playtest/initial_state.h"
#include "server/playtest/play_script.h"
#include "server/sim/entities/entity_class.h"
#include "shared/core/strings.h"
#include "shared/messages/panel_kinds.h"

namespace hearsay::playtest {
namespace {

using recording::TranscriptLine;

class ScriptWriter {
 public:
  explicit ScriptWriter(const recording::Playback& playback)
      : playback_{playback},
        initial_state_{playback.get_world().saved_world},
        last_command_time_{playback.get_world().now} {
    for (const auto& [account, player] : playback.get_world().players) {
      Character character = player.character;
      const Body& body = playback.get_world().bodies[player.body];
      character.character_state.map = playback.get_content().maps[body.map].name;
      character.character_state.position =
          body.position + playback.get_content().maps[body.map].origin;
      add_character(character);
    }
    fight_tracker_.find_defeats(playback.get_content(), playback.get_world());
    track_locations();
  }

  // Writes the commands for the current batch. Must be called after each batch.
  void process_batch() {
    const recording::Batch& batch = playback_.get_batch();
    for (const Input& input : batch.inputs) {
      if (const auto* join = std::get_if<Join>(&input)) {
        add_character(join->character);
      } else if (const auto* advance_clock = std::get_if<AdvanceClock>(&input)) {
        const Ticks day_length = playback_.get_content().rules.day_length;
        write_command("", fmt::format("skip {} hours", ((advance_clock->duration * hours_per_day) +
                                                        (day_length / 2)) /
                                                           day_length));
      }
    }
    for (const TranscriptLine& line : batch.transcript) {
      process_transcript_line(line);
    }
    for (const auto& defeat :
         fight_tracker_.find_defeats(playback_.get_content(), playback_.get_world())) {
      write_defeat(defeat);
    }
    for (const Input& input : batch.inputs) {
      if (const auto* leave = std::get_if<Leave>(&input);
          leave != nullptr && player_names_.contains(leave->account)) {
        write_command(player_names_[leave->account], "quit");
      }
    }
    track_locations();
  }

  std::string finish() && {
    for (auto& [name, progress] : progress_by_player_) {
      flush_pending_advances(name, progress);
    }

    const SavedWorld& world = initial_state_.world;
    const auto is_new = [](const Character& character) {
      return character.character_state.map.empty();
    };
    std::string header = fmt::format("seed {}\n", world.seed);
    if (world != SavedWorld{.seed = world.seed} ||
        !std::ranges::all_of(initial_state_.characters, is_new)) {
      constexpr std::size_t line_width = 92;
      const std::string encoded_state = encode_initial_state(renumber_accounts(initial_state_));
      header = "# The world and its players, as they were when this began.\n";
      for (std::size_t offset = 0; offset < encoded_state.size(); offset += line_width) {
        header += fmt::format("saved {}\n", encoded_state.substr(offset, line_width));
      }
    }
    return header + '\n' + text_;
  }

 private:
  struct PlayerProgress {
    // The number of dialogue lines that the player has advanced since the last written command.
    int pending_advance_count = 0;
    bool has_pressed = false;
    Location location;
    std::uint32_t arrival_number = 0;
    std::vector<EntityId> zones;
  };

  void add_character(const Character& character) {
    if (player_names_.try_emplace(character.account, character.name).second) {
      initial_state_.characters.push_back(character);
    }
    write_command(character.name, "join");
    progress_by_player_[character.name] = {.has_pressed = true};
  }

  void process_transcript_line(const TranscriptLine& line) {
    using enum TranscriptLine::Kind;
    PlayerProgress& progress = progress_by_player_[line.player];
    if (line.kind == player_action) {
      const auto& player_intent =
          std::get<PlayerIntent>(playback_.get_batch().inputs.at(line.input_index));
      std::visit([&](const auto& intent) { write_intent(line, progress, intent); },
                 player_intent.intent);
      progress.has_pressed = true;
    } else if (line.kind == marker) {
      write_command(line.player, "mark " + line.subject);
    } else if (line.text.starts_with("is refused")) {
      write_command(line.player, "expect refused");
    } else if ((line.kind == option || line.kind == quest_offer || line.kind == conversation_end) &&
               progress.pending_advance_count > 0) {
      progress.pending_advance_count = 0;
      write_command(line.player, "read");
    }
  }

  void write_intent(const TranscriptLine& /*line*/, PlayerProgress& /*progress*/,
                    const auto& /*other*/) {}

  void write_intent(const TranscriptLine& line, PlayerProgress& /*progress*/, const Press& press) {
    const auto entity_id = find_by_name(playback_.get_content().entities, press.target);
    const auto verbs =
        entity_id ? playback_.get_content().entities[*entity_id].verbs : std::vector<std::string>{};
    write_clock_wait();
    write_command(line.player, "goto " + press.target);
    write_command(line.player, verbs.size() > 1 && verbs[1] == press.verb ? "press x" : "press a");
  }

  void write_intent(const TranscriptLine& line, PlayerProgress& progress,
                    const DialogueResponse& answer) {
    if (!answer.option_index) {
      ++progress.pending_advance_count;
      return;
    }
    const std::string option_text = line.text.substr(line.text.find(' ') + 1);
    write_command(line.player,
                  "choose " + (option_text.contains('\\') ? std::to_string(*answer.option_index + 1)
                                                          : option_text));
  }

  void write_intent(const TranscriptLine& line, PlayerProgress& /*progress*/,
                    EndConversation /*intent*/) {
    write_command(line.player, "leave");
  }

  void write_intent(const TranscriptLine& line, PlayerProgress& /*progress*/,
                    const PanelAction& answer) {
    write_command(line.player, play::format_panel_command(answer));
  }

  void write_intent(const TranscriptLine& line, PlayerProgress& /*progress*/,
                    const OpenPanelRequest& request) {
    write_command(line.player, request.kind == get_panel_name(PanelKind::trade)
                                   ? "trade " + request.subject
                                   : request.kind);
  }

  void write_intent(const TranscriptLine& line, PlayerProgress& progress,
                    const CarriedObjectAction& carried_object_action) {
    write_goto(line.player, progress.location);
    write_command(
        line.player,
        carried_object_action.operation == CarriedObjectAction::Operation::drop ? "drop" : "split");
  }

  // Writes `defeat` as a single `defeat` command, regardless of the number of attacks.
  void write_defeat(const RecordedDefeat& defeat) {
    if (defeat.follows_respawn) {
      write_command("", "wait for " + defeat.hostile);
    }

    // The other participants move into position first, so that the first participant does not fight
    // alone while they approach.
    std::string allies;
    for (const AccountId account : defeat.participants | std::views::drop(1)) {
      const auto start_location = defeat.start_locations.find(account);
      if (start_location != defeat.start_locations.end() &&
          start_location->second.map == defeat.map) {
        write_goto(player_names_[account], start_location->second);
      }
      allies += fmt::format("{} \"{}\"", allies.empty() ? " with" : ",", player_names_[account]);
    }
    write_command(player_names_[defeat.participants.front()], "defeat " + defeat.hostile + allies);
  }

  // Writes a `goto` for each warp or non-hazard zone that a player has entered, unless that
  // player's `has_pressed` is set, and records the players' locations. A warp is inferred from the
  // previous location, because the player is already at the destination.
  void track_locations() {
    const World& world = playback_.get_world();
    for (const auto& [account, player] : world.players) {
      PlayerProgress& progress = progress_by_player_[player.character.name];
      const Location current_location{world.bodies[player.body].map,
                                      world.bodies[player.body].position};
      if (!progress.has_pressed &&
          player.movement_input.arrival_sequence != progress.arrival_number) {
        write_warp(player.character.name, progress.location);
      } else if (!progress.has_pressed) {
        for (const EntityId zone : player.zones) {
          if (std::ranges::count(progress.zones, zone) == 0 &&
              playback_.get_content().entities[zone].entity_class->name != "hazard") {
            write_command(player.character.name,
                          "goto " + playback_.get_content().entities[zone].name);
          }
        }
      }

      progress.has_pressed = false;
      progress.location = current_location;
      progress.arrival_number = player.movement_input.arrival_sequence;
      progress.zones = player.zones;
    }
  }

  void write_warp(const std::string& player, Location origin) {
    const Box search_area = make_centred_box(origin.position, 2 * metre);
    const auto& entities = playback_.get_content().entities;
    const auto warp = std::ranges::find_if(entities, [&](const EntityDefinition& entity) {
      return entity.entity_class->name == "warp" && entity.map == origin.map &&
             intersects(entity.area, search_area);
    });
    if (warp != entities.end()) {
      write_command(player, "goto " + warp->name);
    }
  }

  void write_goto(const std::string& player, Location location) {
    const Point position = location.position + playback_.get_content().maps[location.map].origin;
    write_command(player, fmt::format("goto {:.1f} {:.1f}", position.x / double{metre},
                                      position.y / double{metre}));
  }

  // Writes a `wait until` after an idle period, because a script runs faster than a human player,
  // and routines and gossip depend on the world clock.
  void write_clock_wait() {
    const Rules& rules = playback_.get_content().rules;
    const World& world = playback_.get_world();
    if (world.now - last_command_time_ > 20s) {
      const auto [day, minute] = get_time_of_day(rules, world.saved_world.clock);
      write_command("", fmt::format("wait until day {} {}", day, format_time_of_day(minute)));
    }
  }

  void flush_pending_advances(const std::string& player, PlayerProgress& progress) {
    for (; progress.pending_advance_count > 0; --progress.pending_advance_count) {
      text_ += format_script_line(player, "press a");
    }
  }

  void write_command(const std::string& player, const std::string& command) {
    flush_pending_advances(player, progress_by_player_[player]);
    text_ += format_script_line(player, trim_whitespace(command));
    last_command_time_ = playback_.get_world().now;
  }

  const recording::Playback& playback_;
  InitialState initial_state_;
  FightTracker fight_tracker_;
  std::map<AccountId, std::string> player_names_;
  std::map<std::string, PlayerProgress> progress_by_player_;
  Ticks last_command_time_;
  std::string text_;
};

}  // namespace

GeneratedScript write_script(recording::Playback& playback, recording::TickRange tick_range) {
  seek_to_range_start(playback, tick_range);
  ScriptWriter writer{playback};
  recording::Transcript recorded_transcript;
  while (playback.get_elapsed_ticks() < tick_range.to && playback.advance()) {
    writer.process_batch();
    std::ranges::copy(playback.get_batch().transcript, std::back_inserter(recorded_transcript));
  }
  return {std::move(writer).finish(), std::move(recorded_transcript)};
}

}  // namespace hearsay::playtest
