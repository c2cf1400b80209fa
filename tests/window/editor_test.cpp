#include <gtest/gtest.h>

#include <random>

#include "ui/editor/syntax.hpp"
#include "ui/editor/text_cursor.hpp"
#include "ui/editor/text_layout.hpp"

namespace gridlens::ui {
namespace {

std::string lettersOf(std::string_view text) {
  std::string letters;
  for (const Token token : highlight(text)) letters += ".kblc"[static_cast<int>(token)];
  return letters;
}

TEST(Syntax, TellsTokensApart) {
  EXPECT_EQ(lettersOf("int i=threadIdx.x+1.5f;//if"), "kkk...bbbbbbbbb...llll.cccc");
  EXPECT_EQ(lettersOf(R"("a\"//" if /* open)"), "lllllll.kk.ccccccc");
}

TEST(TextCursor, BreaksAndIndentsLines) {
  std::string text = "  if (a) {";
  TextCursor cursor{text.size(), text.size()};
  cursor.breakLine(text);
  cursor.replace(text, "b;");
  EXPECT_EQ(text, "  if (a) {\n    b;");
  cursor.anchor = 0;
  cursor.indent(text, true);
  EXPECT_EQ(text, "if (a) {\n  b;");
  cursor.indent(text, false);
  EXPECT_EQ(text, "  if (a) {\n    b;");
}

TEST(TextCursor, StepsOverWholeCharactersAndFollowsAnUndo) {
  EXPECT_EQ(nextCharacter("é×", 0), 2U);
  EXPECT_EQ(previousCharacter("é×", 4), 2U);
  TextCursor cursor{9, 9};
  cursor.follow("abc def g", "abc g");
  EXPECT_EQ(cursor.caret, 4U);
}

TEST(TextLayout, ShowsEveryByteOnceWithinTheWidth) {
  std::mt19937 random(5);
  const std::vector<std::string> pieces{"a", "word", " ", "    ", "\t", "\n", "é", "averyveryverylongname"};
  for (int round = 0; round < 200; ++round) {
    std::string text, shown;
    for (size_t i = random() % 60; i > 0; --i) text += pieces[random() % pieces.size()];
    const TextLayout layout(text, 20);
    int line = 1;
    for (const TextLayout::Row& row : layout.rows()) {
      if (row.line != line) shown += '\n';
      line = row.line;
      shown += text.substr(row.begin, row.end - row.begin);
      ASSERT_LE(TextLayout::columnOf(text, row, row.end), 20 + 3) << "only a tab may stand out";
      ASSERT_EQ(&layout.rows()[layout.rowOf(row.begin)], &row);
    }
    ASSERT_EQ(shown, text);
  }
}

TEST(TextLayout, FoldsLines) {
  const TextLayout layout("/*\na\n*/\ncode", 20, {1, 3});
  ASSERT_EQ(layout.rows().size(), 2U);
  EXPECT_EQ(layout.rows()[1].line, 4);
}

}  // namespace
}  // namespace gridlens::ui
