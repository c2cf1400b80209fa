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
__global__ void matmul(const float* A, const float* B,
                       float* C, int m, int n, int k) {
  int col = blockIdx.x * blockDim.x + threadIdx.x;
  int row = blockIdx.y * blockDim.y + threadIdx.y;

  if (row < m && col < n) {
    float sum = 0;
    for (int i = 0; i < k; ++i)
      sum += A[row * k + i] * B[i * n + col];
    C[row * n + col] = sum;
  }
}
