// A workload's `model`: a catalog name, a Hugging Face config, or a mapping.
#pragma once

#include "roofcast/formats/part.hpp"
#include "roofcast/spec/model.hpp"

namespace roofcast::formats {

// What reading it assumed is in Model::notes.
Model read_model(const Field& field, const Catalog& catalog);

}  // namespace roofcast::formats
