/* gridlens
  param  n = 1048576
  output steps[n]
*/
// Every thread loops a different number of times.
__global__ void collatz(int* steps, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, count = 0;
  for (long long value = i + 1; value > i; ++count) value = value % 2 ? 3 * value + 1 - (value == 1) * 4 : value / 2;
  if (i < n) steps[i] = count;
}
