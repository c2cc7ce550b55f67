#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "server/sim/events/event_lists.h"
#include "tests/harness/directories.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* good_day_dialog = R"({"entry": ["Good day."]})";

std::string format_yarn_node(const std::string& title, const std::string& headers,
                             const std::string& body) {
  return fmt::format("title: {}\n{}\n---\n{}\n===\n", title, headers, body);
}

// Returns a world in which using the bell records the event `rang`. The world also defines the
// event types e0 to e39, and has a day length of 4 minutes.
TestWorld create_village_world(const std::string& events, const std::string& reactions) {
  std::string toml = "item.wood.name = \"Firewood\"\n" + events + '\n';
  for (int index = 0; index < 40; ++index) {
    toml += fmt::format("[event.e{}]\n", index);
  }
  return TestWorld{40}
      .add_settings("rules.day_length = 240")
      .add_object("thing", "bell", {5, 3}, {{"script", "bell"}, {"range", "1"}})
      .add_npc("mara", {8, 5}, good_day_dialog,
               {{"display_name", "Mara"}, {"tags", "elder"}, {"range", "1"}})
      .add_file("bell.yarn", format_yarn_node("bell", "", "<<remember rang>>"))
      .add_file("events.toml", toml)
      .add_file("reactions.yarn", reactions);
}

void raise_filler_events(TestServer& server, int count) {
  for (int index = 0; index < count; ++index) {
    server.submit_input(
        RaiseEvent{fmt::format("e{}", index % 40), server.get_world().players.begin()->first});
  }
  server.advance_time(Ticks{1});
}

std::span<const EventRecord> get_first_player_events(const TestServer& server,
                                                     EventListKey::Kind kind) {
  return sim::get_event_list(server.get_world().players.begin()->second.character.event_lists,
                             {kind});
}

const std::string bell_reaction = format_yarn_node("Heard", "reacts_to: rang", "Ding.");
const std::string bell_gossip_reaction =
    format_yarn_node("Heard", "reacts_to: rang",
                     R"({event("player")}, seen by {event("witness")} ({event("told_by")}))");

TEST(EventRecording, BuiltInSystemsAndScriptsRecordEventsWithTheirData) {
  TestServer server{
      create_village_world(
          "[event.rang]",
          format_yarn_node(
              "Found", "reacts_to: found",
              R"({event("player")} found {event_count()} {event("item")} in the {event("place")}.)"))
          .add_object("pickup", "pile", {3, 8}, {{"loot", "wood 3"}})};
  TestClient ada = server.connect_client("ada");

  ada.use_entity("pile");
  ada.use_entity("bell");

  EXPECT_THAT(ada.converse_with("mara"),
              ElementsAre("ada found 3 Firewood in the field.", "Good day."));
  EXPECT_EQ(get_first_player_events(server, EventListKey::Kind::recent).back().type, "rang");
}

TEST(EventRetention, RepeatsMergeForADayAndDoNotRenewAReaction) {
  TestServer server{create_village_world(
      "[event.rang]", format_yarn_node("Heard", "reacts_to: rang", "{event_count()} times."))};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("bell");
  ada.use_entity("bell");
  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("2 times.", "Good day."));

  ada.use_entity("bell");
  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("Good day."));

  server.advance_time(240s);
  ada.use_entity("bell");
  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("1 times.", "Good day."));
}

TEST(EventRetention, OneBusyPlayerCannotEvictTheEventsOfAnother) {
  std::vector<EventRecord> events;
  sim::insert_with_fair_eviction(events, {.id = {AccountId{1}, 1}}, 4);

  for (std::uint32_t serial = 1; serial <= 100; ++serial) {
    sim::insert_with_fair_eviction(events,
                                   {.id = {AccountId{2}, serial}, .timestamp = Ticks{serial}}, 4);
  }

  EXPECT_EQ(events.size(), 4);
  EXPECT_EQ(events.front().id.actor, AccountId{1});
  EXPECT_FALSE(sim::insert_with_fair_eviction(
      events, {.id = {AccountId{2}, 50}, .timestamp = Ticks{50}}, 4));
}

