// run, explain, compare, plan and sweep, for the C++ library and the Python package. Each throws InputError.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "roofcast/api/source.hpp"

namespace roofcast::api {

// See analysis::OnProgress.
using OnProgress = std::function<void(double done)>;

struct Answer {
  // By name: json, text, html and csv. Each is written only when it is asked for.
  std::map<std::string, std::function<std::string()>> forms;
  std::vector<std::string> warnings;
  std::vector<std::string> failed_checks;
  bool feasible = true;  // of a run
};

// It has no html, as a page's charts need what only a slower run records.
Answer run(const Source& source, const OnProgress& progress);
// That page, for the run whose answer was `json`.
std::string run_page(const Source& source, const std::string& json);

Answer explain(const Source& source, const OnProgress& progress);

// Each with what stands for its file in labels.
using Offers = std::vector<std::pair<std::string, Source>>;
Answer compare(const Offers& offers, const OnProgress& progress);

Answer plan(const Source& source, const std::vector<Varied>& vary, bool exhaustive,
            const OnProgress& progress);

Answer sweep(const Source& source, const std::vector<Varied>& vary, const OnProgress& progress);

// A sweep whose points are run in parts, which may be in other processes.
class SplitSweep {
 public:
  SplitSweep(const Source& source, const std::vector<Varied>& vary);

  const std::string& fingerprint() const;
  std::size_t points() const;
  // Their rows as CSV.
  std::string run(const std::vector<std::size_t>& points, const OnProgress& progress) const;

  static Answer merge(const Source& source, const std::vector<std::string>& parts);

 private:
  struct Prepared;
  std::shared_ptr<const Prepared> prepared_;
};

// Runs `work` with every parallel loop in it on this many threads; 0 means one for each core.
void with_threads(int threads, const std::function<void()>& work);

}  // namespace roofcast::api
