#include "server/script/yarn/line_parser.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "server/script/yarn/expression_parser.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::script::yarn {
namespace {

constexpr int tab_width = 8;

// Returns the trimmed text that `scanner` has consumed since its remaining text was `start`.
std::string_view get_text_since(std::string_view start, const Scanner& scanner) {
  return trim_whitespace(start.substr(0, start.size() - scanner.remaining.size()));
}

// Parses a condition of the form `if TEST`, `once` or `once if TEST`.
Condition read_condition(Scanner& scanner) {
  scanner.has_prefix("");
  const std::string_view start = scanner.remaining;

  Condition condition{.is_once = scanner.try_consume("once")};
  if (scanner.try_consume("if") || scanner.try_consume("elseif")) {
    condition.test = parse_expression(scanner);
  } else if (!condition.is_once) {
    scanner.throw_syntax_error(
        "only <<if>> or <<once>> can follow a line's text; give this command a line of its own");
  }
  condition.source_text = get_text_since(start, scanner);
  return condition;
}

void expect_command_end(Scanner& scanner) {
  scanner.expect_token(">>", scanner.has_prefix("=") ? "write == to compare two values"
                                                     : "a \">>\" is missing here");
}

void read_interpolated_expression(Scanner& scanner, StatementNode& item) {
  scanner.consume_bytes(1);
  item.text += fmt::format("{{{}}}", item.expressions.size());
  item.expressions.push_back(parse_expression(scanner));
  scanner.expect_token("}", R"(a "}" is missing here; write \{ for a plain brace)");
}

// Appends an escape sequence to `item.text`. Characters that are special in markup stay escaped.
void read_escape(Scanner& scanner, StatementNode& item) {
  const std::string_view escape = scanner.consume_bytes(2);
  if (escape.find_last_of("#/<>") == 1) {
    item.text += escape[1];
  } else if (escape.find_last_of("[]{}\\:\"%") == 1) {
    item.text += escape;
  } else {
    throw SyntaxError{escape, R"(invalid escape sequence; write \\ for a literal backslash)"};
  }
}

void read_line_text(Scanner& scanner, StatementNode& item) {
  scanner.has_prefix("");
  for (const std::string_view& remaining = scanner.remaining;
       !remaining.empty() && remaining[0] != '#' && !remaining.starts_with("//") &&
       !remaining.starts_with("<<");) {
    if (remaining[0] == '{') {
      read_interpolated_expression(scanner, item);
    } else if (remaining[0] == '\\') {
      read_escape(scanner, item);
    } else {
      item.text += scanner.consume_bytes(remaining.find_first_of("{\\#/<", 1));
    }
  }
  item.text.resize(trim_whitespace(item.text).size());
}

void read_tags(Scanner& scanner, StatementNode& item) {
  while (scanner.try_consume("#")) {
    scanner.has_prefix("");
    const std::string_view remaining = scanner.remaining;
    item.tags.push_back(scanner.consume_bytes(
        std::min({remaining.find_first_of(" \t#"), remaining.find("//"), remaining.find("<<")})));
  }
}

void read_line(Scanner& scanner, StatementNode& item) {
  read_line_text(scanner, item);
  if (item.text.empty()) {
    scanner.throw_syntax_error(scanner.has_prefix("#")
                                   ? R"(a tag goes after a line's text; write \# for a plain #)"
                                   : "the line's text is missing here");
  }

  read_tags(scanner, item);
  if (scanner.try_consume("<<")) {
    item.condition = read_condition(scanner);
    expect_command_end(scanner);
  }
  read_tags(scanner, item);
  if (!scanner.is_at_end()) {
    scanner.throw_syntax_error(
        R"(only tags can follow a tag or a condition; write \# for a plain #)");
  }
}

