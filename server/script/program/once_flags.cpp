#include "server/script/program/once_flags.h"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <set>

#include <fmt/format.h>

#include "shared/core/random.h"
#include "shared/core/strings.h"

namespace hearsay::script {
namespace {

// The maximum number of statement hashes in a mark. Excess hashes are omitted, line hashes first.
constexpr std::size_t max_statement_hashes = 32;
// The maximum index distance between an entry and the siblings that its mark lists. More distant
// siblings are omitted.
constexpr std::size_t max_sibling_distance = 32;

using HashList = std::vector<std::uint32_t>;

bool is_line_hash(std::uint32_t hash) {
  return hash % 2 == 1;
}

// Returns `text` in lower case, without numbers, whitespace or punctuation. A digit in a name, as
// in "chest2", is kept.
std::string normalize_text(std::string_view text) {
  std::string result;
  bool is_in_name = false;
  for (const char byte : to_lower_case(text)) {
    is_in_name = (byte >= 'a' && byte <= 'z') || byte == '_' || (byte & 0x80) != 0 ||
                 (is_in_name && byte >= '0' && byte <= '9');
    result.append(is_in_name ? 1 : 0, byte);
  }
  return result;
}

HashList hash_statements(const OnceContent& content, bool is_normalized) {
  HashList hashes;
  for (const auto* texts : {&content.commands, &content.lines}) {
    for (const std::string_view text : *texts) {
      const std::uint64_t hash =
          is_normalized ? compute_stable_hash(normalize_text(text), 1) : compute_stable_hash(text);
      hashes.push_back(static_cast<std::uint32_t>(hash << 1) | (texts == &content.lines ? 1 : 0));
    }
  }

  // Commands sort first, because they must not run twice.
  std::ranges::sort(hashes, {},
                    [](std::uint32_t hash) { return std::pair{is_line_hash(hash), hash}; });
  hashes.erase(std::ranges::unique(hashes).begin(), hashes.end());
  hashes.resize(std::min(hashes.size(), max_statement_hashes));
  return hashes;
}

std::string format_hashes(const HashList& hashes) {
  return fmt::format("{:x}", fmt::join(hashes, " "));
}

HashList parse_hashes(std::string_view text) {
  HashList hashes;
  for (const std::string_view digits : split_string(text, " ")) {
    std::from_chars(std::to_address(digits.begin()), std::to_address(digits.end()),
                    hashes.emplace_back(), 16);
  }
  return hashes;
}

std::string format_key(std::uint64_t hash) {
  return fmt::format("{:08x}", static_cast<std::uint32_t>(hash));
}

std::string compute_key(const HashList& hashes) {
  return format_key(compute_stable_hash(format_hashes(hashes)));
}

std::size_t count_shared(const HashList& a, const HashList& b) {
  return std::ranges::count_if(a,
                               [&](std::uint32_t hash) { return std::ranges::count(b, hash) > 0; });
}

HashList filter_commands(HashList hashes) {
  std::erase_if(hashes, is_line_hash);
  return hashes;
}

}  // namespace

// A parsed mark. The serialized fields are separated by "|". Release 0.1.0 wrote only the first two
// fields.
struct OnceFlags::SavedMark {
  explicit SavedMark(std::string_view mark) {
    for (const auto field : std::views::split(mark, '|')) {
      fields.emplace_back(field.begin(), field.end());
    }
    fields.resize(field_count);
    exact_hashes = parse_hashes(fields[0]);
    sibling_keys = split_string(fields[1], " ");
    normalized_hashes = parse_hashes(fields[2]);
    sibling_normalized_keys = split_string(fields[3], " ");
    duplicate_count = parse_integer(fields[4]);
    is_retired = !fields[5].empty();
  }

  [[nodiscard]] std::string format_as_retired() const {
    return fmt::format("{}|retired", fmt::join(std::span{fields}.first(field_count - 1), "|"));
  }

