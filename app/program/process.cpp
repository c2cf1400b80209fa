#include "program/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <system_error>

#include "base/error.hpp"

namespace gridlens::program {
namespace {

constexpr int kPollMilliseconds = 20;

std::string textOf(int error) { return std::generic_category().message(error); }

// Its reading end does not block.
std::pair<Descriptor, Descriptor> outputPipe() {
  std::array ends{-1, -1};
  if (pipe2(ends.data(), O_CLOEXEC) == 0) fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

// A file is opened anew, so that each program reads it from its start.
Descriptor inheritedInput() {
  const bool isOpen = fcntl(STDIN_FILENO, F_GETFD) >= 0;
  if (!isOpen || isatty(STDIN_FILENO) != 0) return Descriptor(open("/dev/null", O_RDONLY | O_CLOEXEC));
  const off_t at = lseek(STDIN_FILENO, 0, SEEK_CUR);
  const int anew = at >= 0 ? open("/proc/self/fd/0", O_RDONLY | O_CLOEXEC) : -1;
  if (anew >= 0) lseek(anew, at, SEEK_SET);
  return Descriptor(anew >= 0 ? anew : fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
}

int spawn(Process::Options& options) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const auto [theirs, ours] : options.descriptors) posix_spawn_file_actions_adddup2(&actions, ours, theirs);
  if (!options.folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);  // A group of its own, and no terminal to wait at.

  std::vector<char*> arguments(options.command.size() + 1);
  std::ranges::transform(options.command, arguments.begin(), [](std::string& word) { return word.data(); });
  if (!options.name.empty()) arguments[0] = options.name.data();
  pid_t id = 0;
  const int error = posix_spawnp(&id, options.command[0].c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  posix_spawnattr_destroy(&attributes);
  if (error != 0) fail("cannot start {}: {}", options.command[0], textOf(error));
  return id;
}

}  // namespace

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) fail("cannot open a channel to the program: {}", textOf(errno));
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::pair<Descriptor, Descriptor> socketPair() {
  std::array ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Process::Process(Options options) : callbacks_(options.callbacks) {
  Descriptor input, output, errors;
  if (callbacks_.input)
    std::tie(input_, input) = socketPair();  // Unlike a pipe, it can be written without risking SIGPIPE.
  else
    input = inheritedInput();
  std::tie(output_, output) = outputPipe();
  std::tie(errors_, errors) = outputPipe();
  options.descriptors.insert(
      {{STDIN_FILENO, input.get()}, {STDOUT_FILENO, output.get()}, {STDERR_FILENO, errors.get()}});
  id_ = spawn(options);
  pump_ = std::thread([this] { pump(); });
}

Process::~Process() {
  if (!pump_.joinable()) return;
  kill();
  wait();
}

// The child is not reaped before wait(), so until then its number cannot be another's.
void Process::kill() const {
  if (id_ != 0) ::kill(-id_, SIGKILL);
}

Process::Exit Process::wait() {
  pump_.join();
  int status = 0;
  while (waitpid(id_, &status, 0) < 0 && errno == EINTR) continue;
  id_ = 0;
  return WIFSIGNALED(status) ? Exit{128 + WTERMSIG(status), WTERMSIG(status)} : Exit{WEXITSTATUS(status), 0};
}

bool Process::hasEnded() const {
  siginfo_t about{};
  return waitid(P_PID, id_, &about, WEXITED | WNOHANG | WNOWAIT) != 0 || about.si_pid != 0;
}

void Process::pump() {
  const std::stop_callback stop(callbacks_.stop, [this] { kill(); });
  while (!hasEnded()) {
    feed();
    std::array waiting{pollfd{output_.get(), POLLIN, 0}, pollfd{errors_.get(), POLLIN, 0}};
    const bool isEnding = output_.get() < 0 && errors_.get() < 0;
    poll(waiting.data(), waiting.size(), isEnding ? 1 : kPollMilliseconds);
    drain(output_, false);
    drain(errors_, true);
  }
  kill();
  constexpr int kMostReads = 64;  // More than a pipe holds, in case something has left the group and writes on.
  for (int reads = 0; reads < kMostReads && drain(output_, false); ++reads) continue;
  for (int reads = 0; reads < kMostReads && drain(errors_, true); ++reads) continue;
}

bool Process::drain(Descriptor& pipe, bool isError) const {
  std::array<char, 1 << 16> text;
  const ssize_t count = pipe.get() < 0 ? -1 : read(pipe.get(), text.data(), text.size());
  if (count == 0) pipe = {};
  if (count > 0 && callbacks_.output) callbacks_.output({text.data(), static_cast<size_t>(count)}, isError);
  return count > 0;
}

void Process::feed() {
  while (input_.get() >= 0) {
    if (unsent_.empty()) {
      const auto more = callbacks_.input();
      if (!more) input_ = {};
      unsent_ = more.value_or("");
    }
    const ssize_t sent =
        unsent_.empty() ? 0 : send(input_.get(), unsent_.data(), unsent_.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent <= 0) return;
    unsent_.erase(0, sent);
  }
}

Finished runTool(std::vector<std::string> command, const std::string& folder, const std::stop_token& stop) {
  Finished finished;
  const auto collect = [&](std::string_view text, bool) {
    if (finished.output.size() < kMaxOutputBytes) finished.output += text;
  };
  Process process(
      {.command = std::move(command), .folder = folder, .callbacks = {.stop = stop, .output = collect, .input = [] {
                                                                        return std::optional<std::string>();
                                                                      }}});
  finished.succeeded = process.wait().code == 0;
  if (stop.stop_requested()) throw Cancelled();
  return finished;
}

}  // namespace gridlens::program
