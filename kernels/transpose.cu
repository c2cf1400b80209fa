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
__global__ void transpose(
    const float* in, float* out,
    int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;

  if (x < width && y < height)
    out[x * height + y] = in[y * width + x];
}

/* lesson
chapter Transpose
select  out[11][2]
focus   1, 0
show    no threads
say     Each thread copies one element to its mirrored place: row 2, column 11
        of `in` goes to row 11, column 2 of `out`.
say     The result is right, but the kernel is slower than it need be. The
        reason is which addresses neighbouring threads use at the same moment.
claim   value(out[11][2]) = 2 * 16 + 11; faults = 0

step    A warp's footprint
  set     width = 32, height = 32
  input   in = ramp
  block   32, 8
  colour  warp
  show    no threads
  say     Threads run in warps of 32, and a warp goes to memory together. Here
          each warp reads one row of `in`.
  say     It writes one column of `out`, where each element lies a whole row
          from the next.
  claim   warp(out[0][1]) = 1; warp(out[31][1]) = 1; warp(out[0][2]) = 2

step    Count the sectors
  set     width = 32, height = 32
  input   in = ramp
  block   32, 8
  colour  warp
  show    no threads
  inspect memory
  say     Global memory moves in sectors of 32 bytes. A warp's 32 floats side
          by side take 4 sectors: the load is coalesced.
  say     Its store takes 32 sectors, and uses an eighth of each.
  claim   sectors(in, load) = 4; sectors(out, store) = 32

step    Swap the roles
  set     width = 32, height = 32
  input   in = ramp
  block   32, 8
  edit    `int x = blockIdx.x` to `int y = blockIdx.x`
  edit    `int y = blockIdx.y` to `int x = blockIdx.y`
  colour  warp
  show    no threads
  inspect memory
  say     Let neighbours write along a row instead. The store drops to 4
          sectors, but now the load takes 32.
  say     One side always goes down a column. The next lesson moves that side
          into shared memory.
  claim   sectors(in, load) = 32; sectors(out, store) = 4; faults = 0

predict Who writes this cell?
  select  out[13][6]
  show    no threads
  say     Blocks are 8 × 4 threads, laid over `in`. Which thread writes
          `out[13][6]`?
  hint    First find the element of `in` that belongs there.
  solution  It comes from row 6, column 13 of `in`. `13 = 1*8 + 5` and
            `6 = 1*4 + 2`, so it is thread (5, 2) of block (1, 1).
  claim   blockIdx(out[13][6]) = 1, 1; threadIdx(out[13][6]) = 5, 2
*/