TEST(EventReactions, EachNpcReactsOnceForEachPlayerEvenAcrossACrash) {
  TestServer server{create_village_world("event.rang.public = true", bell_reaction)
                        .add_npc("nils", {2, 9}, good_day_dialog)};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.use_entity("bell");

  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("Ding.", "Good day."));
  server.crash_and_restart();

  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("Good day."));
  EXPECT_THAT(ada.converse_with("nils"), ElementsAre("Ding.", "Good day."));
  EXPECT_THAT(ben.converse_with("mara"), ElementsAre("Ding.", "Good day."));
}

TEST(EventReactions, AWriterCanHaveAReactionRepeatAndCanWriteItInDialogJson) {
  TestServer server{
      create_village_world("[event.rang]", "")
          .add_object("npc", "mute", {2, 9})
          .add_file("again.dialog.json",
                    R"({"reacts_to": "rang", "repeats": true, "entry": ["Again!"]})")};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("bell");

  EXPECT_THAT(ada.converse_with("mute"), ElementsAre("Again!"));
  EXPECT_THAT(ada.converse_with("mute"), ElementsAre("Again!"));
}

TEST(EventReactions, AnEvictedEventIsNeverMentioned) {
  for (const int filler_count : {31, 32}) {
    TestServer server{create_village_world("[event.rang]", bell_reaction)};
    TestClient ada = server.connect_client("ada");
    ada.use_entity("bell");

    raise_filler_events(server, filler_count);

    EXPECT_EQ(ada.converse_with("mara").front(), filler_count == 31 ? "Ding." : "Good day.");
  }
}

TEST(EventReactions, TheMostSpecificReactionWinsAndAConversationPlaysOnlyOne) {
  TestServer server{
      create_village_world("[event.rang]",
                           bell_reaction +
                               format_yarn_node("ByTag", "reacts_to: rang\nnpcs: elder", "Tag.") +
                               format_yarn_node("ByName", "reacts_to: rang\nnpcs: mara", "Name.") +
                               format_yarn_node("Later", "reacts_to: found", "Later."))
          .add_object("pickup", "pile", {3, 8}, {{"loot", "wood"}})};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("bell");
  ada.use_entity("pile");

  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("Name.", "Good day."));
  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("Later.", "Good day."));
}

TEST(EventReactions, AReactionSurvivesACrashAndResumesAfterThePlayerLeaves) {
  TestServer server{create_village_world(
      "[event.rang]",
      format_yarn_node("Heard", "reacts_to: rang", "One.\n{event(\"player\")}.\nThree."))};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("bell");
  ada.use_entity("mara");

  server.crash_and_restart();
  EXPECT_EQ(ada.press_a(), "ada.");

  ada.run_command("leave");
  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("ada.", "Three.", "Good day."));
}

TEST(EventReactions, AReactionThatIsRejectedDoesNotBlockTheNextConversation) {
  TestServer server{create_village_world(
      "[event.rang]", format_yarn_node("Heard", "reacts_to: rang", "<<take wood 1>>\nThanks."))};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("bell");

  EXPECT_EQ(ada.use_entity("mara"), "refused: You do not have enough.");
  EXPECT_EQ(ada.use_entity("mara"), "Good day.");
}

TEST(PinnedEvents, APinnedEventSurvivesAThousandOthersHasPriorityAndIsRemovedWithItsLastTag) {
  TestServer server{
      create_village_world(
          R"(event.rang.pinned = ["elder", "nils"])",
          bell_reaction + format_yarn_node("Other", "reacts_to: e39\nnpcs: mara nils", "Other."))
          .add_npc("nils", {2, 9}, good_day_dialog)};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("bell");
  raise_filler_events(server, 1000);
  server.crash_and_restart();

  EXPECT_EQ(ada.converse_with("mara").front(), "Ding.");
  EXPECT_THAT(get_first_player_events(server, EventListKey::Kind::pinned).front().pending_tags,
              ElementsAre("nils"));
  EXPECT_EQ(ada.converse_with("mara").front(), "Other.");
  EXPECT_EQ(ada.converse_with("nils").front(), "Ding.");
  EXPECT_THAT(get_first_player_events(server, EventListKey::Kind::pinned), IsEmpty());
}

