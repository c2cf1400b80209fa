#pragma once

// What there is to say about one thread, one line or the arguments. Threads are numbered within the replayed block.
// For an element's writer, replay the block of ArrayTrace::lowestWriter and look at the position after its write.

#include <map>

#include "model/replay.hpp"

namespace gridlens::analysis {

// The text of the kernel's file, and the macros that it was compiled with. Its own plain #defines are found.
struct SourceText {
  std::string_view text;
  std::map<std::string, int64_t, std::less<>> macros;
};

struct VariableValue {
  std::string name;
  std::string value;   // "19", "2.5", "&A[24]"
  int line = 0;        // Of its declaration.
  uint32_t setAt = 0;  // The step.
};

// Those that have a value by now, in the order of their declaration. Of several with one name, the latest.
std::vector<VariableValue> variablesOf(const Replay& replay, const ReplayState& state, uint32_t thread);

// A line as one thread last ran it.
struct WorkedLine {
  int line = 0;
  uint32_t step = 0;
  std::string code;                   // Without indentation and comments.
  std::vector<std::string> workings;  // "row = 1*16 + 3 = 19", "C[2*10 + 12] = C[32] gets 7"
};

WorkedLine workLine(const Replay& replay, const SourceText& source, uint32_t thread, uint32_t step);
// Each line that the thread has run before this position and that has workings, in the order of the file.
// It seeks three times for each line, so it belongs on a worker.
std::vector<WorkedLine> workLines(const Replay& replay, const SourceText& source, uint32_t thread, uint32_t position);

// The block's writes to a cell of global memory, in order.
std::vector<GlobalWrite> writesTo(const Replay& replay, ReplayCell cell);

struct TouchedCells {
  int array = 0;
  AccessOp op = AccessOp::Load;
  ElementSet elements;  // Also those outside the array.
};

// These two run the range again, so they belong on a worker. They throw Cancelled.
// The cells that a thread touches. A read of a copy in shared memory also counts as a read of its global original.
std::vector<TouchedCells> cellsOfThread(const Replay& replay, uint32_t thread, StepRange range,
                                        const std::stop_token& stop = {});
// The cells that each line touches.
std::map<int, std::vector<TouchedCells>> cellsOfLines(const Replay& replay, StepRange range,
                                                      const std::stop_token& stop = {});

// An argument as the kernel received it: a copy of these bytes, made at the launch.
struct ReceivedArgument {
  // One number or pointer of it.
  struct Field {
    std::string name;   // "n", "A.elements"
    std::string value;  // "12", "&A[0]", "null"
    bool isPointer = false;
    int array = -1;  // What it points into; -1 for a number, or a pointer into no buffer.
    int64_t element = 0;
  };

  std::string name;
  std::string type;
  uint32_t bytes = 0;
  std::vector<Field> fields;
};

std::vector<ReceivedArgument> argumentsOf(const Launch& launch);

}  // namespace gridlens::analysis
