#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "source/header.hpp"

namespace gridlens::source {

constexpr size_t kMaxSourceBytes = size_t{1} << 20;

struct KernelFile {
  std::string path;  // As Kernel::files and diagnostics name it. A lesson's is "matmul.cu".
  std::string text;  // UTF-8 with \n line ends; its lines are the original's.
  Header header;
  std::string lesson;  // The lesson's name, if it is one.
};

using KernelFilePtr = std::shared_ptr<const KernelFile>;

// These throw Error; CompileError where the text or its header is at fault.
KernelFilePtr kernelFileFromText(std::string_view text, std::string path);
KernelFilePtr readKernelFile(const std::string& path);
KernelFilePtr openTarget(const std::string& lessonOrPath);

// The built-in lessons, in the order in which to take them.
const std::vector<KernelFilePtr>& lessons();

// Whether it defines main().
bool isWholeProgram(const KernelFile& file);

}  // namespace gridlens::source
