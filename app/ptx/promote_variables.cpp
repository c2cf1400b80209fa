#include <algorithm>
#include <bit>
#include <map>

#include "base/error.hpp"
#include "ptx/flow.hpp"
#include "ptx/passes.hpp"

namespace gridlens::ptx {
namespace {

// A variable is cut wherever an access begins or ends, and each piece becomes a register.
struct Candidate {
  bool promotable = false;
  std::map<int64_t, Operand> pieces;  // By first byte. The last entry only marks the end.
};

class Promotion {
 public:
  explicit Promotion(Kernel& kernel) : kernel_(kernel), code_(kernel.code), candidates_(kernel.variables.size()) {}

  bool run() {
    survey();
    bool any = false;
    for (Instruction& instruction : std::exchange(code_.instructions, {})) {
      location_ = instruction.location;
      if (!isPlainAccess(instruction) || !candidates_[instruction.sources[0].index].promotable) {
        code_.instructions.push_back(std::move(instruction));
        continue;
      }
      any = true;
      if (instruction.opcode.is("ld"))
        load(instruction);
      else
        store(instruction);
    }
    return any;
  }

 private:
  static bool isPlainAccess(const Instruction& one) {
    return (one.opcode.is("ld") || one.opcode.is("st")) && one.sources[0].isSymbol();
  }
  static int64_t beginOf(const Instruction& access) {
    return static_cast<int64_t>(static_cast<uint64_t>(access.sources[0].value) + static_cast<uint64_t>(access.offset));
  }
  static uint32_t sizeOf(const Instruction& access) { return bytesOf(access.opcode.type()); }
  static uint32_t registerBytes(int64_t bytes) { return bytesOf(bitsType(std::max<uint32_t>(bytes, 2))); }

  void survey() {
    for (size_t index = 0; index < candidates_.size(); ++index)
      candidates_[index].promotable =
          kernel_.variables[index].space == Space::Local || kernel_.variables[index].space == Space::Param;
    for (const Instruction& instruction : code_.instructions) {
      if (instruction.opcode.is("note")) continue;
      const bool plain = isPlainAccess(instruction);
      for (size_t i = plain ? 1 : 0; i < instruction.sources.size(); ++i)
        if (instruction.sources[i].isSymbol()) candidates_[instruction.sources[i].index].promotable = false;
      if (!plain) continue;
      Candidate& candidate = candidates_[instruction.sources[0].index];
      const int64_t begin = beginOf(instruction);
      const auto bytes = static_cast<int64_t>(kernel_.variables[instruction.sources[0].index].bytes);
      if (begin < 0 || begin > bytes - sizeOf(instruction)) {
        candidate.promotable = false;
        continue;
      }
      candidate.pieces.try_emplace(begin);
      candidate.pieces.try_emplace(begin + sizeOf(instruction));
    }
  }

  void emit(Instruction instruction) {
    instruction.location = location_;
    code_.instructions.push_back(std::move(instruction));
  }

  Operand plumb(std::string opcode, uint32_t bytes, std::vector<Operand> sources) {
    const Operand result = code_.newRegister(bitsType(bytes));
    emit({.opcode = std::move(opcode), .results = {result}, .sources = std::move(sources), .site = kPlumbing});
    return result;
  }

  // Calls `visit` with the register, the offset within the access and the size of each piece that it covers.
  template <class Visit>
  void forEachPiece(const Instruction& access, Visit visit) {
    auto& pieces = candidates_[access.sources[0].index].pieces;
    const int64_t begin = beginOf(access);
    for (auto piece = pieces.find(begin); piece->first < begin + sizeOf(access); ++piece) {
      const int64_t bytes = std::next(piece)->first - piece->first;
      if (!piece->second) piece->second = code_.newRegister(bitsType(registerBytes(bytes)));
      visit(piece->second, piece->first - begin, bytes);
    }
  }

