// Work on a thread of its own, which whoever waits for it can walk away from.
#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <future>
#include <memory>
#include <thread>
#include <utility>

namespace roofcast::python {

class Background {
 public:
  template <class Work>
  explicit Background(Work work) {
    std::packaged_task<void()> task([work = std::move(work), state = state_] {
      work([&](double done) {
        if (state->is_abandoned || is_exiting) throw Abandoned();
        state->done = done;
      });
    });
    end_ = task.get_future();
    std::thread([task = std::move(task), counted = running]() mutable {
      std::exchange(task, {})();
    }).detach();
  }
  Background(const Background&) = delete;
  Background& operator=(const Background&) = delete;
  // Work that has not ended stops at its next report of progress.
  ~Background() { state_->is_abandoned = true; }

  bool ends_within(std::chrono::milliseconds time) const {
    return end_.wait_for(time) == std::future_status::ready;
  }
  double done() const { return state_->done; }
  // What the work threw, if anything.
  void rethrow() { end_.get(); }

  // For the exit of the process, which would destroy the static data that the work reads.
  static void stop_all() {
    is_exiting = true;
    while (getpid() == process && running.use_count() > 1)
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
  }

 private:
  struct Abandoned : std::exception {};

  struct State {
    std::atomic<bool> is_abandoned = false;
    std::atomic<double> done = 0;
  };

  static inline std::atomic<bool> is_exiting = false;
  static inline const pid_t process = getpid();  // a forked child has none of the threads
  static inline const std::shared_ptr<char> running = std::make_shared<char>();  // each thread holds a copy

  std::shared_ptr<State> state_ = std::make_shared<State>();
  std::future<void> end_;
};

}  // namespace roofcast::python
