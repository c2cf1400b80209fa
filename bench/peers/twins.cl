// The lessons in OpenCL, for square sizes and 16 × 16 groups. All take the same arguments.
#define TILE 16
#define TWIN(name) kernel void name(global const float* a, global const float* b, global float* c, int n)

TWIN(index_fill) {
  int x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < n) ((global int*)c)[y * n + x] = y * n + x;
}

TWIN(matmul) {
  int col = get_global_id(0), row = get_global_id(1);
  if (row >= n || col >= n) return;
  float sum = 0;
  for (int i = 0; i < n; ++i) sum += a[row * n + i] * b[i * n + col];
  c[row * n + col] = sum;
}

TWIN(matmul_tiled) {
  local float as[TILE][TILE], bs[TILE][TILE];
  int tx = get_local_id(0), ty = get_local_id(1), col = get_global_id(0), row = get_global_id(1);
  float sum = 0;
  for (int t = 0; t < n; t += TILE) {
    as[ty][tx] = row < n && t + tx < n ? a[row * n + t + tx] : 0;
    bs[ty][tx] = t + ty < n && col < n ? b[(t + ty) * n + col] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE; ++i) sum += as[ty][i] * bs[i][tx];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (row < n && col < n) c[row * n + col] = sum;
}

TWIN(transpose_tiled) {
  local float tile[TILE][TILE + 1];
  int tx = get_local_id(0), ty = get_local_id(1), x = get_global_id(0), y = get_global_id(1);
  if (x < n && y < n) tile[ty][tx] = a[y * n + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  int col = get_group_id(1) * TILE + tx, row = get_group_id(0) * TILE + ty;
  if (col < n && row < n) c[row * n + col] = tile[tx][ty];
}
