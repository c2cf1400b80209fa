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
#define TILE 4
#endif
#ifndef PAD
#define PAD 1
#endif

__global__ void transposeTiled(
    const float* in, float* out,
    int width, int height) {
  __shared__ float tile[TILE][TILE + PAD];
  int tx = threadIdx.x, ty = threadIdx.y;

  int x = blockIdx.x * TILE + tx;
  int y = blockIdx.y * TILE + ty;
  if (x < width && y < height)
    tile[ty][tx] = in[y * width + x];
  __syncthreads();  // Now the tile is full.

  // The block moves to its mirrored place,
  // but tx still runs along a row.
  int col = blockIdx.y * TILE + tx;
  int row = blockIdx.x * TILE + ty;
  if (col < height && row < width)
    out[row * height + col] = tile[tx][ty];
}

/* lesson
chapter Transpose
show    no threads
say     A block copies a tile of `in` into shared memory row by row, waits,
        and takes it out column by column.
say     So global memory is both read and written along rows. There are two
        swaps: `tile[tx][ty]` mirrors the tile, and the swapped `blockIdx`
        moves it to its mirrored place.
claim   faults = 0

step    Watch a tile turn
  focus   1, 0
  play    block
  show    no threads
  say     Block (1, 0) reads the second tile across, and writes the second
          tile down.
  say     A thread writes an element that another thread loaded. That is why
          the barrier is needed.
  claim   blockIdx(out[4][0]) = 1, 0; value(out[4][1]) = 14; threadIdx(out[4][1]) = 1, 0; barriers = 1

step    Do not swap the blocks
  set     width = 8, height = 8
  edit    `col = blockIdx.y` to `col = blockIdx.x`
  edit    `row = blockIdx.x` to `row = blockIdx.y`
  show    no threads
  say     Each tile is mirrored, but stays where it was. The two on the
          diagonal are right, and the other 32 elements are wrong.
  say     A test with a single block would never show this.
  claim   elements(wrong-value, out) = 32; value(out[0][1]) = 8; value(out[4][5]) = 44

step    Both sides coalesced
  set     width = 32, height = 32
  input   in = ramp
  block   32, 32
  colour  warp
  show    no threads
  say     With a tile of 32 × 32, a warp writes a row of `out`, not a column.
          Its store takes 4 sectors instead of 32, and its load still takes 4.
  claim   sectors(in, load) = 4; sectors(out, store) = 4; warp(out[1][0]) = 1; warp(out[1][31]) = 1
  versus  transpose
  set     width = 32, height = 32
  input   in = ramp
  block   32, 32
  claim   sectors(out, store) = 32

step    Bank conflicts
  set     width = 32, height = 32, PAD = 0
  input   in = ramp
  block   32, 32
  show    no threads
  inspect memory
  say     Shared memory has 32 banks, and its words are dealt out to them in
          turn. A bank serves one word at a time.
  say     With 32 words in a row, a whole column lies in one bank. A warp that
          reads a column needs 32 passes.
  claim   ways(tile, load) = 32; ways(tile, store) = 1; faults = 0

step    One spare column
  set     width = 32, height = 32, PAD = 1
  input   in = ramp
  block   32, 32
  show    no threads
  inspect memory
  say     With 33 words in a row, each row starts one bank further on. A column
          now lies in 32 different banks, and takes 1 pass instead of 32.
  say     The spare column is never used. It only shifts the rest.
  claim   ways(tile, load) = 1; size(tile) = 32 * 33; faults = 0
  versus
  set     PAD = 0
  claim   ways(tile, load) = 32

mend kernel Too much padding
  set     width = 32, height = 32
  input   in = ramp
  block   32, 32
  edit    `TILE + PAD]` to `TILE + 8]`
  also    width = 40, height = 33
  show    no threads
  inspect memory
  say     Someone thought that more padding must be better, and got an 8-way
          conflict. Get rid of it.
  claim   ways(tile, load) = 8
  goal    ways(tile, load) = 1; ways(tile, store) = 1 "The values are right, but a warp still needs several passes through the tile."
  goal    sectors(in, load) <= 4; sectors(out, store) <= 5 "Keep both the load and the store along rows."
  hint    With 40 words in a row, rows 0 and 4 start in the same bank. Which
          row lengths reach all 32 banks before they repeat?
  solution  Any odd row length works, as it shares no factor with 32.
            `TILE + 1` wastes least.
  edit    `TILE + 8]` to `TILE + 1]`
*/
