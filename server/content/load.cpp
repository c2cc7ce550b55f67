#include "server/content/load.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "protocol/crypto/crypto.h"
#include "server/content/checks/entity_lints.h"
#include "server/content/checks/quest_lints.h"
#include "server/content/checks/reference_check.h"
#include "server/content/checks/setting_lints.h"
#include "server/content/definitions/commerce.h"
#include "server/content/definitions/events.h"
#include "server/content/definitions/members.h"
#include "server/content/definitions/object_types.h"
#include "server/content/definitions/quests.h"
#include "server/content/definitions/renames.h"
#include "server/content/definitions/routines.h"
#include "server/content/definitions/settings.h"
#include "server/content/definitions/theme.h"
#include "server/content/external_expressions.h"
#include "server/content/files/yarn_project.h"
#include "server/content/localization/translations.h"
#include "server/content/maps/action_points.h"
#include "server/content/maps/map_loader.h"
#include "server/content/maps/tiled/map_search.h"
#include "server/script/analysis/guard_analysis.h"
#include "server/script/analysis/lints.h"
#include "server/script/dialog/dialog_json.h"
#include "server/script/program/fingerprints.h"
#include "server/script/program/statement_lookup.h"
#include "server/script/yarn/compile.h"
#include "server/sim/conversation/default_script.h"
#include "server/sim/scripting/commands.h"
#include "shared/core/binary_serializer.h"
#include "shared/core/strings.h"
#include "shared/spatial/movement.h"

namespace hearsay::content {
namespace {

class WorldLoader {
 public:
  WorldLoader(WorldFiles files, bool is_standalone)
      : files_{std::move(files)},
        compilation_{.diagnostics = diagnostics_,
                     .program = {sim::get_command_signatures()},
                     .is_standalone = is_standalone} {}

  LoadResult load_world() && {
    if (std::ranges::count(files_.get_names(), "world.toml") == 0) {
      diagnostics_.add_error({"world.toml"}, "this file does not exist; every world requires one");
      return {nullptr, diagnostics_.get_sorted()};
    }

    const DeferredSettings settings = read_settings_and_scripts();
    read_maps();
    map_loader_.mark_travelling_npcs(compilation_.content_references);
    check_indoor_maps();
    choose_start_map(settings);
    content_.program = std::move(compilation_.program);
    load_sounds();
    check_references(compilation_.content_references, content_, assets_, failed_inputs_,
                     diagnostics_);
    if (diagnostics_.get_error_count() == 0) {
      register_action_points(content_);
      check_action_points_reachable(
          content_, [&](EntityId id) { return map_loader_.get_source_location(id); }, diagnostics_);
      lint_quests(content_, diagnostics_);
      lint_entities(content_, map_loader_, compilation_.content_references, diagnostics_);
      lint_settings(content_, map_loader_, diagnostics_);
      lint_reactions(content_, compilation_.content_references, diagnostics_);
      lint_money_loops(content_, diagnostics_);
    }
    lint_scripts();
    if (const auto formerly_table = root_table_.tables.find("formerly");
        formerly_table != root_table_.tables.end()) {
      content_.renames = read_renames(formerly_table->second, content_, diagnostics_);
    }
    read_translations();
    return build_result();
  }

  LoadResult load_standalone_files() && {
    read_settings_and_scripts();
    read_maps();
    content_.program = std::move(compilation_.program);

    std::vector<script::ContentReference> node_references;
    for (const script::ContentReference& reference : compilation_.content_references) {
      declare_placeholder(reference);
      if (reference.type == script::Type::node) {
        node_references.push_back(reference);
      }
    }
    check_references(node_references, content_, assets_, failed_inputs_, diagnostics_);
    script::lint_program(content_.program, script::infer_entry_points(content_.program), {},
                         diagnostics_);
    for (const SourceFile& table : read_sources(FileKind::strings)) {
      read_string_table(table, diagnostics_);
    }
    return build_result();
  }

