/* gridlens
  param  n = 1048576
  input  x[n] = random
  output y[n] = 1
*/
__global__ void saxpy(const float* x, float* y, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += 2 * x[i];
}
