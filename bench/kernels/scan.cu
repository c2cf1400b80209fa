/* gridlens
  param  n = 1048576
  input  in[n] = random
  output out[n]
*/
// Within each warp.
__global__ void scan(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int sum = i < n ? in[i] : 0;
  for (int step = 1; step < 32; step *= 2) {
    int below = __shfl_up_sync(~0u, sum, step);
    if (threadIdx.x % 32 >= step) sum += below;
  }
  if (i < n) out[i] = sum;
}
