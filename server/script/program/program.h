#pragma once

// The compiled form of scripts. A program is plain data, and only the interpreter executes it.

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#include "db/records/persistent_state.h"
#include "server/diagnostics/diagnostics.h"
#include "server/script/program/markup.h"
#include "server/script/program/once_flags.h"
#include "server/script/program/signature.h"

namespace hearsay::script {

enum class NodeId : std::uint32_t {};
enum class CommandId : std::uint32_t {};  // An index into `Program::signatures`.
enum class VariableId : std::uint32_t {};

// A node of a compiled expression tree.
struct Expression {
  enum class Kind : std::uint8_t {
    constant,  // Evaluates to `value`.
    // Reads the variable named by `value`. An unset, undeclared variable is an empty string.
    variable,
    call,    // Calls `command` with the operands.
    cue,     // Passes the operands to the client.
    assign,  // Stores the operand in the variable named by `value`.
    join,    // Concatenates the operands as strings.
    fail,    // Aborts the step with the reason in `value`.
    logical_not,
    logical_and,
    logical_or,
    equal,
    greater,
    less,
    add,
    subtract,
    multiply,
    divide,
    remainder,
  };

  Kind kind = Kind::constant;
  Value value;
  CommandId command{};
  std::vector<Expression> operands;
  std::optional<VariableId> declaration;
};

inline Expression make_constant(Value value) {
  return {Expression::Kind::constant, std::move(value)};
}

// Returns an expression that applies the operator `kind` to `operands`.
template <class... Operands>
Expression make_operation(Expression::Kind kind, Operands... operands) {
  Expression result{kind};
  (result.operands.push_back(std::move(operands)), ...);
  return result;
}

inline Expression make_negation(Expression operand) {
  return make_operation(Expression::Kind::logical_not, std::move(operand));
}

// A case of a Yarn enum, with its raw value.
struct EnumCase {
  std::string name;
  Value value;
};

// A variable whose type Yarn has declared or inferred.
struct Variable {
  std::string name;
  Type type = Type::boolean;
  Value initial_value;
  // The enum cases, or empty if the type is not an enum. A value is saved by its case name, so new
  // cases can be inserted at any index.
  std::vector<EnumCase> cases;
  // The expression that computes a smart variable. Unset for a stored variable.
  std::optional<Expression> formula;
  bool is_random = false;    // True if `formula` uses the RNG.
  bool is_declared = false;  // If false, the type was inferred.
};

// Identifies a statement by its node and its index in that node.
struct Address {
  NodeId node{};
  std::uint32_t index = 0;

  bool operator==(const Address&) const = default;
};

inline Address get_next_address(Address address) {
  return {address.node, address.index + 1};
}

// A line or an option, with the actions that run when the player answers.
struct Line {
  enum class Kind : std::uint8_t {
    spoken,
    option,
    silent,  // A line without text, whose actions run without waiting for an answer.
  };

  Kind kind = Kind::spoken;
  std::optional<Expression> condition;
  std::vector<Expression> values;  // The expressions substituted into the line's text.
  std::vector<std::string> moods;
  std::vector<Expression> actions;
  std::optional<Address> jump;
  bool ends_conversation = false;

  // Whether `condition` and `values`, respectively, use the RNG. Resuming a step does not generate
  // new random numbers for them.
  bool has_random_condition = false;
  bool has_random_values = false;

  // The line's hashtags, without the leading #. Set only for a test plan.
  std::vector<std::string> tags;
};

// Marks the end of a dialog state.
struct EndOfState {};

// Identifies the candidate at `index` in the `Select` statement at `selection`.
struct CandidateReference {
  Address selection;
  std::uint32_t index = 0;
};

// A no-op statement whose id is used to relocate a saved cursor after a script edit.
struct Label {
  std::optional<CandidateReference> candidate;  // Set if this label begins a candidate.
};

// Evaluates `action` for its side effects.
struct ExpressionStatement {
  Expression action;
};

// Jumps forwards to the statement at `index` in the same node.
struct Goto {
  std::uint32_t index = 0;
};

// Continues with the next statement if `condition` is true, and otherwise at `else_target`.
struct Branch {
  Expression condition;
  Address else_target;
  std::uint32_t end = 0;  // The index of the statement at which the arms rejoin.
};

// One alternative in a group of lines or nodes.
struct Candidate {
  std::optional<Expression> condition;
  int complexity = 0;
  // The name of the variable that counts the selections of this candidate.
  std::string counter_name;
  Address start;
};

// Jumps to the most salient candidate, or continues with the next statement if none is available.
struct Select {
  std::vector<Candidate> candidates;
};

// Jumps to the start of the node `target`. A detour returns here when that node ends.
struct Jump {
  std::variant<NodeId, Expression> target;
  bool is_detour = false;
};

// Returns from the current detour, or ends the conversation if there is none.
struct Return {
  bool ends_conversation = false;  // If true, the conversation ends even within a detour.
};

// Suspends the script for `seconds`.
struct Wait {
  Expression seconds;
};

// The statements whose execution depends on a condition.
struct GuardExtent {
  enum class Kind : std::uint8_t {
    none,   // No later step depends on the guard, so it is not recorded.
    block,  // The statements before `end` depend on the guard.
    node,   // The block can return, so the rest of the node also depends on the guard.
    // The block can jump or stop, so the rest of the conversation depends on the guard.
    conversation
  };

