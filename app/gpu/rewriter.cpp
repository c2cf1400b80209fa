#include "gpu/rewriter.hpp"

#include <algorithm>

#include "gpu/assembly.hpp"
#include "ptx/flow.hpp"
#include "ptx/print.hpp"

namespace gridlens::gpu {
namespace {

using ptx::Instruction;
using ptx::Operand;
using ptx::SiteKind;
using ptx::Special;
using ptx::Type;

constexpr std::string_view kAxes = "xyz";

// Our own registers. %thread is the thread's number in the launch; %time, %epoch and %barriers are its clocks;
// %shared, %shadows and %local are generic addresses of its NearMemory, and %near is %shared within shared memory.
constexpr std::string_view kRegisters = R"(.reg .pred %p, %sound;
.reg .b32 %a, %b, %c, %block, %thread, %flags, %time, %epoch, %barriers, %fuel, %refills, %party, %near, %stores;
.reg .b32 %blockx, %blocky, %blockz, %gridx, %gridy, %gridz, %dynamic;
.reg .b64 %w, %address, %offset, %value, %place, %shared, %shadows, %shadowOffset, %local;)";

std::string_view registerType(Type type) {
  return type == Type::Pred ? "pred" : ptx::nameOf(ptx::bitsType(std::max(2U, ptx::bytesOf(type))));
}

std::string fieldOf(int array, size_t offset) {
  return fmt::format("{}+{}", kRunSymbol, offsetof(RunState, arrays) + array * sizeof(ArrayState) + offset);
}

uint32_t factsOf(const ArrayState& array) {
  return array.granuleBits | (array.shadow != nullptr ? ArrayFacts::kShadowed : 0) |
         (array.checksInitialised ? ArrayFacts::kChecksInitialised : 0) |
         (array.lowest != nullptr ? ArrayFacts::kWritable : 0) |
         (array.reads != nullptr ? ArrayFacts::kCountsReads : 0) | array.elementBytes << ArrayFacts::kElementBytesAt;
}

// The hook for a faultless access at this site; empty if every access goes to gridlensAccess.
// The careful build uses only those that change nothing, since gridlensAccess may follow.
std::string_view quickHookOf(const SitePlan& site, const RunState& state, Target target) {
  if (site.array < 0) return {};
  const ArrayState& array = state.arrays[site.array];
  const bool isFar = array.home == Home::Global || array.home == Home::Constant;
  if (array.home == Home::Shared && site.form.isQuiet() && site.form.bytes() == 1U << array.granuleBits)
    return target.shadowsInShared ? "gridlensQuietShared" : "gridlensQuietSharedSpare";
  if (isFar && array.lowest == nullptr && site.form.writes()) return {};
  if (isFar && array.lowest == nullptr && (target.careful || !array.needsAll)) return "gridlensPlainLoad";
  if (target.careful || array.elementBytes >> (32 - ArrayFacts::kElementBytesAt) != 0) return {};
  if (isFar) return array.needsAll ? "gridlensTrackedGlobal" : "gridlensOnlyStore";
  if (array.home == Home::Local) return "gridlensLocal";
  return target.shadowsInShared ? "gridlensTrackedShared" : "gridlensTrackedSharedSpare";
}

class Rewriter {
 public:
  Rewriter(const ptx::Kernel& kernel, const Plan& plan, const RunState& state, Target target)
      : kernel_(kernel), plan_(plan), state_(state), target_(target), code_(kernel.code) {
    int barriers = 0;
    for (const Instruction& instruction : code_.instructions) {
      syncsWarps_ |= instruction.opcode.is("syncwarp");
      countsAtBarriers_ |= instruction.opcode == "barrier.popc";
      barriers += instruction.opcode.is("barrier") && !plan.sites[instruction.site].skipped ? 1 : 0;
    }
    comparesBarriers_ = barriers > 1;
    hasWarpOps_ = kernel.has(SiteKind::WarpSync);
    hasShared_ = std::ranges::count(plan.arrays, ptx::Space::Shared, &ArrayInfo::space) != 0;
  }