  [[nodiscard]] bool is_related_to(const OnceEntry& once) const {
    return count_shared(exact_hashes, once.exact_hashes) +
               count_shared(normalized_hashes, once.normalized_hashes) >
           0;
  }

  // Returns whether `once` differs from this mark at most in numbers, punctuation and letter case.
  [[nodiscard]] bool is_equivalent_to(const OnceEntry& once) const {
    return exact_hashes == once.exact_hashes ||
           (!normalized_hashes.empty() && normalized_hashes == once.normalized_hashes);
  }

  static constexpr std::size_t field_count = 6;
  std::vector<std::string_view> fields;

  Hashes exact_hashes;
  // The keys of other entries in the same node, which are excluded as successors.
  std::vector<std::string_view> sibling_keys;
  Hashes normalized_hashes;
  // The keys of the siblings' normalized hashes, in the order of `sibling_keys`.
  std::vector<std::string_view> sibling_normalized_keys;
  std::optional<std::int64_t> duplicate_count;
  // True if a script edit has removed the `once`, and the mark has already been migrated.
  bool is_retired = false;
};

std::size_t OnceFlags::add_once(const std::string& node, const OnceContent& content) {
  const std::size_t index = entries_.size();
  OnceEntry once{
      .node = node,
      .is_named = !content.name.empty(),
      .exact_hashes = hash_statements(content, false),
      .normalized_hashes = content.commands.empty() ? Hashes{} : hash_statements(content, true)};

  for (std::uint64_t key = once.is_named ? compute_stable_hash(content.name, 1)
                                         : compute_stable_hash(format_hashes(once.exact_hashes));
       once.variable.empty() || !index_by_variable_.try_emplace(once.variable, index).second;
       ++key) {
    once.key = format_key(key);
    once.variable = fmt::format("{}{}/{}", prefix, node, once.key);
  }

  if (once.is_named) {
    index_by_name_.try_emplace(std::string{content.name}, index);
  } else {
    indexes_by_node_[node].push_back(index);
    for (const Hashes* hashes : {&once.exact_hashes, &once.normalized_hashes}) {
      for (const StatementHash hash : *hashes) {
        indexes_by_statement_[hash].push_back(index);
      }
    }
  }
  entries_.push_back(std::move(once));
  return index;
}

void OnceFlags::build_marks() {
  std::map<std::pair<std::string_view, Hashes>, std::size_t> counts;
  for (const OnceEntry& once : entries_) {
    counts[{once.node, once.exact_hashes}] += once.is_named ? 0 : 1;
  }
  for (std::size_t index = 0; index < entries_.size(); ++index) {
    OnceEntry& once = entries_[index];
    once.duplicate_count = once.is_named ? 0 : counts.at({once.node, once.exact_hashes}) - 1;
    once.mark = once.mark.empty() ? format_mark(index) : once.mark;
  }
}

// Returns the mark of the entry at `index`. The mark lists each unnamed sibling within
// `max_sibling_distance` that could be mistaken for the entry: a sibling that shares a statement,
// or any sibling with commands if the entry has commands.
std::string OnceFlags::format_mark(std::size_t index) const {
  const OnceEntry& once = entries_[index];
  std::vector<std::string_view> keys;
  std::vector<std::string> normalized_keys;
  for (std::size_t other_index = index - std::min(index, max_sibling_distance);
       other_index < std::min(entries_.size(), index + max_sibling_distance + 1); ++other_index) {
    const OnceEntry& sibling = entries_[other_index];
    if (other_index != index && !sibling.is_named && sibling.node == once.node &&
        ((!once.normalized_hashes.empty() && !sibling.normalized_hashes.empty()) ||
         count_shared(once.exact_hashes, sibling.exact_hashes) > 0)) {
      keys.emplace_back(sibling.key);
      normalized_keys.push_back(compute_key(sibling.normalized_hashes));
    }
  }
  normalized_keys.resize(once.normalized_hashes.empty() ? 0 : normalized_keys.size());
  return fmt::format("{}|{}|{}|{}|{}", format_hashes(once.exact_hashes), fmt::join(keys, " "),
                     format_hashes(once.normalized_hashes), fmt::join(normalized_keys, " "),
                     once.duplicate_count);
}

bool OnceFlags::is_current(std::string_view variable, std::string_view mark) const {
  const auto it = index_by_variable_.find(variable);
  return it != index_by_variable_.end() && entries_[it->second].mark == mark;
}

std::string_view OnceFlags::get_node_name(std::string_view variable) {
  variable.remove_prefix(prefix.size());
  return variable.substr(0, variable.rfind('/'));
}

// Returns the index of each unnamed `once` in `node` that does not match a sibling listed in
// `saved_mark`.
std::vector<std::size_t> OnceFlags::list_candidates(std::string_view node,
                                                    const SavedMark& saved_mark) const {
  const auto it = indexes_by_node_.find(node);
  if (it == indexes_by_node_.end()) {
    return {};
  }
  std::vector<std::size_t> candidates = it->second;

  // Identical entries differ only by their order, which an edit can change, so none of them is
  // excluded.
  const auto has_unlisted_duplicate = [&](std::size_t index) {
    return entries_[index].duplicate_count > 0 &&
           std::ranges::any_of(it->second, [&](std::size_t other_index) {
             return entries_[other_index].exact_hashes == entries_[index].exact_hashes &&
                    std::ranges::count(saved_mark.sibling_keys, entries_[other_index].key) == 0;
           });
  };
  for (std::size_t sibling_index = 0; sibling_index < saved_mark.sibling_keys.size();
       ++sibling_index) {
    const auto exact_match =
        std::ranges::find(it->second, saved_mark.sibling_keys[sibling_index],
                          [&](std::size_t index) { return entries_[index].key; });
    const auto is_edited_sibling = [&](std::size_t index) {
      return sibling_index < saved_mark.sibling_normalized_keys.size() &&
             !saved_mark.is_equivalent_to(entries_[index]) &&
             compute_key(entries_[index].normalized_hashes) ==
                 saved_mark.sibling_normalized_keys[sibling_index];
    };
    if (exact_match != it->second.end()) {
      if (entries_[*exact_match].exact_hashes != saved_mark.exact_hashes &&
          !has_unlisted_duplicate(*exact_match)) {
        std::erase(candidates, *exact_match);
      }
    } else if (std::ranges::count_if(it->second, is_edited_sibling) == 1) {
      std::erase_if(candidates, is_edited_sibling);
    }
  }
  return candidates;
}

// Returns the indexes of the successors of `saved_mark` outside `node`. If `has_node` is true, a
// successor must contain every saved statement. Otherwise `node` may have been renamed, and more
// than half of the statements suffice.
std::vector<std::size_t> OnceFlags::find_moved_entries(std::string_view node, bool has_node,
                                                       const SavedMark& saved_mark) const {
  std::set<std::size_t> related_indexes;
  for (const Hashes* hashes : {&saved_mark.exact_hashes, &saved_mark.normalized_hashes}) {
    for (const StatementHash hash : *hashes) {
      const auto it = indexes_by_statement_.find(hash);
      if (it != indexes_by_statement_.end() &&
          (hashes == &saved_mark.exact_hashes || is_line_hash(hash))) {
        related_indexes.insert(it->second.begin(), it->second.end());
      }
    }
  }

  const auto has_sufficient_overlap = [&](const Hashes& saved_hashes,
                                          const Hashes& current_hashes) {
    const std::size_t count = count_shared(saved_hashes, current_hashes);
    return has_node
               ? std::ranges::any_of(saved_hashes, is_line_hash) && count == saved_hashes.size()
               : 2 * count > saved_hashes.size();
  };
  std::vector<std::size_t> best_indexes;
  std::pair<std::size_t, std::size_t> best_score;
  for (const std::size_t index : related_indexes) {
    const OnceEntry& once = entries_[index];
    if (once.node == node ||
        (!has_sufficient_overlap(saved_mark.exact_hashes, once.exact_hashes) &&
         !has_sufficient_overlap(saved_mark.normalized_hashes, once.normalized_hashes))) {
      continue;
    }
    // One shared command outranks any number of shared lines.
    const std::pair score{count_shared(filter_commands(saved_mark.exact_hashes), once.exact_hashes),
                          count_shared(saved_mark.exact_hashes, once.exact_hashes)};
    if (best_indexes.empty() || score > best_score) {
      best_indexes.clear();
      best_score = score;
    }
    if (score == best_score) {
      best_indexes.push_back(index);
    }
  }
  return best_indexes;
}

OnceFlags::Migration OnceFlags::plan_migration(std::string_view variable, std::string_view mark,
                                               bool has_node) const {
  const SavedMark saved_mark{mark};
  if (const auto exact_match = index_by_variable_.find(variable);
      exact_match != index_by_variable_.end()) {
    const auto duplicate_count =
        static_cast<std::int64_t>(entries_[exact_match->second].duplicate_count);
    if (saved_mark.duplicate_count.value_or(duplicate_count) == duplicate_count) {
      return {{exact_match->second}};
    }
  }
  for (const std::size_t index : std::views::values(index_by_name_)) {
    if (variable.ends_with('/' + entries_[index].key)) {
      return {{index}};
    }
  }

  const std::string_view node = get_node_name(variable);
  const std::vector<std::size_t> candidates = list_candidates(node, saved_mark);
  const auto select_candidates = [&](const auto& matches) {
    std::vector<std::size_t> selected_indexes;
    std::ranges::copy_if(candidates, std::back_inserter(selected_indexes),
                         [&](std::size_t index) { return matches(entries_[index]); });
    return selected_indexes;
  };

  // If the saved `once` had duplicates, an equivalent entry may be one of the duplicates, and any
  // other candidate may be the edited `once`.
  const bool had_duplicates = saved_mark.duplicate_count.value_or(0) > 0;
  Migration migration{
      select_candidates([&](const OnceEntry& once) { return saved_mark.is_equivalent_to(once); })};
  if (!migration.successors.empty() && !had_duplicates) {
    return migration;
  }

  migration.successors = select_candidates([&](const OnceEntry& once) {
    return saved_mark.is_retired ? count_shared(saved_mark.exact_hashes, once.exact_hashes) > 0
                                 : saved_mark.is_related_to(once);
  });
  const auto has_all_commands = [&](Hashes OnceEntry::* member, const Hashes& saved_hashes) {
    return !saved_hashes.empty() &&
           std::ranges::all_of(filter_commands(saved_hashes), [&](StatementHash hash) {
             return std::ranges::any_of(migration.successors, [&](std::size_t index) {
               return std::ranges::count(entries_[index].*member, hash) > 0;
             });
           });
  };
  const bool is_ambiguous =
      !saved_mark.is_retired && !filter_commands(saved_mark.exact_hashes).empty() &&
      (had_duplicates ||
       (!has_all_commands(&OnceEntry::exact_hashes, saved_mark.exact_hashes) &&
        !has_all_commands(&OnceEntry::normalized_hashes, saved_mark.normalized_hashes)));
  if (migration.successors.empty()) {
    migration.successors = find_moved_entries(node, has_node, saved_mark);
  }

  // A mark without successors is retained, because a later script edit may restore the removed
  // `once`.
  if (migration.successors.empty()) {
    migration.retained_mark = is_ambiguous ? saved_mark.format_as_retired() : mark;
  }
  if (is_ambiguous) {
    std::ranges::copy(
        select_candidates([](const OnceEntry& once) { return !once.normalized_hashes.empty(); }),
        std::back_inserter(migration.successors));
  }
  return migration;
}

}  // namespace hearsay::script
