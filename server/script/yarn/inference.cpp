#include "server/script/yarn/inference.h"

#include <algorithm>
#include <ranges>

#include <fmt/core.h>

#include "server/script/program/calls.h"

namespace hearsay::script::yarn {
namespace {

class TypeInference {
 public:
  TypeInference(TypeTable& types, Compilation& compilation)
      : types_{types}, compilation_{compilation} {}

  // Infers the types in `nodes`, and returns the smart variables. Declarations are processed first,
  // so that a type conflict is reported at the invalid use of a variable.
  std::vector<Formula> run(std::span<NodeSyntax> nodes) {
    for (NodeSyntax& node : nodes) {
      source_ = node.source;
      for_each_statement(node.body, [&](StatementNode& statement) { declare_variable(statement); });
    }
    for (NodeSyntax& node : nodes) {
      source_ = node.source;
      std::ranges::for_each(node.when_conditions, [&](Condition& when) { check_condition(when); });
      for_each_statement(node.body, [&](StatementNode& statement) { check_statement(statement); });
    }

    // Each pass depends on the types that the previous passes have resolved.
    for_each_deferred(members_, [&](ExpressionNode& member) { infer_enum_from_case(member); });
    for_each_deferred(calls_, [&](ExpressionNode& call) { check_arguments(call); });
    for_each_deferred(members_, [&](ExpressionNode& member) { resolve_enum_member(member); });
    for_each_deferred(sums_, [&](ExpressionNode& sum) { check_sum(sum); });
    return add_variables();
  }

 private:
  struct LocatedExpression {
    ExpressionNode* expression = nullptr;
    const SourceFile* source = nullptr;
  };

  struct VariableInfo {
    std::size_t type = 0;
    LocatedExpression first_use;
    LocatedExpression declared_value;
  };

  // The result and parameter types of a function. For a function that is not in the signature
  // table, the types are inferred from its calls.
  struct FunctionType {
    std::size_t result = 0;
    std::vector<std::size_t> parameters;
  };

  static bool is_formula(const ExpressionNode* value) {
    return value != nullptr && value->kind != ExpressionNode::Kind::literal &&
           value->kind != ExpressionNode::Kind::member;
  }

  template <class Action>
  void for_each_deferred(const std::vector<LocatedExpression>& expressions, Action action) {
    for (const auto [expression, source] : expressions) {
      source_ = source;
      action(*expression);
    }
  }

  VariableInfo& get_variable_info(ExpressionNode& variable) {
    const auto [entry, is_new] = variables_.try_emplace(variable.source_text);
    if (is_new) {
      entry->second = {types_.add_type_variable(), {&variable, source_}};
    }
    return entry->second;
  }

  void declare_variable(StatementNode& statement) {
    if (statement.kind != StatementNode::Kind::declare) {
      return;
    }
    ExpressionNode& variable = statement.expressions[0];
    VariableInfo& info = get_variable_info(variable);
    if (const auto [value, source] = info.declared_value; value != nullptr) {
      report_error(variable, fmt::format("{} is already declared at {}", variable.source_text,
                                         to_string(source->get_location(value->source_text))));
      return;
    }
    info.declared_value = {&statement.expressions[1], source_};

    if (const auto declared_type = types_.find_type_by_name(statement.text)) {
      expect_type(variable, info.type, *declared_type);
    } else if (!statement.text.empty()) {
      report_error(variable, fmt::format("there is no type {}", quote_string(statement.text)));
    }
    expect_type(statement.expressions[1], info.type);
  }

  void check_condition(Condition& condition) {
    if (condition.test) {
      expect_type(*condition.test, TypeTable::boolean);
    }
  }

  void check_statement(StatementNode& statement) {
    check_condition(statement.condition);
    switch (statement.kind) {
      case StatementNode::Kind::declare:
      case StatementNode::Kind::enum_case:
        break;
      case StatementNode::Kind::set:
        if (is_formula(get_variable_info(statement.expressions[0]).declared_value.expression)) {
          report_error(statement.expressions[0],
                       fmt::format("{} is a smart variable, so it cannot be set",
                                   statement.expressions[0].source_text));
        }
        expect_type(statement.expressions[1], infer_type(statement.expressions[0]));
        break;
      case StatementNode::Kind::jump:
      case StatementNode::Kind::detour:
        expect_type(statement.expressions[0], TypeTable::text);
        break;
      default:
        std::ranges::for_each(statement.expressions,
                              [&](ExpressionNode& expression) { infer_type(expression); });
    }
  }