 private:
  // Returns the files of `kind`, keyed by stem, excluding automapping rule maps. Two files of one
  // kind with the same stem are an error.
  std::map<std::string, std::string> list_files_by_stem(FileKind kind) {
    std::map<std::string, std::string> files_by_stem;
    for (const std::string& name : files_.get_names()) {
      if (get_effective_kind(name) != kind ||
          (kind == FileKind::map && tiled::is_rule_map(name, files_))) {
        continue;
      }
      if (const auto [it, is_new] = files_by_stem.try_emplace(get_file_stem(name), name); !is_new) {
        diagnostics_.add_error(
            {name}, fmt::format("{} is also named {}; rename one of them", quote_string(it->second),
                                quote_string(it->first)));
      }
    }
    return files_by_stem;
  }

  // Returns the kind of the file `name`. A standalone file of unknown kind is treated as a dialog,
  // because a file named on the command line need not end in .dialog.json.
  [[nodiscard]] FileKind get_effective_kind(const std::string& name) const {
    const FileKind kind = files_.detect_kind(name);
    return kind == FileKind::other && compilation_.is_standalone ? FileKind::dialog : kind;
  }

  std::vector<SourceFile> read_sources(FileKind kind) {
    std::vector<SourceFile> sources;
    for (const std::string& name : files_.get_names()) {
      if (auto source =
              get_file_kind(name) == kind ? files_.read_text(name, diagnostics_) : std::nullopt) {
        sources.push_back(*std::move(source));
      }
    }
    return sources;
  }

  // Returns the Yarn source files that the Yarn projects select. In standalone mode, a file named
  // on the command line is returned even if a project excludes that file.
  std::vector<SourceFile> read_yarn_sources() {
    const std::vector<std::string> selected_files =
        select_yarn_files(files_, list_yarn_projects(files_), diagnostics_);
    if (compilation_.is_standalone) {
      return read_sources(FileKind::yarn);
    }
    std::vector<SourceFile> sources;
    for (const std::string& name : selected_files) {
      if (auto source = files_.read_text(name, diagnostics_)) {
        sources.push_back(*std::move(source));
      }
    }
    return sources;
  }

  // Declares an empty definition if `reference` names an item, quest, shop, trade table, party
  // member or recorded event, because standalone files have no world to supply the real definition.
  void declare_placeholder(const script::ContentReference& reference) {
    const auto declare_if_type = [&](script::Type type, auto& tables) {
      if (reference.type == type) {
        tables.try_emplace(reference.name, reference.name);
      }
    };
    declare_if_type(script::Type::item, content_.items);
    declare_if_type(script::Type::quest, content_.quests);
    declare_if_type(script::Type::shop, content_.shops);
    declare_if_type(script::Type::trade, content_.trades);
    declare_if_type(script::Type::party_member, content_.members);
    if (reference.type == script::Type::recorded_event) {
      content_.events.try_emplace(reference.name);
    }
  }

  // Reads the settings and compiles the scripts. The order matters: scripts depend on the cues, and
  // quest conditions depend on the scripts' variables.
  DeferredSettings read_settings_and_scripts() {
    for (const SourceFile& source : read_sources(FileKind::settings)) {
      merge_toml(source, root_table_, diagnostics_);
    }
    failed_inputs_.settings = diagnostics_.get_error_count() > 0;

    TableReader root{root_table_, "a world", compilation_};
    DeferredSettings settings = read_settings(root, content_);
    compilation_.cues.insert(content_.cues.begin(), content_.cues.end());
    compile_scripts();

    read_object_types(root, content_, assets_);
    read_commerce(root, content_, assets_);
    read_quests(root, content_);
    read_members(root, content_);
    read_routines(root, content_);
    read_events(root, content_);
    theme_settings_ = read_theme(root, assets_);
    root.find_subtable("formerly");
    root.report_unknown_keys();
    return settings;
  }

  // Compiles all scripts. Yarn sources are compiled first, because dialogs use the variable types
  // that the Yarn compiler infers.
  void compile_scripts() {
    script::yarn::compile_sources(read_yarn_sources(), compilation_);
    if (!compilation_.is_standalone) {
      compile_default_script();
    }
    for (const auto& [name, file] : list_files_by_stem(FileKind::dialog)) {
      if (const auto source = files_.read_text(file, diagnostics_)) {
        script::compile_dialog(*source, name, compilation_);
      }
      if (!compilation_.program.scripts.contains(name)) {
        failed_inputs_.scripts.insert(name);
      }
    }
    script::mark_duplicate_lines(compilation_.program);
    script::assign_fingerprints(compilation_.program);
    script::analyze_guards(compilation_.program);
  }

