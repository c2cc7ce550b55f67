#include "client/c/reflection_node.h"

#include <ranges>

#include <flatbuffers/util.h>
#include <fmt/format.h>

namespace hearsay::c {
namespace {

std::string unescape_pointer_token(std::string_view token) {
  std::string key;
  for (std::size_t index = 0; index < token.size(); ++index) {
    const bool is_slash = token.substr(index).starts_with("~1");
    key += is_slash ? '/' : token[index];
    index += is_slash || token.substr(index).starts_with("~0") ? 1 : 0;
  }
  return key;
}

void write_json_string(std::string& json, std::string_view text) {
  flatbuffers::EscapeString(text.data(), text.size(), &json, true, true);
}

// Appends `node` to `json` directly, because a document tree for a map would need a hundred times
// the memory of its JSON text.
void write_json(std::string& json, Node node) {
  using enum TypeDescriptor::Kind;
  const auto& [value, descriptor] = node;
  if (value == nullptr) {
    json += "null";
  } else if (descriptor->kind == boolean) {
    json += descriptor->get_number(value) != 0 ? "true" : "false";
  } else if (descriptor->kind == number) {
    fmt::format_to(std::back_inserter(json), "{}", descriptor->get_number(value));
  } else if (descriptor->kind == string) {
    write_json_string(json, descriptor->get_string(value));
  } else {
    const bool is_list = descriptor->kind == list;
    const char* separator = "";
    json += is_list ? '[' : '{';
    descriptor->for_each_child(value, [&](std::string_view key, Node child) {
      json += std::exchange(separator, ",");
      if (!is_list) {
        write_json_string(json, key);
        json += ':';
      }
      write_json(json, child);
    });
    json += is_list ? ']' : '}';
  }
}

}  // namespace

Node NodePolicy::make_custom_node(const Tile* tile) {
  return make_node(tile != nullptr ? &tile->bits : nullptr);
}

Node NodePolicy::make_custom_node(const EntityProperties* properties) {
  return make_node(properties != nullptr ? &properties->entries : nullptr);
}

std::optional<Node> find_node(Node root, std::string_view path) {
  if (!path.empty() && !path.starts_with('/')) {
    return std::nullopt;
  }

  Node node = root;
  for (const auto token : std::views::split(path, '/') | std::views::drop(1)) {
    const auto find_child = node.descriptor->find_child;
    node = find_child != nullptr
               ? find_child(node.value, unescape_pointer_token({token.begin(), token.end()}))
               : Node{};
    if (node.descriptor == nullptr) {
      return std::nullopt;
    }
  }
  return node;
}

std::string to_json(Node node) {
  std::string json;
  write_json(json, node);
  return json;
}

}  // namespace hearsay::c
