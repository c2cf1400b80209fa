#include <gmock/gmock.h>
#include <png.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <random>
#include <reproc++/run.hpp>

#include "base/error.hpp"
#include "source/npy.hpp"
#include "source/text.hpp"

namespace gridlens {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;
using Arguments = std::vector<std::string>;

constexpr std::string_view kUnguarded = R"(__global__ void twice(float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = 2 * i;
})";
const Arguments kRagged{"--set", "n=100", "--shape", "out=100", "--block", "64"};
const Arguments kSmallFill{"index-fill", "--set", "width=6", "--set", "height=2", "--set", "depth=1", "--block", "4,2"};

Arguments operator+(Arguments one, const Arguments& other) {
  one.insert(one.end(), other.begin(), other.end());
  return one;
}

// Runs the real program in a folder of its own, with no display and no GPU.
class CommandLine : public testing::Test {
 protected:
  CommandLine() { std::filesystem::create_directories(folder); }
  ~CommandLine() override {
    std::error_code ignored;
    std::filesystem::remove_all(folder, ignored);
  }

  int gridlens(const Arguments& arguments) {
    const std::map<std::string, std::string> environment{
        {"DISPLAY", ""}, {"WAYLAND_DISPLAY", ""}, {"CUDA_VISIBLE_DEVICES", ""}};
    reproc::options options;
    options.working_directory = folder.c_str();
    options.env.extra = environment;
    options.redirect.err.type = reproc::redirect::pipe;
    out = err = "";
    return reproc::run(Arguments{GRIDLENS_PROGRAM} + arguments, options, reproc::sink::string(out),
                       reproc::sink::string(err))
        .first;
  }

  void save(const std::string& name, std::string_view text) const { std::ofstream(folder / name) << text; }

  std::vector<int64_t> load(const std::string& name) const {
    const Bytes bytes = source::readNpy(folder / name, ptx::scalarType(ptx::Type::S64)).bytes;
    std::vector<int64_t> numbers(bytes.size() / sizeof(int64_t));
    std::memcpy(numbers.data(), bytes.data(), bytes.size());
    return numbers;
  }

  std::filesystem::path folder =
      testing::TempDir() + fmt::format("gridlens-{}-{}", testing::UnitTest::GetInstance()->current_test_info()->name(),
                                       std::random_device()());
  std::string out, err;
};

TEST_F(CommandLine, DescribesItself) {
  EXPECT_EQ(gridlens({"--version"}), 0);
  EXPECT_THAT(out, ContainsRegex("^gridlens [0-9]+\\.[0-9]+\\.[0-9]+\n$"));
  EXPECT_EQ(gridlens({"--help"}), 0);
  EXPECT_THAT(out, HasSubstr("Examples:"));
  EXPECT_EQ(gridlens({"check", "--help"}), 0);
  EXPECT_THAT(out, HasSubstr("--dump"));
  EXPECT_EQ(gridlens({"list"}), 0);
  EXPECT_THAT(out, HasSubstr("\ntranspose-tiled "));
  EXPECT_EQ(gridlens({"doctor"}), 0);
  EXPECT_THAT(out, ContainsRegex("GPU +not available: .+engine +CPU.+compiler +NVRTC.+interop +not available: "));
}

TEST_F(CommandLine, ListsAndVerifiesALecturersLessons) {
  const std::string code =
      "/* gridlens\noutput out[4]\nblock 4\n*/\n__global__ void k(int* out) { out[threadIdx.x] = 1; }\n";
  std::ofstream(folder / "true.cu") << code + "/* lesson\nsay Four.\nclaim written(out) = 4\n*/\n";
  std::ofstream(folder / "false.cu") << code + "/* lesson\nsay Five.\nclaim written(out) = 5\n*/\n";
  std::ofstream(folder / "bad.cu") << code + "/* lesson\nsya Six.\n*/\n";
  EXPECT_EQ(gridlens({"verify", "true.cu"}), 0);
  EXPECT_EQ(gridlens({"verify", "false.cu"}), 1);
  EXPECT_THAT(out, HasSubstr("false.cu:8: error: written(out) is 4, not 5"));
  EXPECT_EQ(gridlens({"verify", "."}), 2);
  EXPECT_EQ(gridlens({"list", "--lessons", "."}), 0);
  EXPECT_THAT(out, HasSubstr("\ntrue "));
  EXPECT_THAT(err, HasSubstr("bad.cu:7: error"));
  EXPECT_EQ(gridlens({"check", "true", "--lessons", "."}), 0);

  for (const char* name : {"UP.CU", "gr\xf6n.cu"}) std::filesystem::copy(folder / "true.cu", folder / name);
  EXPECT_EQ(gridlens({"list", "--lessons", "."}), 0);
  EXPECT_THAT(out, HasSubstr("\nUP "));
  EXPECT_THAT(out, HasSubstr("\ngr\uFFFDn "));
  EXPECT_EQ(gridlens({"check", "UP", "--lessons", "."}), 0);
}

