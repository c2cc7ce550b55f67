#include "server/runtime/admin/record_json.h"

#include <string_view>
#include <variant>

namespace hearsay::runtime {

Json::Value convert_node_to_json(reflection::Node node) {
  if (node.value == nullptr) {
    return {};
  }
  if (node.descriptor->get_scalar != nullptr) {
    return std::visit([](const auto& scalar) { return Json::Value(scalar); },
                      node.descriptor->get_scalar(node.value));
  }

  const bool is_list = node.descriptor->kind == reflection::TypeDescriptor::Kind::list;
  Json::Value json{is_list ? Json::arrayValue : Json::objectValue};
  node.descriptor->for_each_child(node.value, [&](std::string_view key, reflection::Node child) {
    (is_list ? json[json.size()] : json[std::string{key}]) = convert_node_to_json(child);
  });
  return json;
}

}  // namespace hearsay::runtime
