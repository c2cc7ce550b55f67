#include "server/script/yarn/statements.h"

#include <algorithm>
#include <cstdint>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include <fmt/core.h>

#include "server/script/analysis/traversal.h"
#include "server/script/program/calls.h"
#include "server/script/program/statement_lookup.h"
#include "shared/core/limits.h"
#include "shared/core/random.h"

namespace hearsay::script::yarn {
namespace {

bool has_effect(const StatementNode& statement_node) {
  using enum StatementNode::Kind;
  return statement_node.kind == set || statement_node.kind == call ||
         statement_node.kind == command || statement_node.kind == jump ||
         statement_node.kind == detour;
}

// Returns the name of `once` from a `#once:NAME` tag in `block`, or an empty string. Tags inside a
// nested `once` are ignored.
std::string_view find_once_name(std::span<const StatementNode> block, const Condition& once) {
  constexpr std::string_view prefix = "once:";
  for (const StatementNode& statement_node : block) {
    if (statement_node.condition.is_once && &statement_node.condition != &once) {
      continue;
    }
    const auto tag = std::ranges::find_if(
        statement_node.tags, [&](std::string_view text) { return text.starts_with(prefix); });
    const std::string_view name = tag != statement_node.tags.end()
                                      ? tag->substr(prefix.size())
                                      : find_once_name(statement_node.children, once);
    if (!name.empty()) {
      return name;
    }
  }
  return {};
}

OnceContent collect_once_content(std::span<const StatementNode> block, const Condition& once) {
  OnceContent content{.name = find_once_name(block, once)};
  for_each_statement(block, [&](const StatementNode& statement_node) {
    using enum StatementNode::Kind;
    if (statement_node.kind == line || statement_node.kind == option ||
        statement_node.kind == candidate) {
      content.lines.emplace_back(statement_node.text);
    } else if (has_effect(statement_node)) {
      content.commands.push_back(statement_node.source_text);
    }
  });
  return content;
}

// Returns a hash of the commands in `block`, or 0 if there are none. The hash identifies the block
// even if its lines are reworded, added or moved.
std::uint64_t hash_block_effects(std::span<const StatementNode> block) {
  std::uint64_t hash = 0;
  for_each_statement(block, [&](const StatementNode& statement_node) {
    hash =
        has_effect(statement_node) ? compute_stable_hash(statement_node.source_text, hash) : hash;
  });
  return hash;
}

void add_conjunct(std::optional<Expression>& conjunction, Expression conjunct) {
  conjunction = conjunction ? make_operation(Expression::Kind::logical_and, *std::move(conjunction),
                                             std::move(conjunct))
                            : std::move(conjunct);
}

// Compiles one node's tree of blocks to a flat list of statements.
class NodeCompiler {
 public:
  NodeCompiler(const NodeSyntax& syntax, NodeId id, const NodeCompileContext& context)
      : syntax_{syntax},
        id_{id},
        context_{context},
        program_{context.compilation.program},
        statements_{program_.nodes[id].statements},
        expression_compiler_{*syntax.source, context.types, context.compilation} {}

  void compile(std::optional<NodeId> selector_node) {
    emit_statement(Label{}, syntax_.title, generate_statement_id("top"));
    if (selector_node) {
      is_in_effectful_block_ = hash_block_effects(syntax_.body) != 0;
      const std::string_view name = program_.nodes[id_].name;
      Candidate member = begin_candidate(syntax_.when_conditions, {*selector_node}, 0,
                                         name.substr(name.find('.') + 1));

      std::get<Select>(program_.nodes[*selector_node].statements[0].action)
          .candidates.push_back(std::move(member));
    }

    compile_block(syntax_.body);
    emit_statement(Return{}, syntax_.title, generate_statement_id("end"));
    index_statements(program_.nodes[id_]);
  }

 private:
  [[nodiscard]] std::uint32_t get_next_index() const {
    return static_cast<std::uint32_t>(statements_.size());
  }

  template <class Action>
  Action& get_action(std::uint32_t index) {
    return std::get<Action>(statements_[index].action);
  }

  LineId generate_statement_id(std::string_view source_text, std::uint64_t salt = 0) {
    const std::uint64_t hash = compute_stable_hash(source_text, salt + 100);
    return LineId{hash + occurrence_counts_[hash]++};
  }

  // Returns an id for a statement that has no source text of its own, such as the end of a block.
  LineId generate_child_id(std::uint32_t owner_index, std::string_view role) {
    return generate_statement_id(role, std::to_underlying(statements_[owner_index].id));
  }