TEST_F(CommandLine, NamesABadOption) {
  const std::vector<std::pair<Arguments, std::string>> cases{{{"--blok", "4"}, "--blok"},
                                                             {{"--block", "4x4"}, "--block: '4x4'"},
                                                             {{"--grid", "1,2,3,4"}, "--grid"},
                                                             {{"--grid=-1"}, "--grid"},
                                                             {{"--block", "4294967296"}, "--block"},
                                                             {{"--set", "m"}, "NAME=VALUE"},
                                                             {{"--set", "size=3"}, "size"},
                                                             {{"--engine", "tpu"}, "auto, cpu, gpu"},
                                                             {{"--engine", "gpu"}, "cannot use the GPU"},
                                                             {{"--timeout", "nan"}, "--timeout"},
                                                             {{"--color-by", "hue"}, "warp"},
                                                             {{"--size", "9x9"}, "--size"},
                                                             {{"--focus", "99"}, "no block 99"},
                                                             {{"--skip-barrier", "1"}, "no barrier on line 1"},
                                                             {{"--shape", "C=2xx"}, "--shape"}};
  for (const auto& [arguments, cause] : cases) {
    EXPECT_EQ(gridlens(Arguments{"check", "matmul"} + arguments), 2) << cause;
    EXPECT_THAT(err, HasSubstr(cause));
    EXPECT_EQ(out, "");
  }
}

TEST_F(CommandLine, ReportsLikeACompiler) {
  save("twice.cu", kUnguarded);
  EXPECT_EQ(gridlens(Arguments{"check", "twice.cu"} + kRagged), 1);
  EXPECT_THAT(
      out, HasSubstr(
               "twice.cu:3: error: 28 threads write past the end of out [out-of-bounds]\n    3 |   out[i] = 2 * i;\n"));
  EXPECT_THAT(out, HasSubstr("if (i >= n) return;"));
  EXPECT_THAT(out, testing::EndsWith("1 error\n"));
  EXPECT_THAT(err, ContainsRegex("^gridlens: using the CPU: [^\n]+\n$"));
}

TEST_F(CommandLine, WithoutADisplayActsAsCheck) {
  save("twice.cu", kUnguarded);
  EXPECT_EQ(gridlens(Arguments{"twice.cu"} + kRagged), 1);
  EXPECT_THAT(err, HasSubstr("no window"));
  EXPECT_EQ(gridlens({}), 0);
  EXPECT_THAT(out, HasSubstr("no findings"));
}

