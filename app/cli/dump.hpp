#pragma once

#include <string>

#include "pipeline/pipeline.hpp"

namespace gridlens::cli {

// Writes NAME.npy and NAME.owner.npy for each buffer. Throws Error.
void dumpBuffers(const pipeline::Run& run, const std::string& folder);

}  // namespace gridlens::cli