  std::uint32_t emit_statement(Statement::Action action, std::string_view source_text, LineId id) {
    const auto [line, column] = syntax_.source->get_line_and_column(source_text);
    statements_.push_back({.action = std::move(action),
                           .line = line,
                           .column = column,
                           .id = id,
                           .is_in_effectful_block = is_in_effectful_block_});
    return get_next_index() - 1;
  }

  void compile_block(std::span<const StatementNode> block) {
    bool follows_line = false;
    for (const StatementNode& statement_node : block) {
      // Yarn Spinner's compiler adds the tag `lastline` to the line directly before a group of
      // options.
      if (follows_line && statement_node.kind == StatementNode::Kind::options &&
          context_.compilation.are_commands_cues) {
        get_action<Line>(get_next_index() - 1).tags.emplace_back("lastline");
      }
      compile_statement(statement_node);
      follows_line = statement_node.kind == StatementNode::Kind::line;
    }
  }

  void compile_statement(const StatementNode& statement_node) {
    switch (statement_node.kind) {
      case StatementNode::Kind::line:
        compile_line(statement_node, Line::Kind::spoken, statement_node.condition);
        break;
      case StatementNode::Kind::options:
        compile_options(statement_node);
        break;
      case StatementNode::Kind::line_group:
        compile_line_group(statement_node);
        break;
      case StatementNode::Kind::branches:
        compile_branches(statement_node);
        break;
      case StatementNode::Kind::set:
        emit_action(ExpressionStatement{expression_compiler_.compile_set(statement_node)},
                    statement_node);
        break;
      case StatementNode::Kind::call:
        emit_action(
            ExpressionStatement{expression_compiler_.compile(statement_node.expressions[0])},
            statement_node);
        break;
      case StatementNode::Kind::command:
        emit_action(expression_compiler_.compile_command(statement_node), statement_node);
        break;
      case StatementNode::Kind::jump:
      case StatementNode::Kind::detour:
        emit_action(compile_jump(statement_node), statement_node);
        break;
      case StatementNode::Kind::return_statement:
      case StatementNode::Kind::stop:
        emit_action(Return{statement_node.kind == StatementNode::Kind::stop}, statement_node);
        break;
      default:
        break;  // Declarations have no run-time effect.
    }
  }

  void emit_action(Statement::Action action, const StatementNode& statement_node) {
    const std::uint32_t index =
        emit_statement(std::move(action), statement_node.source_text,
                       generate_statement_id(statement_node.source_text, 1));
    const auto* command = std::get_if<ExpressionStatement>(&statements_[index].action);
    const Trait trait = command != nullptr ? get_trait(command->action, program_) : Trait::none;
    if (trait == Trait::suspends || std::holds_alternative<Wait>(statements_[index].action)) {
      emit_statement(Label{}, statement_node.source_text, generate_child_id(index, "after"));
    }
  }

  Jump compile_jump(const StatementNode& statement_node) {
    const ExpressionNode& target = statement_node.expressions[0];
    const bool is_detour = statement_node.kind == StatementNode::Kind::detour;
    const auto* title = std::get_if<std::string>(&target.value);
    if (title == nullptr) {
      return {expression_compiler_.compile(target), is_detour};
    }

    const auto it = program_.scripts.find(*title);
    if (it == program_.scripts.end()) {
      context_.compilation.diagnostics.add_error(
          syntax_.source->get_location(target.source_text),
          fmt::format("no node {}{}", quote_string(*title),
                      format_suggestion(*title, std::views::keys(program_.scripts))));
      return {make_constant(*title), is_detour};
    }
    return {it->second, is_detour};
  }

  Expression make_once_test(const Condition& once) {
    return make_negation(make_variable_expression(
        program_.once_flags.get_variable_name(context_.once_indexes.at(&once)), program_));
  }

  Expression make_once_assignment(const Condition& once) {
    const std::size_t once_index = context_.once_indexes.at(&once);
    return make_assignment(
        make_variable_expression(program_.once_flags.get_variable_name(once_index), program_),
        make_constant(program_.once_flags.get_mark(once_index)));
  }

