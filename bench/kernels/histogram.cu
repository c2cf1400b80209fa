/* gridlens
  param  n = 1048576
  input  in[n] = random 0..255
  output bins[256] = 0
  fit    in
*/
__global__ void histogram(const int* in, int* bins, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(&bins[in[i]], 1);
}
