#pragma once

#include "server/script/program/program.h"
#include "server/script/yarn/ast.h"

namespace hearsay::script::yarn {

// Adds the text of Yarn lines to the program, and validates their #line: and #shadow: tags.
class LineTable {
 public:
  explicit LineTable(Compilation& compilation) : compilation_{compilation} {}

  // Adds the text of `line` from `source` to the program. Returns the id derived from the #line:
  // tag, or `untagged_id` if `line` has no such tag.
  LineId add_line(const StatementNode& line, LineId untagged_id, const SourceFile& source);

  // Links each #shadow: line to its original line, and reports mismatches. Must be called after the
  // last `add_line`.
  void link_shadow_lines();

 private:
  struct TaggedLine {
    const StatementNode* line = nullptr;
    std::string tag;
    SourceLocation position;
    LineId id = LineId::none;
  };

  Compilation& compilation_;
  std::map<std::string, TaggedLine> lines_by_tag_;
  std::vector<TaggedLine> shadow_lines_;
};

}  // namespace hearsay::script::yarn