  // Compiles the default script with an empty `compilation_.cues`, so that a user-defined cue
  // cannot shadow a command that the script calls.
  void compile_default_script() {
    const auto cues = std::exchange(compilation_.cues, {});
    const auto source =
        SourceFile::open("(the standard talk)", sim::default_script_source, diagnostics_);
    script::yarn::compile_sources({&source.value(), 1}, compilation_);
    compilation_.cues = cues;

    // The default script needs no guards, because it restarts in every conversation and re-checks a
    // quest's state before modifying that state.
    script::Program& program = compilation_.program;
    program.nodes[program.scripts.at(std::string{sim::default_script_name})].records_guards = false;
    compilation_.content_references.push_back(
        {script::Type::script, std::string{sim::default_script_name}});
  }

  // Adds the script of each non-repeating reaction to `guarded_scripts`, because such a script runs
  // only once for each event.
  void add_guarded_reactions(std::set<std::string>& guarded_scripts) {
    for (const auto& [event, reactions] : content_.program.reactions) {
      for (const script::Reaction& reaction : reactions) {
        guarded_scripts.insert(reaction.repeats ? "" : reaction.script);
      }
    }
  }

  void lint_scripts() {
    const auto& scripts = content_.program.scripts;
    std::set<std::string> guarded_scripts;
    for (const EntityDefinition& entity : content_.entities) {
      if (entity.condition || entity.entity_class->is_single_use) {
        guarded_scripts.insert(entity.script);
      }
      guarded_scripts.insert(entity.properties.get_string("turn_in_dialogue"));
    }
    add_guarded_reactions(guarded_scripts);

    std::vector<script::EntryPoint> roots;
    for (const script::ContentReference& reference : compilation_.content_references) {
      const bool is_entry_point = reference.type == script::Type::script ||
                                  reference.type == script::Type::hook ||
                                  reference.type == script::Type::npc_hook;
      if (is_entry_point && scripts.contains(reference.name)) {
        roots.push_back({scripts.at(reference.name), guarded_scripts.contains(reference.name)});
      }
    }
    const auto conditions = collect_external_expressions(
        content_, [&](EntityId id) { return map_loader_.get_source_location(id); });
    script::lint_program(content_.program,
                         failed_inputs_.maps ? script::infer_entry_points(content_.program) : roots,
                         conditions, diagnostics_);
  }

  void read_translations() {
    const std::vector<SourceFile> tables = read_sources(FileKind::strings);
    const auto source_strings =
        tables.empty() ? std::vector<SourceString>{} : extract_source_strings(content_);
    for (const SourceFile& table : tables) {
      const std::string language = normalize_language_tag(get_file_stem(table.get_file_name()));
      if (!is_language_tag(language) || content_.translations.contains(language)) {
        diagnostics_.add_error({table.get_file_name()},
                               "invalid or duplicate language tag; name each table like "
                               "fr.strings.csv or pt-BR.strings.csv");
      } else {
        content_.translations[language] =
            read_translation(table, language, content_, source_strings, diagnostics_);
      }
    }
  }

  void read_maps() {
    for (const auto& [name, file] : list_files_by_stem(FileKind::map)) {
      failed_inputs_.maps = !map_loader_.add_map(name, file) || failed_inputs_.maps;
    }
    map_loader_.register_entities();
  }

  void load_sounds() {
    for (const std::string_view default_sound : builtin_sounds) {
      compilation_.content_references.push_back({script::Type::sound, std::string{default_sound}});
    }
    for (const auto& [type, name, position, owner] : compilation_.content_references) {
      const bool is_loaded =
          (type == script::Type::sound || type == script::Type::voice) && assets_.load_sound(name);
      if (is_loaded && type == script::Type::sound) {
        preloaded_sounds_.insert(name);
      }
    }
  }

  void check_indoor_maps() {
    for (const std::string& map : theme_settings_.indoor_maps) {
      if (!find_by_name(content_.maps, map)) {
        diagnostics_.add_error(
            theme_settings_.indoors_source_location,
            fmt::format("no map {}{}", quote_string(map),
                        format_suggestion(map, std::views::transform(content_.maps, &Map::name))));
      }
    }
  }

