#include <filesystem>
#include <string>
#include <string_view>

#include <fmt/core.h>
#include <json/json.h>

#include "server/app/subcommands.h"
#include "server/app/worlds.h"
#include "server/content/maps/tiled_project.h"
#include "server/diagnostics/json_parser.h"
#include "server/script/interpreter/standard_functions.h"
#include "server/script/program/calls.h"
#include "server/sim/scripting/commands.h"
#include "shared/core/files.h"

namespace hearsay::app {
namespace {

const char* to_editor_type(script::Type type) {
  switch (type) {
    case script::Type::any_value:
      return "any";
    case script::Type::boolean:
      return "bool";
    case script::Type::number:
    case script::Type::count:
      return "number";
    default:
      return "string";
  }
}

Json::Value to_editor_definition(const script::Signature& signature) {
  Json::Value definition;
  definition["yarnName"] = std::string{signature.name};
  definition["documentation"] = std::string{signature.summary};
  definition["parameters"] = Json::arrayValue;
  for (const script::Parameter& parameter : signature.parameters) {
    Json::Value& entry = definition["parameters"].append({});
    entry["name"] = std::string{parameter.name};
    entry["type"] = to_editor_type(parameter.type);
  }
  if (signature.result != script::Type::no_value) {
    definition["return"]["type"] = to_editor_type(signature.result);
  }
  return definition;
}

// Returns the command and function definitions for the Yarn editor. Omits the standard functions,
// which the editor already defines.
Json::Value build_editor_definitions(const Content& content) {
  Json::Value definitions;
  definitions["version"] = 1;
  for (const script::Signature& signature :
       sim::get_command_signatures().subspan(script::get_standard_functions().size())) {
    definitions[signature.result == script::Type::no_value ? "commands" : "functions"].append(
        to_editor_definition(signature));
  }
  for (const std::string_view mood : script::moods) {
    definitions["commands"].append(to_editor_definition({.name = mood, .summary = "A mood."}));
  }
  for (const std::string& cue : content.cues) {
    Json::Value& definition = definitions["commands"].append(
        to_editor_definition({cue, {{"ARGUMENTS"}}, {}, "A cue of this world's."}));
    definition["parameters"][0]["isParamsArray"] = true;
  }
  return definitions;
}

void write_json(const std::filesystem::path& file, const Json::Value& value) {
  write_file(file, to_byte_view(value.toStyledString()));
  fmt::print("{}\n", file.string());
}

void update_tiled_project(const std::filesystem::path& world_directory, const Content& world) {
  for (const auto& [name, bytes] : world.sources) {
    if (content::get_file_kind(name) == content::FileKind::tiled_project) {
      Diagnostics diagnostics;  // Stays empty, because the world has already loaded without errors.
      const SourceFile source = SourceFile::open(name, to_string_view(bytes), diagnostics).value();
      write_json(world_directory / name,
                 content::add_entity_classes(
                     script::parse_json(source, source.get_text(), diagnostics).value()));
      return;
    }
  }
  write_json(world_directory / "world.tiled-project", content::add_entity_classes({}));
}

std::string format_signature_rows(bool selects_commands) {
  const std::span<const script::Signature> table = sim::get_command_signatures();
  const std::size_t standard_function_count = script::get_standard_functions().size();

  std::string rows;
  for (const auto signatures :
       {table.subspan(standard_function_count), table.first(standard_function_count)}) {
    for (const script::Signature& signature : signatures) {
      if ((signature.result == script::Type::no_value) == selects_commands) {
        rows += fmt::format("| `{}` | {} |\n", script::format_usage(signature), signature.summary);
      }
    }
  }
  return rows;
}

}  // namespace

int print_commands(const NoOptions& /*options*/) {
  fmt::print(R"(# Script commands

Both languages have all of these: `!give coins 5` in dialog JSON is `<<give coins 5>>` in Yarn. A
mood, or a cue that `world.toml` declares, is written in the same way and passes to the client.
`hearsay commands` prints this page.

A sound is named by its file, without the extension. A line has a voice clip with `!voice SOUND` in
dialog JSON, or the tag `#voice:SOUND` in Yarn.

| Command | What it does |
|---|---|
{}
| Function | What it gives |
|---|---|
{})",
             format_signature_rows(true), format_signature_rows(false));
  return 0;
}

int print_classes(const NoOptions& /*options*/) {
  fmt::print("{}", content::generate_class_reference());
  return 0;
}

int write_definitions(const DefinitionsOptions& options) {
  const std::filesystem::path world_directory = resolve_world_directory(options.world);
  const auto world = playtest::load_world_quietly(
      content::WorldFiles::create_from_directory(world_directory), world_directory);
  write_json(world_directory / "hearsay.ysls.json", build_editor_definitions(*world));
  update_tiled_project(world_directory, *world);

  for (const auto& entry : std::filesystem::recursive_directory_iterator{world_directory}) {
    if (entry.path().extension() == ".yarnproject") {
      return 0;
    }
  }
  Json::Value project;
  project["projectFileVersion"] = 3;
  project["sourceFiles"].append("**/*.yarn");
  project["excludeFiles"].append("tests/**");
  project["baseLanguage"] = world->language;
  project["definitions"] = "hearsay.ysls.json";
  write_json(world_directory / "world.yarnproject", project);
  return 0;
}

}  // namespace hearsay::app