void read_assignment(Scanner& scanner, StatementNode& item) {
  const ExpressionNode variable = parse_variable(scanner);
  scanner.has_prefix("");
  const std::string_view symbol = scanner.remaining.substr(0, 1);
  const bool is_compound = item.kind == StatementNode::Kind::set &&
                           symbol.find_first_of("+-*/%") == 0 &&
                           scanner.remaining.substr(1, 1) == "=";
  scanner.consume_bytes(is_compound ? 1 : 0);
  if (!scanner.try_consume("to") && !scanner.try_consume("=")) {
    scanner.throw_syntax_error(
        fmt::format("{0} needs a value, as in {0} = 1", variable.source_text));
  }

  ExpressionNode value = parse_expression(scanner);
  item.expressions = {variable,
                      is_compound ? make_operator_node(symbol, symbol, {variable, std::move(value)})
                                  : std::move(value)};
  if (item.kind == StatementNode::Kind::declare && scanner.try_consume("as")) {
    item.text = scanner.read_identifier();
    if (item.text.empty()) {
      scanner.throw_syntax_error("a type is missing here");
    }
  }
}

void read_jump_target(Scanner& scanner, StatementNode& item) {
  if (scanner.try_consume("{")) {
    item.expressions.push_back(parse_expression(scanner));
    scanner.expect_token("}", "a \"}\" is missing here");
    return;
  }
  const std::string_view title = scanner.read_identifier();
  if (title.empty()) {
    scanner.throw_syntax_error("a node's title, or an expression in braces, is missing here");
  }
  item.expressions.push_back({ExpressionNode::Kind::literal, title, {}, std::string{title}});
}

void read_call(Scanner& scanner, StatementNode& item) {
  if (item.expressions.emplace_back(parse_expression(scanner)).kind != ExpressionNode::Kind::call) {
    throw SyntaxError{item.source_text, "write this as <<call function(arguments)>>"};
  }
}

void read_enum_or_case(Scanner& scanner, StatementNode& item) {
  item.text = scanner.read_identifier();
  if (!is_identifier(item.text)) {
    scanner.throw_syntax_error("a name is missing here");
  }
  if (item.kind == StatementNode::Kind::enum_case && scanner.try_consume("=")) {
    item.expressions.push_back(parse_expression(scanner));
  }
}

void read_custom_command(Scanner& scanner, StatementNode& item) {
  for (const std::string_view& remaining = scanner.remaining;
       !remaining.empty() && !remaining.starts_with(">>");) {
    if (remaining[0] == '{') {
      read_interpolated_expression(scanner, item);
    } else {
      item.text += scanner.consume_bytes(remaining.find_first_of("{>", 1));
    }
  }
  item.text = std::string{trim_whitespace(item.text)};
  if (item.text.empty()) {
    scanner.throw_syntax_error("this command is empty");
  }
}

void read_no_arguments(Scanner& /*scanner*/, StatementNode& /*item*/) {}

struct Keyword {
  std::string_view spelling;
  StatementNode::Kind kind;
  void (*read_arguments)(Scanner&, StatementNode&) = read_no_arguments;
};

constexpr std::array<Keyword, 13> keywords{{
    {"set", StatementNode::Kind::set, read_assignment},
    {"declare", StatementNode::Kind::declare, read_assignment},
    {"call", StatementNode::Kind::call, read_call},
    {"jump", StatementNode::Kind::jump, read_jump_target},
    {"detour", StatementNode::Kind::detour, read_jump_target},
    {"enum", StatementNode::Kind::enumeration, read_enum_or_case},
    {"case", StatementNode::Kind::enum_case, read_enum_or_case},
    {"return", StatementNode::Kind::return_statement},
    {"stop", StatementNode::Kind::stop},
    {"else", StatementNode::Kind::else_arm},
    {"endif", StatementNode::Kind::end},
    {"endonce", StatementNode::Kind::end},
    {"endenum", StatementNode::Kind::end},
}};