TEST_F(CommandLine, PrintsOneLineOfJson) {
  save("twice.cu", kUnguarded);
  EXPECT_EQ(gridlens(Arguments{"check", "--json", "twice.cu"} + kRagged), 1);
  EXPECT_THAT(
      out,
      StartsWith(
          R"({"version":1,"target":"twice.cu","engine":"cpu","launches":[{"kernel":"twice","grid":[2,1,1],"block":[64,1,1],"trace_ms":)"));
  EXPECT_THAT(out, HasSubstr(R"({"name":"out","type":"float","shape":[100],"written":100,"multiple_writers":0,)"));
  EXPECT_THAT(
      out,
      HasSubstr(
          R"("findings":[{"kind":"out-of-bounds","severity":"error","launch":0,"space":"global","buffer":"out","file":"twice.cu","lines":[3],"elements":28,"message":"28 threads)"));
  EXPECT_EQ(std::ranges::count(out, '\n'), 1);

  for (const Arguments& failing : {Arguments{"--block", "x"}, Arguments{"--nonsense"}, Arguments{"--engine", "gpu"}}) {
    EXPECT_EQ(gridlens(Arguments{"check", "--json", "twice.cu"} + failing), 2);
    EXPECT_THAT(out, StartsWith(R"({"version":1,"target":"twice.cu","error":")"));
  }
}

TEST_F(CommandLine, GivesTheAccessesOfTheFocusBlock) {
  const Arguments transpose{"check", "--json",   "transpose", "--block",  "32,32",
                            "--set", "width=40", "--set",     "height=32"};
  EXPECT_EQ(gridlens(transpose), 0);
  EXPECT_THAT(out, HasSubstr(R"({"line":24,"buffer":"out","space":"global","op":"store","sectors":32})"));
  EXPECT_THAT(out, HasSubstr(R"({"kind":"uncoalesced","severity":"note")"));
  EXPECT_EQ(gridlens(transpose + Arguments{"--focus", "1"}), 0);
  EXPECT_THAT(out, HasSubstr(R"("op":"store","sectors":8})"));
  EXPECT_EQ(
      gridlens({"check", "--json", "transpose-tiled", "--block", "32,32", "--set", "height=32", "--set", "PAD=0"}), 0);
  EXPECT_THAT(out, HasSubstr(R"("buffer":"tile","space":"shared","op":"load","bank_ways":32})"));
  EXPECT_THAT(out, HasSubstr(R"({"kind":"bank-conflict","severity":"note")"));
}

TEST_F(CommandLine, GivesEachTargetARowAndExitsWithTheWorst) {
  save("broken.cu", "__global__ void broken(int* out) { out[0] = nothing; }");
  save("racy.cu", "__global__ void racy(int* out) { *out = threadIdx.x; }");
  EXPECT_EQ(gridlens({"check", "racy.cu", "matmul"}), 1);
  EXPECT_EQ(gridlens({"check", "broken.cu", "racy.cu", "missing.cu", "matmul"}), 2);
  EXPECT_THAT(out, ContainsRegex("\nbroken.cu +not checked: [^\n]+\nracy.cu +1 error[^\n]+\nmissing.cu +not checked: "
                                 "[^\n]+\nmatmul +no findings\n$"));
  EXPECT_THAT(err, HasSubstr("\nbroken.cu:1: error: "));
}

TEST_F(CommandLine, StopsAtTheTimeoutAndGoesOn) {
  save("endless.cu", "__global__ void endless(volatile int* flag) { while (*flag != -1) {} }");
  EXPECT_EQ(gridlens({"check", "endless.cu", "missing.cu", "--loop-budget", "100000000000000", "--timeout", "0.3"}), 2);
  EXPECT_THAT(err, ContainsRegex("endless.cu passed the timeout of 0.3 s.+missing.cu"));
}

TEST_F(CommandLine, DumpsValuesAndOwners) {
  EXPECT_EQ(gridlens(Arguments{"check", "--dump", "a/b", "--grid", "1"} + kSmallFill), 1);
  EXPECT_THAT(load("a/b/out.owner.npy"), testing::ElementsAre(0, 1, 2, 3, -1, -1, 4, 5, 6, 7, -1, -1));
  EXPECT_EQ(gridlens(Arguments{"check", "--dump", "a/b"} + kSmallFill), 0);
  EXPECT_THAT(load("a/b/out.owner.npy"), testing::ElementsAre(0, 1, 2, 3, 8, 9, 4, 5, 6, 7, 12, 13));
  EXPECT_THAT(load("a/b/out.npy"), testing::ElementsAre(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11));
  EXPECT_EQ(gridlens(Arguments{"check", "--expect", "out=a/b/out.owner.npy"} + kSmallFill), 1);
  EXPECT_THAT(out, HasSubstr("8 of the 12 elements of out are wrong"));
}

TEST_F(CommandLine, DrawsAnOwnerMapOnlyInColour) {
  gridlens(Arguments{"check", "--grid", "1"} + kSmallFill);
  EXPECT_THAT(out, Not(HasSubstr("\x1b")));
  gridlens(Arguments{"check", "--grid", "1", "--color", "always"} + kSmallFill);
  EXPECT_THAT(out, ContainsRegex("(\x1b\\[48;2;[^\n]+··[^\n]+··[^\n]+\n[^\n]*){2}unwritten"));
}

TEST_F(CommandLine, PutsABrokenConstraintAboveItsFaults) {
  EXPECT_EQ(gridlens({"check", "matmul-tiled", "--block", "8,4"}), 1);
  EXPECT_LT(out.find("constraint:"), out.find("error:"));
}

TEST_F(CommandLine, KeepsTheUsersTextFromDrivingTheTerminal) {
  save("loud.cu", "__global__ void loud(int* out) { printf(\"\\033[2Jhello\\n\"); out[-1] = 0; /* \x1b[31m */ }");
  EXPECT_EQ(gridlens({"check", "loud.cu", "--block", "1", "--grid", "1"}), 1);
  EXPECT_THAT(out, HasSubstr("[2Jhello"));
  EXPECT_THAT(out, Not(HasSubstr("\x1b")));
}

TEST_F(CommandLine, KeepsAwkwardNamesAsTextThroughAScene) {
  const std::string name = "a<b>&\"\x1b[31m%s{}\x9b é", scene = name + ".gridlens";
  save(name + ".cu", "__global__ void k(int* out) {\n  out[0] = threadIdx.x;  // </text>\x1b[2J\n}");
  ASSERT_EQ(gridlens({"render", name + ".cu", "--step", "1", "-o", scene}), 0) << err;
  EXPECT_EQ(gridlens({"check", scene}), 1);
  EXPECT_THAT(out, HasSubstr("a<b>&\"\uFFFD[31m%s{}\uFFFD é.gridlens!/"));
  EXPECT_THAT(out, Not(HasSubstr("\x1b")));
  EXPECT_EQ(gridlens({"check", scene, "--json"}), 1);
  EXPECT_THAT(out, HasSubstr(R"("target":"a<b>&\"\u001b[31m%s{}\ufffd \u00e9.gridlens")"));
  ASSERT_EQ(gridlens({"render", scene, "-o", "out.svg"}), 0) << err;
  EXPECT_THAT(source::readFile(folder / "out.svg", 1 << 24), HasSubstr("// &#60;/text&#62;\uFFFD[2J</text>"));
}

TEST_F(CommandLine, GivesExamplesOfEachCommand) {
  for (const std::string command : {"check", "render", "list", "verify", "doctor"}) {
    EXPECT_EQ(gridlens({command, "--help"}), 0);
    EXPECT_THAT(out, HasSubstr("Examples:\n  gridlens " + command));
  }
}

TEST_F(CommandLine, RendersAPictureWithoutADisplay) {
  ASSERT_EQ(gridlens({"render", "transpose", "--size", "640x400", "--theme", "light", "-o", "out.png"}), 0) << err;
  png_image image{.version = PNG_IMAGE_VERSION};
  ASSERT_NE(png_image_begin_read_from_file(&image, (folder / "out.png").c_str()), 0);
  EXPECT_EQ(std::pair(image.width, image.height), std::pair(640U, 400U));
  png_image_free(&image);
  EXPECT_EQ(gridlens({"render", "transpose", "-o", "out.bmp"}), 2);
  EXPECT_THAT(err, HasSubstr(".png"));
}

TEST_F(CommandLine, FitsTheTitleIntoTheSmallestPicture) {
  save("long.cu",
       "__global__ void aKernelWithANameThatIsFarTooLongForSoSmallAPicture(int* out) { out[threadIdx.x] = 1; }");
  ASSERT_EQ(gridlens({"render", "long.cu", "--size", "200x200", "-o", "out.svg"}), 0) << err;
  EXPECT_THAT(source::readFile(folder / "out.svg", 1 << 24), ContainsRegex(">aKernel[A-Za-z]*…</text>"));
}

TEST_F(CommandLine, SaysWhichLaunchesThereAre) {
  save("prog.cu",
       "__global__ void a() {}\n__global__ void b() {}\nint main() {\n"
       "  for (int i = 0; i < 2; ++i) a<<<1, 1>>>();\n  b<<<1, 1>>>();\n}");
  const auto refusalOf = [&](const Arguments& arguments) {
    EXPECT_EQ(gridlens(Arguments{"render", "-o", "out.png"} + arguments), 2);
    return err;
  };
  EXPECT_THAT(refusalOf({"prog.cu", "--launch", "3"}), HasSubstr("count from 0, and the program's last is 2"));
  EXPECT_THAT(refusalOf({"prog.cu", "--launch", "1"}), HasSubstr("can be drawn are 0 (a) and 2 (b)"));
  EXPECT_THAT(refusalOf({"prog.cu", "--kernel", "c"}), HasSubstr("can be drawn are 0 (a) and 2 (b)"));
  EXPECT_THAT(refusalOf({"matmul", "--launch", "1"}), HasSubstr("only one launch"));
}

TEST_F(CommandLine, RendersAStepOfTheAnimation) {
  const auto render = [&](const char* step, const char* file) {
    return gridlens({"render", "transpose-tiled", "--focus", "1,1", "--step", step, "-o", file});
  };
  EXPECT_EQ(render("0.5", "out.svg"), 0) << err;
  EXPECT_THAT(err, HasSubstr("one legal order"));
  EXPECT_EQ(render("4", "out.png"), 2);
  EXPECT_THAT(err, HasSubstr("the last step of this block is 3"));
  EXPECT_EQ(render("end", "out.gif"), 2);
  EXPECT_THAT(err, HasSubstr("a .gif holds all steps"));
}

}  // namespace
}  // namespace gridlens