  void load(const Instruction& access) {
    const int32_t variable = access.sources[0].index;
    const uint32_t size = registerBytes(sizeOf(access));
    if (variable < std::ssize(kernel_.parameters) && kernel_.variables[variable].space == Space::Param)
      return emit({fmt::format("arg.b{}", sizeOf(access) * 8),
                   access.results,
                   {},
                   kernel_.parameters[variable].offset + beginOf(access)});
    Operand value;
    forEachPiece(access, [&](Operand piece, int64_t offset, int64_t bytes) {
      if (registerBytes(bytes) != size)
        piece = plumb(fmt::format("cvt.u{}.u{}", size * 8, registerBytes(bytes) * 8), size, {piece});
      if (offset != 0) piece = plumb(fmt::format("shl.b{}", size * 8), size, {piece, Operand::immediate(offset * 8)});
      value = value ? plumb(fmt::format("or.b{}", size * 8), size, {value, piece}) : piece;
    });
    emit({fmt::format("mov.b{}", size * 8), access.results, {value}});
  }

  void store(const Instruction& access) {
    const uint32_t size = registerBytes(sizeOf(access));
    forEachPiece(access, [&](const Operand& piece, int64_t offset, int64_t bytes) {
      Operand value = access.sources[1];
      const uint32_t own = registerBytes(bytes);
      if (offset != 0) value = plumb(fmt::format("shr.u{}", size * 8), size, {value, Operand::immediate(offset * 8)});
      if (own != size) value = plumb(fmt::format("cvt.u{}.u{}", own * 8, size * 8), own, {value});
      if (bytes != own)
        value =
            plumb(fmt::format("and.b{}", own * 8), own, {value, Operand::immediate((int64_t{1} << (bytes * 8)) - 1)});
      emit({fmt::format("mov.b{}", own * 8), {piece}, {value}});
    });
  }

  Kernel& kernel_;
  Code& code_;
  std::vector<Candidate> candidates_;
  Location location_;
};

// A kernel's parameter that is stored to, or whose address is used, becomes a local copy made at the start.
void copyParametersThatNeedMemory(Kernel& kernel) {
  std::vector<bool> needsMemory(kernel.parameters.size());
  for (const Instruction& instruction : kernel.code.instructions) {
    for (size_t i = 0; i < instruction.sources.size(); ++i) {
      const Operand& source = instruction.sources[i];
      if (source.isSymbol() && source.index < std::ssize(needsMemory) && !instruction.opcode.is("note") &&
          (i != 0 || !instruction.opcode.is("ld")))
        needsMemory[source.index] = true;
    }
  }
  std::vector<Instruction> copies;
  for (int32_t index = 0; index < std::ssize(needsMemory); ++index) {
    Variable& variable = kernel.variables[index];
    if (!needsMemory[index] || variable.space != Space::Param) continue;
    variable.space = Space::Local;
    const uint32_t step = std::min(std::bit_floor(variable.alignment), 8U);
    for (uint32_t at = 0; at + step <= variable.bytes; at += step) {
      const Operand value = kernel.code.newRegister(bitsType(std::max(step, 2U)));
      const int32_t site = addSite(kernel, {SiteKind::Store, kernel.location, step, bitsType(step), step});
      copies.push_back({.opcode = fmt::format("arg.b{}", step * 8),
                        .results = {value},
                        .offset = kernel.parameters[index].offset + at,
                        .location = kernel.location});
      copies.push_back({.opcode = fmt::format("st.b{}", step * 8),
                        .sources = {Operand::symbol(index, at), value},
                        .site = site,
                        .location = kernel.location});
    }
  }
  kernel.code.instructions.insert(kernel.code.instructions.begin(), copies.begin(), copies.end());
}

}  // namespace

bool promoteVariables(Kernel& kernel) {
  copyParametersThatNeedMemory(kernel);
  return Promotion(kernel).run();
}

}  // namespace gridlens::ptx
