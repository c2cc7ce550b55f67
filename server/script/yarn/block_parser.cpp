#include "server/script/yarn/block_parser.h"

#include <algorithm>

#include <fmt/core.h>

namespace hearsay::script::yarn {
namespace {

class BlockParser {
 public:
  BlockParser(std::vector<StatementNode> items, const SourceFile& source, Diagnostics& diagnostics)
      : items_{std::move(items)}, source_{source}, diagnostics_{diagnostics} {}

  std::vector<StatementNode> read_body() {
    std::vector<StatementNode> body;
    try {
      for (read_block(body, 0, 0); next_index_ < items_.size(); read_block(body, 0, 0)) {
        const StatementNode& unmatched_item = items_[next_index_++];
        report_error(unmatched_item,
                     fmt::format("this <<{}>> belongs to no block", unmatched_item.text));
      }
    } catch (const SyntaxError& syntax_error) {
      diagnostics_.add_error(source_.get_location(syntax_error.source_text), syntax_error.message);
    }
    return body;
  }

 private:
  using Kind = StatementNode::Kind;

  // Skips blank lines. Returns the next item if its `indent` is at least `min_indent`, and
  // otherwise null.
  const StatementNode* peek_item(int min_indent) {
    while (next_index_ < items_.size() && items_[next_index_].kind == Kind::blank) {
      ++next_index_;
    }
    return next_index_ < items_.size() && items_[next_index_].indent >= min_indent
               ? &items_[next_index_]
               : nullptr;
  }

  bool has_next_item(Kind kind, int min_indent) {
    const StatementNode* item = peek_item(min_indent);
    return item != nullptr && item->kind == kind;
  }

  StatementNode pop_item() { return std::move(items_[next_index_++]); }

  void read_block(std::vector<StatementNode>& block, int min_indent, int depth) {
    while (peek_item(min_indent) != nullptr && !has_next_item(Kind::end, 0) &&
           !has_next_item(Kind::else_arm, 0)) {
      if (depth > max_nesting) {
        throw SyntaxError{
            items_[next_index_].source_text,
            fmt::format("blocks nest deeper than the maximum of {} levels", max_nesting)};
      }
      block.push_back(read_statement(min_indent, depth + 1));
    }
  }

  StatementNode read_statement(int min_indent, int depth) {
    switch (items_[next_index_].kind) {
      case Kind::option:
        return read_group(Kind::options, min_indent, depth);
      case Kind::candidate:
        return read_group(Kind::line_group, min_indent, depth);
      case Kind::arm:
        return read_branches(min_indent, depth);
      case Kind::enumeration:
        return read_enumeration();
      case Kind::enum_case:
        report_error(items_[next_index_], "a <<case>> goes between <<enum>> and <<endenum>>");
        return pop_item();
      default:
        return pop_item();
    }
  }

  // Parses consecutive options or candidates into a group of `kind`. A blank line ends the group,
  // so that two groups can be adjacent.
  StatementNode read_group(Kind kind, int min_indent, int depth) {
    const Kind member_kind = items_[next_index_].kind;
    StatementNode group{kind, items_[next_index_].source_text};
    do {
      StatementNode& member = group.children.emplace_back(pop_item());
      const bool opens_body =
          next_index_ < items_.size() && items_[next_index_].indent > member.indent;
      const bool is_blank = opens_body && items_[next_index_].kind == Kind::blank;

      read_block(member.children, member.indent + 1, depth);
      if (is_blank && member.children.empty()) {
        report_error(
            member,
            "the line after this is indented but empty; write something there, or remove its "
            "indentation");
      }
    } while (has_next_item(member_kind, min_indent) && items_[next_index_ - 1].kind != Kind::blank);
    return group;
  }

  StatementNode read_branches(int min_indent, int depth) {
    StatementNode branches{Kind::branches, items_[next_index_].source_text};
    std::vector<StatementNode>& arms = branches.children;
    do {
      if (!arms.empty() && arms.back().text == "else") {
        report_error(items_[next_index_], "<<else>> must be the last branch of its block");
      } else if (!arms.empty() && arms[0].text == "once" && items_[next_index_].text == "elseif") {
        report_error(items_[next_index_], "a <<once>> can have an <<else>> but no <<elseif>>");
      }
      read_block(arms.emplace_back(pop_item()).children, min_indent, depth);
    } while (has_next_item(Kind::else_arm, min_indent));

    read_end(arms[0], arms[0].text, min_indent);
    return branches;
  }

  StatementNode read_enumeration() {
    StatementNode enumeration = pop_item();
    while (has_next_item(Kind::enum_case, 0)) {
      enumeration.children.push_back(pop_item());
    }
    read_end(enumeration, "enum", 0);
    return enumeration;
  }

  void read_end(const StatementNode& start, std::string_view keyword, int min_indent) {
    if (!has_next_item(Kind::end, min_indent) || pop_item().text.substr(3) != keyword) {
      report_error(start, fmt::format("this <<{0}>> has no <<end{0}>>", keyword));
    }
  }

  void report_error(const StatementNode& item, std::string message) {
    diagnostics_.add_error(source_.get_location(item.source_text), std::move(message));
  }

  std::vector<StatementNode> items_;
  std::size_t next_index_ = 0;
  const SourceFile& source_;
  Diagnostics& diagnostics_;
};

}  // namespace

std::vector<StatementNode> parse_blocks(std::vector<StatementNode> items, const SourceFile& source,
                                        Diagnostics& diagnostics) {
  return BlockParser{std::move(items), source, diagnostics}.read_body();
}

}  // namespace hearsay::script::yarn