TEST(PinnedEvents, APinPastTheLimitIsLogged) {
  std::string events = "[event.rang]\n";
  std::string reactions;
  for (std::size_t index = 0; index <= max_pinned_events; ++index) {
    events += fmt::format("[event.p{}]\npinned = \"mara\"\n", index);
    reactions +=
        format_yarn_node(fmt::format("P{}", index), fmt::format("reacts_to: p{}", index), "Oh.");
  }
  TestServer server{create_village_world(events, reactions)};
  server.connect_client("ada");

  for (std::size_t index = 0; index <= max_pinned_events; ++index) {
    server.submit_input(
        RaiseEvent{fmt::format("p{}", index), server.get_world().players.begin()->first});
  }
  server.advance_time(1s);

  EXPECT_EQ(get_first_player_events(server, EventListKey::Kind::pinned).size(), max_pinned_events);
  EXPECT_THAT(server.get_log(), HasSubstr(R"("p64" was not pinned, because "ada" already has 64)"));
}

// Returns a world in which only Mara can see the bell. Four more NPCs stand in a row beyond
// her, 2.8 m apart.
TestWorld create_gossip_chain_world(bool is_public) {
  TestWorld world =
      create_village_world(fmt::format("event.rang = {{ witnesses = 4, public = {} }}", is_public),
                           bell_gossip_reaction);
  for (int index = 1; index <= 4; ++index) {
    world.add_npc(fmt::format("n{}", index), {8 + (2.8 * index), 5}, good_day_dialog,
                  {{"range", "1"}});
  }
  return world.add_wall({3, 0}, {0.5, 5})
      .add_npc("hermit", {2, 2}, good_day_dialog, {{"range", "1"}});
}

TEST(WitnessesAndGossip, WitnessesNeedLineOfSightAndGossipTravelsThreeHops) {
  TestServer server{create_gossip_chain_world(true)};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.use_entity("bell");
  server.advance_time(5s);

  EXPECT_THAT(ben.take_cues(), testing::Contains(testing::MatchesRegex("overhead [0-9]+ …")));
  EXPECT_EQ(ben.converse_with("mara").front(), "ada, seen by Mara ()");
  EXPECT_EQ(ben.converse_with("n1").front(), "ada, seen by Mara (Mara)");
  EXPECT_EQ(ben.converse_with("n3").front(), "ada, seen by Mara (n2)");
  EXPECT_THAT(ben.converse_with("n4"), ElementsAre("Good day."));
  EXPECT_THAT(ben.converse_with("hermit"), ElementsAre("Good day."));
}

TEST(WitnessesAndGossip, APrivateEventIsMentionedOnlyToThePlayerWhoCausedIt) {
  TestServer server{create_gossip_chain_world(false)};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  ada.use_entity("bell");
  server.advance_time(5s);

  EXPECT_THAT(ben.converse_with("n1"), ElementsAre("Good day."));
  EXPECT_EQ(ada.converse_with("n1").front(), "ada, seen by Mara (Mara)");
}

TEST(WitnessesAndGossip, AnEventThatRefersToRemovedContentIsSkipped) {
  const std::string found_reaction =
      format_yarn_node("Found", "reacts_to: found", R"(A {event("item")}!)");
  TestServer server{create_village_world("[event.rang]\n[item.gem]", found_reaction)
                        .add_object("pickup", "pile", {3, 8}, {{"loot", "gem"}})};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("pile");

  server.reload(create_village_world("[event.rang]", found_reaction));

  EXPECT_THAT(ada.converse_with("mara"), ElementsAre("Good day."));
}