  std::string run() {
    begin();
    for (const Instruction& instruction : kernel_.code.instructions) translate(instruction);
    out_.line("$End: selp.u32 %a, 0, 1, %sound;");
    out_.paste("gridlensEnd", {}, {"%thread", "%flags", "%a", hasWarpOps_});
    if (countsStores_) {
      out_.line("ld.param.u64 %w, [slice+{}];", offsetof(Slice, storeCounts));
      out_.paste("gridlensCountStores", {}, {"%stores", "%thread", {"%w", true}});
    }
    out_.line("ret;");

    std::string text = moduleHeader(kernel_.code) + hooksFor(out_.text());
    text += fmt::format(
        "\n.visible .entry {}(.param .align 8 .b8 slice[{}], .param .align 16 .b8 arguments[{}])\n.maxntid 1024, 1, "
        "1\n{{\n{}\n",
        kTracedKernel, sizeof(Slice), std::max(kernel_.argumentBytes, 1U), kRegisters);
    if (state_.localBytes != 0) text += fmt::format(".local .align 16 .b8 locals[{}];\n", 2 * state_.localBytes);
    for (size_t index = 0; index < code_.registers.size(); ++index)
      if (used_.size() > index && used_[index])
        text += fmt::format(".reg .{} %v{};\n", registerType(code_.registers[index]), index);
    return text + out_.text() + "}\n";
  }

 private:
  void begin() {
    for (size_t axis = 0; axis < 3; ++axis) {
      out_.line("ld.param.u32 %grid{}, [slice+{}];", kAxes[axis], offsetof(Slice, grid) + 4 * axis);
      out_.line("ld.param.u32 %a, [slice+{1}]; mov.u32 %b, %ctaid.{0}; add.u32 %block{0}, %a, %b;", kAxes[axis],
                offsetof(Slice, firstBlock) + 4 * axis);
    }
    out_.line(
        "mad.lo.u32 %block, %blockz, %gridy, %blocky; mad.lo.u32 %block, %block, %gridx, %blockx; mov.u32 %thread, "
        "%block;");
    for (const char axis : {'z', 'y', 'x'})
      out_.line("mov.u32 %a, %ntid.{0}; mov.u32 %b, %tid.{0}; mad.lo.u32 %thread, %thread, %a, %b;", axis);
    out_.line(
        "mov.u32 %flags, 0; mov.u32 %time, 0; mov.u32 %epoch, 0; mov.u32 %barriers, 0; mov.u32 %refills, 0; mov.u32 "
        "%fuel, {};",
        kFuel);
    out_.line("ld.param.u32 %dynamic, [slice+{}];", offsetof(Slice, dynamicSharedBytes));
    out_.line("mov.pred %sound, 1; mov.u32 %stores, 0;");
    findNearMemory();

    const bool hasLoops = kernel_.has(SiteKind::Loop);
    const bool clears = hasShared_ || hasWarpOps_;
    if (clears) out_.line("mov.u32 %c, %dynamic_smem_size;");
    const Value spare = hasShared_ && !target_.shadowsInShared ? Value("%shadows", true) : Value("0", true);
    out_.paste("gridlensBegin", {}, {"%block", clears ? Value("%c") : Value(0), spare, hasLoops});
    if (clears || hasLoops) out_.line("bar.sync 0;");
  }

