// opencl TWINS.cl KERNEL SIZE: the kernel's time in milliseconds on the first OpenCL CPU, for Oclgrind and PoCL.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double now(void) {
  struct timespec time;
  timespec_get(&time, TIME_UTC);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static int ascending(const void* a, const void* b) { return *(const double*)a < *(const double*)b ? -1 : 1; }

int main(int count, char** words) {
  static char text[1 << 14];
  FILE* file = count == 4 ? fopen(words[1], "r") : NULL;
  if (file == NULL || fread(text, 1, sizeof text - 1, file) == 0) return 2;
  const int n = atoi(words[3]);
  const char* source = text;

  cl_platform_id platforms[8];
  cl_uint found = 0;
  cl_device_id device = NULL;
  clGetPlatformIDs(8, platforms, &found);
  for (cl_uint i = 0; i < found && i < 8 && device == NULL; ++i) clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
  if (device == NULL) return 1;
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  if (clBuildProgram(program, 1, &device, "", NULL, NULL) != CL_SUCCESS) return 1;
  cl_kernel kernel = clCreateKernel(program, words[2], NULL);
  float* zeros = calloc((size_t)n * n, sizeof(float));
  for (cl_uint i = 0; i < 3; ++i) {
    cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(float) * n * n, zeros, NULL);
    clSetKernelArg(kernel, i, sizeof buffer, &buffer);
  }
  clSetKernelArg(kernel, 3, sizeof n, &n);

  // A run of over a second gains nothing from warming up or repeating.
  const size_t all[2] = {n, n}, group[2] = {16, 16};
  double times[6];
  int runs = 0;
  while (runs < 6 && (runs == 0 || times[runs - 1] < 1000)) {
    const double start = now();
    if (clEnqueueNDRangeKernel(queue, kernel, 2, NULL, all, group, 0, NULL, NULL) != CL_SUCCESS) return 1;
    clFinish(queue);
    times[runs++] = now() - start;
  }
  qsort(times, runs, sizeof times[0], ascending);
  printf("%.3f\n", times[(runs - 1) / 2]);
}
