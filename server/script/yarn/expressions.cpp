#include "server/script/yarn/expressions.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/core.h>

#include "server/script/interpreter/interpreter.h"
#include "server/script/program/calls.h"
#include "server/script/program/values.h"
#include "server/script/yarn/scanner.h"

namespace hearsay::script::yarn {
namespace {

struct OperatorMapping {
  std::string_view symbol;
  Expression::Kind kind;
  bool is_negated = false;
};

constexpr std::array<OperatorMapping, 15> operator_mappings{{
    {"!", Expression::Kind::logical_not},
    {"&&", Expression::Kind::logical_and},
    {"||", Expression::Kind::logical_or},
    {"^", Expression::Kind::equal, true},
    {"==", Expression::Kind::equal},
    {"!=", Expression::Kind::equal, true},
    {"<", Expression::Kind::less},
    {">=", Expression::Kind::less, true},
    {">", Expression::Kind::greater},
    {"<=", Expression::Kind::greater, true},
    {"+", Expression::Kind::add},
    {"-", Expression::Kind::subtract},
    {"*", Expression::Kind::multiply},
    {"/", Expression::Kind::divide},
    {"%", Expression::Kind::remainder},
}};

// Returns the number of `and`, `or` and `xor` operators in `node`. As in Yarn Spinner, `not` is
// excluded.
int count_binary_logic_operators(const ExpressionNode& node) {
  int count = node.is_logical_operator() && node.operands.size() == 2 ? 1 : 0;
  for (const ExpressionNode& operand : node.operands) {
    count += count_binary_logic_operators(operand);
  }
  return count;
}

struct CommandToken {
  std::string_view source;  // The token's source text, without enclosing quotation marks.
  std::string value;
};

// Parses the quoted string at the start of `text`, in which \" and \\ are escape sequences. Returns
// `std::nullopt` if `text` does not start with a terminated string.
std::optional<CommandToken> parse_quoted_token(std::string_view text) {
  std::string value;
  for (std::size_t index = 1; text.starts_with('"') && index < text.size(); ++index) {
    if (text[index] == '"') {
      return CommandToken{text.substr(1, index - 1), std::move(value)};
    }
    const std::string_view pair = text.substr(index, 2);
    index += pair == R"(\")" || pair == R"(\\)" ? 1 : 0;
    value += text[index];
  }
  return std::nullopt;
}

// Splits `text` at whitespace outside quoted strings.
std::vector<CommandToken> tokenize_command(std::string_view text) {
  std::vector<CommandToken> tokens;
  for (Scanner scanner{text}; scanner.has_prefix("") && !scanner.remaining.empty();) {
    if (auto quoted_token = parse_quoted_token(scanner.remaining)) {
      scanner.consume_bytes(quoted_token->source.size() + 2);
      tokens.push_back(*std::move(quoted_token));
    } else {
      const std::string_view word = scanner.consume_bytes(scanner.remaining.find_first_of(" \t"));
      tokens.push_back({word, std::string{word}});
    }
  }
  return tokens;
}

// Returns an expression for `text`, a part of a command, in which each placeholder {N} is replaced
// by `values[N]`.
Expression compile_interpolation(std::string_view text, std::span<const Expression> values) {
  Expression concatenation{Expression::Kind::join};
  while (!text.empty()) {
    const std::size_t end =
        text[0] == '{' ? text.find('}') + 1 : std::min(text.find('{'), text.size());
    std::size_t index = 0;
    std::from_chars(&text.front() + 1, &text.front() + end, index);
    concatenation.operands.push_back(
        text[0] == '{' ? values[index] : make_constant(std::string{text.substr(0, end)}));
    text.remove_prefix(end);
  }

  if (concatenation.operands.empty()) {
    return make_constant(std::string{});
  }
  return concatenation.operands.size() == 1 ? concatenation.operands[0] : concatenation;
}

Wait compile_wait(const Invocation& wait, Diagnostics& diagnostics) {
  Wait result{wait.arguments.empty() ? Expression{} : wait.arguments[0].value};
  const double seconds = result.seconds.kind == Expression::Kind::constant
                             ? to_number(result.seconds.value).value_or(-1)
                             : 0;
  if (wait.arguments.size() != 1 || seconds < 0 || seconds > max_wait_duration / 1s) {
    diagnostics.add_error(wait.position, fmt::format("write this as wait SECONDS, from 0 to {}",
                                                     max_wait_duration / 1s));
  }
  return result;
}

}  // namespace

Expression ExpressionCompiler::compile(const ExpressionNode& node) const {
  if (node.kind == ExpressionNode::Kind::literal || node.kind == ExpressionNode::Kind::member) {
    return make_constant(node.value);
  }
  if (node.kind == ExpressionNode::Kind::variable) {
    return make_variable_expression(node.source_text, compilation.program);
  }

  if (node.kind == ExpressionNode::Kind::call) {
    Invocation call{std::string{node.source_text}, source.get_location(node.source_text)};
    for (const ExpressionNode& argument : node.operands) {
      call.arguments.push_back({compile(argument), source.get_location(argument.source_text)});
    }
    return compile_function(call, compilation);
  }

  const OperatorMapping& mapping =
      *std::ranges::find(operator_mappings, node.qualifier, &OperatorMapping::symbol);
  const bool is_concatenation =
      mapping.symbol == "+" && types.find_concrete_type(node.type) == TypeTable::text;
  Expression result{is_concatenation ? Expression::Kind::join : mapping.kind};
  if (mapping.symbol == "-" && node.operands.size() == 1) {
    result.operands.push_back(make_constant(0.0));
  }
  for (const ExpressionNode& operand : node.operands) {
    result.operands.push_back(compile(operand));
  }
  return mapping.is_negated ? make_negation(std::move(result)) : result;
}

Expression ExpressionCompiler::compile_set(const StatementNode& statement) const {
  return make_assignment(compile(statement.expressions[0]), compile(statement.expressions[1]));
}

// The command is tokenized before values are substituted, so a value never becomes more than one
// argument.
Statement::Action ExpressionCompiler::compile_command(const StatementNode& command) const {
  std::vector<Expression> values(command.expressions.size());
  std::ranges::transform(command.expressions, values.begin(),
                         [&](const ExpressionNode& node) { return compile(node); });
  Expression cue =
      make_operation(Expression::Kind::cue, compile_interpolation(command.text, values));
  if (compilation.are_commands_cues) {
    return ExpressionStatement{std::move(cue)};
  }

  Invocation invocation;
  std::size_t search_offset = 0;
  for (const CommandToken& token : tokenize_command(command.text)) {
    const std::size_t token_offset = command.source_text.find(token.source, search_offset);
    search_offset = token_offset == std::string_view::npos ? search_offset : token_offset;
    const SourceLocation position = source.get_location(command.source_text.substr(search_offset));
    if (invocation.position.file.empty()) {
      invocation = {token.value, position};
    } else {
      invocation.arguments.push_back({compile_interpolation(token.value, values), position});
    }
  }

  if (invocation.name == "wait") {
    return compile_wait(invocation, compilation.diagnostics);
  }
  Expression call = script::compile_command(invocation, compilation);
  return ExpressionStatement{call.kind == Expression::Kind::cue ? std::move(cue) : std::move(call)};
}

int compute_complexity(const Condition& condition) {
  return (condition.is_once ? 1 : 0) +
         (condition.test ? 1 + count_binary_logic_operators(*condition.test) : 0);
}

}  // namespace hearsay::script::yarn