  void choose_start_map(const DeferredSettings& settings) {
    const auto only_map = content_.maps.size() == 1 ? std::optional{MapId{}} : std::nullopt;
    const auto map =
        settings.start_map ? find_by_name(content_.maps, *settings.start_map) : only_map;

    std::string error_message;
    if (!map && settings.start_map) {
      error_message = fmt::format(
          "no map {}{}", quote_string(*settings.start_map),
          format_suggestion(*settings.start_map, std::views::transform(content_.maps, &Map::name)));
    } else if (!map && !failed_inputs_.settings) {
      error_message = "set start_map to the name of a map in this world";
    } else if (map && !failed_inputs_.maps && content_.maps[*map].spawn_points.empty()) {
      error_message =
          fmt::format("the map {} needs an object of class \"start\", where players appear",
                      quote_string(content_.maps[*map].name));
    }
    if (!error_message.empty()) {
      diagnostics_.add_error(settings.start_map_source_location, error_message);
    }
    content_.start_map = map.value_or(MapId{});
  }

  std::vector<Diagnostic> get_diagnostics_with_excerpts() {
    std::vector<Diagnostic> diagnostics = diagnostics_.get_sorted();
    Diagnostics duplicate_diagnostics;
    std::optional<SourceFile> source;
    for (Diagnostic& diagnostic : diagnostics) {
      if (!source || source->get_file_name() != diagnostic.position.file) {
        source = files_.read_text(diagnostic.position.file, duplicate_diagnostics);
      }
      diagnostic.excerpt = source ? source->format_excerpt(diagnostic.position) : "";
    }
    return diagnostics;
  }

  LoadResult build_result() {
    std::vector<Diagnostic> diagnostics = get_diagnostics_with_excerpts();
    if (diagnostics_.get_error_count() > 0) {
      return {nullptr, std::move(diagnostics)};
    }

    theme_settings_.theme.languages = {content_.language};
    std::ranges::copy(std::views::keys(content_.translations),
                      std::back_inserter(theme_settings_.theme.languages));
    map_loader_.build_client_maps(preloaded_sounds_, theme_settings_);
    content_.sources = std::move(files_).take_loaded_files();
    content_.hash = protocol::compute_sha256(binary::encode(content_.sources));
    return {std::make_shared<const Content>(std::move(content_)), std::move(diagnostics)};
  }

  WorldFiles files_;
  Diagnostics diagnostics_;
  script::Compilation compilation_;
  TomlTable root_table_{{"world.toml"}};
  Content content_;
  AssetLoader assets_{files_, content_, diagnostics_};
  MapLoader map_loader_{files_, content_, assets_, compilation_};
  // The names of the sounds that a client downloads before entering a map.
  std::set<std::string> preloaded_sounds_;
  ThemeSettings theme_settings_;
  FailedInputs failed_inputs_;
};

// Runs a `WorldLoader` on `files`, and converts `std::bad_alloc` to a diagnostic. Stack unwinding
// frees the loader's memory before the handler runs.
LoadResult run_loader(WorldFiles files, bool is_standalone) {
  const std::string file =
      is_standalone && !files.get_names().empty() ? files.get_names().front() : "world.toml";
  try {
    WorldLoader loader{std::move(files), is_standalone};
    return is_standalone ? std::move(loader).load_standalone_files()
                         : std::move(loader).load_world();
  } catch (const std::bad_alloc&) {
    return {nullptr, {{Diagnostic::Severity::error, {file}, out_of_memory_message}}};
  }
}

}  // namespace

LoadResult load_world(WorldFiles files) {
  return run_loader(std::move(files), false);
}

LoadResult load_standalone_files(WorldFiles files) {
  return run_loader(std::move(files), true);
}

std::string format_diagnostics(std::span<const Diagnostic> diagnostics,
                               const std::filesystem::path& directory) {
  std::string text;
  for (Diagnostic diagnostic : diagnostics) {
    diagnostic.position.file = (directory / diagnostic.position.file).string();
    text += to_string(diagnostic) + '\n' + diagnostic.excerpt;
  }
  return text;
}

}  // namespace hearsay::content
