#include "tests/harness/test_server.h"

#include <algorithm>
#include <stdexcept>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <spdlog/sinks/ostream_sink.h>
#include <spdlog/spdlog.h>

#include "client/play/report.h"
#include "server/runtime/admin/commands.h"

namespace hearsay::test {
namespace {

std::shared_ptr<std::ostringstream> capture_log() {
  static const auto stream = std::make_shared<std::ostringstream>();
  stream->str("");
  spdlog::set_level(spdlog::level::info);
  spdlog::default_logger()->sinks() = {std::make_shared<spdlog::sinks::ostream_sink_mt>(*stream)};
  return stream;
}

}  // namespace

std::string TestClient::run_command(std::string_view command) {
  if (const play::Result result = in_process_client_->command_runner.run_command(command);
      !result) {
    return "refused: " + result.error();
  }

  const DialogueView dialogue = get_connection().get_view().dialogue_view.value_or(DialogueView{});
  std::string dialogue_text = dialogue.text;
  for (const auto& [text, enabled] : dialogue.options) {
    dialogue_text +=
        fmt::format("{}[{}{}]", dialogue_text.empty() ? "" : " ", enabled ? "" : "not ", text);
  }
  return dialogue_text;
}

std::vector<std::string> TestClient::advance_conversation() {
  constexpr std::size_t max_steps = 100;

  std::vector<std::string> steps;
  for (std::string step = press_a(); !step.empty() && steps.size() < max_steps; step = press_a()) {
    steps.push_back(step);
    if (const auto& dialogue = get_connection().get_view().dialogue_view;
        !dialogue || !dialogue->options.empty()) {
      break;
    }
  }
  return steps;
}

void TestClient::run_commands(std::initializer_list<std::string_view> commands) {
  for (const std::string_view command : commands) {
    if (const play::Result result = in_process_client_->command_runner.run_command(command);
        !result) {
      throw std::runtime_error{fmt::format("{}: {}", command, result.error())};
    }
  }
}

std::vector<std::string> TestClient::converse_with(const std::string& entity_name) {
  run_commands({"goto " + entity_name});
  return advance_conversation();
}

void TestClient::defeat_hostile(const std::string& hostile) {
  constexpr int max_attacks = 50;
  for (int attack_index = 0; !get_entity_view(hostile).is_removed; ++attack_index) {
    if (attack_index == max_attacks) {
      throw std::runtime_error{
          fmt::format("{} is not defeated after {} attacks", hostile, max_attacks)};
    }
    run_command("goto " + hostile);
    run_command("attack");
    run_command("wait 0.3");
  }
}

Json::Value TestClient::get_report() {
  return play::build_report(get_client(), in_process_client_->command_runner.run_command("look"));
}

std::vector<std::string> TestClient::get_party() {
  std::vector<std::string> members;
  for (const Json::Value view = get_report(); const Json::Value& member : view["party"]) {
    members.push_back(member.asString());
  }
  return members;
}

std::string TestClient::use_entity(const std::string& entity_name) {
  const std::string walk_result = run_command("goto " + entity_name);
  return walk_result.empty() ? press_a() : walk_result;
}

std::string TestClient::get_prompt() {
  refresh_view();
  const auto& prompt = get_connection().get_view().prompt;
  return prompt ? prompt->verbs.front() + ' ' + prompt->target : "";
}

std::string TestClient::get_carried_object() {
  refresh_view();
  return get_connection().get_replica().get_carried_entity() != nullptr
             ? get_connection().get_replica().get_carried_entity()->name
             : "";
}

EntityView TestClient::get_entity_view(const std::string& name) {
  refresh_view();
  const MapEntity* map_entity = get_connection().get_entity_index().find_map_entity(name);
  return map_entity != nullptr ? resolve_entity_view(get_connection().get_view(), *map_entity)
                               : get_connection().get_view().entities.at(name);
}

std::string TestClient::get_focus() {
  refresh_view();
  return get_connection().get_view().prompt.value_or(Prompt{}).target;
}

ItemCount TestClient::get_item_count(const std::string& item) {
  const auto& items = get_connection().get_view().items;
  return items.contains(item) ? items.at(item).count : 0;
}

std::vector<std::string> TestClient::get_visible_names() {
  refresh_view();
  std::vector<std::string> names;
  for (const client::RenderBody& render_body :
       get_connection().get_body_sampler().get_remote_bodies()) {
    if (!render_body.is_companion) {
      names.emplace_back(render_body.map_entity != nullptr ? render_body.map_entity->name
                                                           : render_body.player);
    }
  }
  std::ranges::sort(names);
  return names;
}

std::vector<std::string> TestClient::take_cues() {
  std::vector<std::string> texts;
  for (Cue& cue : get_connection().get_replica().drain_cues()) {
    texts.push_back(std::move(cue.text));
  }
  return texts;
}

client::WorldConnection& TestClient::get_connection() {
  if (get_client().get_connection() == nullptr) {
    throw std::runtime_error{get_client().get_status_text()};
  }
  return *get_client().get_connection();
}

TestServer::TestServer(const TestWorld& world, protocol::NetworkSimulator::Conditions conditions,
                       runtime::ServerSettings settings)
    : TestServer{world.load_content(), conditions, std::move(settings)} {}

TestServer::TestServer(std::shared_ptr<const Content> content,
                       protocol::NetworkSimulator::Conditions conditions,
                       runtime::ServerSettings settings, const std::filesystem::path& database_path)
    : InProcessServer{std::move(content), conditions, std::move(settings), database_path},
      log_{capture_log()} {}

TestClient TestServer::connect_client(const std::string& name, const std::string& language) {
  InProcessClient& client = add_player(name, language);
  if (const play::Result join_result = client.command_runner.wait_until_joined(); !join_result) {
    throw std::runtime_error{join_result.error()};
  }
  return TestClient{client};
}

std::string TestServer::try_join(const client::JoinSettings& settings, client::Profile& profile,
                                 IpAddress source_address) {
  const play::Result join_result =
      add_player(settings, source_address, profile).command_runner.wait_until_joined();
  return join_result ? "" : join_result.error();
}

Json::Value TestServer::run_admin_command(const SortedMap<std::string, std::string>& request) {
  Json::Value json;
  for (const auto& [name, text] : request) {
    json[name] = text;
  }

  Json::Value reply;
  const runtime::AdminRequest admin_request{get_server(), runtime::write_log, json,
                                            [&](const Json::Value& response) { reply = response; }};
  if (const runtime::AdminCommand* command = runtime::resolve_admin_command(admin_request)) {
    command->run(admin_request);
  }
  advance_time(200ms);
  return reply;
}

sim::NpcReport TestServer::inspect_npc(const std::string& name) const {
  const EntityDefinition& entity =
      get_content().entities[find_by_name(get_content().entities, name).value()];
  return sim::inspect_npc(get_world(), get_content(), entity.body.value());
}

bool TestServer::wait_for_activity(const std::string& name, std::string_view activity) {
  for (const Ticks deadline = get_world().now + 60s; get_world().now < deadline;
       advance_one_batch()) {
    if (inspect_npc(name).activity == activity) {
      return true;
    }
  }
  return false;
}

void TestServer::reload(const TestWorld& world) {
  InProcessServer::reload(world.load_content());
  advance_time(200ms);
}

void TestServer::crash_and_restart() {
  restart_server();
  advance_time(1s);
}

void TestServer::crash_and_update(const TestWorld& world) {
  restart_server(world.load_content());
  advance_time(1s);
}

}  // namespace hearsay::test
