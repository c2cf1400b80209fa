#include "program/runtime/channel.hpp"

#include <execinfo.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>

namespace gridlens::program::runtime {
namespace {

pthread_mutex_t talking = PTHREAD_ERRORCHECK_MUTEX_INITIALIZER_NP;
thread_local cudaError_t lastError = cudaSuccess;

template <class Move>
void transfer(Move move, uint64_t address, uint64_t bytes) {
  while (bytes != 0) {
    const ssize_t moved = move(kSocket, reinterpret_cast<void*>(address), bytes);
    if (moved < 0 && errno == EINTR) continue;
    if (moved < 0 && errno == EFAULT) raise(SIGSEGV);  // As a real copy would.
    if (moved <= 0) _exit(EXIT_FAILURE);
    address += moved;
    bytes -= moved;
  }
}

void print(const Command& command) {
  char text[4096];
  for (uint64_t left = command.bytes; left != 0;) {
    const uint64_t piece = left < sizeof text ? left : sizeof text;
    transfer(read, addressOf(text), piece);
    fwrite(text, 1, piece, stdout);
    left -= piece;
  }
}

void probe(const Command& command) {
  const uint64_t before = command.address % sysconf(_SC_PAGESIZE);
  const bool mapped = msync(reinterpret_cast<void*>(command.address - before), command.bytes + before, MS_ASYNC) == 0;
  transfer(write, addressOf(&mapped), 1);
}

void map(const Command& command) {
  void* place = reinterpret_cast<void*>(command.address);
  const auto offset = static_cast<off_t>(command.values[0]);
  if (mmap(place, command.bytes, PROT_READ | PROT_WRITE, MAP_SHARED, kSharedMemory, offset) == place) return;
  perror("gridlens: cannot map managed or pinned memory");
  _exit(EXIT_FAILURE);
}

Command converse(const Request& request) {
  transfer(write, addressOf(&request), sizeof request);
  for (Command command;;) {
    transfer(read, addressOf(&command), sizeof command);
    switch (command.order) {
      case Order::Done: return command;
      case Order::Read: transfer(write, command.address, command.bytes); break;
      case Order::Write: transfer(read, command.address, command.bytes); break;
      case Order::Probe: probe(command); break;
      case Order::Map: map(command); break;
      case Order::Unmap: munmap(reinterpret_cast<void*>(command.address), command.bytes); break;
      case Order::Print: print(command); break;
    }
  }
}

// Says where it happened, unless this thread was in the middle of a conversation, and lets the signal do its work.
void reportCrash(int signal, siginfo_t* about, void*) {
  if (pthread_mutex_lock(&talking) == 0) {
    Request request{.call = Call::Crash, .to = {addressOf(about->si_addr)}, .value = static_cast<uint64_t>(signal)};
    request.stack = currentStack();
    // The frame that was interrupted holds the instruction itself, not the one after it. It follows those of
    // currentStack, this handler and the kernel's trampoline.
    request.stack.frames[3] += 1;
    converse(request);
  }
  raise(signal);
}

// Runs before the program's own constructors, which register its kernels.
[[gnu::constructor(101)]] void start() {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  fcntl(kSocket, F_SETFD, FD_CLOEXEC);
  fcntl(kSharedMemory, F_SETFD, FD_CLOEXEC);
  const rlimit noCore{0, 0};
  setrlimit(RLIMIT_CORE, &noCore);
  // As at a terminal: lines appear at once, and a prompt appears before the program waits for its answer.
  setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  setvbuf(stdin, nullptr, _IOLBF, BUFSIZ);

  currentStack();  // The first call loads a library, which a signal handler must not.
  static char spareStack[1 << 16];
  const stack_t stack{.ss_sp = spareStack, .ss_flags = 0, .ss_size = sizeof spareStack};
  sigaltstack(&stack, nullptr);
  struct sigaction action = {};
  action.sa_sigaction = reportCrash;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND);
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT}) sigaction(signal, &action, nullptr);
}

}  // namespace

[[gnu::noinline]] Stack currentStack() {
  void* frames[kFrames];
  Stack stack;
  for (int count = backtrace(frames, kFrames); count-- > 0;) stack.frames[count] = addressOf(frames[count]) - 1;
  return stack;
}

Answer ask(Request request) {
  if (request.stack.frames[0] == 0) request.stack = currentStack();
  pthread_mutex_lock(&talking);
  const Command done = converse(request);
  pthread_mutex_unlock(&talking);
  return {noted(static_cast<cudaError_t>(done.error)), {done.values[0], done.values[1], done.values[2]}};
}

cudaError_t noted(cudaError_t error) {
  if (error != cudaSuccess) lastError = error;
  return error;
}

}  // namespace gridlens::program::runtime

using namespace gridlens::program::runtime;

cudaError_t cudaPeekAtLastError() {
  if (lastError != cudaSuccess) ask({.call = Call::ErrorSeen});
  return lastError;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = lastError;
  if (error != cudaSuccess) lastError = static_cast<cudaError_t>(ask({.call = Call::ErrorSeen}).values[0]);
  return error;
}

cudaError_t cudaDeviceReset() {
  lastError = cudaSuccess;
  return ask({.call = Call::Reset}).error;
}