  void expect_type(ExpressionNode& expression, std::size_t expected) {
    expect_type(expression, infer_type(expression), expected);
  }

  void expect_type(const ExpressionNode& expression, std::size_t actual, std::size_t expected) {
    if (!types_.unify_types(actual, expected)) {
      const bool has_name = expression.kind == ExpressionNode::Kind::variable ||
                            expression.kind == ExpressionNode::Kind::call;
      report_error(
          expression,
          fmt::format("{} is {}, but {} is needed here", has_name ? expression.source_text : "this",
                      types_.describe_type(actual), types_.describe_type(expected)));
    }
  }

  std::size_t infer_type(ExpressionNode& expression) {
    switch (expression.kind) {
      case ExpressionNode::Kind::literal:
        return expression.type = TypeTable::get_value_type(expression.value);
      case ExpressionNode::Kind::variable:
        return expression.type = get_variable_info(expression).type;
      case ExpressionNode::Kind::member:
        return expression.type = infer_member(expression);
      case ExpressionNode::Kind::call:
        return expression.type = infer_call(expression);
      default:
        return expression.type = infer_operation(expression);
    }
  }

  std::size_t infer_member(ExpressionNode& member) {
    const auto owner = types_.find_type_by_name(member.qualifier);
    if (!member.qualifier.empty() && (!owner || types_.find_enum(*owner) == nullptr)) {
      report_error(member, fmt::format("there is no enum {}", quote_string(member.qualifier)));
      return types_.add_type_variable();
    }
    members_.push_back({&member, source_});
    return owner ? *owner : types_.add_type_variable();
  }

  std::size_t infer_call(ExpressionNode& call) {
    std::ranges::for_each(call.operands, [&](ExpressionNode& argument) { infer_type(argument); });
    calls_.push_back({&call, source_});

    const auto [entry, is_new] = functions_.try_emplace(call.source_text);
    if (is_new) {
      entry->second = make_function_type(call);
    }
    return entry->second.result;
  }

  FunctionType make_function_type(const ExpressionNode& call) {
    const Signature* signature =
        find_signature(compilation_.program.signatures, call.source_text, false);
    if (signature == nullptr) {
      FunctionType function{types_.add_type_variable(),
                            std::vector<std::size_t>(call.operands.size())};
      std::ranges::generate(function.parameters, [&] { return types_.add_type_variable(); });
      return function;
    }
    return {TypeTable::to_type_index(signature->result).value_or(types_.add_type_variable())};
  }

  std::size_t infer_operation(ExpressionNode& expression) {
    const std::string_view symbol = expression.qualifier;
    const bool is_equality = symbol == "==" || symbol == "!=";

    std::size_t operand_type =
        expression.is_logical_operator() ? TypeTable::boolean : TypeTable::number;
    if (is_equality || symbol == "+") {
      operand_type = types_.add_type_variable();
    }
    for (ExpressionNode& operand : expression.operands) {
      expect_type(operand, operand_type);
    }

    if (symbol == "+") {
      sums_.push_back({&expression, source_});
    }
    return is_equality || symbol[0] == '<' || symbol[0] == '>' ? TypeTable::boolean : operand_type;
  }

  void infer_enum_from_case(const ExpressionNode& member) {
    if (const auto owners = types_.find_enums_with_case(member.source_text); owners.size() == 1) {
      types_.unify_types(member.type, owners[0]);
    }
  }

  void resolve_enum_member(ExpressionNode& member) {
    const EnumDefinition* owner = types_.find_enum(member.type);
    if (owner == nullptr) {
      const auto owners = types_.find_enums_with_case(member.source_text);
      if (owners.empty()) {
        report_error(member, fmt::format("no enum has a case {}", member.source_text));
      } else if (types_.find_concrete_type(member.type)) {
        expect_type(member, owners[0], member.type);
      } else {
        report_error(member, fmt::format("several enums have a case {0}; qualify it, as in {1}.{0}",
                                         member.source_text, types_.find_enum(owners[0])->name));
      }
      // Resolving `member.type` prevents cascading errors.
      types_.unify_types(member.type, TypeTable::number);
    } else if (const auto it = std::ranges::find(owner->cases, member.source_text, &EnumCase::name);
               it != owner->cases.end()) {
      member.value = it->value;
    } else {
      report_error(member, fmt::format("{} has no case {}{}", owner->name, member.source_text,
                                       format_suggestion(
                                           member.source_text,
                                           std::views::transform(owner->cases, &EnumCase::name))));
    }
  }

