#pragma once

#include "render/picture.hpp"

namespace gridlens::render {

// The same picture as drawPicture, in vectors and text. A buffer with over 4,096 cells in sight, or
// shown as cubes, is a bitmap within it. Needs a current context, and throws likewise.
std::string drawSvg(const Content& content, const View& view, const PictureOptions& options,
                    const DeviceUpload& upload = {});

// Throws Error if the file cannot be written.
void writeSvg(const std::string& svg, const std::string& path);

}  // namespace gridlens::render
