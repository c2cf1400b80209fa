#pragma once

#include <string>
#include <vector>

namespace gridlens::ui {

// Unsaved text, kept in a file of its own so that it outlives the window.
struct Draft {
  std::string id;
  std::string origin;  // Document::path.
  std::string text;
  std::string age;  // "5 minutes ago"
};

class Drafts {
 public:
  explicit Drafts(std::string folder) : folder_(std::move(folder)) {}
  static std::string defaultFolder();

  std::vector<Draft> all() const;       // Newest first.
  void keep(const Draft& draft) const;  // Throws Error.
  void discard(const std::string& id) const;

 private:
  std::string pathOf(const std::string& id) const { return folder_ + "/" + id + ".cu"; }

  std::string folder_;
};

}  // namespace gridlens::ui
