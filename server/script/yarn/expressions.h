#pragma once

#include "server/script/yarn/type_table.h"

namespace hearsay::script::yarn {

// Compiles the expressions and commands of one file, after type inference.
struct ExpressionCompiler {
  const SourceFile& source;
  TypeTable& types;
  Compilation& compilation;

  [[nodiscard]] Expression compile(const ExpressionNode& node) const;
  // Compiles the <<set>> command `statement` to an assignment.
  [[nodiscard]] Expression compile_set(const StatementNode& statement) const;

  // Compiles `command` to a call of a command in the signature table, to a cue or to a wait.
  [[nodiscard]] Statement::Action compile_command(const StatementNode& command) const;
};

// Returns the complexity score of `condition`. Saliency prefers candidates with a higher score.
int compute_complexity(const Condition& condition);

}  // namespace hearsay::script::yarn
