/* gridlens
  param  n = 1048576
  input  in[n] = random
  output out[n] = 0
*/
// Every thread reads out of bounds and races with its neighbour.
__global__ void allFaulty(const int* in, int* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i / 2] += in[n + i];
}
