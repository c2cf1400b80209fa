#pragma once

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Use in main(argc, argv).
#define SCENE(name) if (argc > 1 && strcmp(argv[1], name) == 0)

#define CHECK(condition) \
  if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)
#define OK(call) CHECK((call) == cudaSuccess)

template <class T>
__global__ void fill(T* out, int n, T value) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = value + i;
}
