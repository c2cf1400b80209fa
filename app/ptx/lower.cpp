#include <algorithm>

#include "base/error.hpp"
#include "ptx/passes.hpp"

namespace gridlens::ptx {
namespace {

std::string_view atomicOperation(const Opcode& opcode) {
  for (const std::string_view name : {"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"})
    if (opcode.has(name)) return name;
  return {};
}

class Lowering {
 public:
  explicit Lowering(Kernel& kernel) : kernel_(kernel), code_(kernel.code) {}

  void run() {
    for (Instruction& instruction : std::exchange(code_.instructions, {})) {
      original_ = &instruction;
      checkOperands(instruction);
      lowerOne(instruction);
    }
  }

 private:
  void require(bool understood) const {
    if (understood) return;
    const std::string& text = original_->opcode.text();
    const bool isInstruction = !text.starts_with("a call") && !text.starts_with('%');
    refuse(kernel_, original_->location, isInstruction ? "the instruction " + text : text);
  }

  void requireCounts(size_t results, size_t sources) const {
    require(original_->results.size() == results && original_->sources.size() == sources);
  }

  void checkOperands(Instruction& instruction) {
    for (Operand& result : instruction.results) {
      if (!result) result = code_.newRegister(bitsType(std::max(2U, partBytes(instruction))));
      require(result.isRegister());
    }
    if (instruction.isBranch() || instruction.isLabel()) return;
    for (const Operand& source : instruction.sources)
      require(source && source.kind != Operand::Kind::Label && source.kind != Operand::Kind::Function);
  }

  // The size of one operand of the instruction's {vector}.
  static uint32_t partBytes(const Instruction& instruction) {
    const uint32_t bytes = bytesOf(instruction.opcode.type());
    if (!instruction.opcode.is("mov")) return bytes;
    return bytes / std::max<uint32_t>({1, static_cast<uint32_t>(instruction.results.size()),
                                       static_cast<uint32_t>(instruction.sources.size())});
  }

  void emit(Instruction instruction) {
    instruction.location = original_->location;
    code_.instructions.push_back(std::move(instruction));
  }

  Operand plumb(std::string opcode, uint32_t bytes, std::vector<Operand> sources) {
    const Operand result = code_.newRegister(bitsType(bytes));
    emit({.opcode = std::move(opcode), .results = {result}, .sources = std::move(sources), .site = kPlumbing});
    return result;
  }

  int32_t site(SiteKind kind, std::string name = {}) {
    return addSite(kernel_, {.kind = kind, .location = original_->location, .name = std::move(name)});
  }

  void lowerOne(Instruction& instruction) {
    const Opcode& opcode = instruction.opcode;
    const std::string_view name = opcode.name();
    if (instruction.isAccess() || name == "ldu") return access(instruction);
    if (name == "bar" || name == "barrier") return barrier(instruction);
    if (name == "shfl" || name == "vote" || name == "match") return warpOperation(instruction);
    if (name == "membar" || name == "fence") return fence();
    if (name == "nanosleep" || name == "prefetch" || name == "prefetchu" || name == "pmevent") return;
    if (name == "mov" && instruction.sources.size() > 1) return pack(instruction);
    if (name == "mov" && instruction.results.size() > 1) return unpack(instruction);
    if (name == "cvta") {
      requireCounts(1, 1);
      return emit({"mov.b64", instruction.results, instruction.sources});
    }
    if (name == "cvt" && instruction.results.size() == 1 && bytesOf(opcode.type()) < 8 &&
        code_.bytesOf(instruction.results[0]) == 8) {
      const Operand narrow = code_.newRegister(Type::B32);
      emit({opcode, {narrow}, instruction.sources});
      return emit({isSigned(opcode.type()) ? "cvt.s64.s32" : "cvt.u64.u32", instruction.results, {narrow}});
    }
    if (name == "print") instruction.site = site(SiteKind::Print);
    if (name == "bra") instruction.opcode = "bra";
    if (opcode.isPure() || opcode.usesCarry()) {
      require(instruction.results.size() == 1 && !instruction.sources.empty() && instruction.sources.size() <= 4);
      require(opcode.type() != Type::None);
    } else if (name == "activemask") {
      requireCounts(1, 0);
    } else {
      const bool ours = (name == "fault" && instruction.site >= 0) ||
                        (name == "note" && instruction.sources.size() == 1) ||
                        (name == "print" && instruction.sources.size() == 2);
      require(ours || name == "bra" || name == "label" || name == "exit");
    }
    emit(instruction);
  }

