#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gridlens::ui {

// A document as a window left it, kept in a file of its own so that it outlives the window.
struct Draft {
  std::string id;
  std::string origin;  // Document::path.
  std::string text;
  std::string age;  // "5 minutes ago"
  bool unsaved = true;
  std::string place;          // All else that the window showed, as a line from scene::noteOf. May be empty.
  bool isSecondSide = false;  // Its place is of that side alone, so no start reopens it.
};

class Drafts {
 public:
  explicit Drafts(std::string folder) : folder_(std::move(folder)) {}
  static std::string defaultFolder();

  std::vector<Draft> all() const;       // Those with unsaved text, newest first.
  std::optional<Draft> latest() const;  // Of those with a place.
  void keep(const Draft& draft) const;  // Throws Error.
  bool has(const std::string& id) const;
  void discard(const std::string& id) const;
  void discardOldPlaces() const;  // Never unsaved text. Frozen files go too, once no draft names them.
  void makeFolder() const;        // Throws Error.

  const std::string& folder() const { return folder_; }
  std::string pathOf(const std::string& id) const { return folder_ + "/" + id + ".cu"; }

 private:
  std::vector<Draft> read() const;

  std::string folder_;
};

}  // namespace gridlens::ui
