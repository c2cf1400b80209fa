#include "source/usage.hpp"

#include "source/text.hpp"

namespace gridlens::source {
namespace {

constexpr size_t kMaxIndices = 8;
constexpr int kMaxSteps = 6;
constexpr Token kZero{"0"};

bool isAtomicCall(Tokens body, size_t open) {
  return at(body, open) == "(" && at(body, open - 1).text.starts_with("atomic");
}

void noteUse(Usage& usage, Tokens body, size_t first, size_t end) {
  const Token &before = at(body, first - 1), &beforeThat = at(body, first - 2);
  const bool followsValue = (beforeThat.isName() && beforeThat != "return") || beforeThat.isNumber() ||
                            beforeThat == "]" || (beforeThat == ")" && !isOneOf(at(body, end).text, {"=", "+="}));
  const bool isPrefix = !followsValue;
  const bool isAtomic = isAtomicCall(body, first - 1) || (before == "&" && isAtomicCall(body, first - 2));
  const bool isSubscripted = at(body, end) == "[";
  const bool isFirstElement =
      !isSubscripted && ((isPrefix && before == "*") || at(body, end) == "->" || (isAtomic && at(body, end) == ","));
  if (usage.indices.size() < kMaxIndices && (isSubscripted || isFirstElement))
    usage.indices.push_back(isSubscripted ? body.subspan(end + 1, closing(body, end) - end - 1) : Tokens(&kZero, 1));

  while (isOneOf(at(body, end).text, {"[", ".", "->"})) end = body[end] == "[" ? closing(body, end) + 1 : end + 2;
  const std::string_view after = at(body, end).text;
  if (isAtomic)
    usage.isAtomic = true;
  else if (isOneOf(after, {"+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "++", "--"}) ||
           isOneOf(before.text, {"++", "--"}))
    usage.isUpdated = true;
  else if (after == "=")
    usage.isStored = true;
  else if ((isSubscripted && !(isPrefix && before == "&")) || isFirstElement)
    usage.isRead = true;
  else
    usage.escapes = true;
}

// The size that a guard or loop compares this expression with.
std::string boundOf(Tokens body, Tokens expression, const IsSize& isSize) {
  const std::string spelling = replaced(textOf(expression), " ", "");
  for (size_t i = 0; i < body.size(); ++i) {
    if (!isOneOf(at(body, i - 1).text, {"(", "&&", "||", ";", "="})) continue;
    const size_t sign = i + spells(body, i, spelling);
    if (sign == i || !isOneOf(at(body, sign).text, {"<", ">=", "<=", ">"})) continue;
    size_t end = sign + 2;
    while (at(body, end) == ".") end += 2;
    if (!isOneOf(at(body, end).text, {")", "&&", "||", ";", "-", "?"})) continue;
    const std::string_view bound = textOf(body.subspan(sign + 1, end - sign - 1));
    if (isSize(bound)) return std::string(bound);
  }
  return {};
}

Tokens initialiserOf(Tokens body, std::string_view variable) {
  for (size_t i = 0; i + 2 < body.size(); ++i) {
    if (spells(body, i, variable) != 1 || body[i + 1] != "=") continue;
    size_t end = i + 2;
    while (end < body.size() && body[end] != ";" && body[end] != ",") end = closing(body, end) + 1;
    return body.subspan(i + 2, std::min(end, body.size()) - i - 2);
  }
  return {};
}

std::vector<std::string> extentsOf(Tokens body, Tokens index, const IsSize& isSize, int steps) {
  if (index.empty() || steps == 0) return {""};
  if (index[0] == "(" && closing(index, 0) + 1 == index.size())
    return extentsOf(body, index.subspan(1, index.size() - 2), isSize, steps - 1);
  if (std::string bound = boundOf(body, index, isSize); !bound.empty()) return {std::move(bound)};
  if (index.size() == 1) return extentsOf(body, initialiserOf(body, index[0].text), isSize, steps - 1);

  if (textOf(index) == kEachBlock) return {std::string(kEachBlock)};

  const std::vector<Tokens> terms = splitAt(index, "+");
  for (size_t term = 0; term < terms.size(); ++term) {
    std::vector<Tokens> factors = splitAt(terms[term], "*");
    if (factors.size() > 2) return {};
    if (factors.size() < 2) continue;
    if (isSize(textOf(factors[0])) || at(factors[0], 0).isNumber()) std::swap(factors[0], factors[1]);
    std::vector<std::string> extents = extentsOf(body, factors[0], isSize, steps - 1);
    const std::string stride(textOf(factors[1]));
    if (factors[1].size() == 1 && factors[1][0].isNumber() && !extents.empty() && isSize(extents.back())) {
      extents.back() += " * " + stride;  // As with the three colours of a pixel.
      return extents;
    }
    if (!isSize(stride) || isSize(textOf(factors[0])) || terms.size() == 1) continue;
    // The guard knows better than the stride, which may be the very mistake.
    const std::string bound = terms.size() == 2 ? boundOf(body, terms[1 - term], isSize) : "";
    extents.push_back(bound.empty() ? stride : bound);
    return extents;
  }
  return {""};
}

}  // namespace

Usage usageOf(Tokens body, std::string_view name) {
  Usage usage;
  for (size_t i = 0; i < body.size(); ++i)
    if (const size_t length = spells(body, i, name)) noteUse(usage, body, i, i + length);
  return usage;
}

std::vector<std::string> extentsSuggestedBy(Tokens body, Tokens index, const IsSize& isSize) {
  std::vector<std::string> extents = extentsOf(body, index, isSize, kMaxSteps);
  if (!extents.empty() && extents.back() == kEachBlock) extents.back().clear();
  return extents;
}

std::string sizeGuardedAlong(Tokens body, int axis, const IsSize& isSize) {
  const std::string block = std::string("blockIdx.") + "xyz"[axis];
  size_t equals = 0;
  for (size_t i = 1; i < body.size(); ++i) {
    if (isOneOf(body[i].text, {"=", ";"})) equals = body[i] == "=" ? i : 0;
    if (equals != 0 && spells(body, i, block) != 0) return boundOf(body, body.subspan(equals - 1, 1), isSize);
  }
  return {};
}

}  // namespace gridlens::source
