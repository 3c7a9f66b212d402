#include "roofcast/os/process.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdint>
#include <system_error>
#include <thread>
#include <utility>

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc's headers declare it

namespace roofcast::os {

Process::Process(Launch launch) {
  std::vector<char*> arguments;
  arguments.reserve(launch.words.size() + 1);
  for (std::string& word : launch.words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, launch.input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&files, launch.output, STDOUT_FILENO);
  const Uninterrupted uninterrupted;
  const int error = posix_spawnp(&id_, launch.program.c_str(), &files, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&files);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
  stopper_.emplace(uninterrupted, [this, grace = launch.grace] { stop(grace); });
}

Exit Process::wait() {
  // It keeps its id until it is reaped, so `stop` never signals a stranger that was given the same one.
  siginfo_t unused{};
  while (waitid(P_PID, static_cast<id_t>(id_), &unused, WEXITED | WNOWAIT) != 0 && errno == EINTR) {
  }
  const Uninterrupted uninterrupted;
  int status = 0;
  if (waitpid(std::exchange(id_, 0), &status, 0) < 0)
    throw std::system_error(errno, std::generic_category(), "cannot tell how a process ended");
  if (WIFEXITED(status)) return {.status = WEXITSTATUS(status), .signal = {}};
  return {.status = {}, .signal = WTERMSIG(status)};
}

void Process::stop(std::chrono::milliseconds grace) const {
  constexpr std::chrono::milliseconds glance(10);
  if (id_ == 0) return;
  if (grace.count() > 0) kill(id_, SIGTERM);
  for (; grace.count() > 0; grace -= glance) {
    if (waitpid(id_, nullptr, WNOHANG) != 0) return;
    std::this_thread::sleep_for(glance);
  }
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

std::filesystem::path own_program() {
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  return _NSGetExecutablePath(path.data(), &size) == 0 ? path.data() : "roofcast";
#else
  return "/proc/self/exe";
#endif
}

}  // namespace roofcast::os
