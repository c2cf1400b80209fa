#pragma once

// The shuffles without _sync, which old tutorials use and current GPUs lack. For kernel files and programs.

#ifdef __CUDA_ARCH__
#define GRIDLENS_OLD_SHUFFLE(name)                          \
  template <class T>                                        \
  __device__ T name(T value, int lane, int width = 32) {    \
    return name##_sync(__activemask(), value, lane, width); \
  }
GRIDLENS_OLD_SHUFFLE(__shfl)
GRIDLENS_OLD_SHUFFLE(__shfl_up)
GRIDLENS_OLD_SHUFFLE(__shfl_down)
GRIDLENS_OLD_SHUFFLE(__shfl_xor)
#undef GRIDLENS_OLD_SHUFFLE
#endif
