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
#define TILE 16
#endif

__global__ void matmulTiled(const float* A,
                            const float* B, float* C,
                            int m, int n, int k) {
  __shared__ float As[TILE][TILE];
  __shared__ float Bs[TILE][TILE];

  int tx = threadIdx.x, ty = threadIdx.y;
  int col = blockIdx.x * TILE + tx;
  int row = blockIdx.y * TILE + ty;

  float sum = 0;
  for (int t = 0; t < k; t += TILE) {
    // Past the edge of a matrix, a tile holds zeros.
    bool inA = row < m && t + tx < k;
    bool inB = t + ty < k && col < n;
    As[ty][tx] = inA ? A[row * k + t + tx] : 0;
    Bs[ty][tx] = inB ? B[(t + ty) * n + col] : 0;
    __syncthreads();  // Now the tiles are complete.

    for (int i = 0; i < TILE; ++i)
      sum += As[ty][i] * Bs[i][tx];
    __syncthreads();  // Now they may be overwritten.
  }

  if (row < m && col < n)
    C[row * n + col] = sum;
}