  void findNearMemory() {
    out_.line("mov.u32 %near, gridlensShared; ld.param.u32 %a, [slice+{}]; add.u32 %near, %near, %a;",
              offsetof(Slice, sharedAt));
    out_.line("cvta.shared.u64 %w, gridlensShared; cvt.u64.u32 %offset, %a; add.u64 %shared, %w, %offset;");
    out_.line("ld.param.u32 %a, [slice+{}];", offsetof(Slice, shadowAt));
    if (target_.shadowsInShared) {
      out_.line("cvt.u64.u32 %shadowOffset, %a; add.u64 %shadows, %w, %shadowOffset;");
    } else {
      out_.line("mov.u32 %c, %ctaid.z;");
      for (const char axis : {'y', 'x'})
        out_.line("mov.u32 %party, %nctaid.{0}; mov.u32 %b, %ctaid.{0}; mad.lo.u32 %c, %c, %party, %b;", axis);
      out_.line("ld.param.u64 %w, [slice+{}]; mad.wide.u32 %shadows, %c, %a, %w;", offsetof(Slice, spareShadows));
    }
    if (state_.localBytes == 0) return out_.line("mov.u64 %local, 0;");
    out_.line("cvta.local.u64 %local, locals;");
    out_.paste("gridlensClearLocal", {}, {{"%local", true}});
  }

  std::string nameOf(const Operand& reg) {
    used_.resize(code_.registers.size());
    used_[reg.index] = true;
    return ptx::textOf(reg);
  }

  // The block's place and the grid's size are those of the whole launch, not of this slice.
  static std::string specialName(Special which) {
    const int number = static_cast<int>(which);
    if (which >= Special::CtaidX && which <= Special::CtaidZ)
      return fmt::format("%block{}", kAxes[number - static_cast<int>(Special::CtaidX)]);
    if (which >= Special::NctaidX && which <= Special::NctaidZ)
      return fmt::format("%grid{}", kAxes[number - static_cast<int>(Special::NctaidX)]);
    return which == Special::DynamicSharedBytes ? "%dynamic" : std::string(ptx::nameOf(which));
  }

  // Any operand as a register of that type; not every instruction takes the other kinds.
  Operand inRegister(Operand operand, Type type) {
    if (operand.isRegister()) return nameOf(operand), operand;
    if (operand.isSymbol()) operand = Operand::immediate(static_cast<int64_t>(plan_.addressOf(operand)));
    const Operand reg = code_.newRegister(type);
    const uint32_t bits = 8 * std::max(2U, ptx::bytesOf(type));
    if (operand.isImmediate()) {
      out_.line("mov.{} {}, {};", registerType(type), nameOf(reg),
                ptx::textOf(operand, type == Type::Pred ? type : ptx::bitsType(bits / 8)));
    } else {
      const uint32_t own = 8 * code_.bytesOf(operand);
      const std::string_view via = own == 64 ? "%w" : "%a";
      out_.line("mov.u{0} {1}, {2}; cvt.u{3}.u{0} {4}, {1};", own, via,
                specialName(static_cast<Special>(operand.index)), bits, nameOf(reg));
    }
    return reg;
  }

  std::string inRegisterNamed(const Operand& operand, Type type) { return nameOf(inRegister(operand, type)); }

  void emitAsItIs(const Instruction& instruction) {
    for (const Operand& result : instruction.results) nameOf(result);
    if (instruction.guard) nameOf(instruction.guard);
    out_.line("{}", ptx::textOf(instruction));
  }

  void compute(Instruction instruction) {
    for (size_t i = 0; i < instruction.sources.size(); ++i)
      if (!(instruction.opcode.is("lop3") && i == 3))
        instruction.sources[i] = inRegister(instruction.sources[i], instruction.opcode.operandType(i + 1));
    emitAsItIs(instruction);
  }

