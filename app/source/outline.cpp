#include "source/outline.hpp"

#include "source/text.hpp"

namespace gridlens::source {
namespace {

constexpr int kMaxDepth = 32;

// The index after the > that closes the < at `open`.
size_t afterAngles(Tokens tokens, size_t open) {
  int depth = 0;
  size_t i = open;
  do {
    depth += static_cast<int>(tokens[i] == "<") - static_cast<int>(tokens[i] == ">") - (tokens[i] == ">>" ? 2 : 0);
    i = closing(tokens, i) + 1;
  } while (depth > 0 && i < tokens.size());
  return std::min(i, tokens.size());
}

bool isAttribute(const Token& token) {
  return isOneOf(token.text, {"__launch_bounds__", "__attribute__", "__align__", "alignas", "__declspec", "decltype",
                              "__cluster_dims__", "__maxnreg__"});
}

size_t endOfHead(Tokens tokens, size_t from) {
  for (size_t i = from; i < tokens.size(); i = closing(tokens, i) + 1) {
    if (isAttribute(at(tokens, i - 1)) || (at(tokens, i - 1) == "operator" && tokens[i] == "=")) continue;
    if (isOneOf(tokens[i].text, {"(", "{", "=", ";"})) return i;
  }
  return tokens.size();
}

// The declaration that starts `tokens`. It ends at a semicolon, or with the body of a function or namespace.
Declaration firstOf(Tokens tokens) {
  Declaration declaration;
  size_t first = 0;
  if (tokens[0] == "template" && at(tokens, 1) == "<") {
    first = afterAngles(tokens, 1);
    if (first > 3) declaration.templateParameters = tokens.subspan(2, first - 3);
  }
  size_t i = endOfHead(tokens, first);
  declaration.head = tokens.subspan(first, i - first);
  declaration.isFunction = at(tokens, i) == "(";
  const bool isScope = declaration.has("namespace") || declaration.head.size() == 2 * size_t{declaration.has("extern")};
  for (bool inInitialisers = false; i < tokens.size() && tokens[i] != ";"; i = closing(tokens, i) + 1) {
    inInitialisers |= declaration.isFunction && tokens[i] == ":";
    if (tokens[i] != "{" || (inInitialisers && tokens[i - 1].isName())) continue;
    const size_t close = closing(tokens, i);
    declaration.body = tokens.subspan(i + 1, close - i - 1);
    if (declaration.isFunction || isScope) {
      i = close;
      break;
    }
  }
  declaration.all = tokens.first(std::min(i + 1, tokens.size()));
  return declaration;
}

// "MAKE_KERNEL(float)" may have no semicolon to end it.
size_t macroCallLength(Tokens tokens) {
  if (!tokens[0].isName() || isAttribute(tokens[0]) || at(tokens, 1) != "(") return 0;
  const Token& next = at(tokens, closing(tokens, 1) + 1);
  return next.isName() && next.line > tokens[0].line ? closing(tokens, 1) + 1 : 0;
}

std::string_view lastNameIn(Tokens head) {
  std::string_view name;
  for (size_t i = 0; i < head.size(); i = head[i] == "<" ? afterAngles(head, i) : closing(head, i) + 1) {
    if (head[i] == ":") break;
    if (head[i].isName()) name = head[i].text;
  }
  return name;
}

}  // namespace

bool Declaration::has(std::string_view word) const { return std::ranges::count(head, word, &Token::text) > 0; }

Outline::Outline(std::string_view text)
    : tokens_(tokenize(text)), code_(withoutDirectives(tokens_)), directives_(directivesOf(tokens_)) {
  readScope(code_, "", false, 0);
}

void Outline::readScope(Tokens tokens, const std::string& prefix, bool isClass, int depth) {
  while (!tokens.empty() && depth < kMaxDepth) {
    if (isOneOf(tokens[0].text, {"public", "protected", "private", ":", ";"})) {
      tokens = tokens.subspan(1);
      continue;
    }
    if (const size_t length = macroCallLength(tokens)) {
      tokens = tokens.subspan(length);
      continue;
    }
    Declaration declaration = firstOf(tokens);
    tokens = tokens.subspan(declaration.all.size());
    const std::string_view name = lastNameIn(declaration.head);
    declaration.name = prefix + std::string(name);
    declaration.isMember = isClass;
    const auto has = [&](auto... words) { return (declaration.has(words) || ...); };

    if (has("typedef", "using", "static_assert") || (has("enum") && !declaration.isFunction)) continue;
    if (has("namespace") || (name == "extern" && !declaration.isFunction))
      readScope(declaration.body, isOneOf(name, {"namespace", "extern"}) ? prefix : declaration.name + "::", false,
                depth + 1);
    else if (has("struct", "class", "union") && !declaration.isFunction)
      readScope(declaration.body, declaration.name + "::", true, depth + 1);
    else
      declarations_.push_back(std::move(declaration));
  }
}

std::string_view baseName(std::string_view name) { return split(split(name, "<")[0], "::").back(); }

}  // namespace gridlens::source
