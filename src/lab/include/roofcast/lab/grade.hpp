// Whether a scenario meets a lesson's challenge.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "roofcast/lab/lesson.hpp"
#include "roofcast/spec/prediction.hpp"

namespace roofcast::lab {

struct Grade {
  std::vector<std::string> failures;     // sentences
  std::optional<Prediction> prediction;  // empty where it changes what it may not, and so was not run

  bool passed() const { return failures.empty(); }
};

// The submission's own `name`, `expect` and `x-` keys are ignored. Throws InputError for one that is no
// scenario.
Grade grade(const Lesson& lesson, const formats::Value& submission,
            std::span<const std::string> settings = {});

// The challenge's checks.
std::vector<Expectation> checks_of(const Lesson& lesson);

// The files and folders that the lesson names, and so those that a submission may.
std::vector<std::filesystem::path> files_of(const Lesson& lesson);

struct GradedFile {
  std::string file;
  Grade grade;
};

std::string grade_text(const GradedFile& graded, const report::Style& style = {});
std::string grades_json(const Lesson& lesson, std::span<const GradedFile> grades);

}  // namespace roofcast::lab
