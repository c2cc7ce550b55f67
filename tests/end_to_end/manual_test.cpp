#include "tests/end_to_end/manual.h"

#include <algorithm>
#include <map>
#include <set>

#include "client/play/command_runner.h"
#include "server/content/toml/toml_tables.h"
#include "server/diagnostics/json_parser.h"
#include "server/model/content.h"
#include "server/script/yarn/parse.h"
#include "tests/harness/test_world.h"

namespace hearsay::test::manual {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::UnorderedElementsAreArray;

TEST(Manual, TutorialRunsAsWritten) {
  const Page tutorial{"docs/tutorial.md"};
  ASSERT_THAT(tutorial.blocks, Not(IsEmpty()));

  ExampleRunner runner;
  for (const Block& block : tutorial.blocks) {
    runner.run_block(block);
    ASSERT_FALSE(HasFailure()) << "under " << block.section;
  }
}

void verify_recipe(const std::vector<Block>& blocks) {
  ExampleRunner runner;
  runner.run_commands("hearsay new village");
  for (Block block : blocks) {
    block.attributes = fmt::format("file=village/{}recipe.{}",
                                   block.language == "play" ? "tests/" : "", block.language);
    runner.run_block(block);
  }

  EXPECT_THAT(runner.run_commands("hearsay check village"), Not(HasSubstr("warning:")));
  runner.run_commands("hearsay test village/tests/recipe.play");
}

TEST(Manual, EveryRecipeCreatesAValidWorldThatPassesItsScript) {
  const Page page{"docs/recipes.md"};
  std::map<std::string, std::vector<Block>> recipes;
  for (const Block& block : page.blocks) {
    recipes[block.section].push_back(block);
  }
  EXPECT_EQ(recipes.size(), page.headings.size() - 1);

  for (const auto& [title, blocks] : recipes) {
    SCOPED_TRACE(title);
    verify_recipe(blocks);
  }
}

std::vector<Diagnostic> find_syntax_errors(const Block& block) {
  // A Yarn example may omit its enclosing node.
  const bool is_excerpt = block.language == "yarn" && !block.text.contains("title:");
  const std::string text = is_excerpt ? "title: Excerpt\n---\n" + block.text + "===\n" : block.text;

  Diagnostics diagnostics;
  const SourceFile source = SourceFile::open(block.section, text, diagnostics).value();
  if (block.language == "toml") {
    content::TomlTable root;
    content::merge_toml(source, root, diagnostics);
  } else if (block.language == "json") {
    script::parse_json(source, source.get_text(), diagnostics);
  } else if (block.language == "yarn") {
    script::yarn::parse_file(source, diagnostics);
  }
  return diagnostics.get_sorted();
}

TEST(Manual, EveryExampleOfTomlJsonOrYarnParses) {
  for (const Page& page : load_all_pages()) {
    for (const Block& block : page.blocks) {
      for (const Diagnostic& diagnostic : find_syntax_errors(block)) {
        ADD_FAILURE() << page.file << ": " << to_string(diagnostic);
      }
    }
  }

  for (const char* language : {"toml", "json", "yarn"}) {
    EXPECT_THAT(find_syntax_errors({.language = language, .text = "<<if [\n"}), Not(IsEmpty()));
  }
}

// Returns the arguments of each `hearsay` invocation in the blocks and the body text of `page`.
std::vector<std::string> find_invocations(const Page& page) {
  std::vector<std::string> invocations = find_matches(page.body_text, "`hearsay ([a-z][^`]*)`");
  for (const Block& block : page.blocks) {
    if (block.language == "sh" || block.language == "console") {
      // "hearsay" is also the name of a user and of a namespace.
      const std::string text =
          std::regex_replace(block.text, std::regex{"(-u|--namespace) hearsay"}, "");
      std::ranges::copy(find_matches(text, R"((?:^|\s|bin/)hearsay ([a-z](?:[^#&|\n]|\| -)*))"),
                        std::back_inserter(invocations));
    }
  }
  return invocations;
}

class HelpTextCache {
 public:
  // Returns the flags listed in the help text of each subcommand that `invocation` names, including
  // nested subcommands.
  std::vector<std::string> get_flags(const std::string& invocation) {
    Arguments command{get_program_path("hearsay")};
    std::string combined_help;
    for (const std::string_view token : split_string(invocation, " \n")) {
      if (get_help_text(command).contains(fmt::format("\n  {} ", token)) &&
          !token.starts_with('-')) {
        command.emplace_back(token);
        combined_help += get_help_text(command);
      }
      if (combined_help.empty()) {
        break;
      }
    }
    return find_matches(combined_help, "(--[a-z-]+)");
  }

 private:
  const std::string& get_help_text(const Arguments& command) {
    std::string& text = texts_[command];
    if (text.empty()) {
      Arguments help_command = command;
      help_command.emplace_back("--help");
      text = run_process(help_command).output;
    }
    return text;
  }

