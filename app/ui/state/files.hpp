#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace gridlens::ui {

// These throw Error, naming the file.
void requireKernelSize(std::string_view what, uint64_t bytes);
std::string readText(const std::string& path);
// The file holds its old text or the new, never a part. It keeps its permissions, and a link stays a link.
void writeAtomically(const std::string& path, std::string_view text);

bool isFile(const std::string& path);
std::string fileName(const std::string& path);
std::string folderOf(const std::string& path);
std::string uniqueName();

// Without a byte-order mark, and with \n line ends.
std::string plainText(std::string_view text);
// The reverse: `text` with the mark and the line ends of `model`.
std::string inStyleOf(std::string_view model, std::string_view text);

}  // namespace gridlens::ui
