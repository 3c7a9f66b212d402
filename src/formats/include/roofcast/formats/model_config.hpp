// Hugging Face's config.json. docs/inputs.md lists the architectures.
#pragma once

#include <filesystem>
#include <string_view>

#include "roofcast/spec/model.hpp"

namespace roofcast::formats {

// Throws InputError, also for an architecture that is not modelled. A folder stands for its config.json.
Model read_model_config(const std::filesystem::path& path);
Model parse_model_config(std::string_view text, const Origin& origin);

}  // namespace roofcast::formats
