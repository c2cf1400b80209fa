#include "cpu/engine.hpp"
#include "replay/replays.hpp"

namespace gridlens::test {
namespace {

using testing::Contains;
using testing::ElementsAre;

// The square of a matrix that starts at this row and column, with zeros past its edges.
void expectTile(const SharedArray& tile, uint32_t side, const std::vector<float>& matrix, uint32_t columns,
                uint32_t top, uint32_t left) {
  for (uint32_t cell = 0; cell < side * side; ++cell) {
    const uint32_t row = top + cell / side, column = left + cell % side;
    const bool inside = column < columns && row < matrix.size() / columns;
    ASSERT_EQ(numberIn<float>(tile.bytes, cell), inside ? matrix[row * columns + column] : 0);
    ASSERT_EQ(tile.cells[cell].writer, cell);
    ASSERT_EQ(tile.cells[cell].making, inside ? Making::Copy : Making::Constant);
    ASSERT_EQ(tile.cells[cell].origin.element, inside ? row * columns + column : 0);
  }
}

TEST(Tiles, ProductHoldsTheRightTilesAtEveryBarrier) {
  for (const auto [tile, m, n, k] : {std::array{4, 10, 7, 9}, {7, 8, 15, 16}, {16, 17, 20, 33}}) {
    const Launch launch = lessonLaunch("matmul-tiled", product(tile, m, n, k));
    const auto a = contentsAs<float>(launch, "A"), b = contentsAs<float>(launch, "B");
    for (uint32_t block = 0; block < launch.grid.count(); ++block) {
      const auto replay = replayOf(launch, block);
      const Dim3 place = launch.grid.placeOf(block);
      ASSERT_EQ(replay->timeline.phases.size(), (k + tile - 1) / tile * 2 + 1);
      for (size_t phase = 0; phase + 1 < replay->timeline.phases.size(); ++phase) {
        const ReplayState state = replay->stateAt(replay->timeline.phases[phase].steps.end);
        expectTile(sharedCalled(*replay, state, "As"), tile, a, k, place.y * tile, phase / 2 * tile);
        expectTile(sharedCalled(*replay, state, "Bs"), tile, b, n, phase / 2 * tile, place.x * tile);
      }
    }
  }
}

TEST(Tiles, TransposeHoldsItsTileAndLeavesTheRestUnwritten) {
  const Launch launch = lessonLaunch("transpose-tiled", transposition(8, 19, 11));
  const auto in = contentsAs<float>(launch, "in");
  for (uint32_t block = 0; block < launch.grid.count(); ++block) {
    const auto replay = replayOf(launch, block);
    EXPECT_EQ(replay->arrays[replay->shared[0]].shape, (Shape{{9, 8, 1}, 2, 1}));
    const SharedArray tile = replay->stateAt(replay->timeline.phases[0].steps.end).shared[0];
    for (uint32_t cell = 0; cell < 72; ++cell) {
      const uint32_t x = block % 3 * 8 + cell % 9, y = block / 3 * 8 + cell / 9;
      const bool inside = cell % 9 < 8 && x < 19 && y < 11;
      ASSERT_EQ(tile.cells[cell].freshness, inside ? Freshness::Fresh : Freshness::NeverWritten);
      ASSERT_EQ(numberIn<float>(tile.bytes, cell), inside ? in[y * 19 + x] : 0);
    }
  }
}

TEST(Tiles, RowsGoInAndColumnsComeOut) {
  const auto replay = replayOf(lessonLaunch("transpose-tiled", transposition(8, 8, 8)));
  const ReplayEvents events = replay->eventsOf(replay->timeline.phases[1].steps);
  ASSERT_EQ(events.flights.size(), 64);
  for (const Flight& flight : events.flights) {
    const ReplayAccess& store = events.accesses[flight.store];
    EXPECT_EQ(store.making, Making::Copy);
    EXPECT_EQ(store.element, store.thread);
    EXPECT_EQ(flight.from, (ReplayCell{replay->shared[0], store.thread % 8U * 9 + store.thread / 8}));
  }
}

TEST(Tiles, TheStoryIsTheSameHoweverTheParametersAreLaidOut) {
  const auto story = [](const char* first, const char* later) {
    const std::string text = fmt::format(
        "__device__ int add({0}int a,{1}int b) {{\n  int c = a + b;\n  return c;\n}}\n"
        "__global__ void k({0}int* out,{1}int n) {{\n  int i = threadIdx.x;\n  out[i] = add(i, n);\n}}",
        first, later);
    return storyOf(*replayOf(launchOf(text)), Grain::Line);
  };
  const auto onOneLine = story("", " ");
  EXPECT_EQ(onOneLine.front(), "Each thread starts with its own copy of the arguments.");
  EXPECT_EQ(story("", "\n").at(1), onOneLine.at(1));
  EXPECT_EQ(story("\n", "\n").size(), onOneLine.size());
  EXPECT_THAT(story("\n", "\n"), testing::IsSupersetOf({onOneLine.front().c_str(), "Each thread works out a and b."}));
}

TEST(Tiles, AVariableIsOnlySaidToBeWrittenIfItIs) {
  const auto ending = [](const std::string& stored) {
    const std::string start = "__global__ void k(const float* in, float* out, int n) {\n  float sum = in[0] + 2;\n";
    return storyOf(*replayOf(launchOf(start + "  out[threadIdx.x] = " + stored + ";\n}")), Grain::Line).back();
  };
  EXPECT_EQ(ending("sum"), "Each thread writes its sum to out.");
  EXPECT_EQ(ending("sum / n"), "Each thread works out one element of out from its sum.");
}

TEST(Tiles, TheLastTileIsStaleUntilItIsOverwritten) {
  const auto replay = replayOf(lessonLaunch("matmul-tiled", product(4, 6, 6, 6)));
  EXPECT_THAT(labelsOf(*replay), ElementsAre("load", "multiply", "load", "multiply", "store"));
  const ReplayState state =
      replay->stateAt(replay->timeline.after(replay->timeline.phases[2].steps.begin, Grain::Action));
  EXPECT_EQ(sharedCalled(*replay, state, "As").cells[1].freshness, Freshness::Fresh);
  EXPECT_EQ(sharedCalled(*replay, state, "As").cells[2].freshness, Freshness::Constant);
  EXPECT_EQ(sharedCalled(*replay, state, "Bs").cells[1].freshness, Freshness::Stale);
  EXPECT_EQ(state.counts, (AccessCounts{.globalLoads = 40, .sharedLoads = 128, .sharedStores = 48}));
  EXPECT_EQ(replay->readBefore(0, state.position).size(), 24);
  EXPECT_THAT(
      storyOf(*replay, Grain::Line),
      testing::IsSupersetOf(
          {"Each thread starts with its own copy of the arguments.",
           "Each thread copies one element of B into Bs. Nobody else may read it before the barrier on line 43.",
           "Each thread reads one element of As and one element of Bs to work out sum.",
           "Each thread writes its sum to C."}));
}

TEST(Tiles, PartialSumsGrowOnTheirOutputCells) {
  const Launch launch = lessonLaunch("matmul-tiled", product(4, 8, 8, 8));
  const auto a = contentsAs<float>(launch, "A"), b = contentsAs<float>(launch, "B");
  const auto replay = replayOf(launch, 3);
  const auto partial = partialResults(*replay, replay->stateAt(replay->timeline.phases[1].steps.end));
  ASSERT_EQ(partial.size(), 16);
  for (const PartialResult& result : partial) {
    const uint32_t row = 4 + result.thread / 4, column = 4 + result.thread % 4;
    float sum = 0;
    for (int i = 0; i < 4; ++i) sum += a[row * 8 + i] * b[i * 8 + column];
    EXPECT_EQ(result.cell, (ReplayCell{2, row * 8 + column}));
    EXPECT_EQ(result.bits, std::bit_cast<uint32_t>(sum));
  }
}

TEST(Tiles, TilingDividesTheGlobalLoads) {
  const auto loadsOf = [](const std::string& lesson) {
    const auto replay = replayOf(lessonLaunch(lesson, product(8, 32, 32, 32)));
    return replay->stateAt(replay->timeline.end()).counts.globalLoads;
  };
  EXPECT_EQ(loadsOf("matmul"), 64 * 32 * 2);
  EXPECT_EQ(loadsOf("matmul-tiled"), 64 * 32 * 2 / 8);
}

TEST(Timeline, SteppingBackRestoresEachState) {
  const auto replay = replayOf(lessonLaunch("matmul-tiled", product(7, 9, 9, 9)), 1);
  for (const Grain grain : {Grain::Phase, Grain::Action, Grain::Line, Grain::Warp}) {
    std::vector<ReplayState> states{replay->stateAt(0)};
    while (states.back().position < replay->timeline.end())
      states.push_back(replay->stateAt(replay->timeline.after(states.back().position, grain)));
    for (uint32_t position = replay->timeline.end(); !states.empty(); states.pop_back()) {
      ASSERT_TRUE(replay->stateAt(position) == states.back());
      position = replay->timeline.before(position, grain);
    }
  }
}

// One run through passes the checkpoints by; short ones start from them.
TEST(Timeline, CheckpointsGiveWhatOneRunGives) {
  const auto replay = replayOf(launchOf(R"(/* gridlens
    output out[64] = 1
    block  64
  */
  __global__ void churn(unsigned* out) {
    __shared__ unsigned s[64];
    for (int i = 0; i < 300; ++i) {
      s[threadIdx.x] = out[threadIdx.x] * 3 + i + threadIdx.x;
      __syncthreads();
      out[threadIdx.x] += s[63 - threadIdx.x];
      __syncthreads();
    }
  })"));
  ASSERT_GT(replay->timeline.end(), 2500);
  std::vector<ReplayAccess> whole;
  replay->forEachRequest({0, replay->timeline.end()},
                         [&](auto lanes) { whole.insert(whole.end(), lanes.begin(), lanes.end()); });
  const auto tail = replay->eventsOf({2400, replay->timeline.end()}).accesses;
  EXPECT_TRUE(std::equal(tail.rbegin(), tail.rend(), whole.rbegin()));
  const Trace trace = cpu::makeEngine()->run(*replay->launch, {});
  EXPECT_EQ(tail.back().value, trace.arrays[0].values->at<uint32_t>(63));
  EXPECT_EQ(resultOf<uint32_t>(*replay, "out", 5), trace.arrays[0].values->at<uint32_t>(5));
  EXPECT_EQ(numberIn<uint32_t>(replay->globalValue({0, 5}, 0)), 1);
}

TEST(Timeline, WarpsWaitAtTheBarrier) {
  const auto replay = replayOf(lessonLaunch("transpose-tiled", transposition(16, 16, 16)));
  const uint32_t opens = replay->timeline.phases[0].steps.end;
  const auto waiting = [&](uint32_t position) {
    return std::ranges::count(replay->stateAt(position).warps, ~0U, &WarpState::waiting);
  };
  for (uint32_t arrived = 0; arrived < 8; ++arrived) EXPECT_EQ(waiting(opens - 8 + arrived), arrived);
  EXPECT_EQ(waiting(opens), 0);
  EXPECT_THAT(storyOf(*replay, Grain::Warp), Contains("Warp 3 waits at the barrier on line 40 for the others."));
}

TEST(Strangers, StencilWithAHalo) {
  const auto replay = replayOf(launchOf(kStencil), 1);
  EXPECT_THAT(labelsOf(*replay), ElementsAre("load", "add, store"));
  EXPECT_EQ(replay->arrays[replay->shared[0]].shape.rank, 1);
  const SharedArray s = replay->stateAt(replay->timeline.phases[0].steps.end).shared[0];
  EXPECT_EQ(s.cells[0].origin, (ReplayCell{0, 63}));
  EXPECT_EQ(s.cells[65].freshness, Freshness::Constant);
  const ReplayEvents events = replay->eventsOf(replay->timeline.phases[1].steps);
  ASSERT_EQ(events.flights.size(), 36 * 3);
  for (uint32_t i = 0; i < 3; ++i) EXPECT_EQ(events.flights[i].from, (ReplayCell{s.array, i}));
  EXPECT_EQ(events.accesses[events.flights[0].store].making, Making::Computed);
  EXPECT_THAT(
      storyOf(*replay, Grain::Line),
      Contains(testing::StartsWith(
          "36 of the 64 threads each copy one element of in into s. The other 28 each fill one cell of s with 0.")));
}

TEST(Strangers, TreeReduction) {
  const auto replay = replayOf(launchOf(kReduction), 1);
  EXPECT_THAT(labelsOf(*replay), ElementsAre("load", "add", "add", "add", "add", "add", "add", "store"));
  const ReplayEvents events = replay->eventsOf(replay->timeline.phases[3].steps);
  ASSERT_EQ(events.flights.size(), 16);
  for (const Flight& flight : events.flights) EXPECT_EQ(flight.from.element % 8, events.accesses[flight.store].element);
  EXPECT_EQ(resultOf<int>(*replay, "out", 1), (64 + 127) * 32);
  EXPECT_EQ(storyOf(*replay, Grain::Line).back(), "Thread 0 copies one element of s into out.");
}

TEST(Strangers, FlatTilesGetRowsAndCopiesSurviveVariables) {
  const auto replay = replayOf(launchOf(R"(/* gridlens
    input  in[20][20] = ramp
    output out[20][20]
    block  8, 8
  */
  __global__ void flat(const float* in, float* out) {
    __shared__ float padded[8 * 9], halo[100], made[64];
    int tx = threadIdx.x, ty = threadIdx.y;
    float held[2];
    for (int i = 0; i < 2; ++i) held[i] = in[ty * 20 + tx + i];
    padded[tx * 9 + ty] = held[0];
    for (int i = ty * 8 + tx; i < 100; i += 64) halo[i] = in[i / 10 * 20 + i % 10];
    made[ty * 8 + tx] = tx;
    __syncthreads();
    out[ty * 20 + tx] = padded[ty * 9 + tx] + halo[tx] + made[tx];
  })"));
  const auto array = [&](std::string_view name) { return replay->arrays[arrayCalled(*replay, name)]; };
  EXPECT_EQ(array("padded").shape, (Shape{{9, 8, 1}, 2, 1}));
  EXPECT_EQ(array("halo").shape, (Shape{{10, 10, 1}, 2}));
  EXPECT_EQ(array("made").shape, (Shape{{8, 8, 1}, 2}));
  EXPECT_EQ(withColumns(array("halo"), 30), (Shape{{30, 4, 1}, 2}));
  const ReplayState state = replay->stateAt(replay->timeline.end());
  EXPECT_EQ(sharedCalled(*replay, state, "padded").cells[1].origin, (ReplayCell{0, 20}));
  EXPECT_EQ(sharedCalled(*replay, state, "made").cells[0].making, Making::Computed);
}

}  // namespace
}  // namespace gridlens::test
