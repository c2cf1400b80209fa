/* gridlens
  title   Tiled matrix product
  about   The threads of a block load a tile of A and a tile of B into
          shared memory, one element each. Then all of them use both
          tiles, so one load from global memory serves TILE threads.
  param   m = 8 in 1..2048  "Rows of A and C"
  param   n = 8 in 1..2048  "Columns of B and C"
  param   k = 8 in 1..2048  "Columns of A, rows of B"
  define  TILE = block.x in 1..32  "The side of a tile"
  input   A[m][k] = random 0..4
  input   B[k][n] = random 0..4
  output  C[m][n]
  layout  A left of C, B above C
  block   4, 4
  require block.x == block.y && block.x == TILE
          "Each thread loads one element of a tile of {TILE} × {TILE}, but
          the block is {block.x} × {block.y}."
  require block.z * grid.z == 1
          "The kernel never looks at z, so each layer repeats the first."
  expect  C[row][col] = sum(i, k, A[row][i] * B[i][col])
*/
#ifndef TILE
#define TILE 4
#endif

__global__ void matmulTiled(
    const float* A, const float* B, float* C,
    int m, int n, int k) {
  __shared__ float As[TILE][TILE];
  __shared__ float Bs[TILE][TILE];

  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  float sum = 0;
  for (int t = 0; t < k; t += TILE) {
    // Past a matrix's edge, a tile holds zeros.
    bool inA = row < m && t + tx < k;
    bool inB = t + ty < k && col < n;
    As[ty][tx] = inA ? A[row * k + t + tx] : 0;
    Bs[ty][tx] = inB ? B[(t + ty) * n + col] : 0;
    __syncthreads();  // Now the tiles are full.

    for (int i = 0; i < TILE; ++i)
      sum += As[ty][i] * Bs[i][tx];
    __syncthreads();  // Now they may be refilled.
  }

  if (row < m && col < n)
    C[row * n + col] = sum;
}

/* lesson
chapter Matrix products
say     Shared memory is a small, fast scratchpad that belongs to one block.
say     Each thread copies one element of `A` and one of `B` into it. Then all
        16 use both tiles, and the block moves on to the next pair.
        `__syncthreads()` is a barrier: no thread goes on until the whole
        block has arrived.
claim   block = 4, 4; faults = 0

step    Watch the tiles
  focus   1, 1
  play    block
  show    no threads
  say     Load, wait, multiply, wait. It takes 2 rounds to cross `A` and `B`.
  say     Each value comes from global memory once, and is then used by 4
          threads.
  claim   barriers = 4; count(global loads) = 64; count(shared loads) = 4 * 64

step    Count what it saves
  set     m = 16, n = 16, k = 16
  block   8, 8
  colour  reads
  say     With tiles of 8 × 8, each element of `A` and `B` is read twice
          instead of 16 times. A block makes 256 global loads instead of 2048.
  say     The saving is the side of the tile.
  claim   reads(A[3][3]) = 2; reads(B[3][3]) = 2; count(global loads) = 256; faults = 0
  versus  matmul
  set     m = 16, n = 16, k = 16
  block   8, 8
  claim   reads(A[3][3]) = 16; reads(B[3][3]) = 16; count(global loads) = 2048

step    Without the first barrier
  set     k = 16
  block   8, 8
  input   A = 1
  input   B = 1
  skip    barrier 1
  pause   end
  colour  warp
  show    only C, no threads, no legend
  say     `A` and `B` are all ones, so all of `C` should be 16. The 64 threads
          run as 2 warps, or groups of 32, and one warp can get ahead.
  say     On the right the blue one multiplies before the other has loaded
          its half of `Bs`, and gets 12. The first barrier means: do not read
          until the tile is full.
  claim   warps = 2; expected(C[0][0]) = 16; elements(race, Bs) = 64; misplayed(C) >= 32; played(C[0][0]) = 12
  versus
  skip    nothing
  claim   misplayed(C) = 0; faults = 0

step    Without the second barrier
  set     k = 16
  block   8, 8
  input   A = 1
  skip    barrier 2
  pause   end
  colour  warp
  show    only C, no threads, no legend
  say     `A` is all ones, so all rows of `C` should be alike. On the right,
          the blue warp loads the next tile while the orange one still needs
          this one. The second barrier means: do not overwrite until all have
          read.
  say     Another order may be lucky and come out right. The race is there
          all the same.
  claim   warps = 2; elements(race, Bs) = 64; misplayed(C) >= 24
  versus
  skip    nothing
  claim   misplayed(C) = 0; faults = 0

step    Ragged edges
  set     m = 7, n = 7, k = 6
  focus   1, 1
  play    block
  show    no threads
  say     Where a tile hangs over the edge, it is filled with zeros, which add
          nothing.
  say     A thread outside `C` must not return early: its neighbours need the
          elements that it loads.
  claim   faults = 0; count(shared stores) = 64; count(global loads) < 64

mend kernel An early return
  set     m = 7, n = 7, k = 8
  edit    `float sum = 0;` to `if (row >= m || col >= n) return;\nfloat sum = 0;`
  also    m = 10, n = 5, k = 7
  say     Someone added the usual guard, and now the blocks at the edge use
          tiles that are not full. Mend the kernel, and keep the tiles.
  claim   findings(uninitialized-read) > 0
  goal    count(global loads) <= 64 "It is right, but a block should fetch each value only once."
  hint    A thread has two jobs: its element of `C`, and its element of each
          tile. Which of them do the threads outside `C` still have?
  solution  Take the early return out. Every thread must help to load; only
            the loads and the last store need guards.
  edit    `if (row >= m || col >= n) return;` to ``
*/
