#pragma once

// Parses the manual's pages and runs their examples. A block's info string selects the action:
//
//   toml file=PATH   Writes the block to PATH. Any language is allowed.
//   sh               Runs each line, which must succeed.
//   console          Runs each line that begins with "$ ". The other lines are the expected output.
//   sh background    Starts a server, which runs until a block ends with `admin stop`.
//   sh display       Is skipped, because it needs a display.
//
// A table with `objects_heading` adds objects to the map. A row with no class adds properties to
// an existing object.

#include <filesystem>
#include <memory>
#include <regex>
#include <sstream>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <pugixml.hpp>

#include "shared/core/strings.h"
#include "tests/harness/process.h"

namespace hearsay::test::manual {

inline constexpr std::string_view objects_heading = "| Name | Class | X, Y | Properties |";

// Returns the first capture group of each match of `pattern` in `text`.
inline std::vector<std::string> find_matches(const std::string& text, const char* pattern) {
  const std::regex expression{pattern};
  std::vector<std::string> captures;
  for (std::sregex_iterator match{text.begin(), text.end(), expression}, end; match != end;
       ++match) {
    captures.push_back(match->str(1));
  }
  return captures;
}

struct Block {
  std::string section;
  std::string language;    // "objects" for a table of map objects.
  std::string attributes;  // The info string after the language.
  std::string text;
};

// Reads `lines` up to and including `terminator`, and returns the text before that line.
inline std::string read_lines_until(std::string_view terminator, std::istream& lines) {
  std::string text;
  for (std::string line; std::getline(lines, line) && trim_whitespace(line) != terminator;) {
    text += line + '\n';
  }
  return text;
}

struct Page {
  explicit Page(const std::filesystem::path& path) : file{get_source_directory() / path} {
    std::istringstream lines{read_text(file)};
    for (std::string line; std::getline(lines, line);) {
      if (trim_whitespace(line).starts_with("```")) {
        const auto [language, attributes] = split_first_word(trim_whitespace(line).substr(3));
        add_block(language, attributes, read_lines_until("```", lines));
      } else if (line == objects_heading) {
        std::getline(lines, line);
        add_block("objects", "", read_lines_until("", lines));
      } else {
        body_text += line + '\n';
        if (line.starts_with('#')) {
          headings.emplace_back(split_first_word(line).second);
        }
      }
    }
  }

  void add_block(std::string_view language, std::string_view attributes, const std::string& text) {
    blocks.push_back({headings.back(), std::string{language}, std::string{attributes}, text});
  }

  std::filesystem::path file;
  std::vector<std::string> headings;
  std::vector<Block> blocks;
  std::string body_text;
};

// Returns the README, followed by every page in docs/.
inline std::vector<Page> load_all_pages() {
  std::vector<Page> pages{Page{"README.md"}};
  for (const std::filesystem::path& file : list_files(get_source_directory() / "docs", ".md")) {
    pages.emplace_back(file);
  }
  return pages;
}

// Adds an object to `layer` in Tiled's format: a point, or a rectangle if `geometry` includes a
// size.
inline void add_object(pugi::xml_node layer, const std::string& name,
                       const std::string& entity_class, const std::vector<std::string>& geometry) {
  pugi::xml_attribute next_id = layer.parent().attribute("nextobjectid");
  pugi::xml_node object = layer.append_child("object");
  object.append_attribute("id") = next_id.as_int();
  object.append_attribute("name") = name.c_str();
  object.append_attribute("type") = entity_class.c_str();
  next_id = next_id.as_int() + 1;

  const std::vector<const char*> attribute_names{"x", "y", "width", "height"};
  for (std::size_t i = 0; i < geometry.size(); ++i) {
    object.append_attribute(attribute_names.at(i)) = geometry[i].c_str();
  }
  object.append_child("properties");
  if (geometry.size() == 2) {
    object.append_child("point");
  }
}

inline void apply_object_row(pugi::xml_node layer, const std::string& row) {
  const std::vector<std::string> cells = find_matches(row, R"(\|[ `]*([^|]*?)[ `]*(?=\|))");
  if (!cells.at(1).empty()) {
    add_object(layer, cells[0], cells[1], find_matches(cells.at(2), R"((\d+))"));
  }

  pugi::xml_node properties =
      layer.find_child_by_attribute("name", cells[0].c_str()).child("properties");
  ASSERT_FALSE(properties.empty()) << row;
  for (const std::string& setting : find_matches(row, R"(`(\w+ = [^`]+)`)")) {
    const std::size_t equals_index = setting.find(" = ");
    pugi::xml_node property = properties.append_child("property");
    property.append_attribute("name") = setting.substr(0, equals_index).c_str();
    property.append_attribute("value") = setting.substr(equals_index + 3).c_str();
  }
}

// Runs the manual's examples in a temporary directory, on a world named "village". Servers listen
// on an ephemeral loopback port.
class ExampleRunner {
 public:
  void run_block(const Block& block) {
    if (block.language == "objects") {
      apply_object_table(block.text);
    } else if (block.attributes.starts_with("file=")) {
      write_example_file(block.attributes.substr(block.attributes.find('=') + 1), block.text);
    } else if (block.attributes == "background") {
      start_server(block.text);
    } else if (block.language == "console") {
      compare_session(block.text);
    } else if (block.attributes != "display") {
      ASSERT_EQ(block.language + block.attributes, "sh")
          << "unsupported info string for the block\n"
          << block.text;
      run_commands(block.text);
      if (server_ && block.text.ends_with(" stop\n")) {
        wait_for_server_exit();
      }
    }
  }

