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

}  // namespace

// The parts of one access stand in a row, share their address register and their place in the source, and fill a
// vector.
void regroupVectors(Kernel& kernel, const DebugInfo& debug) {
  const auto forms = vectorForms(debug);
  const auto& all = kernel.code.instructions;
  for (size_t at = 0, end = 0; at < all.size(); at = end) {
    const Instruction& first = all[at];
    end = at + 1;
    if (!first.opcode.is("ld") && !first.opcode.is("st")) continue;
    std::set<int64_t> offsets{first.offset};
    while (end < all.size() && all[end].opcode == first.opcode && all[end].sources[0] == first.sources[0] &&
           all[end].location == first.location)
      offsets.insert(all[end++].offset);
    const uint32_t each = bytesOf(first.opcode.type());
    const auto whole = static_cast<uint32_t>(each * (end - at));
    const int64_t lowest = *offsets.begin();
    if (!forms.contains({each, whole}) || offsets.size() != end - at || lowest % whole != 0 ||
        *offsets.rbegin() != lowest + (whole - each))
      continue;
    for (size_t part = at; part < end; ++part) {
      kernel.sites[all[part].site].wholeBytes = whole;
      kernel.sites[all[part].site].partOffset = static_cast<uint32_t>(all[part].offset - lowest);
    }
  }
}

}  // namespace gridlens::ptx
