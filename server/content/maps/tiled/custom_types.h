#pragma once

#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "server/content/maps/tiled/document.h"
#include "server/diagnostics/json_parser.h"

namespace hearsay::content::tiled {

// The custom enums and classes of a world's Tiled project. A map file omits the enum value names
// and member defaults that the project defines.
class CustomTypes {
 public:
  // A predicate that returns whether `member` of `class_name` still has the default value that
  // Hearsay generated. Such a member is ignored.
  using IsDefaultPredicate = std::function<bool(std::string_view class_name, const Field& member)>;

  // Reads the custom types in `project` and their member defaults, except lists, object references
  // and defaults for which `is_default` returns true. Reports an error if `project` is not a Tiled
  // project.
  void read_project(const SourceFile& project, const IsDefaultPredicate& is_default,
                    Diagnostics& diagnostics);

  // Returns the properties of `owner`. The members of a class-typed property become properties of
  // `owner`. An object reference becomes `object_reference_prefix` followed by the object's id.
  [[nodiscard]] std::vector<Field> read_properties(const Document& document, Node owner) const;

  // Appends to `properties` each default member of the class `class_name` whose name is not already
  // in `properties`.
  void add_defaults(const std::string& class_name, std::vector<Field>& properties) const;

  static constexpr char object_reference_prefix = '\x01';

 private:
  struct Enum {
    std::vector<std::string> names;
    bool is_bitmask = false;
  };

  // The `type` and `propertytype` attributes of a property. A JSON map omits both for the members
  // of a class.
  struct PropertyType {
    std::string storage;
    std::string name;
  };

  void read_declarations(const Json::Value& type);
  void read_nested_defaults(const SourceFile& project, const Json::Value& types);
  void flatten_value(const SourceFile& project, const std::string& class_name,
                     const Json::Value& value, std::vector<Field>& fields) const;
  [[nodiscard]] PropertyType get_member_type(const std::string& class_name,
                                             const std::string& member) const;
  [[nodiscard]] std::vector<Field> read_members(const Document& document, Node owner,
                                                const std::string& class_name, int depth) const;
  [[nodiscard]] std::vector<std::string> read_values(Node property, const PropertyType& type) const;
  [[nodiscard]] std::vector<std::string> expand_enum_value(const std::string& type,
                                                           std::string value) const;

  std::map<std::string, Enum> integer_enums_;
  std::map<std::pair<std::string, std::string>, PropertyType>
      member_types_;  // The member types, keyed by class name and member name.
  std::map<std::string, std::vector<Field>> defaults_;
};

// Appends to `own_properties` each element of `inherited_properties` whose name is not already
// present.
void inherit_properties(std::vector<Field>& own_properties,
                        std::span<const Field> inherited_properties);

}  // namespace hearsay::content::tiled
