#pragma once

#include <map>
#include <thread>
#include <utility>

#include "program/program.hpp"

namespace gridlens::program {

// Owns a file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number);  // Throws Error, with errno's text, if it is negative.
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_ = -1;
};

std::pair<Descriptor, Descriptor> socketPair();

// A child process, with all that it starts. None of them outlives this object, or a stop request.
class Process {
 public:
  struct Options {
    std::vector<std::string> command;  // The first is looked up on PATH.
    std::string name;                  // Its argv[0], if that is not the first of the command.
    std::string folder;                // Ours if empty.
    std::map<int, int> descriptors;    // Its number for each of ours that it inherits.
    Callbacks callbacks;               // `stop`, `output` and `input` are heeded.
  };
  struct Exit {
    int code = 0;
    int signal = 0;  // Not 0 if one ended it.
  };

  explicit Process(Options options);
  ~Process();

  void kill() const;
  Exit wait();  // All of its output has been delivered by then.

 private:
  void pump();
  void feed();
  bool drain(Descriptor& pipe, bool isError) const;
  bool hasEnded() const;

  Callbacks callbacks_;
  Descriptor input_, output_, errors_;
  std::string unsent_;
  int id_ = 0;
  std::thread pump_;
};

struct Finished {
  bool succeeded = false;
  std::string output;  // Both of its streams.
};

// Runs a tool to its end, with an empty input. Throws Cancelled, or Error if it cannot be started.
Finished runTool(std::vector<std::string> command, const std::string& folder, const std::stop_token& stop);

}  // namespace gridlens::program
