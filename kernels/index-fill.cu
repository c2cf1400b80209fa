/* gridlens
  title   Which thread writes which element?
  about   Each thread works out one place from its block's index and its
          own, and writes that element's number there. A colour is a
          block and a shade is a thread. Change the block and watch the
          grid cover the array anew. Height 1 is 1-D; more depth is 3-D.
  param   width = 20 in 1..8192   "Elements in a row"
  param   height = 12 in 1..8192  "Rows"
  param   depth = 1 in 1..256     "Slices"
  output  out[depth][height][width]
  block   8, 4
  expect  out[z][y][x] = (z * height + y) * width + x
*/
__global__ void indexFill(int* out, int width,
                          int height, int depth) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  int z = blockIdx.z * blockDim.z + threadIdx.z;

  // Blocks at the edge have threads to spare.
  if (x < width && y < height && z < depth) {
    int i = (z * height + y) * width + x;
    out[i] = i;
  }
}
