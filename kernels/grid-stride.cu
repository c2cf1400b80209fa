/* gridlens
  title   Grid-stride loops
  about   A loop in the kernel lets any grid cover any size.
  param   n = 60 in 1..4096  "Elements"
  output  out[n]
  block   8
  grid    2
  expect  out[i] = i
*/
__global__ void count(int* out, int n) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  int stride = gridDim.x * blockDim.x;

  for (int i = id; i < n; i += stride)
    out[i] = i;
}

/* lesson
chapter Sizes and shapes
select  out[19]
say     Only 16 threads fill these 60 elements. Each does one, then jumps
        ahead by the size of the whole grid. That is why the colours repeat.
say     Thread 3 of block 0 writes elements 3, 19, 35 and 51. The loop's
        condition is also the guard.
claim   threads = 16; written(out) = 60; faults = 0
claim   threadIdx(out[3]) = 3; threadIdx(out[19]) = 3; threadIdx(out[35]) = 3; threadIdx(out[51]) = 3
claim   blockIdx(out[3]) = 0; blockIdx(out[19]) = 0; blockIdx(out[35]) = 0; blockIdx(out[51]) = 0

step    Watch a block stride
  play    block
  say     Block 0 takes 4 rounds. In each, its threads write 8 elements side
          by side, and leave the next 8 to block 1.
  claim   turns(out) = 4; count(global stores) = 32; blockIdx(out[8]) = 1

step    Any grid will do
  grid    1
  block   1
  say     Even `<<<1, 1>>>` is right: one thread does all 60 elements, as a
          CPU would. That is handy for debugging.
  say     With this loop, the launch decides only the speed.
  claim   threads = 1; written(out) = 60; faults = 0

predict Whose turn is it?
  grid    3
  block   4
  select  out[43]
  say     The launch is `<<<3, 4>>>`. Which thread writes `out[43]`?
  hint    The stride is 12. Step back from 43 by 12 at a time to find that
          thread's `id`.
  solution  `43 = 3*12 + 7` and `7 = 1*4 + 3`, so it is thread 3 of block 1.
  claim   threads = 12; blockIdx(out[43]) = 1; threadIdx(out[43]) = 3

mend kernel Too short a stride
  edit    `gridDim.x * blockDim.x;` to `blockDim.x;`
  colour  writes
  also    n = 100
  say     The values are right, but most elements are written twice. Make it
          once each.
  claim   elements(race, out) = 52; writers(out[8]) = 2; findings(wrong-value) = 0
  goal    idle = 0 "It is right, but let every thread do its share."
  hint    A thread must jump over the elements of all blocks, not just those
          of its own.
  solution  The stride is the number of threads in the grid:
            `gridDim.x * blockDim.x`.
  edit    `stride = blockDim.x` to `stride = gridDim.x * blockDim.x`
*/