  std::uint32_t compile_line(const StatementNode& statement_node, Line::Kind kind,
                             const Condition& condition) {
    Line line{.kind = kind};
    if (condition.test) {
      line.condition = expression_compiler_.compile(*condition.test);
      line.has_random_condition = uses_rng(*line.condition, program_);
    }
    if (condition.is_once) {
      add_conjunct(line.condition, make_once_test(condition));
      line.actions.push_back(make_once_assignment(condition));
    }
    for (const ExpressionNode& term : statement_node.expressions) {
      line.has_random_values |=
          uses_rng(line.values.emplace_back(expression_compiler_.compile(term)), program_);
    }
    for (const std::string_view tag : statement_node.tags) {
      if (context_.compilation.are_commands_cues) {
        line.tags.emplace_back(tag);
      } else if (is_cue(tag, context_.compilation)) {
        line.moods.emplace_back(tag);
      } else if (tag.starts_with("voice:")) {
        line.moods.push_back(compile_voice_cue(tag.substr(tag.find(':') + 1),
                                               syntax_.source->get_location(tag),
                                               context_.compilation));
      }
    }

    const LineId untagged_id =
        generate_statement_id(statement_node.text, 2 + std::to_underlying(kind));
    const LineId id = context_.line_table.add_line(statement_node, untagged_id, *syntax_.source);
    const std::uint32_t index = emit_statement(std::move(line), statement_node.source_text, id);
    statements_[index].text_hash =
        id == untagged_id ? compute_stable_hash(statement_node.text, std::to_underlying(kind)) : 0;
    return index;
  }

  // Compiles the children of `group` as alternatives that all rejoin at one label. Calls
  // `emit_prologue` before compiling the body of each child.
  template <class MemberPrologue>
  void compile_alternatives(const StatementNode& group, std::uint32_t head_index,
                            MemberPrologue emit_prologue) {
    std::vector<std::uint32_t> exit_indexes;
    for (const StatementNode& member : group.children) {
      const bool was_in_effectful_block = is_in_effectful_block_;
      is_in_effectful_block_ = was_in_effectful_block || hash_block_effects(member.children) != 0;
      emit_prologue(member);
      compile_block(member.children);
      is_in_effectful_block_ = was_in_effectful_block;
      exit_indexes.push_back(
          emit_statement(Goto{}, member.source_text, generate_child_id(head_index, "exit")));
    }

    for (const std::uint32_t exit : exit_indexes) {
      get_action<Goto>(exit).index = get_next_index();
    }
    emit_statement(Label{}, group.source_text, generate_child_id(head_index, "end"));
  }

  void compile_options(const StatementNode& group) {
    if (group.children.size() > max_options) {
      context_.compilation.diagnostics.add_error(
          syntax_.source->get_location(group.source_text),
          fmt::format("a step has at most {} options", max_options));
    }

    std::uint32_t option_index = get_next_index();
    for (const StatementNode& member : group.children) {
      compile_line(member, Line::Kind::option, member.condition);
    }
    const std::uint32_t fallback_goto_index =
        emit_statement(Goto{}, group.source_text,
                       generate_statement_id("options", hash_block_effects(group.children)));

    compile_alternatives(group, fallback_goto_index, [&](const StatementNode& member) {
      get_action<Line>(option_index++).jump = {id_, get_next_index()};
      emit_statement(Label{}, member.source_text,
                     generate_statement_id("chosen", hash_block_effects(member.children)));
    });
    get_action<Goto>(fallback_goto_index).index = get_next_index() - 1;
  }

