// What a submission may not change.
#pragma once

#include <string>
#include <vector>

#include "roofcast/lab/lesson.hpp"

namespace roofcast::lab {

// A sentence for each rule that `sent` breaks. Both documents have their bases merged in.
std::vector<std::string> broken_locks(const Challenge& challenge, const formats::Value& given,
                                      const formats::Value& sent);

}  // namespace roofcast::lab
