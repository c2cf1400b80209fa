#pragma once

// How the stand-in runtime talks to gridlens. The program sends a Request, then obeys Commands until one is Done.

#include <cstdint>

namespace gridlens::program::protocol {

// Descriptors that the program inherits.
constexpr int kSocket = 200;
constexpr int kSharedMemory = 201;  // Managed and pinned memory.

constexpr uint64_t kDeviceBytes = uint64_t{8} << 30;
constexpr uint64_t kSharedBytes = uint64_t{48} * 1024;
constexpr uint64_t kSharedBytesOptIn = uint64_t{64} * 1024;

// Each names the fields that it uses, and after the arrow its answer.
enum class Call : uint32_t {
  AddModule,    // from: the PTX, which also names the module from then on
  AddKernel,    // from: the module; to: the host's function; name
  AddVariable,  // from: the module; to: the host's variable; name; value: 1 if managed -> the address, if managed
  Allocate,     // size; to.pitch, if it has rows; value: the Home; from: the host's memory, if Registered -> address
  Free,         // to; value: the Home
  Copy,         // to; from; size; value: the cudaMemcpyKind; waits
  Fill,         // to; size; value: the byte
  FindSymbol,   // to: the host's variable -> its address, its size
  FindPointer,  // to -> the address for kernels, the Home
  Launch,       // to: the host's function; from: the arguments; grid; block; value: dynamic shared bytes
  FindKernel,   // to: the host's function -> its static shared bytes, the most threads in a block, its registers
  AllowShared,  // to: the host's function; value: dynamic shared bytes
  Synchronize,  //
  ErrorSeen,    // The program has looked at the last error. -> value 0: the error that stays, if there is one
  Reset,        //
  CountMemory,  // -> the bytes in use
  Crash         // to: the address that was touched; value: the signal
};

enum class Home : uint8_t { Host, Device, Managed, Pinned, Registered };

struct Place {
  uint64_t address = 0;
  uint64_t pitch = 0;      // Bytes from row to row.
  uint64_t sliceRows = 0;  // Rows from slice to slice.
  uint64_t hostBytes = 0;  // The size of the block from malloc or new that starts here; 0 if unknown.
};

struct Size {
  uint64_t width = 0;  // In bytes.
  uint64_t height = 1;
  uint64_t depth = 1;
};

constexpr int kFrames = 12;

struct Stack {
  uint64_t frames[kFrames] = {};  // Addresses within the calling instructions, innermost first; the rest are 0.
};

struct Request {
  Call call = Call::Synchronize;
  Place to, from;
  Size size;
  uint64_t value = 0;
  uint64_t name = 0;  // Where it lies in the program; size.width is its length.
  uint32_t grid[3] = {}, block[3] = {};
  bool waits = true;  // A copy: for earlier work. A launch: for its error, which <<<…>>> drops.
  Stack stack;
};

enum class Order : uint32_t {
  Done,   // `error` and `values` are the answer.
  Read,   // Send the bytes of this range.
  Write,  // The bytes of this range follow.
  Probe,  // Send one byte: 1 if this range is mapped.
  Map,    // Map shared memory here, from the offset values[0].
  Unmap,
  Print,  // Text for stdout follows.
};

struct Command {
  Order order = Order::Done;
  int32_t error = 0;
  uint64_t address = 0;
  uint64_t bytes = 0;
  uint64_t values[3] = {};
};

}  // namespace gridlens::program::protocol
