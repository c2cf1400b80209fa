/* gridlens
  title   Matrix product
  about   Each thread computes one element of C from a row of A and a
          column of B. Its neighbours fetch the same row or column from
          global memory all over again.
  param   m = 12 in 1..2048  "Rows of A and C"
  param   n = 12 in 1..2048  "Columns of B and C"
  param   k = 8 in 1..2048   "Columns of A, rows of B"
  input   A[m][k] = random 0..4
  input   B[k][n] = random 0..4
  output  C[m][n]
  layout  A left of C, B above C
  block   4, 4
  require block.z * grid.z == 1
          "The kernel never looks at z, so each layer repeats the first."
  expect  C[row][col] = sum(i, k, A[row][i] * B[i][col])
*/
__global__ void matmul(
    const float* A, const float* B, float* C,
    int m, int n, int k) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;

  if (row < m && col < n) {
    float sum = 0;
    for (int i = 0; i < k; ++i)
      sum += A[row * k + i] * B[i * n + col];
    C[row * n + col] = sum;
  }
}

/* lesson
chapter Matrix products
select  C[5][6]
focus   1, 1
say     Each thread computes one element of `C`. It walks along a row of `A`
        and down a column of `B`, multiplies the 8 pairs and adds them up.
say     The sum is the thread's own variable, so there is no race. Click any
        cell of `C` to see what it is made of.
claim   count(global loads) = 16 * 8 * 2; writers(C[5][6]) = 1; faults = 0

step    Watch one block
  focus   1, 1
  play    block
  say     The 16 threads of a block need only 4 rows of `A` and 4 columns of
          `B`, which are 64 values.
  say     But each thread fetches its own, so the block makes 256 loads from
          global memory.
  claim   block = 4, 4; count(global loads) = 256; count(global loads) = 4 * (2 * 4 * k)

step    Count the reads
  colour  reads
  say     Over the whole grid, each element of `A` and `B` is read 12 times:
          once for every column or row of `C`.
  say     Global memory is large but slow. The next lesson saves most of these
          trips.
  claim   reads(A[3][3]) = 12; reads(B[3][3]) = 12; reads(A) = 12 * 96; reads(B) = 12 * 96

predict Who computes this element?
  block   4, 3
  select  C[7][2]
  say     Blocks are now 4 × 3 threads. Which thread writes `C[7][2]`?
  hint    In `C[7][2]` the row comes first, and the row comes from y.
  solution  The column is `2 = 0*4 + 2` and the row is `7 = 2*3 + 1`, so it is
            thread (2, 1) of block (0, 2).
  claim   blockIdx(C[7][2]) = 0, 2; threadIdx(C[7][2]) = 2, 1

mend kernel Right only for squares
  edit    `B[i * n + col]` to `B[i * k + col]`
  also    m = 5, n = 7, k = 10
  say     This kernel passed every test with square matrices. With these it is
          wrong. Mend it.
  claim   findings(wrong-value) = 1
  hint    To go down one row, skip as many elements as that matrix has
          columns. `A` has `k` columns; `B` and `C` have `n`.
  solution  A row of `B` has `n` elements, so it is `B[i * n + col]`.
  edit    `B[i * k + col]` to `B[i * n + col]`
*/
