#include "server/script/yarn/expression_parser.h"

#include <algorithm>
#include <array>
#include <limits>

#include <fmt/core.h>

#include "server/script/program/numbers.h"
#include "shared/core/strings.h"

namespace hearsay::script::yarn {
namespace {

struct BinaryOperator {
  std::string_view spelling;
  std::string_view symbol;
  int precedence = 0;  // A higher precedence binds more tightly.
};

// The binary operators. Each spelling precedes any shorter spelling that is its prefix, so that the
// longest spelling matches first.
constexpr std::array<BinaryOperator, 24> binary_operators{{
    {"&&", "&&", 1},  {"and", "&&", 1}, {"||", "||", 1},  {"or", "||", 1}, {"^", "^", 1},
    {"xor", "^", 1},  {"==", "==", 2},  {"is", "==", 2},  {"eq", "==", 2}, {"!=", "!=", 2},
    {"neq", "!=", 2}, {"<=", "<=", 3},  {"lte", "<=", 3}, {">=", ">=", 3}, {"gte", ">=", 3},
    {"<", "<", 3},    {"lt", "<", 3},   {">", ">", 3},    {"gt", ">", 3},  {"+", "+", 4},
    {"-", "-", 4},    {"*", "*", 5},    {"/", "/", 5},    {"%", "%", 5},
}};

[[noreturn]] void throw_nesting_error(std::string_view source_text) {
  throw SyntaxError{
      source_text,
      fmt::format("this expression nests deeper than the maximum of {} levels", max_nesting)};
}

ExpressionNode update_expression_height(ExpressionNode term) {
  for (const ExpressionNode& operand : term.operands) {
    term.height = std::max(term.height, operand.height + 1);
  }
  if (term.height > max_nesting) {
    throw_nesting_error(term.source_text);
  }
  return term;
}

class ExpressionParser {
 public:
  explicit ExpressionParser(Scanner& scanner) : scanner_{scanner} {}

  ExpressionNode read_expression(int min_precedence = 1) {
    ExpressionNode left = read_operand();
    while (!scanner_.has_prefix(">>") && !scanner_.is_at_end()) {
      const std::string_view source_text = scanner_.remaining;
      const auto* binary_operator =
          std::ranges::find_if(binary_operators, [&](const BinaryOperator& candidate) {
            return candidate.precedence >= min_precedence &&
                   scanner_.try_consume(candidate.spelling);
          });
      if (binary_operator == binary_operators.end()) {
        break;
      }
      std::vector<ExpressionNode> operands(2);
      operands[0] = std::move(left);
      operands[1] = read_expression(binary_operator->precedence + 1);
      left = make_operator_node(binary_operator->symbol,
                                source_text.substr(0, binary_operator->spelling.size()),
                                std::move(operands));
    }
    return left;
  }

 private:
  ExpressionNode read_operand() {
    if (++depth_ > max_nesting) {
      throw_nesting_error(scanner_.remaining);
    }
    ExpressionNode term = read_unary();
    --depth_;
    return term;
  }

  ExpressionNode read_unary() {
    scanner_.has_prefix("");
    const std::string_view source_text = scanner_.remaining.substr(0, 1);
    if (scanner_.try_consume("!") || scanner_.try_consume("not")) {
      return make_operator_node("!", source_text, {read_operand()});
    }
    if (scanner_.try_consume("-")) {
      ExpressionNode operand = read_operand();
      if (const auto* number = std::get_if<double>(&operand.value)) {
        return {ExpressionNode::Kind::literal, source_text, {}, 0 - *number};
      }
      return make_operator_node("-", source_text, {std::move(operand)});
    }
    if (scanner_.try_consume("(")) {
      ExpressionNode inner_expression = read_expression();
      scanner_.expect_token(")", "a \")\" is missing here");
      return inner_expression;
    }
    return read_value();
  }

  ExpressionNode read_value() {
    if (scanner_.has_prefix("$")) {
      return parse_variable(scanner_);
    }
    if (scanner_.has_prefix("\"")) {
      return read_string();
    }
    if (!scanner_.remaining.empty() && is_digit(scanner_.remaining[0])) {
      return read_number();
    }

    const std::string_view name = scanner_.read_identifier();
    if (scanner_.try_consume(".")) {
      return read_member(name);
    }
    if (name == "true" || name == "false") {
      return {ExpressionNode::Kind::literal, name, {}, name == "true"};
    }
    if (name.empty()) {
      scanner_.throw_syntax_error("an expression is missing here");
    }
    if (!scanner_.try_consume("(")) {
      throw SyntaxError{
          name, name == "null"
                    ? "Yarn has no null; give a value"
                    : fmt::format(R"(write ${0} for a variable, or "{0}" for a string)", name)};
    }
    return read_call(name);
  }

  ExpressionNode read_member(std::string_view enum_name) {
    const std::string_view member = scanner_.read_identifier();
    if (!is_identifier(member)) {
      throw SyntaxError{member, "expected an enum case name after the dot"};
    }
    return {ExpressionNode::Kind::member, member, enum_name};
  }

  ExpressionNode read_call(std::string_view name) {
    ExpressionNode call{ExpressionNode::Kind::call, name};
    while (!scanner_.try_consume(")")) {
      if (!call.operands.empty()) {
        scanner_.expect_token(",", "a \",\" or \")\" is missing here");
      }
      call.operands.push_back(read_expression());
    }
    return update_expression_height(std::move(call));
  }

  ExpressionNode read_number() {
    const std::string_view digits =
        scanner_.consume_bytes(scanner_.remaining.find_first_not_of("0123456789."));
    const auto number = parse_number(digits).and_then(to_script_number);
    if (!number) {
      throw SyntaxError{digits,
                        fmt::format("{} is not a valid number in the range of a 32-bit float",
                                    quote_string(digits))};
    }
    return {ExpressionNode::Kind::literal, digits, {}, *number};
  }

  ExpressionNode read_string() {
    const std::string_view remaining = scanner_.remaining;
    std::string text;
    for (std::size_t offset = 1; offset < remaining.size(); ++offset) {
      if (remaining[offset] == '"') {
        return {
            ExpressionNode::Kind::literal, scanner_.consume_bytes(offset + 1), {}, std::move(text)};
      }
      const bool is_escape =
          remaining.substr(offset, 2) == R"(\")" || remaining.substr(offset, 2) == R"(\\)";
      offset += is_escape ? 1 : 0;
      text += remaining[offset];
    }
    scanner_.throw_syntax_error("this string has no closing quote");
  }

  Scanner& scanner_;
  int depth_ = 0;
};

}  // namespace

ExpressionNode parse_expression(Scanner& scanner) {
  return ExpressionParser{scanner}.read_expression();
}

ExpressionNode parse_variable(Scanner& scanner) {
  const bool has_dollar_sign = scanner.has_prefix("$");
  const std::string_view remaining = scanner.remaining;
  const std::string_view name =
      Scanner{remaining.substr(has_dollar_sign ? 1 : 0)}.read_identifier();
  if (!has_dollar_sign || !is_identifier(name) || name.begin() != remaining.begin() + 1) {
    scanner.throw_syntax_error("a variable's name, such as $gold, is missing here");
  }
  return {ExpressionNode::Kind::variable, scanner.consume_bytes(1 + name.size())};
}

ExpressionNode make_operator_node(std::string_view symbol, std::string_view source_text,
                                  std::vector<ExpressionNode> operands) {
  return update_expression_height(
      {ExpressionNode::Kind::operation, source_text, symbol, {}, std::move(operands)});
}

}  // namespace hearsay::script::yarn
