/* gridlens
  title   From a loop to a grid
  about   Each thread does one round of the loop that a CPU would run.
  param   n = 12 in 1..4096  "Elements"
  input   a[n] = ramp
  input   b[n] = random 1..9
  output  c[n]
  layout  a above b, b above c
  block   4
  expect  c[i] = a[i] + b[i]
*/
// On a CPU:
//   for (int i = 0; i < n; ++i)
//     c[i] = a[i] + b[i];
__global__ void vectorAdd(
    const int* a, const int* b, int* c, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) c[i] = a[i] + b[i];
}

/* lesson
chapter Threads and indices
select  c[9]
focus   2
say     To add two vectors, a CPU loops over `i`. A kernel has no such loop:
        there is a thread for each `i`.
say     `<<<3, 4>>>` starts 3 blocks of 4 threads. Thread 1 of block 2 works
        out `i = 2*4 + 1 = 9`, and adds just that pair.
claim   grid = 3; block = 4; blockIdx(c[9]) = 2; threadIdx(c[9]) = 1; faults = 0

step    Another block size
  block   6
  select  c[9]
  focus   1
  say     `blockDim.x` is the size of a block. With 2 blocks of 6, element
          9 falls to thread 3 of block 1. The sums are the same.
  say     Our blocks are tiny so that you can see them. Real ones have
          hundreds of threads.
  claim   grid = 2; blockIdx(c[9]) = 1; threadIdx(c[9]) = 3; faults = 0

step    Forget the block
  edit    `blockIdx.x * blockDim.x + threadIdx.x` to `threadIdx.x`
  show    only c
  say     `threadIdx.x` alone starts at 0 in every block. All 3 blocks write
          the first 4 elements, and nobody writes the other 8.
  claim   written(c) = 4; writers(c[0]) = 3; elements(unwritten, c) = 8

step    Why not one big block?
  set     n = 2000
  block   2000
  show    only c
  say     A block can have at most 1024 threads. This launch of 2000 does not
          run at all, and a program learns that only by asking
          `cudaGetLastError()`.
  say     More work needs more blocks.
  claim   findings(invalid-launch) = 1; written(c) = 0

predict Who adds this pair?
  set     n = 20
  block   5
  select  c[13]
  say     The launch is `<<<4, 5>>>`. Which thread writes `c[13]`?
  claim   grid = 4
  hint    How many whole blocks of 5 fit before element 13, and how many
          elements are left over?
  solution  `13 = 2*5 + 3`, so it is thread 3 of block 2.
  claim   blockIdx(c[13]) = 2; threadIdx(c[13]) = 3

mend kernel Mend the index
  edit    `blockDim.x` to `gridDim.x`
  show    only c
  also    n = 100
  say     Some elements get several writers and others none. One word in the
          kernel is wrong. Click the source and mend it.
  claim   writers(c[3]) > 1; elements(unwritten, c) > 0
  hint    How many elements must a thread skip for each block before its own?
  solution  `gridDim.x` is the number of blocks. A thread must skip the size
            of a block, which is `blockDim.x`.
  edit    `gridDim.x` to `blockDim.x`
*/
