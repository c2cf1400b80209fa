/* gridlens
  title   Tiled transpose
  about   A block copies a tile into shared memory by rows and takes it
          out by columns, so global memory is both read and written
          along rows. A spare column spreads each column of the tile
          over the banks of shared memory.
  param   width = 10 in 1..8192   "Columns of in, rows of out"
  param   height = 6 in 1..8192   "Rows of in, columns of out"
  define  TILE = block.x in 1..32  "The side of a tile"
  define  PAD = 1 in 0..4          "Spare columns in the tile"
  input   in[height][width] = ramp % 1000
  output  out[width][height]
  layout  in left of out
  block   4, 4
  fit     in
  require block.x == block.y && block.x == TILE
          "Each thread moves one element of a tile of {TILE} × {TILE}, but
          the block is {block.x} × {block.y}."
  require block.z * grid.z == 1
          "The kernel never looks at z, so each layer repeats the first."
  expect  out[x][y] = in[y][x]
*/
#ifndef TILE
#define TILE 32
#endif
#ifndef PAD
#define PAD 1
#endif

__global__ void transposeTiled(const float* in,
                               float* out,
                               int width, int height) {
  __shared__ float tile[TILE][TILE + PAD];
  int tx = threadIdx.x, ty = threadIdx.y;

  int x = blockIdx.x * TILE + tx;
  int y = blockIdx.y * TILE + ty;
  if (x < width && y < height)
    tile[ty][tx] = in[y * width + x];
  __syncthreads();  // Now the tile is complete.

  // The block moves to its mirrored place,
  // but tx still runs along a row.
  int col = blockIdx.y * TILE + tx;
  int row = blockIdx.x * TILE + ty;
  if (col < height && row < width)
    out[row * height + col] = tile[tx][ty];
}
