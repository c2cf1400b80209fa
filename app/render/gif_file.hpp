#pragma once

#include <fstream>

#include "render/picture.hpp"

struct GifFileType;

namespace gridlens::render {

// A looping GIF. Each frame holds only what changed, in colours of its own. All of it throws Error.
class GifFile {
 public:
  GifFile(std::string path, int width, int height);

  void add(Image image, double seconds);
  void close();

 private:
  struct Closer {
    void operator()(GifFileType* file) const;
  };

  void check(int status) const;

  std::string path_;
  std::ofstream stream_;  // A file that giflib opens only its owner may read.
  std::unique_ptr<GifFileType, Closer> file_;
  Image shown_;
};

}  // namespace gridlens::render
