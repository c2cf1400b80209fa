#include "source/kernel_file.hpp"

#include <filesystem>

#include "base/embedded.hpp"
#include "base/error.hpp"
#include "source/outline.hpp"
#include "source/text.hpp"

namespace gridlens {
EmbeddedFiles lessonFiles();
}

namespace gridlens::source {
namespace {

KernelFilePtr makeFile(std::string text, std::string path, std::string lesson = {}) {
  Header header = parseHeader(text, path);
  return std::make_shared<const KernelFile>(
      KernelFile{std::move(path), std::move(text), std::move(header), std::move(lesson)});
}

}  // namespace

KernelFilePtr kernelFileFromText(std::string_view text, std::string path) {
  std::string clean = cleanSource(text, path);
  return makeFile(std::move(clean), std::move(path));
}

KernelFilePtr readKernelFile(const std::string& path) { return makeFile(readSource(path), path); }

KernelFilePtr openTarget(const std::string& lessonOrPath) {
  std::vector<std::string> names;
  for (const KernelFilePtr& lesson : lessons()) {
    if (lesson->lesson == lessonOrPath) return lesson;
    names.push_back(lesson->lesson);
  }
  std::error_code ignored;
  if (lessonOrPath.find_first_of("./") == lessonOrPath.npos && !std::filesystem::exists(lessonOrPath, ignored))
    fail("\"{}\" is neither a file nor a lesson; the lessons are {}", lessonOrPath, listed(names));
  return readKernelFile(lessonOrPath);
}

const std::vector<KernelFilePtr>& lessons() {
  static const std::vector<KernelFilePtr> all = [] {
    std::vector<KernelFilePtr> files;
    for (const auto& [name, contents] : lessonFiles())
      files.push_back(makeFile(std::string(contents), std::string(name), std::string(name.substr(0, name.rfind('.')))));
    return files;
  }();
  return all;
}

bool isWholeProgram(const KernelFile& file) {
  return std::ranges::any_of(Outline(file.text).declarations(), [](const Declaration& declaration) {
    return declaration.isFunction && isOneOf(declaration.name, {"main", "_tmain"}) && declaration.all.back() != ";";
  });
}

}  // namespace gridlens::source
