/* gridlens
  title   Transpose
  about   Each thread copies one element to its mirrored place. Threads
          that read side by side along a row write far apart down a
          column, and scattered writes are slow.
  param   width = 16 in 1..8192   "Columns of in, rows of out"
  param   height = 12 in 1..8192  "Rows of in, columns of out"
  input   in[height][width] = ramp % 1000
  output  out[width][height]
  layout  in left of out
  block   8, 4
  fit     in
  require block.z * grid.z == 1
          "The kernel never looks at z, so each layer repeats the first."
  expect  out[x][y] = in[y][x]
*/
__global__ void transpose(const float* in, float* out,
                          int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;

  if (x < width && y < height)
    out[x * height + y] = in[y * width + x];
}
