/* gridlens
  title   Many threads, one sum
  about   A plain += from many threads loses terms; atomicAdd does not.
  param   rows = 4 in 1..256  "Terms in each sum"
  param   cols = 8 in 1..256  "Sums"
  input   in[rows][cols] = random 1..9
  output  total[cols] = 0
  layout  in above total
  block   8, 4
  fit     in
  expect  total[j] = sum(i, rows, in[i][j])
*/
// Adds up each column. total starts as zeros.
__global__ void columnSums(
    const int* in, int* total,
    int rows, int cols) {
  int j = blockIdx.x * blockDim.x + threadIdx.x;
  int i = blockIdx.y * blockDim.y + threadIdx.y;

  if (i < rows && j < cols)
    atomicAdd(&total[j], in[i * cols + j]);
}

/* lesson
chapter Memory that threads share
select  total[2]
say     Each thread adds one element to the total of its column, so 4 threads
        meet at every total.
say     `atomicAdd` reads, adds and writes as one step that no other thread
        can come between. Why not simply `+=`?
claim   writers(total[2]) = 4; faults = 0

step    Write += instead
  edit    `atomicAdd(&total[j], in[i * cols + j]);` to `total[j] += in[i * cols + j];`
  input   in = 1
  say     Every term is now 1, so each total should be 4. When the threads
          run in step, it is 1.
  say     `+=` is three steps: read, add, write. All 4 threads read 0, each
          adds its own term, and each writes over the others. One term
          survives. This is a race.
  claim   expected(total[2]) = 4; elements(race, total) = 8
  claim   on cpu: value(total[2]) = 1

step    Watch the terms get lost
  edit    `if (i < rows && j < cols) atomicAdd(&total[j], in[i * cols + j]);` to `if (i >= rows || j >= cols) return;\nint old = total[j];\nint sum = old + in[i * cols + j];\ntotal[j] = sum;`
  input   in = 1
  play    block
  say     Here are the three steps on lines of their own, in another order
          that a GPU may choose. Some threads come later, and the totals
          reach 2.
  say     How many terms survive is luck, and can change from run to run.
  claim   played(total[2]) = 2; misplayed(total) = 8

step    Atomics at scale
  set     rows = 64
  show    only total
  input   in = 1
  say     Now 64 threads from 16 blocks meet at each total, and `atomicAdd`
          still counts all 64.
  say     They must take turns, though, and in no fixed order. With floats,
          the last digits can therefore vary.
  claim   grid = 1, 16; writers(total[2]) = 64; value(total[2]) = 64; faults = 0

step    Start from zero
  input   total = uninitialised
  say     An atomic adds to whatever is there, and `cudaMalloc` does not clear
          memory. Without a `cudaMemset` first, all 8 totals start from
          rubbish.
  claim   elements(uninitialized-read, total) = 8

mend kernel A barrier is no cure
  edit    `if (i < rows && j < cols) atomicAdd(&total[j], in[i * cols + j]);` to `bool inside = i < rows && j < cols;\nint old = inside ? total[j] : 0;\n__syncthreads();\nif (inside) total[j] = old + in[i * cols + j];`
  also    rows = 11, cols = 13
  say     Someone tried to stop the race by making the threads wait for each
          other. Terms are still lost. Make every total right, for any size.
  claim   elements(race, total) = 8; misplayed(total) = 8
  hint    Waiting only makes sure that all threads read the same old value.
          The read and the write must be one step.
  solution  Use `atomicAdd`. Or let one thread loop over each column, so that
            nothing is shared.
  edit    `int old = inside ? total[j] : 0; __syncthreads();` to ``
  edit    `total[j] = old + in[i * cols + j];` to `atomicAdd(&total[j], in[i * cols + j]);`
*/
