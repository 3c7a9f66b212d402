// The key table as an editor reads it, and as a person does.
#pragma once

#include <string>
#include <string_view>

#include "roofcast/authoring/key_table.hpp"

namespace roofcast::authoring {

// Every version of the schema has this title.
inline constexpr std::string_view schema_title = "roofcast scenario";

// JSON Schema draft 7. It accepts all that the reader does, and leaves checks across keys to the reader.
std::string json_schema(const KeyTable& table, const formats::Catalog& catalog);

// Markdown: docs/keys.md.
std::string key_reference(const KeyTable& table);

}  // namespace roofcast::authoring
