/* gridlens
  param  n = 1048576
  input  in[n] = random
  output total[1] = 0
  fit    in
  shared block.x * 4
*/
__global__ void reduction(const int* in, int* total, int n) {
  extern __shared__ int part[];
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  part[t] = i < n ? in[i] : 0;
  for (int left = blockDim.x; left > 1; left = (left + 1) / 2) {
    __syncthreads();
    if (t < left / 2) part[t] += part[t + (left + 1) / 2];
  }
  if (t == 0) atomicAdd(total, part[0]);
}