  // Returns whether `argument` is a literal that cannot be converted to `parameter.type`.
  // `compile_function` reports that error.
  static bool is_rejected_by_call_compiler(const ExpressionNode& argument,
                                           const Parameter& parameter) {
    return argument.kind == ExpressionNode::Kind::literal &&
           !convert_value(argument.value, parameter.type);
  }

  // Checks the argument types of `call`. An enum argument matches a parameter that has the type of
  // the enum's raw values.
  void check_arguments(const ExpressionNode& call) {
    const Signature* signature =
        find_signature(compilation_.program.signatures, call.source_text, false);
    const std::vector<std::size_t>& inferred_types = functions_.at(call.source_text).parameters;
    if (signature == nullptr && inferred_types.size() != call.operands.size()) {
      report_error(call,
                   fmt::format("{} is called with {} arguments here and {} elsewhere",
                               call.source_text, call.operands.size(), inferred_types.size()));
      return;
    }

    for (std::size_t index = 0; index < call.operands.size(); ++index) {
      const ExpressionNode& argument = call.operands[index];
      const std::size_t raw_type = types_.get_raw_type(argument.type);
      if (signature == nullptr) {
        expect_type(argument, raw_type == TypeTable::text ? raw_type : argument.type,
                    inferred_types[index]);
      } else if (signature->accepts_argument_count(call.operands.size()) &&
                 !is_rejected_by_call_compiler(argument, signature->get_parameter(index))) {
        expect_type(
            argument, raw_type,
            TypeTable::to_type_index(signature->get_parameter(index).type).value_or(raw_type));
      }
    }
  }

  void check_sum(const ExpressionNode& sum) {
    if (types_.find_concrete_type(sum.type) == TypeTable::boolean ||
        types_.find_enum(sum.type) != nullptr) {
      report_error(sum, fmt::format("+ adds numbers or joins strings, and this is {}",
                                    types_.describe_type(sum.type)));
    }
  }

  std::vector<Formula> add_variables() {
    Program& program = compilation_.program;
    std::vector<Formula> formulas;
    for (const auto& [name, info] : variables_) {
      if (!types_.find_concrete_type(info.type)) {
        source_ = info.first_use.source;
        report_error(
            *info.first_use.expression,
            fmt::format("the type of {0} cannot be inferred; declare it, as in <<declare {0} = 0>>",
                        name));
        types_.unify_types(info.type, TypeTable::number);
      }

      const VariableId id = program.variables.add(make_variable(name, info));
      program.variables_by_name.emplace(name, id);
      if (const auto [value, source] = info.declared_value; is_formula(value)) {
        formulas.push_back({id, value, source});
      }
    }
    return formulas;
  }

  Variable make_variable(std::string_view name, const VariableInfo& info) {
    const std::size_t raw_type = types_.get_raw_type(info.type);
    Variable variable{std::string{name},
                      std::array{Type::boolean, Type::number, Type::text}.at(raw_type),
                      std::array<Value, 3>{false, 0.0F, std::string{}}.at(raw_type)};
    if (const EnumDefinition* enumeration = types_.find_enum(info.type)) {
      variable.cases = enumeration->cases;
      variable.initial_value = variable.cases[0].value;
    }
    if (const ExpressionNode* value = info.declared_value.expression) {
      variable.is_declared = true;
      variable.initial_value = is_formula(value) ? variable.initial_value : value->value;
    }
    return variable;
  }

  void report_error(const ExpressionNode& expression, std::string message) {
    compilation_.diagnostics.add_error(source_->get_location(expression.source_text),
                                       std::move(message));
  }

  TypeTable& types_;
  Compilation& compilation_;
  const SourceFile* source_ = nullptr;
  std::map<std::string_view, VariableInfo> variables_;
  std::map<std::string_view, FunctionType> functions_;
  std::vector<LocatedExpression> members_;
  std::vector<LocatedExpression> calls_;
  std::vector<LocatedExpression> sums_;
};

}  // namespace

std::vector<Formula> infer_types(std::span<NodeSyntax> nodes, TypeTable& types,
                                 Compilation& compilation) {
  return TypeInference{types, compilation}.run(nodes);
}

}  // namespace hearsay::script::yarn
