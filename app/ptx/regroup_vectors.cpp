#include <algorithm>
#include <bit>
#include <set>

#include "ptx/flow.hpp"
#include "ptx/passes.hpp"

namespace gridlens::ptx {
namespace {

// The size of a part and of the whole.
using VectorForm = std::pair<uint32_t, uint32_t>;

// float2, int4, uchar4 and kin are aligned to their size and move in one piece; float3 and other structs do not.
void collectForms(const DataType& type, std::set<VectorForm>& vectors, std::set<VectorForm>& structs, int depth = 0) {
  for (const Part& part : type.parts)
    if (part.pointee && depth < 2) collectForms(*part.pointee, vectors, structs, depth + 1);
  if (type.parts.size() != 2 && type.parts.size() != 4) return;
  const bool isVector = type.parts[0].name == ".x" && type.name.ends_with(static_cast<char>('0' + type.parts.size())) &&
                        type.name[0] >= 'a' && type.name[0] <= 'z';
  (isVector ? vectors : structs).emplace(bytesOf(type.parts[0].type), type.bytes);
}

// The forms that only vector types have in this module.
std::set<VectorForm> vectorForms(const DebugInfo& debug) {
  std::set<VectorForm> vectors;
  std::set<VectorForm> structs;
  for (const DebugVariable& variable : debug.globals) collectForms(variable.type, vectors, structs);
  for (const DebugFunction& function : debug.functions)
    for (const DebugVariable& variable : function.variables) collectForms(variable.type, vectors, structs);
  std::erase_if(vectors, [&](const VectorForm& form) { return form.second > 16 || structs.contains(form); });
  return vectors;
}

class Regrouping {
 public:
  explicit Regrouping(Kernel& kernel)
      : kernel_(kernel), all_(kernel.code.instructions), uses_(registerUses(kernel.code)) {}

  // The parts of one access stand in a row, share their address and their place in the source, and fill a vector.
  void run(const std::set<VectorForm>& forms) {
    for (size_t at = 0, end = 0; at < all_.size(); at = end) {
      const Instruction& first = all_[at];
      end = at + 1;
      if (!first.opcode.is("ld") && !first.opcode.is("st")) continue;
      std::set<int64_t> offsets{placeOf(first).second};
      while (end < all_.size() && all_[end].opcode == first.opcode && all_[end].location == first.location &&
             placeOf(all_[end]).first == placeOf(first).first)
        offsets.insert(placeOf(all_[end++]).second);
      const uint32_t each = bytesOf(first.opcode.type());
      const auto whole = static_cast<uint32_t>(each * (end - at));
      if (!forms.contains({each, whole}) || offsets.size() != end - at || !movesWhole(at, end)) continue;
      if (static_cast<uint64_t>(*offsets.rbegin()) - static_cast<uint64_t>(*offsets.begin()) != whole - each) continue;
      for (size_t part = at; part < end; ++part) {
        kernel_.sites[all_[part].site].wholeBytes = whole;
        kernel_.sites[all_[part].site].partOffset =
            static_cast<uint32_t>(placeOf(all_[part]).second - *offsets.begin());
      }
    }
  }

 private:
  const Instruction* definitionOf(const Operand& operand) const {
    return operand.isRegister() && uses_[operand.index].isFixed ? &all_[uses_[operand.index].definedAt] : nullptr;
  }

  std::pair<Operand, int64_t> placeOf(const Instruction& access) const {
    const Instruction* sum = definitionOf(access.sources[0]);
    if (sum == nullptr || sum->opcode != "add.s64" || !sum->sources.back().isImmediate())
      return {access.sources[0], access.offset};
    return {sum->sources[0], static_cast<int64_t>(static_cast<uint64_t>(access.offset) +
                                                  static_cast<uint64_t>(sum->sources.back().value))};
  }

  // A vector only ever goes from memory to memory, which tells it from `p[0] + p[1]` and `p[0] = p[1] = 0`.
  bool movesWhole(size_t begin, size_t end) const {
    for (size_t part = begin; part < end; ++part) {
      const Instruction& access = all_[part];
      if (access.opcode.is("st")) {
        const Instruction* load = definitionOf(access.sources[1]);
        if (load == nullptr || !load->opcode.is("ld") || uses_[access.sources[1].index].uses != 1) return false;
        continue;
      }
      const auto stores = [&](const Instruction& next) {
        return next.opcode.is("st") && next.sources[1] == access.results[0];
      };
      if (std::none_of(all_.data() + end, all_.data() + std::min(end + 8, all_.size()), stores)) return false;
    }
    return true;
  }

  Kernel& kernel_;
  const std::vector<Instruction>& all_;
  std::vector<RegisterUse> uses_;
};

}  // namespace

void regroupVectors(Kernel& kernel, const DebugInfo& debug) {
  if (const auto forms = vectorForms(debug); !forms.empty()) Regrouping(kernel).run(forms);
}

}  // namespace gridlens::ptx