  void compile_line_group(const StatementNode& group) {
    const std::uint32_t select_index =
        emit_statement(Select{}, group.source_text,
                       generate_statement_id("group", hash_block_effects(group.children)));
    const std::uint32_t fallback_goto_index =
        emit_statement(Goto{}, group.source_text, generate_child_id(select_index, "none"));

    compile_alternatives(group, select_index, [&](const StatementNode& member) {
      const std::uint32_t start =
          emit_statement(Label{}, member.source_text,
                         generate_statement_id("picked", hash_block_effects(member.children)));
      const std::string key = fmt::format(
          "{:08x}", std::to_underlying(generate_statement_id(member.text, 10)) & 0xffff'ffff);
      Candidate candidate =
          begin_candidate({&member.condition, 1}, {id_, select_index}, start, key);

      get_action<Select>(select_index).candidates.push_back(std::move(candidate));
      compile_line(member, Line::Kind::spoken, {});
    });
    get_action<Goto>(fallback_goto_index).index = get_next_index() - 1;
  }

  // Builds a candidate of the `Select` at `selection`, and emits its first statements. `start` is
  // the index of the label that begins the candidate.
  Candidate begin_candidate(std::span<const Condition> conditions, Address selection,
                            std::uint32_t start, std::string_view key) {
    Candidate candidate{.counter_name = fmt::format("$seen/{}/{}", syntax_.title, key),
                        .start = {id_, start}};
    const auto& group = std::get<Select>(program_[selection].action);
    const Label label{{{selection, static_cast<std::uint32_t>(group.candidates.size())}}};
    get_action<Label>(start) = label;

    for (const Condition& condition : conditions) {
      candidate.complexity += compute_complexity(condition);
      if (!condition.test) {
        continue;
      }
      const Expression test_expression = expression_compiler_.compile(*condition.test);
      add_conjunct(candidate.condition, test_expression);
      if (!uses_rng(test_expression, program_)) {
        // This label is required because saved cursors refer to its id.
        emit_statement(label, condition.source_text,
                       generate_child_id(start, condition.source_text));
      }
    }

    for (const Condition& once : conditions | std::views::filter(&Condition::is_once)) {
      add_conjunct(candidate.condition, make_once_test(once));
      emit_statement(ExpressionStatement{make_once_assignment(once)}, once.source_text,
                     generate_child_id(start, "mark"));
    }
    return candidate;
  }

  std::uint32_t emit_branch(Expression test_expression, std::string_view source_text,
                            std::uint32_t owner_index) {
    return emit_statement(Branch{.condition = std::move(test_expression)}, source_text,
                          generate_child_id(owner_index, source_text));
  }

  void compile_branches(const StatementNode& group) {
    const std::uint32_t head_index = emit_statement(
        Label{}, group.source_text,
        generate_statement_id(group.source_text, hash_block_effects(group.children) + 12));
    std::vector<std::uint32_t> branch_indexes;
    // The indexes of the branches whose `else_target` must be patched to the start of the next arm.
    std::vector<std::uint32_t> pending_branches;
    const auto patch_pending_branches = [&](std::uint32_t index) {
      for (const std::uint32_t branch : std::exchange(pending_branches, {})) {
        get_action<Branch>(branch).else_target = {id_, index};
        branch_indexes.push_back(branch);
      }
    };

    compile_alternatives(group, head_index, [&](const StatementNode& arm) {
      patch_pending_branches(get_next_index());

      const Condition& condition = arm.condition;
      if (condition.test) {
        pending_branches.push_back(emit_branch(expression_compiler_.compile(*condition.test),
                                               condition.source_text, head_index));
      }
      if (condition.is_once) {
        pending_branches.push_back(
            emit_branch(make_once_test(condition), condition.source_text, head_index));
        emit_statement(ExpressionStatement{make_once_assignment(condition)}, arm.source_text,
                       generate_child_id(head_index, "mark"));
      }
      if (pending_branches.empty()) {
        emit_statement(Label{}, arm.source_text, generate_child_id(head_index, "else"));
      }
    });

    patch_pending_branches(get_next_index() - 1);
    for (const std::uint32_t branch : branch_indexes) {
      get_action<Branch>(branch).end = get_next_index() - 1;
    }
  }

  const NodeSyntax& syntax_;
  NodeId id_;
  const NodeCompileContext& context_;
  Program& program_;
  std::vector<Statement>& statements_;
  ExpressionCompiler expression_compiler_;
  std::unordered_map<std::uint64_t, int> occurrence_counts_;
  bool is_in_effectful_block_ = false;
};

}  // namespace

OnceIndexes register_once_conditions(std::span<const NodeSyntax> nodes, Compilation& compilation) {
  OnceFlags& once_flags = compilation.program.once_flags;
  OnceIndexes once_indexes;
  for (const NodeSyntax& node : nodes) {
    const auto register_condition = [&](const Condition& condition,
                                        std::span<const StatementNode> block) {
      if (!condition.is_once) {
        return;
      }
      const OnceContent content = collect_once_content(block, condition);
      if (once_flags.has_name(content.name)) {
        compilation.diagnostics.add_error(
            node.source->get_location(content.name),
            fmt::format("another once is already named {}; give each its own name",
                        quote_string(content.name)));
      }
      once_indexes[&condition] = once_flags.add_once(std::string{node.title}, content);
    };
    for (const Condition& when : node.when_conditions) {
      register_condition(when, node.body);
    }
    for_each_statement(node.body, [&](const StatementNode& statement_node) {
      register_condition(statement_node.condition, {&statement_node, 1});
    });
  }
  once_flags.build_marks();
  return once_indexes;
}

void compile_node(const NodeSyntax& syntax, NodeId id, std::optional<NodeId> selector_node,
                  const NodeCompileContext& context) {
  NodeCompiler{syntax, id, context}.compile(selector_node);
}

}  // namespace hearsay::script::yarn