  void translate(const Instruction& instruction) {
    const ptx::Opcode& opcode = instruction.opcode;
    if (instruction.site >= 0 && plan_.sites[instruction.site].skipped) return;
    if (opcode.isPure() || opcode.usesCarry()) return compute(instruction);
    if (instruction.isAccess()) return access(instruction);
    if (instruction.isBranch() && instruction.site >= 0) return loop(instruction);
    if (opcode.is("barrier")) return barrier(instruction);
    if (opcode.is("fault")) return fault(instruction);
    if (opcode.is("print")) return print(instruction);
    if (opcode.is("exit")) return out_.line("bra $End;");
    if (opcode.is("arg"))
      return out_.line("ld.param.u{} {}, [arguments+{}];", 8 * ptx::bytesOf(opcode.type()),
                       nameOf(instruction.results[0]), instruction.offset);
    if (instruction.site >= 0 && kernel_.sites[instruction.site].kind == SiteKind::WarpSync)
      return warpOperation(instruction);
    emitAsItIs(instruction);
  }

  // Gives the label to put after what the instruction's guard governs.
  std::string skipUnless(const Instruction& instruction) {
    std::string skip = out_.newLabel();
    if (instruction.guard)
      out_.line("@{}{} bra {};", instruction.guardNegated ? "" : "!", nameOf(instruction.guard), skip);
    return skip;
  }

  void loop(const Instruction& instruction) {
    const std::string skip = skipUnless(instruction);
    const std::string target = ptx::textOf(instruction.sources[0]);
    out_.line("sub.s32 %fuel, %fuel, {};", kernel_.sites[instruction.site].bytes);
    // An outer loop will notice what a short one has burnt. Without the test, the compiler can unroll it.
    if (ptx::mostRoundsOf(kernel_.code, &instruction - kernel_.code.instructions.data()) <=
        kFuel / kernel_.sites[instruction.site].bytes)
      return out_.line("bra {};\n{}:", target, skip);
    out_.line("setp.ge.s32 %p, %fuel, 0; @%p bra {}; @!%sound bra $End;", target);
    out_.line("add.u32 %refills, %refills, 1;");
    out_.call("gridlensRefuel", "%fuel", {instruction.site, "%thread", "%refills"});
    out_.line("setp.ge.s32 %p, %fuel, 0; @%p bra {}; bra $End;\n{}:", target, skip);
  }

  void fault(const Instruction& instruction) {
    const std::string skip = skipUnless(instruction);
    out_.call("gridlensFault", {},
              {static_cast<int>(faultAt(kernel_.sites[instruction.site].kind)), instruction.site, "%thread"});
    out_.line("{}:", skip);
  }

  void print(const Instruction& instruction) {
    const Value format(inRegisterNamed(instruction.sources[0], Type::B64), true);
    const Value arguments(inRegisterNamed(instruction.sources[1], Type::B64), true);
    out_.call("gridlensPrint", {}, {format, arguments, "%thread", "%time", "%epoch", {"%local", true}});
  }

  // Barriers that are not aligned let threads come from anywhere, where __syncthreads would hang. If one counts, all
  // must.
  void barrier(const Instruction& instruction) {
    out_.paste("gridlensBeforeBarrier", {},
               {instruction.site, "%barriers", "%time", comparesBarriers_, hasWarpOps_, syncsWarps_});
    if (!instruction.results.empty())
      out_.line("barrier.red.popc.u32 {}, 0, {};", nameOf(instruction.results[0]),
                inRegisterNamed(instruction.sources[0], Type::Pred));
    else if (countsAtBarriers_)
      out_.line("mov.pred %p, 0; barrier.red.popc.u32 %a, 0, %p;");
    else
      out_.line("barrier.sync 0;");
    out_.paste("gridlensAfterBarrier", "%time",
               {instruction.site, "%barriers", "%thread", comparesBarriers_, syncsWarps_});
    out_.line("mov.u32 %epoch, %time; add.u32 %barriers, %barriers, 1;");
  }

