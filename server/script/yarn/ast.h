#pragma once

// The abstract syntax tree of Yarn. Every string view points into the file's text, so a view also
// identifies a source location.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "db/records/persistent_state.h"
#include "server/diagnostics/diagnostics.h"
#include "server/script/program/reactions.h"

namespace hearsay::script::yarn {

// The maximum nesting depth of blocks and expressions. Deeper nesting is a syntax error.
inline constexpr int max_nesting = 64;

struct ExpressionNode {
  enum class Kind : std::uint8_t { literal, variable, member, call, operation };

  Kind kind = Kind::literal;
  std::string_view source_text;  // The name, the operator or the literal, as written.
  // The enum name of a qualified member, or the canonical symbol of an operator.
  std::string_view qualifier;
  Value value;  // The value of a literal or of a resolved enum member.
  std::vector<ExpressionNode> operands;
  int height = 1;
  std::size_t type = 0;  // An index into `TypeTable`, set by type inference.

  [[nodiscard]] bool is_logical_operator() const {
    return kind == Kind::operation &&
           (qualifier == "!" || qualifier == "&&" || qualifier == "||" || qualifier == "^");
  }
};

// The condition of a line, a branch or a `when:` header: a test, `once`, both or neither.
struct Condition {
  std::optional<ExpressionNode> test;
  bool is_once = false;
  std::string_view source_text;
};

struct StatementNode {
  enum class Kind : std::uint8_t {
    line,
    option,      // `children` is the option's body.
    candidate,   // A line that starts with =>. `children` is its body.
    arm,         // An <<if>> or <<once>>. `children` is its body.
    else_arm,    // An <<elseif>> or <<else>>. `children` is its body.
    options,     // `children` are options.
    line_group,  // `children` are candidates.
    branches,    // `children` are arms.
    set,         // `expressions` are the variable and its new value.
    // `expressions` are the variable and its initial value. `text` is the type name, if any.
    declare,
    call,
    command,  // `text` and `expressions` have the same form as in a line.
    jump,     // `expressions` holds the target.
    detour,
    return_statement,
    stop,
    enumeration,  // `text` is its name, and `children` are its cases.
    enum_case,    // `text` is its name, and `expressions` holds the raw value, if any.
    end,          // `text` is "endif", "endonce" or "endenum".
    blank,
  };

  Kind kind = Kind::blank;
  std::string_view source_text;
  int indent = 0;
  // The statement's text. In a line, the placeholder {N} refers to `expressions[N]`.
  std::string text;
  std::vector<ExpressionNode> expressions;
  Condition condition;
  std::vector<std::string_view> tags;
  std::vector<StatementNode> children;
};

// A parsed Yarn node: its headers and its body.
struct NodeSyntax {
  const SourceFile* source = nullptr;
  std::string_view title;
  std::string_view subtitle;
  bool is_tracked = true;
  std::vector<ReactionHeader> reaction_headers;
  std::vector<Condition> when_conditions;
  std::vector<StatementNode> body;
};

// A syntax error at `source_text`, thrown to abort the parsing of the current line.
struct SyntaxError {
  std::string_view source_text;
  std::string message;
};

// Calls `visitor` on each statement of `block` and on its descendants, in preorder.
template <class Block, class Visitor>
void for_each_statement(Block& block, const Visitor& visitor) {
  for (auto& statement : block) {
    visitor(statement);
    for_each_statement(statement.children, visitor);
  }
}

}  // namespace hearsay::script::yarn