  std::map<Arguments, std::string> texts_;
};

TEST(Manual, EveryDocumentedSubcommandAndFlagIsInTheHelp) {
  HelpTextCache help;
  int invocation_count = 0;
  for (const Page& page : load_all_pages()) {
    for (const std::string& invocation : find_invocations(page)) {
      SCOPED_TRACE(page.file.string() + ": hearsay " + invocation);
      const std::vector<std::string> known_flags = help.get_flags(invocation);
      EXPECT_THAT(known_flags, Contains("--help")) << "there is no such subcommand";
      EXPECT_THAT(known_flags, testing::IsSupersetOf(find_matches(invocation, "(--[a-z-]+)")));
      ++invocation_count;
    }
  }
  EXPECT_GT(invocation_count, 50);
}

// Returns the anchors that GitHub generates for the headings of `page`.
std::vector<std::string> compute_anchors(const Page& page) {
  std::vector<std::string> anchors;
  for (const std::string& heading : page.headings) {
    anchors.push_back(std::regex_replace(to_lower_case(heading), std::regex{R"([^\w -])"}, ""));
    std::ranges::replace(anchors.back(), ' ', '-');
  }
  return anchors;
}

TEST(Manual, EveryLinkTargetsAnExistingFileAndHeading) {
  int link_count = 0;
  for (const Page& page : load_all_pages()) {
    for (const std::string& link : find_matches(page.body_text, R"(\]\(([^):]+)\))")) {
      SCOPED_TRACE(page.file.string() + ": " + link);
      const std::string path = link.substr(0, link.find('#'));
      const std::filesystem::path file = path.empty() ? page.file : page.file.parent_path() / path;
      if (!std::filesystem::exists(file)) {
        ADD_FAILURE() << "there is no such file";
      } else if (link != path) {
        EXPECT_THAT(compute_anchors(Page{file}), Contains(link.substr(path.size() + 1)));
      }
      ++link_count;
    }
  }
  EXPECT_GT(link_count, 100);
}

TEST(Manual, TheReadmeListsEveryPage) {
  const std::vector<std::string> listed_pages =
      find_matches(Page{"README.md"}.body_text, R"(\| \[[^\]]+\]\(docs/([^)]+)\) \|)");

  for (const std::filesystem::path& file : list_files(get_source_directory() / "docs", ".md")) {
    EXPECT_THAT(listed_pages,
                Contains(file.lexically_relative(get_source_directory() / "docs").string()));
  }
}

// Returns the first word of each code span in the first column of the table whose header starts
// with `heading`.
std::set<std::string> extract_table_names(const Page& page, const std::string& heading) {
  std::istringstream lines{page.body_text.substr(page.body_text.find('\n' + heading) + 1)};
  std::string line;
  std::getline(lines, line);

  std::set<std::string> names;
  while (std::getline(lines, line) && !line.empty()) {
    for (const std::string& name :
         find_matches(line.substr(0, line.find('|', 1)), R"(`(\w+)[^`]*`)")) {
      names.insert(name);
    }
  }
  return names;
}

// A type that converts to any field type. Used only in unevaluated expressions.
struct AnyField {
  template <class T>
  operator T() const;
};

// Returns the field count of the aggregate `T`, computed as the maximum number of initializers that
// `T` accepts.
template <class T, class... Fields>
constexpr std::size_t count_fields() {
  if constexpr (requires { T{Fields{}..., AnyField{}}; }) {
    return count_fields<T, Fields..., AnyField>();
  } else {
    return sizeof...(Fields);
  }
}

TEST(Manual, RulesTableMatchesTheParsedRules) {
  const std::set<std::string> keys = extract_table_names(Page{"docs/worlds.md"}, "| `[rules]` |");
  const auto check_rule = [](const std::string& key) {
    return TestWorld{}.add_file("rules.toml", "rules." + key + " = -1").collect_diagnostics();
  };

  // The loader reports a value error only for a recognized `key`.
  for (const std::string& key : keys) {
    EXPECT_THAT(check_rule(key), ElementsAre(HasSubstr("of [rules] must be"))) << key;
  }
  EXPECT_THAT(check_rule("unknown"), ElementsAre(HasSubstr("has no setting")));

  // Each field of `Rules` has one key, except `player_stats`, which has one key per `CombatStats`
  // field.
  EXPECT_EQ(keys.size(), count_fields<Rules>() - 1 + count_fields<CombatStats>());
}

TEST(Manual, PlayCommandTableMatchesTheBotsCommands) {
  EXPECT_THAT(extract_table_names(Page{"docs/playing.md"}, "| Command |"),
              UnorderedElementsAreArray(find_matches(play::format_command_names(), R"((\w+))")));
}

}  // namespace
}  // namespace hearsay::test::manual
