#include "server/script/program/fingerprints.h"

#include <algorithm>
#include <tuple>
#include <vector>

#include "server/script/analysis/traversal.h"
#include "server/script/program/values.h"
#include "shared/core/random.h"

namespace hearsay::script {
namespace {

// The hashes of a statement, before equal hashes within its node are disambiguated.
struct ContentHashes {
  std::uint64_t exact = 0;
  std::uint64_t without_numbers = 0;
  std::uint64_t role = 0;
};

std::uint64_t combine_hashes(std::uint64_t seed, std::uint64_t value) {
  return Random{Random{seed}.generate_bits() + value}.generate_bits();
}

bool is_once_flag(const Expression& expression) {
  const auto* name = std::get_if<std::string>(&expression.value);
  return (expression.kind == Expression::Kind::variable ||
          expression.kind == Expression::Kind::assign) &&
         name != nullptr && name->starts_with(OnceFlags::prefix);
}

// Combines the hash of `expression` into `hashes`. A once flag's name and value are excluded,
// because they change with every edit to the `once` block.
void hash_expression(const Program& program, const Expression& expression, ContentHashes& hashes) {
  const std::string text = expression.kind == Expression::Kind::call
                               ? std::string{program.get_signature(expression).name}
                               : to_text(expression.value);
  const std::uint64_t kind = std::to_underlying(expression.kind) + 1;
  const std::uint64_t hash = is_once_flag(expression) ? kind : compute_stable_hash(text, kind);

  hashes.exact = combine_hashes(hashes.exact, hash);
  hashes.without_numbers = combine_hashes(
      hashes.without_numbers, std::holds_alternative<double>(expression.value) ? kind : hash);
  hashes.role = hashes.role == 0 ? hash : hashes.role;
  if (!is_once_flag(expression)) {
    for (const Expression& operand : expression.operands) {
      hash_expression(program, operand, hashes);
    }
  }
}

// Returns the content hashes of `statement`. All hashes are 0 for a purely structural statement,
// such as the start of a block.
ContentHashes hash_content(const Program& program, const Statement& statement) {
  ContentHashes hashes;
  const auto add_expression = [&](const Expression& expression) {
    hash_expression(program, expression, hashes);
  };
  std::visit(Overloaded{[&](const Line& line) {
                          if (line.condition) {
                            add_expression(*line.condition);
                          }
                          std::ranges::for_each(line.actions, add_expression);
                        },
                        [&](const ExpressionStatement& command) { add_expression(command.action); },
                        [&](const Branch& branch) { add_expression(branch.condition); },
                        [&](const Wait& wait) { add_expression(wait.seconds); },
                        [&](const Jump& jump) {
                          const auto* node = std::get_if<NodeId>(&jump.target);
                          add_expression(node != nullptr ? make_constant(program.nodes[*node].name)
                                                         : std::get<Expression>(jump.target));
                        },
                        [](const auto& /*other*/) {}},
             statement.action);
  return hashes;
}

bool uses_once_flag(const Statement& statement) {
  bool has_once_flag = false;
  for_each_expression(statement, [&](const Expression& expression) {
    has_once_flag = has_once_flag || is_once_flag(expression);
  });
  return has_once_flag;
}

// Returns the hashes of each statement of `node`. A purely structural statement is identified by
// the next statement that has content.
std::vector<ContentHashes> hash_statements(const Program& program, const Node& node) {
  std::vector<ContentHashes> statement_hashes(node.statements.size());
  std::uint64_t next_content_hash = 0;
  for (std::size_t index = statement_hashes.size(); index-- > 0;) {
    const Statement& statement = node.statements[index];
    const std::uint64_t id = std::to_underlying(statement.id);
    const std::uint64_t kind = statement.action.index() + 1;
    ContentHashes hashes = hash_content(program, statement);

    if (std::holds_alternative<Line>(statement.action)) {
      if (hashes.exact == 0) {
        continue;
      }
      hashes.exact = id;
    } else if (hashes.exact == 0 || uses_once_flag(statement)) {
      hashes = {id, combine_hashes(hashes.role, next_content_hash), hashes.role};
    } else {
      next_content_hash = hashes.without_numbers;
    }
    statement_hashes[index] = {combine_hashes(kind, hashes.exact),
                               combine_hashes(kind, hashes.without_numbers),
                               combine_hashes(kind, hashes.role)};
  }
  return statement_hashes;
}

// Sets the fingerprint at `level` on each statement of `node`. A duplicate hash is combined with
// its ordinal and the duplicate count, so that no fingerprint matches the wrong statement after an
// edit adds or removes a duplicate. A `role` hash is used only if unique.
void assign_fingerprint_level(Node& node, const std::vector<ContentHashes>& hashes,
                              std::size_t level) {
  constexpr std::array members{&ContentHashes::exact, &ContentHashes::without_numbers,
                               &ContentHashes::role};
  std::vector<std::pair<std::uint64_t, std::size_t>> sorted_hashes;
  for (std::size_t index = 0; index < hashes.size(); ++index) {
    if (const std::uint64_t hash = hashes[index].*members.at(level); hash != 0) {
      sorted_hashes.emplace_back(hash, index);
    }
  }
  std::ranges::sort(sorted_hashes);

  for (auto first = sorted_hashes.begin(); first != sorted_hashes.end();) {
    const auto last = std::find_if(first, sorted_hashes.end(),
                                   [&](const auto& entry) { return entry.first != first->first; });
    const std::uint64_t count = last - first;
    for (std::uint64_t ordinal = 0; first != last; ++first, ++ordinal) {
      const auto hash = combine_hashes(first->first, (count << 32) + ordinal);
      node.statements[first->second].fingerprints.at(level) =
          members.at(level) == &ContentHashes::role && count > 1
              ? 0
              : static_cast<std::uint32_t>(hash) | 1;
    }
  }
}

}  // namespace

void assign_fingerprints(Program& program) {
  for (Node& node : program.nodes) {
    const std::vector<ContentHashes> hashes = hash_statements(program, node);
    for (std::size_t level = 0; level < std::tuple_size_v<Fingerprints>; ++level) {
      assign_fingerprint_level(node, hashes, level);
    }
  }
}

std::optional<Address> find_by_fingerprint(const Program& program, NodeId node,
                                           const Fingerprints& fingerprints, std::size_t level) {
  const std::vector<Statement>& statements = program.nodes[node].statements;
  const auto it = std::ranges::find(
      statements, fingerprints.at(level),
      [&](const Statement& statement) { return statement.fingerprints.at(level); });
  if (fingerprints.at(level) == 0 || it == statements.end()) {
    return std::nullopt;
  }
  return Address{node, static_cast<std::uint32_t>(it - statements.begin())};
}

}  // namespace hearsay::script