  Kind kind = Kind::none;
  bool has_assignments = false;  // True if the guarded block assigns a variable.
  std::uint32_t end = 0;         // The index of the first statement after the guarded block.
};

// One instruction of a node, with its source location and the data that identifies the instruction
// after a script edit.
struct Statement {
  using Action = std::variant<Line, EndOfState, Label, ExpressionStatement, Goto, Branch, Select,
                              Jump, Return, Wait>;

  Action action;
  int line = 1;
  int column = 1;
  LineId id = LineId::none;
  LineId anchor_statement = LineId::none;  // The nearest preceding statement that is not a line.
  std::uint64_t text_hash = 0;             // The hash of an untagged line's text, or 0.
  bool has_duplicates = false;             // True if another line has the same text.
  // True if the enclosing block or storylet has commands.
  bool is_in_effectful_block = false;
  GuardExtent extent;
  // The content hashes. All 0 for a line with no condition or action.
  Fingerprints fingerprints{};
  // The index of the first non-line statement at or after this statement.
  std::uint32_t next_non_line = 0;
};

// A dialog state or a Yarn node. Its last statement never falls through.
struct Node {
  std::string name;
  std::string file;
  bool is_yarn = false;
  bool records_guards = true;  // False for a script that retests its own conditions.
  std::vector<std::string> visit_counters;
  std::vector<Statement> statements;
  std::unordered_map<LineId, std::uint32_t> indexes;
};

// The display text of a line. The simulation never reads this text.
struct LineText {
  std::string source;  // The unparsed text, as it is exported for translation.
  Pattern pattern;
  Pattern speaker;  // The speaker name. If empty, the entity's display name is used.
  // The text including the speaker prefix as written. Set only for a test plan.
  Pattern full_line;
  bool has_markup = false;
  std::string tag;                      // The line tag, such as "line:greeting".
  LineId shadowed_line = LineId::none;  // The line whose translation this line reuses.
};

// A name in a script that can be validated only after the whole world is loaded.
struct ContentReference {
  Type type = Type::item;
  std::string name;
  SourceLocation position;
  // A description of the entity whose property holds `name`, such as `warp "exit"`, or empty.
  std::string owner;
};

// A script that an NPC runs in response to an event.
struct Reaction {
  std::string script;
  std::vector<std::string> npcs;  // NPC names or tags. An empty list matches every NPC.
  std::string subject;            // The item, NPC or quest that the event must be about, if any.
  std::optional<bool> is_about_listener;
  bool repeats = false;
  bool is_overhead = false;
  SourceLocation position;

  // Returns whether this reaction applies to an NPC whose name and tags are `tags`.
  [[nodiscard]] bool matches_npc_tags(std::span<const std::string> tags) const {
    return npcs.empty() || std::ranges::find_first_of(npcs, tags) != npcs.end();
  }
};

// All compiled scripts of a world, with their texts, variables and reactions.
struct Program {
  std::span<const Signature> signatures;
  IdVector<NodeId, Node> nodes;
  std::unordered_map<std::string, NodeId> nodes_by_name;
  std::map<std::string, NodeId, std::less<>> scripts;  // The first node of each script.
  std::unordered_map<LineId, LineText> texts;
  IdVector<VariableId, Variable> variables;
  std::map<std::string, VariableId, std::less<>> variables_by_name;
  OnceFlags once_flags;
  // The entities that a script can disable. An empty name matches any entity.
  std::set<std::string, std::less<>> disabled_entities;
  // The reactions, keyed by event type.
  std::map<std::string, std::vector<Reaction>, std::less<>> reactions;

  [[nodiscard]] std::span<const Reaction> find_reactions(std::string_view event) const {
    const auto it = reactions.find(event);
    return it == reactions.end() ? std::span<const Reaction>{} : it->second;
  }

  const Statement& operator[](Address address) const {
    return nodes[address.node].statements[address.index];
  }

  // Returns the line or option at `address`, or null if the statement is of another kind.
  [[nodiscard]] const Line* find_line(Address address) const {
    return std::get_if<Line>(&(*this)[address].action);
  }

  [[nodiscard]] SourceLocation get_location(Address address) const {
    return {nodes[address.node].file, (*this)[address].line, (*this)[address].column};
  }

  // Calls `visitor(line, id, location)` for each line and option that has text.
  template <class Visitor>
  void for_each_line(Visitor visitor) const {
    for (const Node& node : nodes) {
      for (const Statement& statement : node.statements) {
        const auto* line = std::get_if<Line>(&statement.action);
        if (line != nullptr && line->kind != Line::Kind::silent) {
          visitor(*line, statement.id, SourceLocation{node.file, statement.line, statement.column});
        }
      }
    }
  }

  [[nodiscard]] const Signature& get_signature(const Expression& call) const {
    return signatures[std::to_underlying(call.command)];
  }
};

// The options and outputs that the dialog and Yarn compilers share.
struct Compilation {
  Diagnostics& diagnostics;
  Program program;  // The caller sets `program.signatures` before compiling.
  std::set<std::string, std::less<>> cues;  // The cues that the world declares.
  // True if compiling without a world, where an unknown command or function is only a warning.
  bool is_standalone = false;
  // True if every command compiles to a cue, as in a test plan.
  bool are_commands_cues = false;
  std::vector<ContentReference> content_references;
};

}  // namespace hearsay::script
