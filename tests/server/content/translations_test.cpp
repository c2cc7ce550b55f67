#include "server/content/localization/translations.h"

#include <algorithm>

#include <gmock/gmock.h>

#include "server/text/language_matching.h"
#include "tests/harness/test_server.h"

namespace hearsay::test {
namespace {

using content::StringRow;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

using Rows = std::vector<StringRow>;

Rows export_rows(const TestWorld& world, const Rows& old_rows = {}) {
  return content::update_rows(old_rows, content::extract_source_strings(*world.load_content()));
}

StringRow& find_row(Rows& rows, const std::string& source) {
  return rows.at(std::ranges::find(rows, source, &StringRow::source) - rows.begin());
}

TestWorld add_translation(const std::string& language, TestWorld world,
                          const TranslationTable& translations) {
  Rows rows = export_rows(world);
  for (const auto& [source, translation] : translations) {
    find_row(rows, source).translation = translation;
  }
  return world.add_file(language + ".strings.csv", content::write_string_table(rows));
}

// Parses `csv`. Returns "id=translation" for each row, or the first diagnostic if there is an
// error.
std::vector<std::string> read_table(const std::string& csv) {
  Diagnostics diagnostics;
  std::vector<std::string> entries;
  for (const StringRow& row :
       content::read_string_table(SourceFile::open("t", csv, diagnostics).value(), diagnostics)) {
    entries.push_back(row.id + '=' + row.translation);
  }
  return diagnostics.get_error_count() == 0
             ? entries
             : std::vector{to_string(diagnostics.get_sorted().at(0))};
}

TEST(Translations, EachPlayerReadsTheirOwnLanguage) {
  TestServer server{
      add_translation("fr",
                      create_world_with_yarn("Miller: Hello.\n-> Flour?\n  <<give flour 1>>\n  "
                                             "<<banner Done>>\n  Bye.\n  <<take coins 1>>"),
                      {{"Miller", "Meunier"},
                       {"Hello.", "Bonjour."},
                       {"Flour?", "De la farine ?"},
                       {"Talk", "Parler"},
                       {"flour", "farine"},
                       {"Done", "Fait"},
                       {phrase::insufficient_items, "Pas assez."},
                       {phrase::reconnecting, "Reconnexion…"}})};
  TestClient ada = server.connect_client("ada", "fr_CA");
  const client::View& view = ada.get_connection().get_view();

  EXPECT_EQ(server.connect_client("ben", "de").press_a(), "Hello. [Flour?]");
  EXPECT_EQ(ada.get_connection().translate(view.prompt.value().verbs.at(0)), "Parler");
  EXPECT_EQ(ada.press_a(), "Bonjour. [De la farine ?]");
  EXPECT_EQ(view.dialogue_view.value().speaker, "Meunier");
  ada.choose_option(1);
  EXPECT_EQ(view.banner.value().text, "Fait");
  EXPECT_EQ(view.items.at("flour").display_name, "farine");
  EXPECT_EQ(ada.press_a(), "refused: Pas assez.");

  server.restart_server();
  server.advance_time(100ms);
  EXPECT_THAT(ada.get_client().get_status_text(), testing::EndsWith("Reconnexion…"));
}

TEST(Translations, RequestedTagSelectsTheClosestLanguage) {
  TestWorld world = create_world_with_yarn("Hello.");
  for (const char* tag : {"zh-Hans", "zh-Hant", "pt-BR", "no", "fr", "sr", "en-GB", "pa"}) {
    world = add_translation(tag, world, {{"Hello.", tag}});
  }
  const auto content = world.load_content();

  for (const auto& [requested_tag, expected] : TranslationTable{{"zh-CN", "zh-hans"},
                                                                {"zh_TW", "zh-hant"},
                                                                {"pt", "pt-br"},
                                                                {"nb-NO", "no"},
                                                                {"fr-CA", "fr"},
                                                                {"fr-!", "fr"},
                                                                {"sr-Latn", "sr"},
                                                                {"pa-PK", "pa"},
                                                                {"en-AU", "en-gb"},
                                                                {"en-US", ""},
                                                                {"de", ""},
                                                                {"?", ""},
                                                                {"", ""}}) {
    const Translation* actual = text::find_translation(*content, requested_tag);
    EXPECT_EQ(actual != nullptr ? actual->language : "", expected) << requested_tag;
  }
  const auto other_content = add_translation("pt-PT", TestWorld{}, {}).load_content();
  EXPECT_EQ(text::find_translation(*other_content, "pt"), &other_content->translations.at("pt-pt"));
}

TEST(Translations, ParagraphDirectionComesFromTheLanguage) {
  const std::string left_to_right_mark = "\xe2\x80\x8e";
  const std::string right_to_left_mark = "\xe2\x80\x8f";
  TestServer server{add_translation("he", create_world_with_yarn(R"({"Ada"}, hello.
{"דן"}, goodbye.
Yes.
מה?)"),
                                    {{"{0}, hello.", "{0}, שלום."}, {"Yes.", "כן."}})};

  EXPECT_THAT(server.connect_client("ada", "he").advance_conversation(),
              ElementsAre(right_to_left_mark + "Ada, שלום.", left_to_right_mark + "דן, goodbye.",
                          "כן.", "מה?"));
}

TEST(Translations, AdmissionRejectionsAreTranslated) {
  TestServer server{
      add_translation("fr", TestWorld{},
                      {{phrase::server_full, "Complet."}, {phrase::invalid_name, "De 1 à {0}."}}),
      {},
      {.admission = {.max_players = 1}}};
  server.connect_client("ada");
  client::Profile profile;

  EXPECT_EQ(server.try_join({.name = "ben", .language = "fr"}, profile), "Complet.");
  EXPECT_EQ(server.try_join({.name = " ", .language = "fr"}, profile), "De 1 à 24.");
  EXPECT_EQ(server.try_join({.name = "ben"}, profile), phrase::server_full);
  EXPECT_THAT(server.get_log(), testing::Not(HasSubstr("Complet.")));
}

TEST(Translations, CachedPhrasesBelongToOneServerAndLanguage) {
  client::Profile profile;
  const TranslationTable translation_table{{phrase::join, "Rejoindre"}};
  profile.save_translations("first:1", "fr", translation_table);

  EXPECT_EQ(profile.load_translations("first:1", "fr"), translation_table);
  EXPECT_THAT(profile.load_translations("first:1", "de"), testing::IsEmpty());
  EXPECT_THAT(profile.load_translations("second:1", "fr"), testing::IsEmpty());
}

TEST(Translations, SpeakerColumnNamesTheNpcForItsOwnLines) {
  Rows yarn_rows = export_rows(create_world_with_yarn(
      "Own.\nMiller: Named.\n-> Option.\n  <<jump Next>>\n===\ntitle: Next\n---\nAfter a jump."));
  Rows dialog_rows =
      export_rows(create_world_with_mara(R"({"entry": ["First. @later"], "later": ["Second."]})"));

  EXPECT_EQ(find_row(yarn_rows, "Own.").speaker, "mara");
  EXPECT_EQ(find_row(yarn_rows, "Named.").speaker, "Miller");
  EXPECT_EQ(find_row(yarn_rows, "Option.").speaker, "(option)");
  EXPECT_EQ(find_row(yarn_rows, "After a jump.").speaker, "mara");
  EXPECT_EQ(find_row(dialog_rows, "Second.").speaker, "mara");
}

TEST(Translations, MissingInterfaceTranslationsAreOneWarning) {
  EXPECT_THAT(
      add_translation("fr", TestWorld{}, {}).collect_diagnostics(),
      testing::AllOf(testing::SizeIs(testing::Lt(40)),
                     testing::Contains(HasSubstr("the interface has no translation into fr for"))));
}

TEST(Translations, PluralsFollowTheDisplayedLanguage) {
  const std::string source = R"([plural value={0} one="% apple" other="% apples"/])";
  TestServer server{add_translation(
      "pl", create_world_with_yarn(R"(<<set $n += 2>>
[plural value={$n} one="% apple" other="% apples"/]
<<if $n < 6>><<jump mara>><<endif>>
[plural value={3} few="few" other="English has no few"/])"),
      {{source, R"([plural value={0} one="% jabłko" few="% jabłka" many="% jabłek"/])"}})};

  EXPECT_THAT(server.connect_client("ada", "pl").advance_conversation(),
              ElementsAre("2 jabłka", "4 jabłka", "6 jabłek", "English has no few"));
}

TEST(Translations, LanguageNeverAffectsTheSimulation) {
  const TestWorld world =
      add_translation("fr", create_world_with_yarn("{dice(9)} Hello.\n=> A\n=> B"), {{"A", "Un"}});
  const auto run_conversation_in_language = [&](const std::string& language) {
    TestServer server{world};
    server.connect_client("ada", language).advance_conversation();
    return server.get_world().players.begin()->second.character;
  };

  EXPECT_EQ(run_conversation_in_language("fr"), run_conversation_in_language("en"));
}

TEST(Translations, AShadowLineSharesItsSourcesTranslation) {
  TestServer server{add_translation("fr", create_world_with_yarn("Hi. #line:hi\nHi. #shadow:hi"),
                                    {{"Hi.", "Salut."}})};

  EXPECT_THAT(server.connect_client("ada", "fr").advance_conversation(),
              ElementsAre("Salut.", "Salut."));
}

TEST(Translations, ATranslationWithInvalidMarkupIsReportedAndNotUsed) {
  const TestWorld world =
      add_translation("fr", create_world_with_yarn("{1} pies"), {{"{0} pies", "{1} tartes"}});

  EXPECT_THAT(world.collect_diagnostics(),
              Contains(HasSubstr(R"(cannot be used: the line has no value "{1}")")));
  EXPECT_EQ(TestServer{world}.connect_client("ada", "fr").press_a(), "1 pies");
}

TEST(Translations, ReexportKeepsTranslationsAndMarksChangedRows) {
  Rows rows =
      export_rows(create_world_with_yarn("Same.\nTagged. #line:t\nGood morning to you.\nGone."));
  for (StringRow& row : std::span{rows}.first(4)) {
    row.translation = "FR " + row.source;
    row.custom_cells["Notes"] = "note";
  }

  const TestWorld edited_world =
      create_world_with_yarn("Brand new.\nSame.\nRetold. #line:t\nGood evening to you.");
  rows = export_rows(edited_world, export_rows(edited_world, rows));

  const auto get_row_state = [&](const std::string& source) {
    const StringRow& row = find_row(rows, source);
    return std::vector{row.translation, row.status, row.previous_source};
  };
  EXPECT_THAT(get_row_state("Brand new."), ElementsAre("", "", ""));
  EXPECT_THAT(get_row_state("Same."), ElementsAre("FR Same.", "", ""));
  EXPECT_THAT(get_row_state("Retold."), ElementsAre("FR Tagged.", "changed", "Tagged."));
  EXPECT_THAT(get_row_state("Good evening to you."),
              ElementsAre("FR Good morning to you.", "changed", "Good morning to you."));
  EXPECT_THAT(get_row_state("Gone."), ElementsAre("FR Gone.", "unused", ""));
  EXPECT_EQ(find_row(rows, "Same.").custom_cells["Notes"], "note");
}

TEST(Translations, AnOldFileDoesNotOverwriteNewerTranslations) {
  Rows old_rows = export_rows(create_world_with_yarn("Old. #line:a\nOther."));
  old_rows[0].translation = "Vieux.";
  old_rows[1].translation = "Autre.";
  const TestWorld world = create_world_with_yarn("New. #line:a\nOther.");
  Rows table = export_rows(world);
  table[0].translation = "Neuf.";

  table = export_rows(
      world,
      content::merge_rows(table, old_rows, content::extract_source_strings(*world.load_content())));

  EXPECT_EQ(table[0].translation, "Neuf.");
  EXPECT_EQ(table[1].translation, "Autre.");
}

TEST(StringTable, NoCellIsExportedAsAFormulaAndEachRoundTrips) {
  for (const std::string cell : {"=1+1", "+1", "-1", "@SUM(A1)", "'=quoted"}) {
    const std::string csv =
        content::write_string_table({{StringRow{.id = "a", .translation = cell}}});

    EXPECT_THAT(csv, HasSubstr(",\"'" + cell + '"'));
    EXPECT_THAT(read_table(csv), ElementsAre("a=" + cell));
  }
}

TEST(StringTable, EverySpreadsheetCsvDialectParsesTheSame) {
  for (const char* csv :
       {"id,translation\na,\"Oui, \"\"non\"\"; bon\"\nb,'Tis\n",
        "\xef\xbb\xbfid,translation\r\na,\"Oui, \"\"non\"\"; bon\"\r\nb,'Tis",
        "sep=;\nid;translation\na;\"Oui, \"\"non\"\"; bon\"\nb;'Tis\n",
        "Translation\tID\nOui, \"non\"; bon\ta\n'Tis\tb\n",
        "Draft, 2;;\n;;\n id ; translation ;\n\na;\"Oui, \"\"non\"\"; bon\";\n;;\nb;'Tis;\n"}) {
    EXPECT_THAT(read_table(csv), ElementsAre(R"(a=Oui, "non"; bon)", "b='Tis")) << csv;
  }
}

TEST(StringTable, LiteralQuotesInTabSeparatedCellsNeverMergeRows) {
  EXPECT_THAT(read_table("id\ttranslation\na\t\"Halte\", dit-il.\nb\t\"Oui\"\nc\tIl dit \"va\"\n"),
              ElementsAre(R"(a="Halte", dit-il.)", R"(b="Oui")", R"(c=Il dit "va")"));
  EXPECT_THAT(read_table("id\ttranslation\r\na\t\"Un\r\nb\tdeux\r\nc\ttrois\"\r\n"),
              ElementsAre("a=\"Un", "b=deux", "c=trois\""));
  EXPECT_THAT(read_table("translation\tid\n\"Un\ta\ndeux\"\tb"), ElementsAre("a=\"Un", "b=deux\""));
  EXPECT_THAT(read_table("id\ttranslation\na\t\"Un\nb\tdeux"), ElementsAre("a=\"Un", "b=deux"));
}

TEST(StringTable, QuotedTabSeparatedCellsAreUnquoted) {
  for (const std::string header :
       {"id\ttranslation\tnote\n", "\"id\"\t\"translation\"\t\"note\"\n"}) {
    EXPECT_THAT(read_table(header +
                           "a\t\"\"\"Halte\"\", "
                           "dit-il.\"\nb\t\"Un\ndeux\"\tx\n\"c\"\t\"Un\tdeux\"\nd\t\"Oui, non\"\n"),
                ElementsAre(R"(a="Halte", dit-il.)", "b=Un\ndeux", "c=Un\tdeux", "d=Oui, non"));
  }
}

TEST(StringTable, AmbiguousInputIsRejectedWithItsCause) {
  EXPECT_THAT(read_table("id,translation\n\na,Oui, non\n"),
              ElementsAre(HasSubstr("t:3:1: error: cell 3 of this row has no heading")));
  EXPECT_THAT(read_table("id,translation\na,x\na,y\n"),
              ElementsAre(HasSubstr("t:3:1: error: line 2 has another translation")));
  EXPECT_THAT(read_table("id,translation\r\na,\"x\r\nb,y\r\n"),
              ElementsAre(HasSubstr("t:2:1: error: a quote in this row is never closed")));
  EXPECT_THAT(read_table("key,text\n"), ElementsAre(HasSubstr("has no row with the headings")));
}

}  // namespace
}  // namespace hearsay::test
