/* gridlens
  param  n = 1048576
  input  in[n] = random
  output out[n]
  shared (block.x + 6) * 4
*/
__global__ void stencil(const int* in, int* out, int n) {
  extern __shared__ int tile[];
  int first = blockIdx.x * blockDim.x, t = threadIdx.x;
  for (int j = t; j < blockDim.x + 6; j += blockDim.x) {
    int at = first + j - 3;
    tile[j] = at >= 0 && at < n ? in[at] : 0;
  }
  __syncthreads();
  int sum = 0;
  for (int j = 0; j < 7; ++j) sum += tile[t + j];
  if (first + t < n) out[first + t] = sum;
}
