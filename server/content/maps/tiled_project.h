#pragma once

// Exports the entity classes as Tiled custom types and as a Markdown reference page.

#include <string>
#include <string_view>

#include <json/json.h>

#include "server/content/toml/fields_reader.h"

namespace hearsay::content {

// Returns the Tiled `project` with a custom class for each entity class, so that Tiled lists each
// class's settings. The enums of choice settings are overwritten; all other contents of `project`
// are preserved, including user-added and user-modified members.
Json::Value add_entity_classes(Json::Value project);

// Returns whether `member` of the class `class_name` has the value that `add_entity_classes`
// generates.
bool is_generated_default(std::string_view class_name, const Field& member);

// Returns the Markdown reference page for the entity classes.
std::string generate_class_reference();

}  // namespace hearsay::content