  void fence() { emit({.opcode = "membar.gl", .site = site(SiteKind::Fence)}); }

  void pack(const Instruction& move) {
    const uint32_t bytes = bytesOf(move.opcode.type());
    const uint32_t each = partBytes(move);
    require(move.results.size() == 1 && each > 0 && bytes >= 2 && each * move.sources.size() == bytes);
    Operand packed = Operand::immediate(0);
    for (size_t i = 0; i < move.sources.size(); ++i) {
      const Operand wide = plumb(fmt::format("cvt.u{}.u{}", bytes * 8, each * 8), bytes, {move.sources[i]});
      const Operand shift = Operand::immediate(static_cast<int64_t>(i * each * 8));
      const Operand placed = plumb(fmt::format("shl.b{}", bytes * 8), bytes, {wide, shift});
      packed = plumb(fmt::format("or.b{}", bytes * 8), bytes, {packed, placed});
    }
    emit({fmt::format("mov.b{}", bytes * 8), move.results, {packed}});
  }

  void unpack(const Instruction& move) {
    const uint32_t bytes = bytesOf(move.opcode.type());
    const uint32_t each = partBytes(move);
    require(move.sources.size() == 1 && each > 0 && each * move.results.size() == bytes);
    for (size_t i = 0; i < move.results.size(); ++i) {
      const Operand shift = Operand::immediate(static_cast<int64_t>(i * each * 8));
      const Operand low = plumb(fmt::format("shr.u{}", bytes * 8), bytes, {move.sources[0], shift});
      emit({.opcode = fmt::format("cvt.u{}.u{}", each * 8, bytes * 8),
            .results = {move.results[i]},
            .sources = {low},
            .site = kPlumbing});
    }
  }

  void barrier(const Instruction& instruction) {
    const Opcode& opcode = instruction.opcode;
    if (opcode.has("warp")) {
      requireCounts(0, 1);
      return emit({.opcode = "syncwarp", .sources = instruction.sources, .site = site(SiteKind::WarpSync, "syncwarp")});
    }
    require(!instruction.sources.empty());
    require(instruction.sources[0] == Operand::immediate(0) || instruction.sources[0].isRegister());
    if (!opcode.has("red")) {
      require(opcode.has("sync"));
      requireCounts(0, 1);
      return emit({.opcode = "barrier", .site = site(SiteKind::Barrier)});
    }
    requireCounts(1, 2);
    Operand predicate = instruction.sources[1];
    if (opcode.has("and")) {
      predicate = code_.newRegister(Type::Pred);
      emit({"not.pred", {predicate}, {instruction.sources[1]}});
    }
    const Operand count = opcode.has("popc") ? instruction.results[0] : code_.newRegister(Type::B32);
    emit({.opcode = "barrier.popc", .results = {count}, .sources = {predicate}, .site = site(SiteKind::Barrier)});
    if (!opcode.has("popc"))
      emit({opcode.has("and") ? "setp.eq.u32" : "setp.ne.u32", instruction.results, {count, Operand::immediate(0)}});
  }

  void warpOperation(Instruction instruction) {
    if (instruction.opcode.is("vote") && !instruction.opcode.has("sync")) {  // The old __any, __all and __ballot.
      const Operand lanes = code_.newRegister(Type::B32);
      emit({.opcode = "activemask.b32", .results = {lanes}});
      instruction.opcode = "vote.sync" + instruction.opcode.text().substr(4);
      instruction.sources.push_back(lanes);
    }
    require(instruction.opcode.has("sync") && !instruction.results.empty() && instruction.results.size() <= 2);
    require(instruction.sources.size() == (instruction.opcode.is("shfl") ? 4 : 2));
    instruction.site = site(SiteKind::WarpSync, std::string(instruction.opcode.name()));
    emit(std::move(instruction));
  }

  // Shared addresses have 32 bits only in optimised code, where they are offsets if there is one array.
  Operand genericAddress(const Instruction& instruction) {
    const Operand address = instruction.sources[0];
    if (code_.bytesOf(address) == 8) return address;
    const auto isShared = [](const Variable& variable) { return variable.space == Space::Shared; };
    require(instruction.opcode.space() == Space::Shared && std::ranges::count_if(kernel_.variables, isShared) == 1);
    const auto array = std::ranges::find_if(kernel_.variables, isShared) - kernel_.variables.begin();
    return plumb("add.s64", 8, {Operand::symbol(static_cast<int32_t>(array)), plumb("cvt.s64.s32", 8, {address})});
  }

