#include "cli/dump.hpp"

#include <algorithm>
#include <filesystem>

#include "source/npy.hpp"

namespace gridlens::cli {

void dumpBuffers(const pipeline::Run& run, const std::string& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) fail("--dump: cannot make the folder {}: {}", folder, error.message());

  for (size_t index = 0; index < run.launch().buffers.size(); ++index) {
    const ArrayTrace& array = run.trace->arrays[index];
    const std::string stem = (std::filesystem::path(folder) / array.name).string();
    source::writeNpy(stem + ".npy", array.type, array.shape, array.values->host());

    std::vector<int64_t> owners(array.elements(), -1);
    if (array.lowest)
      std::ranges::transform(array.lowest->as<uint32_t>().first(owners.size()), owners.begin(),
                             [](uint32_t stored) { return stored == 0 ? -1 : int64_t{~stored}; });
    source::writeNpy(stem + ".owner.npy", ptx::scalarType(ptx::Type::S64), array.shape,
                     std::as_bytes(std::span(owners)));
  }
}

}  // namespace gridlens::cli
