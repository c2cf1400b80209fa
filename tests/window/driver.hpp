#pragma once

#include <functional>
#include <map>
#include <reproc++/reproc.hpp>
#include <string>
#include <vector>

#include "render/picture.hpp"

namespace gridlens::test {

// Polls until the condition holds. Throws, with `what()`, if a generous deadline passes.
void waitUntil(const std::function<bool()>& holds, const std::function<std::string()>& what);

// An empty folder that is removed afterwards.
class Folder {
 public:
  Folder();
  ~Folder();
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;

  const std::string& path() const { return path_; }
  std::string operator/(const std::string& name) const { return path_ + "/" + name; }
  std::string write(const std::string& name, const std::string& text) const;  // Returns the path.

 private:
  std::string path_;
};

std::vector<render::Color> pixelsIn(const render::Image& picture, const render::Rect& box);

// What the window last drew; see ui/shell/frame_log.hpp.
struct Frame {
  uint64_t number = 0;
  std::vector<std::pair<std::string, render::Rect>> texts;
  std::map<std::string, render::Rect> places;

  std::string text() const;  // All of it, joined by spaces, so that wrapping does not matter.
  std::string textIn(const render::Rect& box) const;
};

// The real gridlens, on an Xvfb of its own, worked through xdotool. The waiting calls throw at their deadline.
// With GRIDLENS_TEST_DISPLAY=1 it uses $DISPLAY instead; with GRIDLENS_TEST_PICTURES=FOLDER it keeps its pictures.
class Window {
 public:
  using Environment = std::map<std::string, std::string>;

  explicit Window(const std::vector<std::string>& arguments, Environment environment = {});

  Frame frame() const;
  void see(const std::string& text) const;
  void seeNo(const std::string& text) const;
  void seeIn(const std::string& name, const std::string& text) const;
  render::Rect place(const std::string& name) const;
  void settle() const { place("up to date"); }
  void awaitRest() const;  // Until it draws no more frames.
  render::Image picture(const std::string& name) const;

  void pointAt(render::Point point) const;
  void pointAt(const std::string& name) const { pointAt(place(name).centre()); }
  void click(render::Point point) const;
  void click(const std::string& name) const { click(place(name).centre()); }
  void drag(const std::string& name, render::Point by) const;
  void scroll(const std::string& name, int notches) const;
  void press(const std::string& keys) const;
  void type(const std::string& text) const;
  void enter(const std::string& field, const std::string& text) const;

  int quit();  // Returns the exit code.
  void kill();

 private:
  void startDisplay();
  std::string xdotool(const std::vector<std::string>& arguments) const;
  void input(const std::vector<std::string>& arguments) const;
  void await(const std::function<bool(const Frame&)>& holds, const std::string& what) const;

  Folder folder_;
  Environment environment_;
  reproc::process display_;
  mutable reproc::process app_;
  std::string id_;
};

}  // namespace gridlens::test
