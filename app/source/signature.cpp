#include "source/signature.hpp"

#include "base/error.hpp"
#include "model/windows.hpp"
#include "source/numbers.hpp"
#include "source/scope.hpp"
#include "source/text.hpp"

namespace gridlens::source {
namespace {

// A `float (*)[4]` points to floats in rows of 4.
void takeRowsApart(Signature::Array& array) {
  ptx::DataType& type = array.element;
  while (type.name.ends_with(']')) {
    const size_t open = type.name.find('[');
    const auto extent = std::max(static_cast<uint32_t>(parseNumber(between(type.name, "[", "]")).value_or(1)), 1U);
    array.extents.push_back(extent);
    type.name.erase(open, type.name.find(']') + 1 - open);
    type.bytes = std::max(type.bytes / extent, 1U);
    std::erase_if(type.parts, [](const ptx::Part& part) { return !part.name.starts_with("[0]"); });
    for (ptx::Part& part : type.parts) part.name.erase(0, 3);
  }
}

Signature::Array pointedTo(std::string name, const ptx::Part& pointer, uint32_t offset) {
  Signature::Array array{std::move(name), *pointer.pointee, {}, offset, pointer.pointsToConst};
  takeRowsApart(array);
  if (array.element.parts.empty() && array.element.bytes == 1) array.element = ptx::scalarType(ptx::Type::U8);
  return array;
}

bool isUsersData(const ptx::Variable& variable) {
  return (variable.space == ptx::Space::Global || variable.space == ptx::Space::Constant) && !variable.name.empty() &&
         variable.pointers.empty() && variable.bytes > 0;
}

}  // namespace

Signature signatureOf(const ptx::Kernel& kernel) {
  Signature signature;
  for (size_t index = 0; index < kernel.parameters.size(); ++index) {
    const ptx::Parameter& parameter = kernel.parameters[index];
    for (const ptx::Part& part : parameter.type.parts) {
      std::string name = (parameter.name.empty() ? fmt::format("argument{}", index + 1) : parameter.name) + part.name;
      if (part.pointee)
        signature.arrays.push_back(pointedTo(std::move(name), part, parameter.offset + part.offset));
      else
        signature.scalars.push_back({std::move(name), part.type, parameter.offset + part.offset, part.isBool});
    }
  }
  for (const ptx::Variable& variable : kernel.variables)
    if (isUsersData(variable) && !named(signature.arrays, variable.name))
      signature.arrays.push_back(
          {variable.name, variable.type, variable.extents, 0, variable.space == ptx::Space::Constant, &variable});
  if (signature.arrays.size() >= kBufferWindows)
    fail("{} takes {} buffers, past the limit of {}", kernel.name, signature.arrays.size(), kBufferWindows - 1);
  return signature;
}

}  // namespace gridlens::source
