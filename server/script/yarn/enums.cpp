#include "server/script/yarn/enums.h"

#include <set>

#include <fmt/core.h>

#include "server/script/interpreter/standard_functions.h"
#include "shared/core/strings.h"

namespace hearsay::script::yarn {
namespace {

// Returns the raw value of `case_node`, or its 0-based `index` if the enum's cases have no explicit
// raw values. Throws `SyntaxError` if the raw value is invalid.
Value get_case_raw_value(const StatementNode& case_node, const StatementNode& first_case,
                         std::size_t index) {
  if (case_node.expressions.empty() != first_case.expressions.empty()) {
    throw SyntaxError{case_node.source_text,
                      "either every case of an enum has a raw value, or none has"};
  }
  if (case_node.expressions.empty()) {
    return static_cast<double>(index);
  }

  const ExpressionNode& raw_value = case_node.expressions[0];
  const auto* number = std::get_if<double>(&raw_value.value);
  if (raw_value.kind != ExpressionNode::Kind::literal ||
      std::holds_alternative<bool>(raw_value.value) ||
      (number != nullptr && round_half_to_even(*number) != *number)) {
    throw SyntaxError{raw_value.source_text,
                      "a case's raw value must be an integer literal or a string literal"};
  }
  if (raw_value.value.index() != first_case.expressions[0].value.index()) {
    throw SyntaxError{raw_value.source_text,
                      "the raw values of an enum must be all numbers or all strings"};
  }
  return raw_value.value;
}

EnumDefinition read_enum(const StatementNode& statement, const SourceFile& source,
                         Diagnostics& diagnostics) {
  EnumDefinition result{statement.text};
  std::set<std::string_view> names;
  std::set<Value> values;

  for (const StatementNode& case_node : statement.children) {
    EnumCase& added_case = result.cases.emplace_back(EnumCase{case_node.text, 0.0});
    try {
      added_case.value =
          get_case_raw_value(case_node, statement.children[0], result.cases.size() - 1);
      if (!names.insert(case_node.text).second) {
        throw SyntaxError{case_node.source_text,
                          fmt::format("{} already has a case {}", result.name, case_node.text)};
      }
      if (!values.insert(added_case.value).second) {
        throw SyntaxError{case_node.source_text, "another case has the same raw value"};
      }
    } catch (const SyntaxError& syntax_error) {
      diagnostics.add_error(source.get_location(syntax_error.source_text), syntax_error.message);
    }
  }
  return result;
}

}  // namespace

std::vector<EnumDefinition> read_enums(std::span<const NodeSyntax> nodes,
                                       Diagnostics& diagnostics) {
  std::vector<EnumDefinition> enums;
  std::set<std::string> used_type_names{"Bool", "Number", "String", "bool", "number", "string"};

  for (const NodeSyntax& node : nodes) {
    for_each_statement(node.body, [&](const StatementNode& statement) {
      if (statement.kind != StatementNode::Kind::enumeration) {
        return;
      }
      const SourceLocation position = node.source->get_location(statement.source_text);
      if (statement.children.empty()) {
        diagnostics.add_error(position, "an enum needs at least one <<case>>");
      } else if (!used_type_names.insert(statement.text).second) {
        diagnostics.add_error(position,
                              fmt::format("there is already a type named {}", statement.text));
      } else {
        enums.push_back(read_enum(statement, *node.source, diagnostics));
      }
    });
  }
  return enums;
}

}  // namespace hearsay::script::yarn
