#pragma once

#include <gridlens_prelude.h>

#include "program/runtime/protocol.hpp"

namespace gridlens::program::runtime {

using namespace protocol;

struct Answer {
  cudaError_t error;
  uint64_t values[3];
};

Stack currentStack();

// Sends the request, with the current stack unless it has one, and notes an error as the thread's last.
Answer ask(Request request);

// Notes an error as the thread's last, and returns it.
cudaError_t noted(cudaError_t error);

inline uint64_t addressOf(const void* pointer) { return reinterpret_cast<uint64_t>(pointer); }

// The size of the block from malloc or new that starts here; 0 if unknown.
uint64_t heapBytesAt(const void* pointer);

template <class T, class Value>
cudaError_t give(T* into, Value value) {
  if (into == nullptr) return noted(cudaErrorInvalidValue);
  *into = (T)value;  // Numbers become pointers and enumerations here.
  return cudaSuccess;
}

}  // namespace gridlens::program::runtime
