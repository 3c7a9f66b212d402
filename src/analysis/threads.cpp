// The front ends choose the threads, and see no part below this one.
#include "roofcast/analysis/study.hpp"
#include "roofcast/engine/parallel.hpp"

namespace roofcast::analysis {

void with_threads(int threads, const std::function<void()>& work) { engine::with_threads(threads, work); }

}  // namespace roofcast::analysis
