// planted_race unordered|ordered [racy]: with `racy`, two items of that loop write to one variable. It shows
// that ThreadSanitizer reports a race between items, and nothing else.
#include <atomic>
#include <string_view>
#include <thread>
#include <vector>

#include "roofcast/engine/parallel.hpp"

int main(int count, char** arguments) {
  using namespace roofcast::engine;
  const bool is_ordered = count > 1 && std::string_view(arguments[1]) == "ordered";
  const bool is_racy = count > 2;
  std::vector<int> counters(2);
  std::atomic<std::size_t> done = 0;
  const auto item = [&](std::size_t index) {
    // They take turns on two threads. Relaxed, this orders nothing for ThreadSanitizer.
    while (done.load(std::memory_order_relaxed) < index) std::this_thread::yield();
    ++counters[is_racy ? 0 : index];
    done.fetch_add(1, std::memory_order_relaxed);
    while (done.load(std::memory_order_relaxed) < 2) std::this_thread::yield();
    return std::function<void()>([] {});
  };
  with_threads(2, [&] {
    if (is_ordered)
      for_each_index_in_order(2, item);
    else
      for_each_index(2, item);
  });
  return counters[0] + counters[1] == 2 ? 0 : 1;
}
