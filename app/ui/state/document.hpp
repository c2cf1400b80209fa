#pragma once

#include <optional>
#include <string>

#include "source/kernel_file.hpp"
#include "ui/state/history.hpp"

namespace gridlens::ui {

// All that undo covers.
struct Work {
  std::string text;
  source::Settings settings;
  std::optional<size_t> row;  // Which of a program's launches the settings are for. Unset: the first with a fault.
  bool operator==(const Work&) const = default;
};

// A kernel being worked on, and its relation to a file.
class Document {
 public:
  enum class Kind : uint8_t { Lesson, File, Pasted };

  static Document ofLesson(const source::KernelFile& lesson, source::Settings settings = {});
  static Document ofFile(const std::string& path, source::Settings settings = {});  // Throws Error.
  static Document ofText(std::string_view text, std::string path = "untitled.cu", source::Settings settings = {});

  Kind kind() const { return kind_; }
  const std::string& path() const { return path_; }  // As the compiler names it. Only a File has one on disk.
  const std::string& text() const { return history.now().text; }
  const source::Settings& settings() const { return history.now().settings; }

  void setText(std::string text, std::string_view gesture = {});
  template <class Change>
  void change(Change apply, std::string_view gesture = {}) {
    Work work = history.now();
    apply(work.settings);
    history.set(std::move(work), gesture);
  }
  void reset();  // To the default launch, and a lesson to its own text.

  bool unsaved() const { return saved_ != text(); }
  void revert() { setText(saved_.value_or("")); }
  // These throw Error. `save` refuses to overwrite an outside change that has not been resolved.
  void save();
  void saveAs(const std::string& path);

  // Follows the file. If there are unsaved edits too, both versions are kept until `resolve`.
  void reload();
  bool conflicts() const { return theirs_.has_value(); }
  void resolve(bool takeTheirs);

  History<Work> history;

 private:
  Document(Kind kind, std::string path, std::string_view bytes, source::Settings settings);

  Kind kind_;
  std::string path_;
  std::string bytes_;                 // As last read or written, for their line ends.
  std::optional<std::string> saved_;  // The text that is safe elsewhere.
  std::optional<std::string> theirs_;
};

}  // namespace gridlens::ui
