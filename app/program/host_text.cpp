#include "program/host_text.hpp"

#include "source/text.hpp"
#include "source/tokens.hpp"

namespace gridlens::program {

using source::Token;
using source::Tokens;

std::vector<std::string> configurationOn(std::string_view line) {
  const std::vector<Token> tokens = source::tokenize(source::between(line, "<<<", ">>>"));
  std::vector<std::string> parts;
  for (const Tokens part : source::splitAt(tokens, ",")) parts.emplace_back(source::textOf(part));
  return parts.size() < 2 ? std::vector<std::string>() : parts;
}

AllocatingCall allocatingCallOn(std::string_view line) {
  const std::vector<Token> tokens = source::tokenize(line);
  const auto allocates = [](const Token& token) {
    return token.text.starts_with("cudaMalloc") || token == "cudaHostAlloc";
  };
  if (std::ranges::count_if(tokens, allocates) != 1) return {};
  const size_t open = std::ranges::find_if(tokens, allocates) - tokens.begin() + 1;
  if (source::at(tokens, open) != "(") return {};
  const size_t close = source::closing(tokens, open);
  const auto arguments = source::splitAt(Tokens(tokens).subspan(open + 1, close - open - 1), ",");
  if (arguments.size() < 2) return {};
  const auto ampersand = std::find(arguments[0].begin(), arguments[0].end(), "&");
  if (ampersand == arguments[0].end()) return {};
  Tokens pointer(ampersand + 1, arguments[0].end());
  if (!pointer.empty() && pointer.front() == "(") pointer = pointer.subspan(1);
  while (!pointer.empty() && pointer.back() == ")") pointer = pointer.first(pointer.size() - 1);
  return {std::string(source::textOf(pointer)),
          arguments.size() == 2 && close < tokens.size() ? std::string(source::textOf(arguments[1])) : ""};
}

int definitionOf(std::string_view name, std::string_view text, int line) {
  const std::vector<Token> tokens = source::tokenize(text);
  int depth = 0, found = 0, foundAtDepth = 0;
  for (size_t index = 1; index < tokens.size() && tokens[index].line < line; ++index) {
    depth += static_cast<int>(tokens[index] == "{") - static_cast<int>(tokens[index] == "}");
    if (depth == 0 && foundAtDepth != 0) found = 0;  // That was another function's.
    if (tokens[index] != name || !tokens[index].isName() || isOneOf(tokens[index - 1].text, {".", "->"})) continue;
    if (tokens[index - 1] == "define" || isOneOf(source::at(tokens, index + 1).text, {"=", "(", "{"}))
      std::tie(found, foundAtDepth) = std::pair(tokens[index].line, depth);
  }
  return found;
}

}  // namespace gridlens::program
