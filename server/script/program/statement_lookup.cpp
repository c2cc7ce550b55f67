#include "server/script/program/statement_lookup.h"

#include <algorithm>
#include <utility>

#include "server/script/analysis/guard_analysis.h"
#include "server/script/program/fingerprints.h"
#include "shared/core/random.h"

namespace hearsay::script {
namespace {

LineId get_previous_statement_id(const Program& program, Address address) {
  return address.index == 0 ? LineId::none : program[{address.node, address.index - 1}].id;
}

// Returns the key of the scope within which a script edit can move a line of `node`: `node.file`
// for a dialog, or an empty string for Yarn, where a line can move to any node.
std::string_view get_relocation_scope(const Node& node) {
  return node.is_yarn ? std::string_view{} : node.file;
}

// Returns whether `reference` may resume at `address`. In a block with commands, the previous
// statement must also match, because the block may grant a reward that the player has already
// received.
bool can_resume_at(const Program& program, Address address, const StatementReference& reference) {
  return !program[address].is_in_effectful_block ||
         get_previous_statement_id(program, address) == reference.previous_statement;
}

bool has_effect_between(const Program& program, Address from, Address to) {
  for (; from.index <= to.index; from = get_next_address(from)) {
    if (std::holds_alternative<ExpressionStatement>(program[from].action) ||
        std::holds_alternative<Jump>(program[from].action)) {
      return true;
    }
  }
  return false;
}

// Returns the address of the first of the consecutive lines directly before `address`, or `address`
// if no line precedes it.
Address find_start_of_lines(const Program& program, Address address) {
  while (address.index > 0 && program.find_line({address.node, address.index - 1}) != nullptr) {
    --address.index;
  }
  return address;
}

// Returns the address in `node` between the two commands that surrounded `reference`, or
// `std::nullopt`. The commands are matched by fingerprint, because a script edit may have changed
// their ids.
std::optional<Address> find_between_commands(const Program& program, NodeId node,
                                             const StatementReference& reference) {
  for (std::size_t level = 0; level < reference.preceding_fingerprints.size(); ++level) {
    const auto preceding =
        find_by_fingerprint(program, node, reference.preceding_fingerprints, level);
    if (preceding && preceding->index + 1 < program.nodes[node].statements.size()) {
      return get_next_address(*preceding);
    }
    // Every node has an end statement, so a match on that statement does not locate `reference`.
    if (const auto following =
            find_by_fingerprint(program, node, reference.following_fingerprints, level);
        following && following->index + 1 < program.nodes[node].statements.size()) {
      return find_start_of_lines(program, *following);
    }
  }
  return std::nullopt;
}

// Finds the statement of `reference` in `node`. Lines with the same text differ only by their
// occurrence number, which an edit can shift. A match on the other side of a command is therefore
// rejected, because the command would run twice or not at all.
std::optional<LookupResult> find_in_node(const Program& program, NodeId node,
                                         const StatementReference& reference) {
  const auto line = find_statement(program, node, reference.line);
  if (!line) {
    return std::nullopt;
  }
  if (program[*line].anchor_statement == reference.anchor_statement) {
    return LookupResult{*line};
  }
  const auto anchor_statement = find_statement(program, node, reference.anchor_statement);
  if (!anchor_statement) {
    if (const auto start = find_between_commands(program, node, reference)) {
      return program[*start].anchor_statement == program[*line].anchor_statement
                 ? std::optional{LookupResult{*line}}
                 : std::nullopt;
    }
    return !reference.has_duplicates || can_resume_at(program, *line, reference)
               ? std::optional{LookupResult{*line}}
               : std::nullopt;
  }
  const bool has_same_next_command =
      program[{node, program[*line].next_non_line}].fingerprints[1] ==
      reference.following_fingerprints[1];
  const bool is_safe_match = !reference.has_duplicates &&
                             can_resume_at(program, *line, reference) &&
                             !has_effect_between(program, *line, *anchor_statement) &&
                             (has_same_next_command || !can_reach_exchange(program, *line));
  return is_safe_match ? std::optional{LookupResult{*line}} : std::nullopt;
}

// Calls `find_match` on each node in the relocation scope of `entry`. Returns the match if it is
// unique, and otherwise `std::nullopt`.
template <class Finder>
std::optional<LookupResult> find_unique_match(const Program& program, NodeId entry,
                                              Finder find_match) {
  std::optional<LookupResult> unique_match;
  for (NodeId node{}; program.nodes.has_id(node); node = increment_id(node)) {
    if (get_relocation_scope(program.nodes[node]) != get_relocation_scope(program.nodes[entry])) {
      continue;
    }
    if (const std::optional<LookupResult> match = find_match(node);
        match && std::exchange(unique_match, match)) {
      return std::nullopt;
    }
  }
  return unique_match;
}

bool is_unique_line(const Program& program, std::optional<Address> address) {
  return address && program.find_line(*address) != nullptr && !program[*address].has_duplicates;
}

std::optional<LookupResult> find_moved_line(const Program& program, NodeId node,
                                            const StatementReference& reference) {
  const auto line = find_statement(program, node, reference.line);
  const bool is_match = !reference.has_duplicates && is_unique_line(program, line) &&
                        can_resume_at(program, *line, reference);
  return is_match ? std::optional{LookupResult{*line}} : std::nullopt;
}

std::optional<LookupResult> find_successor(const Program& program, NodeId node,
                                           const StatementReference& reference) {
  const auto find_statement_after = [&](LineId id) -> std::optional<LookupResult> {
    const auto match = find_statement(program, node, id);
    if (!match || match->index + 1 == program.nodes[node].statements.size()) {
      return std::nullopt;
    }
    return LookupResult{get_next_address(*match), false};
  };

  const auto match_by_previous = find_statement_after(reference.previous_statement);
  const auto match_by_anchor = find_statement_after(reference.anchor_statement);
  const bool are_consistent =
      match_by_previous &&
      program[match_by_previous->address].anchor_statement == reference.anchor_statement;
  return are_consistent || !match_by_anchor ? match_by_previous : match_by_anchor;
}

// Finds a replacement for a `reference` whose statement is no longer in `node`.
std::optional<LookupResult> find_replacement(const Program& program, NodeId node,
                                             const StatementReference& reference) {
  const auto successor = find_successor(program, node, reference);
  const auto preceding = find_by_fingerprint(program, node, reference.preceding_fingerprints, 0);
  if (preceding && program[*preceding].id == reference.anchor_statement) {
    return successor;
  }

  const auto start = find_between_commands(program, node, reference);
  if (!start) {
    return successor;
  }
  const auto is_in_range = [&](Address address) {
    return program[address].anchor_statement == program[*start].anchor_statement;
  };
  if (const auto line = find_statement(program, node, reference.line); line && is_in_range(*line)) {
    return LookupResult{*line};
  }
  return successor && is_in_range(successor->address) ? successor : LookupResult{*start, false};
}

// Finds a `reference` whose node no longer exists, assuming that the node was renamed to `node`.
std::optional<LookupResult> find_in_renamed_node(const Program& program, NodeId node,
                                                 const StatementReference& reference) {
  const auto line = find_statement(program, node, reference.line);
  if (line && get_previous_statement_id(program, *line) == reference.previous_statement &&
      program[*line].has_duplicates == reference.has_duplicates) {
    return LookupResult{*line};
  }
  return is_unique_line(program, find_statement(program, node, reference.previous_statement))
             ? find_successor(program, node, reference)
             : std::nullopt;
}

}  // namespace

void index_statements(Node& node) {
  LineId anchor_statement = LineId::none;
  node.indexes.reserve(node.statements.size());
  for (std::uint32_t index = 0; index < node.statements.size(); ++index) {
    Statement& statement = node.statements[index];
    statement.anchor_statement = anchor_statement;
    if (statement.id != LineId::none) {
      node.indexes[statement.id] = index;
      anchor_statement =
          std::holds_alternative<Line>(statement.action) ? anchor_statement : statement.id;
    }
  }

  std::uint32_t next_non_line = 0;
  for (auto index = static_cast<std::uint32_t>(node.statements.size()); index-- > 0;) {
    Statement& statement = node.statements[index];
    next_non_line = std::holds_alternative<Line>(statement.action) ? next_non_line : index;
    statement.next_non_line = next_non_line;
  }
}

void mark_duplicate_lines(Program& program) {
  std::vector<std::pair<std::uint64_t, Statement*>> lines;

  for (Node& node : program.nodes) {
    const std::uint64_t scope_hash = compute_stable_hash(get_relocation_scope(node));
    for (Statement& statement : node.statements) {
      if (statement.text_hash != 0) {
        lines.emplace_back(statement.text_hash ^ scope_hash, &statement);
      }
    }
  }

  std::ranges::sort(lines);
  for (std::size_t index = 1; index < lines.size(); ++index) {
    if (lines[index].first == lines[index - 1].first) {
      lines[index].second->has_duplicates = lines[index - 1].second->has_duplicates = true;
    }
  }
}

void set_statement_reference(StatementReference& reference, const Program& program,
                             Address address) {
  const Statement& statement = program[address];
  reference.node = program.nodes[address.node].name;
  reference.node_index = std::to_underlying(address.node);
  reference.statement_index = address.index;
  reference.line = statement.id;
  reference.previous_statement = get_previous_statement_id(program, address);
  reference.anchor_statement = statement.anchor_statement;
  reference.has_duplicates = statement.has_duplicates;

  // The fingerprints are empty for a dialog, which has no command statements.
  const auto preceding = find_statement(program, address.node, statement.anchor_statement);
  reference.preceding_fingerprints = preceding ? program[*preceding].fingerprints : Fingerprints{};
  reference.following_fingerprints =
      preceding ? program[{address.node, statement.next_non_line}].fingerprints : Fingerprints{};
}

std::optional<LookupResult> resolve_statement_reference(const Program& program, NodeId entry,
                                                        const StatementReference& reference) {
  if (reference.node.empty()) {
    return LookupResult{{entry}};
  }
  const auto node_it = program.nodes_by_name.find(reference.node);
  const bool has_node = node_it != program.nodes_by_name.end();
  if (const auto match =
          has_node ? find_in_node(program, node_it->second, reference) : std::nullopt) {
    return match;
  }

  const auto find_in_other_node = [&](NodeId node) {
    const auto match = has_node && node == node_it->second
                           ? std::nullopt
                           : find_moved_line(program, node, reference);
    // The same text in another node may be protected by a guard that this player has not passed.
    return match && has_node && can_reach_exchange(program, match->address) ? std::nullopt : match;
  };
  if (const auto match = find_unique_match(program, entry, find_in_other_node)) {
    return match;
  }

  if (!has_node) {
    return find_unique_match(program, entry, [&](NodeId node) {
      return find_in_renamed_node(program, node, reference);
    });
  }
  return reference.previous_statement == LineId::none
             ? LookupResult{{node_it->second}, false}
             : find_replacement(program, node_it->second, reference);
}

}  // namespace hearsay::script