  void warpOperation(Instruction instruction) {
    const ptx::Opcode& opcode = instruction.opcode;
    const auto action = std::ranges::find(warpOpcodes_, opcode.text()) - warpOpcodes_.begin();
    if (action == std::ssize(warpOpcodes_)) warpOpcodes_.push_back(opcode.text());
    out_.paste(
        "gridlensMeet", "%party",
        {inRegisterNamed(instruction.sources.back(), Type::B32), action, instruction.site, "%thread", "%barriers"});
    out_.line("setp.eq.u32 %p, %party, 0; @%p bra $End;");
    if (opcode.is("syncwarp")) return out_.paste("gridlensSyncWarp", "%time", {"%party", "%time"});
    for (size_t i = 0; i + 1 < instruction.sources.size(); ++i)
      instruction.sources[i] = inRegister(instruction.sources[i], opcode.is("vote") ? Type::Pred : opcode.type());
    instruction.sources.back() = code_.newRegister(Type::B32);
    out_.line("mov.b32 {}, %party;", nameOf(instruction.sources.back()));
    emitAsItIs(instruction);
  }

  void perform(const Instruction& instruction, std::string_view space, std::string_view place,
               const std::vector<std::string>& values) {
    const std::string& text = instruction.opcode.text();
    const size_t dot = text.find('.');
    const bool isVolatile = kernel_.sites[instruction.site].isVolatile && !instruction.opcode.is("atom");
    std::string operands = instruction.results.empty() ? "" : nameOf(instruction.results[0]) + ", ";
    operands += fmt::format("[{}]", place);
    for (const std::string& value : values) operands += ", " + value;
    if (!instruction.results.empty())
      out_.line("@!%p mov.b{} {}, 0;", 8 * std::max(2U, ptx::bytesOf(instruction.opcode.type())),
                nameOf(instruction.results[0]));
    out_.line("@%p {}{}{}{} {};", text.substr(0, dot), isVolatile ? ".volatile" : "", space, text.substr(dot),
              operands);
  }

  // Leaves in %p whether the access is faultless.
  void checkQuickly(const SitePlan& site, std::string_view hook) {
    const ArrayState& array = state_.arrays[site.array];
    if (array.home == Home::Shared || array.home == Home::Local)
      out_.line("sub.u64 %offset, %address, {};", array.address);
    else
      out_.line("ld.const.u64 %w, [{}]; sub.u64 %offset, %address, %w;",
                fieldOf(site.array, offsetof(ArrayState, address)));
    out_.paste(
        hook, "%a",
        {{"%offset", true},
         site.form.word,
         site.array,
         factsOf(array),
         {"%value", true},
         "%thread",
         "%time",
         "%epoch",
         {array.home == Home::Local ? "%local" : (target_.shadowsInShared ? "%shadowOffset" : "%shadows"), true}});
    out_.line("setp.ne.u32 %p, %a, 0;");
  }

  void performQuickly(const Instruction& instruction, const std::vector<std::string>& values) {
    const SitePlan& site = plan_.sites[instruction.site];
    const ArrayState& array = state_.arrays[site.array];
    if (array.home == Home::Shared) {
      out_.line("ld.const.u32 %a, [{}]; add.u32 %a, %a, %near; cvt.u32.u64 %b, %offset; add.u32 %a, %a, %b;",
                fieldOf(site.array, offsetof(ArrayState, dataAt)));
      return perform(instruction, ".shared", "%a", values);
    }
    if (array.home == Home::Local) {
      out_.line("add.u64 %place, %local, {}; add.u64 %place, %place, %offset;", array.dataAt);
      return perform(instruction, "", "%place", values);
    }
    out_.line("ld.const.u64 %place, [{}]; add.u64 %place, %place, %offset;",
              fieldOf(site.array, offsetof(ArrayState, data)));
    if (site.form.writes()) out_.line("or.b32 %flags, %flags, {};", kThreadWrote);
    perform(instruction, ".global", "%place", values);
  }