  // Runs `commands` in a shell and expects success. Returns the combined standard output and
  // standard error.
  std::string run_commands(const std::string& commands) {
    const ProcessResult result = run_process(build_shell_arguments("exec 2>&1\n" + commands));
    EXPECT_EQ(result.exit_code, 0) << commands << '\n' << result.output;
    return result.output;
  }

  void write_example_file(const std::string& name, const std::string& text) {
    std::filesystem::create_directories(std::filesystem::path{directory_ / name}.parent_path());
    directory_.write(name, text);
  }

 private:
  [[nodiscard]] Arguments build_shell_arguments(const std::string& commands) const {
    return {
        "env",
        "--chdir=" + directory_ / "",
        "XDG_DATA_HOME=" + directory_ / "home",
        "HEARSAY_LISTEN=127.0.0.1:0",
        "HEARSAY_METRICS=off",
        "bash",
        "-euc",
        fmt::format("PATH='{}':$PATH\n{}", get_program_path(""),
                    std::regex_replace(commands, std::regex{R"(127\.0\.0\.1:7777)"}, address_))};
  }

  void apply_object_table(const std::string& rows) {
    const std::string file = directory_ / "village/maps/meadow.tmx";
    pugi::xml_document map;
    ASSERT_TRUE(map.load_file(file.c_str()));
    for (const std::string_view row : split_string(rows, "\n")) {
      apply_object_row(map.child("map").find_child_by_attribute("name", "Things"),
                       std::string{row});
    }
    std::ostringstream text;
    map.save(text);
    write_example_file("village/maps/meadow.tmx", text.str());
  }

  void start_server(const std::string& command) {
    ASSERT_FALSE(command.contains("--listen")) << "--listen would override HEARSAY_LISTEN";
    server_ = std::make_unique<Process>(build_shell_arguments("exec " + command));
    address_ = find_matches(server_->read_line(), R"(listening on (127\.0\.0\.1:\d+))").at(0);
  }

  // Waits for the server to exit, and expects exit code 0. `admin stop` returns before the server
  // has exited.
  void wait_for_server_exit() {
    const ProcessResult result = server_->wait_for_exit();
    EXPECT_EQ(result.exit_code, 0) << result.error_output;
    server_.reset();
  }

  void compare_session(const std::string& session) {
    std::string commands;
    std::string expected_output;
    std::istringstream lines{session};
    for (std::string line; std::getline(lines, line);) {
      if (line.starts_with("$ ")) {
        commands += line.substr(2) + '\n';
      } else {
        expected_output += line + '\n';
      }
    }
    EXPECT_EQ(run_commands(commands), expected_output);
  }

  TemporaryDirectory directory_;
  std::unique_ptr<Process> server_;
  std::string address_ = "127.0.0.1:0";
};

}  // namespace hearsay::test::manual
