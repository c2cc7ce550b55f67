#include "server/script/yarn/parse.h"

#include <utility>

#include <fmt/core.h>

#include "server/script/yarn/block_parser.h"
#include "server/script/yarn/line_parser.h"
#include "shared/core/limits.h"
#include "shared/core/strings.h"

namespace hearsay::script::yarn {
namespace {

bool is_delimiter_line(std::string_view line, std::string_view delimiter) {
  Scanner scanner{line};
  return scanner.try_consume(delimiter) && scanner.is_at_end();
}

class FileParser {
 public:
  FileParser(const SourceFile& source, Diagnostics& diagnostics)
      : source_{source}, diagnostics_{diagnostics} {}

  std::vector<NodeSyntax> parse_file() && {
    for (Scanner scanner{source_.get_text()}; !scanner.remaining.empty();) {
      const std::string_view line = scanner.consume_bytes(scanner.remaining.find_first_of("\r\n"));
      scanner.consume_bytes(scanner.remaining.starts_with("\r\n") ? 2 : 1);
      try {
        is_in_body_ ? read_body_line(line) : read_header_line(line);
      } catch (const SyntaxError& syntax_error) {
        report_error(syntax_error.source_text, syntax_error.message);
      }
    }

    if (node_start_) {
      report_error(*node_start_, is_in_body_
                                     ? "this node has no \"===\" at its end"
                                     : R"(this node has no body; put one between "---" and "===")");
      finish_node();
    }
    return std::move(nodes_);
  }

 private:
  void read_header_line(std::string_view line) {
    Scanner scanner{line};
    if (scanner.is_at_end() || (!node_start_ && scanner.has_prefix("#"))) {
      return;  // File-level tags are ignored.
    }
    node_start_ = node_start_.value_or(scanner.remaining);
    if (is_delimiter_line(line, "---")) {
      is_in_body_ = true;
      return;
    }
    if (is_delimiter_line(line, "===")) {
      finish_node();
      scanner.throw_syntax_error("this node has no \"---\" between its headers and its body");
    }

    const std::string_view key =
        trim_whitespace(scanner.consume_bytes(scanner.remaining.find(':')));
    if (key.empty() || !scanner.try_consume(":")) {
      throw SyntaxError{key,
                        R"(a header is written as "name: value", and "---" comes after the last)"};
    }
    read_header(key, scanner);
  }

  void read_header(std::string_view key, Scanner& scanner) {
    scanner.has_prefix("");
    const std::string_view value =
        trim_whitespace(scanner.remaining.substr(0, scanner.remaining.find("//")));
    if (key == "when") {
      // The node is a group member even if parsing its condition throws.
      node_.when_conditions.emplace_back();
      node_.when_conditions.back() = parse_when_header(scanner);
    } else if (is_reaction_header(key)) {
      node_.reaction_headers.push_back({key, std::string{value}, source_.get_location(key)});
    } else if (key == "tracking") {
      node_.is_tracked = value != "never";
    } else if (key == "title" || key == "subtitle") {
      std::string_view& name = key == "title" ? node_.title : node_.subtitle;
      if (!std::exchange(name, value).empty()) {
        throw SyntaxError{key, fmt::format("this node already has a {}", key)};
      }
      if (!is_identifier(value) || value.size() > max_name_bytes) {
        scanner.throw_syntax_error(fmt::format(
            "a {} has 1 to {} letters, digits and underscores, and does not start with a digit",
            key, max_name_bytes));
      }
    }
  }

  void read_body_line(std::string_view line) {
    if (is_delimiter_line(line, "===")) {
      finish_node();
    } else if (is_delimiter_line(line, "---") && has_title_in_body_) {
      throw SyntaxError{line, "the node before this one has no \"===\" at its end"};
    } else {
      has_title_in_body_ = has_title_in_body_ || line.starts_with("title:");
      parse_body_line(line, items_);
    }
  }

  void finish_node() {
    node_.source = &source_;
    node_.body = parse_blocks(std::exchange(items_, {}), source_, diagnostics_);
    if (node_.title.empty()) {
      report_error(node_start_.value(), "this node has no title");
    } else {
      nodes_.push_back(std::move(node_));
    }

    node_ = {};
    node_start_.reset();
    is_in_body_ = has_title_in_body_ = false;
  }

  void report_error(std::string_view source_text, std::string message) {
    diagnostics_.add_error(source_.get_location(source_text), std::move(message));
  }

  const SourceFile& source_;
  Diagnostics& diagnostics_;
  std::vector<NodeSyntax> nodes_;

  NodeSyntax node_;
  std::optional<std::string_view> node_start_;
  std::vector<StatementNode> items_;
  bool is_in_body_ = false;
  bool has_title_in_body_ = false;
};

}  // namespace

std::vector<NodeSyntax> parse_file(const SourceFile& source, Diagnostics& diagnostics) {
  return FileParser{source, diagnostics}.parse_file();
}

}  // namespace hearsay::script::yarn