TEST(WitnessesAndGossip, ScriptsQuestConditionsAndTreesCanAskWhatAnNpcKnows) {
  TestServer server{
      create_gossip_chain_world(true)
          .add_object("npc", "guard", {8, 7.5},
                      {{"routine", "guard"}, {"quest", "atone"}, {"range", "1"}})
          .add_object("npc", "asker", {5, 12}, {{"dialogue", "Ask"}})
          .add_file("ask.yarn", format_yarn_node("Ask", "", R"({knows("n1", "rang")})"))
          .add_file("guard.toml", R"toml(
      routine.guard.sequence = [{ if = "has_heard(guard, rang, 2)", do = "walk_to bell" }, { wait = "ever" }]
      quest.atone = { condition = "knows(guard, rang)", stage = [{ objectives = [{ signal = "rang" }] }] })toml")};
  TestClient ada = server.connect_client("ada");
  EXPECT_THAT(ada.converse_with("asker"), ElementsAre("False"));
  ada.converse_with("guard");
  EXPECT_EQ(ada.get_panel_kind(), "");

  ada.use_entity("bell");

  EXPECT_TRUE(server.wait_for_activity("guard", "walking"));
  EXPECT_EQ(ada.converse_with("asker").front(), "True");
  ada.converse_with("guard");
  EXPECT_EQ(ada.get_panel_kind(), "quest");
}

TEST(OverheadLines, AnNpcShowsAnOverheadLineOnceAndAnotherWaitsForTheCooldown) {
  TestServer server{
      create_village_world("[event.rang]",
                           format_yarn_node("Aside", "reacts_to: rang\noverhead: true", "Noisy."))
          .add_npc("nils", {8, 6}, good_day_dialog)};
  TestClient ada = server.connect_client("ada");
  ada.use_entity("bell");
  ada.run_command("goto 6.5 5");

  for (const std::size_t cue_count : {1, 1, 0}) {
    server.advance_time(15s);
    EXPECT_THAT(ada.take_cues(), testing::AllOf(testing::SizeIs(cue_count),
                                                testing::Each(testing::EndsWith(" Noisy."))));
  }
}

class SessionRecap : public testing::Test {
 protected:
  // Disconnects Ada and reconnects her as if she had been offline for `minutes`.
  TestClient reconnect_after(int minutes) {
    server.advance_time(1s);
    server.disconnect_client(ada);
    server.advance_time(1s);
    SQLite::Database{temporary_directory / "world.db", SQLite::OPEN_READWRITE}.exec(
        fmt::format("UPDATE characters SET seen_at = seen_at - {}", 60 * minutes));
    ada = server.connect_client("ada");
    server.advance_time(1s);
    return ada;
  }

  TemporaryDirectory temporary_directory;
  TestServer server{
      create_village_world(R"(event.rang.recap = "You rang {count} times."
      quest.rounds = { title = "Rounds", stage = [{ objectives = [{ talk = "mara" }, { collect = "wood" }] }] })",
                           "")
          .add_file("bell.yarn",
                    format_yarn_node("bell", "", "<<remember rang>>\n<<start_quest rounds>>"))
          .load_content(),
      {},
      {},
      temporary_directory / "world.db"};
  TestClient ada = server.connect_client("ada");
};

TEST_F(SessionRecap, AppearsAfterHalfAnHourWithTheLastSessionsEventsAndActiveQuests) {
  ada.use_entity("bell");
  ada.use_entity("bell");
  EXPECT_EQ(reconnect_after(29).get_panel_kind(), "");

  const Panel recap = reconnect_after(30).get_connection().get_view().panel.value();
  EXPECT_THAT(recap.title, HasSubstr("Last time on"));
  EXPECT_EQ(recap.text, "You rang 2 times.");
  EXPECT_EQ(recap.rows.at(0).label, "Rounds");

  EXPECT_EQ(reconnect_after(30).get_connection().get_view().panel.value().text, "");
}

TEST_F(SessionRecap, WaitsForAReopenedConversation) {
  ada.use_entity("bell");
  ada.use_entity("mara");

  EXPECT_EQ(reconnect_after(60).refresh_view(), "Good day.");
  EXPECT_EQ(ada.get_panel_kind(), "");

  ada.press_a();
  server.advance_time(1s);
  EXPECT_EQ(ada.get_panel_kind(), "recap");
}