  void accessCarefully(const Instruction& instruction, const std::vector<std::string>& values) {
    const SitePlan& site = plan_.sites[instruction.site];
    out_.call("gridlensAccess", {"%place", true},
              {{"%address", true},
               {"%value", true},
               site.form.word,
               instruction.site,
               site.array,
               "%thread",
               "%time",
               "%epoch",
               {"%shared", true},
               {"%shadows", true},
               {"%local", true}});
    out_.line(
        "shr.u64 %w, %place, 56; cvt.u32.u64 %a, %w; or.b32 %flags, %flags, %a; and.b64 %place, %place, "
        "0xffffffffffffff;");
    out_.line("setp.ge.u32 %p, %a, {};", kGranted);
    perform(instruction, "", "%place", values);
  }

  void access(const Instruction& instruction) {
    const SitePlan& site = plan_.sites[instruction.site];
    const uint32_t bytes = site.form.bytes();
    out_.line("add.s64 %address, {}, {};", inRegisterNamed(instruction.sources[0], Type::B64), instruction.offset);
    std::vector<std::string> values;
    for (size_t i = 1; i < instruction.sources.size(); ++i)
      values.push_back(inRegisterNamed(instruction.sources[i], ptx::bitsType(bytes)));
    if (instruction.opcode.is("st"))
      out_.line("cvt.u64.u{} %value, {};", 8 * bytes, values[0]);
    else
      out_.line("mov.u64 %value, 0;");

    const std::string_view hook = quickHookOf(site, state_, target_);
    if (hook.empty()) return accessCarefully(instruction, values);
    checkQuickly(site, hook);
    if (hook == "gridlensOnlyStore") {
      countsStores_ = true;
      out_.line("add.u32 %stores, %stores, %a;");
    }
    if (!target_.careful) {
      out_.line("and.pred %sound, %sound, %p;");
      return performQuickly(instruction, values);
    }
    const std::string slow = out_.newLabel();
    const std::string done = out_.newLabel();
    out_.line("ld.const.u8 %a, [{}]; setp.eq.and.u32 %p, %a, 0, %p; @!%p bra {};",
              fieldOf(site.array, offsetof(ArrayState, needsAll)), slow);
    performQuickly(instruction, values);
    out_.line("bra {};\n{}:", done, slow);
    accessCarefully(instruction, values);
    out_.line("{}:", done);
  }

  const ptx::Kernel& kernel_;
  const Plan& plan_;
  const RunState& state_;
  Target target_;
  ptx::Code code_;  // For its registers, to which we add.
  std::vector<bool> used_;
  std::vector<std::string> warpOpcodes_;
  Assembly out_;
  bool syncsWarps_ = false;
  bool countsAtBarriers_ = false;
  bool comparesBarriers_ = false;
  bool hasWarpOps_ = false;
  bool hasShared_ = false;
  bool countsStores_ = false;
};

}  // namespace

std::string rewrite(const ptx::Kernel& kernel, const Plan& plan, const RunState& state, Target target) {
  return Rewriter(kernel, plan, state, target).run();
}

std::vector<uint64_t> fingerprintOf(const Plan& plan, const RunState& state, Target target) {
  std::vector<uint64_t> print{target.shadowsInShared ? 1U : 0U, target.careful ? 1U : 0U};
  for (const int array : plan.arrayOfVariable) print.push_back(plan.arrays[array].address);
  for (const SitePlan& site : plan.sites) {
    print.push_back(uint64_t{site.form.word} << 32 | uint64_t(site.array + 1) << 1 | (site.skipped ? 1 : 0));
    const std::string_view hook = quickHookOf(site, state, target);
    print.push_back(std::hash<std::string_view>()(hook));
    if (!hook.empty() && hook != "gridlensPlainLoad") print.push_back(factsOf(state.arrays[site.array]));
  }
  return print;
}

uint32_t controlBytes(const ptx::Kernel& kernel, uint32_t threadsPerBlock) {
  return sizeof(BlockControl) + (kernel.has(SiteKind::WarpSync) ? (threadsPerBlock + 1) / 2 * 16 : 0);
}

std::string countingModule() { return moduleHeader({}) + compiledPart("count_writers.ptx"); }

}  // namespace gridlens::gpu
