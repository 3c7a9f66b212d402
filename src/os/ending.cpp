#include "roofcast/os/ending.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <map>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace roofcast::os {
namespace {

// Of the process, as signals are.
struct Endings {
  std::recursive_mutex mutex;
  int depth = 0;  // of Uninterrupted
  bool is_guarded = false;
  bool is_watched = false;
  bool is_normal = false;
  std::uint64_t tickets = 0;
  std::map<std::uint64_t, std::function<void()>, std::greater<>> cleanups;  // the newest first
};

// Never destroyed, since a signal can come while the process exits.
Endings& endings() {
  static auto* const all = new Endings;
  return *all;
}

std::atomic<int> signal_received = 0;
std::atomic<int> watcher_bell = -1;

void set_handler(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

void wake_watcher(int signal) {
  const int saved = errno;
  if (int none = 0; signal_received.compare_exchange_strong(none, signal)) {
    [[maybe_unused]] const auto written = write(watcher_bell, "!", 1);
  }
  errno = saved;
}

// A handler may do next to nothing, so a thread cleans up. It starts only when there is something to clean:
// until then the signals' own actions are right, and a process with one thread allocates faster.
void watch_for_signals() {
  Endings& all = endings();
  if (!all.is_guarded || std::exchange(all.is_watched, true)) return;
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  watcher_bell = ends[1];
  try {
    std::thread([bell = ends[0]] {
      char ring = 0;
      while (read(bell, &ring, 1) < 0 && errno == EINTR) {
      }
      const Uninterrupted ends_the_process;
    }).detach();
  } catch (const std::system_error&) {
    return;  // under a limit on threads, the answer matters more than the tidying
  }
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    if (struct sigaction old{}; sigaction(signal, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
      set_handler(signal, wake_watcher);
}

}  // namespace

void guard_process() {
  endings().is_guarded = true;
  // Unlike SIG_IGN, a handler is not handed on to children.
  for (const int signal : {SIGPIPE, SIGXFSZ}) set_handler(signal, [](int /*unused*/) {});
  // Where the parent had it ignored, the children's exit statuses would be lost.
  set_handler(SIGCHLD, SIG_DFL);
}

void stop_normally_on_signals() {
  const Uninterrupted uninterrupted;
  watch_for_signals();
  endings().is_normal = true;
  // A script starts a server in the background with SIGINT ignored, and may still stop it so.
  if (watcher_bell >= 0) set_handler(SIGINT, wake_watcher);
}

void end_by(int signal) {
  constexpr int shells_offset = 128;
  Endings& all = endings();
  all.mutex.lock();  // for good, so that no other thread makes anything more
  ++all.depth;
  for (const auto& [ticket, undo] : all.cleanups) undo();
  if (all.is_normal && signal != SIGPIPE) _exit(0);
  set_handler(signal, SIG_DFL);
  std::raise(signal);
  _exit(shells_offset + signal);  // the first process of a container outlives its own signals
}

Uninterrupted::Uninterrupted() {
  endings().mutex.lock();
  if (endings().depth++ == 0 && signal_received != 0) end_by(signal_received);
  watch_for_signals();
}

Uninterrupted::~Uninterrupted() {
  --endings().depth;
  endings().mutex.unlock();
}

Cleanup::Cleanup(const Uninterrupted& /*since_making*/, std::function<void()> undo)
    : ticket_(endings().tickets++) {
  endings().cleanups.emplace(ticket_, std::move(undo));
}

Cleanup::~Cleanup() {
  const Uninterrupted uninterrupted;
  endings().cleanups.extract(ticket_).mapped()();
}

void end_if_signalled() {
  if (signal_received != 0) end_by(signal_received);
}

}  // namespace roofcast::os