// Returns the identifier at the start of the command in `scanner` if it can be a keyword. Returns
// an empty string if the identifier is only the prefix of a custom command, as in <<set-up>>,
// <<call.home>> or <<stop music>>.
std::string_view peek_keyword(Scanner scanner) {
  const std::string_view identifier = scanner.read_identifier();
  if (identifier == "stop") {
    return scanner.has_prefix(">") || scanner.is_at_end() ? identifier : "";
  }
  const std::string_view remaining = scanner.remaining;
  const bool has_negative_operand = identifier.ends_with("if") && remaining.starts_with('-') &&
                                    remaining.find_first_of("0123456789$(") == 1;
  return remaining.empty() || remaining.find_first_of(" \t>($!{\"") == 0 || has_negative_operand
             ? identifier
             : "";
}

void read_command(Scanner& scanner, StatementNode& item) {
  const std::string_view identifier = peek_keyword(scanner);
  const auto* keyword = std::ranges::find(keywords, identifier, &Keyword::spelling);

  if (identifier == "if" || identifier == "elseif" || identifier == "once") {
    item.kind = identifier == "elseif" ? StatementNode::Kind::else_arm : StatementNode::Kind::arm;
    item.text = identifier;
    item.condition = read_condition(scanner);
  } else if (keyword == keywords.end()) {
    item.kind = StatementNode::Kind::command;
    read_custom_command(scanner, item);
  } else {
    item.kind = keyword->kind;
    item.text = keyword->read_arguments == read_no_arguments ? identifier : "";
    scanner.try_consume(identifier);
    keyword->read_arguments(scanner, item);
  }

  if (identifier == "else" && scanner.has_prefix("if")) {
    scanner.throw_syntax_error("write <<elseif>> as one word");
  }
  expect_command_end(scanner);
}

void read_item(Scanner& scanner, StatementNode& item) {
  const std::string_view start = scanner.remaining;
  if (scanner.try_consume("<<")) {
    read_command(scanner, item);
    item.source_text = get_text_since(start, scanner);
    read_tags(scanner, item);
    return;
  }

  item.kind = StatementNode::Kind::line;
  if (scanner.try_consume("->")) {
    item.kind = StatementNode::Kind::option;
  } else if (scanner.try_consume("=>")) {
    item.kind = StatementNode::Kind::candidate;
  }
  read_line(scanner, item);
}

bool is_block_delimiter(const StatementNode& item) {
  using enum StatementNode::Kind;
  return item.kind == option || item.kind == candidate || item.kind == arm ||
         item.kind == else_arm || item.kind == end || item.kind == enumeration;
}

}  // namespace

void parse_body_line(std::string_view line, std::vector<StatementNode>& items) {
  if (line.size() > max_text_bytes) {
    throw SyntaxError{line, fmt::format("this line is over {} bytes long", max_text_bytes)};
  }

  Scanner scanner{line};
  int indent = 0;
  for (const char character : scanner.consume_bytes(line.find_first_not_of(" \t"))) {
    indent += character == '\t' ? tab_width : 1;
  }
  if (scanner.remaining.empty()) {
    items.push_back({StatementNode::Kind::blank, line, indent});
  }

  while (!scanner.is_at_end()) {
    StatementNode& item =
        items.emplace_back(StatementNode{StatementNode::Kind::blank, scanner.remaining, indent});
    try {
      read_item(scanner, item);
    } catch (const SyntaxError&) {
      item.condition.test.reset();
      if (!is_block_delimiter(item)) {
        items.pop_back();
      }
      throw;
    }
  }
}

Condition parse_when_header(Scanner& scanner) {
  const std::string_view start = scanner.remaining;
  Condition condition;
  if (Scanner{scanner}.try_consume("once")) {
    condition = read_condition(scanner);
  } else if (!scanner.try_consume("always")) {
    condition.test = parse_expression(scanner);
  }
  condition.source_text = get_text_since(start, scanner);

  if (!scanner.is_at_end()) {
    scanner.throw_syntax_error("unexpected text after the condition");
  }
  return condition;
}

}  // namespace hearsay::script::yarn