  void access(const Instruction& instruction) {
    const Opcode& opcode = instruction.opcode;
    const bool isLoad = opcode.is("ld") || opcode.is("ldu");
    const bool isStore = opcode.is("st");
    const uint32_t bytes = bytesOf(opcode.type());
    const uint32_t parts = opcode.has("v4") ? 4 : (opcode.has("v2") ? 2 : 1);
    require(bytes > 0 && opcode.type() != Type::Pred);
    if (isLoad)
      requireCounts(parts, 1);
    else if (isStore)
      requireCounts(0, 1 + parts);
    else
      requireCounts(opcode.is("atom") ? 1 : 0, opcode.has("cas") ? 3 : 2);

    const bool isOrdered = opcode.has("acquire") || opcode.has("release") || opcode.has("acq_rel");
    Site site{isLoad ? SiteKind::Load : (isStore ? SiteKind::Store : SiteKind::Atomic), instruction.location, bytes,
              opcode.type()};
    site.wholeBytes = bytes * parts;
    site.isAtomic = site.kind == SiteKind::Atomic || isOrdered || opcode.has("relaxed");
    site.isVolatile = site.isAtomic || opcode.has("volatile");
    const Operand address = genericAddress(instruction);
    if (isOrdered && !isLoad) fence();
    for (uint32_t part = 0; part < parts; ++part) {
      site.partOffset = part * bytes;
      Instruction one{.sources = {address}, .offset = instruction.offset + site.partOffset};
      if (isLoad)
        load(one, site, instruction.results[part]);
      else if (isStore)
        store(one, site, instruction.sources[1 + part]);
      else
        atomic(one, site, instruction);
    }
    if (isOrdered && !isStore) fence();
  }

  // A load fills a register of its own size (16 bits for a byte) with zeros above; widening is a step of its own.
  void load(Instruction& one, const Site& site, Operand result) {
    const uint32_t wanted = code_.bytesOf(result);
    require(wanted >= site.bytes);
    const bool widens =
        wanted > std::max(site.bytes, 2U) || (wanted > site.bytes && isSigned(site.type)) || wanted == 1;
    one.opcode = fmt::format("ld.b{}", site.bytes * 8);
    one.results = {widens ? code_.newRegister(bitsType(std::max(site.bytes, 2U))) : result};
    one.site = addSite(kernel_, site);
    emit(one);
    const char sign = isSigned(site.type) ? 's' : 'u';
    if (widens)
      emit({fmt::format("cvt.{0}{1}.{0}{2}", sign, std::max(wanted, 2U) * 8, site.bytes * 8), {result}, one.results});
  }

  void store(Instruction& one, const Site& site, Operand value) {
    const uint32_t natural = std::max(site.bytes, 2U);
    if (value.isRegister() && code_.bytesOf(value) > natural) {
      const Operand narrow = code_.newRegister(bitsType(natural));
      emit({fmt::format("cvt.u{}.u{}", natural * 8, code_.bytesOf(value) * 8), {narrow}, {value}});
      value = narrow;
    }
    one.opcode = fmt::format("st.b{}", site.bytes * 8);
    one.sources.push_back(value);
    one.site = addSite(kernel_, site);
    emit(one);
  }

  void atomic(Instruction& one, Site site, const Instruction& instruction) {
    site.name = atomicOperation(instruction.opcode);
    require(!site.name.empty() && site.bytes >= 2);
    one.opcode =
        fmt::format("atom.{}{}.{}", site.name, instruction.opcode.has("noftz") ? ".noftz" : "", nameOf(site.type));
    one.results = instruction.results;
    if (one.results.empty()) one.results = {code_.newRegister(bitsType(site.bytes))};
    one.sources.insert(one.sources.end(), instruction.sources.begin() + 1, instruction.sources.end());
    one.site = addSite(kernel_, std::move(site));
    emit(one);
  }

  Kernel& kernel_;
  Code& code_;
  const Instruction* original_ = nullptr;
};

}  // namespace

void lower(Kernel& kernel) { Lowering(kernel).run(); }

}  // namespace gridlens::ptx