TEST(Newspaper, TheNewspaperPrintsHolidaysTheForecastAndPublicEventsAndKeepsAnArchive) {
  TestServer server{
      create_village_world(R"(event.rang = { public = true, headline = "{player} rings." }
      holiday.fair = { name = "the Fair", day = 2 }
      calendar.weather = { fog = 1 }
      newspaper.fog = "Murk ahead.")",
                           bell_gossip_reaction)};
  TestClient ada = server.connect_client("ada");
  TestClient ben = server.connect_client("ben");
  const auto read_panel_text = [&](std::string_view command) {
    ben.run_command(command);
    return ben.get_connection().get_view().panel.value().text;
  };
  ada.use_entity("bell");
  server.advance_time(400s);
  server.crash_and_restart();

  EXPECT_EQ(read_panel_text("newspaper"), "Murk ahead.");
  EXPECT_EQ(read_panel_text("earlier"), "Today is the Fair.\nada rings.\nMurk ahead.");

  ada.run_command("hide_name");
  server.crash_and_restart();
  ben.run_command("newspaper");
  EXPECT_THAT(read_panel_text("earlier"), HasSubstr("someone rings."));
  ben.run_command("leave");
  EXPECT_THAT(ben.converse_with("mara").front(), testing::StartsWith("someone,"));
}

TEST(Reactions, TheCheckerReportsEachError) {
  const auto check_village = [](const std::string& events, const std::string& reactions) {
    return create_village_world(events, reactions).collect_diagnostics();
  };

  EXPECT_THAT(check_village("", ""), ElementsAre(HasSubstr(R"(no type of event "rang")")));
  EXPECT_THAT(check_village("[event.rang]",
                            format_yarn_node("A", "reacts_to: rang", R"({event("plyer")})")),
              ElementsAre(HasSubstr(R"(did you mean "player")")));
  EXPECT_THAT(check_village(R"(event.rang.recap = "{itme}")", ""),
              ElementsAre(HasSubstr(R"(no field "itme")")));
  EXPECT_THAT(check_village(R"(event.rang.pinned = "eldr")", bell_reaction),
              ElementsAre(HasSubstr(R"(name or tag "eldr")")));
  EXPECT_THAT(check_village(R"(event.rang.pinned = "elder")", ""),
              ElementsAre(HasSubstr("has no reaction")));
  EXPECT_THAT(check_village(R"(event.rang.headline = "Ding")", ""),
              ElementsAre(HasSubstr("must be public")));
  EXPECT_THAT(check_village("[event.rang]", format_yarn_node("A", "reacts_to: e1", "Oh.")),
              ElementsAre(HasSubstr(R"(no script records "e1")")));
}

std::vector<std::string> get_recent_event_types(const TestServer& server) {
  std::vector<std::string> types;
  for (const EventRecord& event_record :
       get_first_player_events(server, EventListKey::Kind::recent)) {
    types.emplace_back(event_record.type);
  }
  return types;
}

TEST(EventRecording, TransactionsAndQuestsAreRecordedAndALineCanNameTheNpc) {
  TestServer server{create_market_world().add_file(
      "heard.yarn", format_yarn_node("Heard", "reacts_to: bought\nnpcs: baker",
                                     R"({event_count()} {event("item")} from {event("npc")}.)"))};
  TestClient ada = server.connect_client("ada");
  ada.run_commands({"goto purse", "press a", "goto grocer", "press a", "buy bread 5",
                    "sell bread 1", "leave", "press x", "barter 1 1"});

  EXPECT_THAT(ada.converse_with("baker"), ElementsAre("5 bread from grocer."));
  ada.run_commands({"choose 1", "press a"});

  EXPECT_THAT(get_recent_event_types(server),
              ElementsAre("found", "bought", "sold", "bartered", "quest_done"));
}

TEST(EventRecording, RecruitsAndDefeatsAreRecorded) {
  TestServer server{TestWorld{}
                        .add_object("npc", "bram", {6, 5}, {{"recruit", "bram"}})
                        .add_object("npc", "wolf", {15, 15}, {{"hostile", "true"}, {"speed", "0"}})
                        .add_file("bram.toml", "[member.bram]")};
  TestClient ada = server.connect_client("ada");

  ada.advance_conversation();
  ada.defeat_hostile("wolf");

  EXPECT_THAT(get_recent_event_types(server), ElementsAre("recruited", "defeated"));
}

}  // namespace
}  // namespace hearsay::test
