#pragma once

#include <string>

#include "source/tokens.hpp"

namespace gridlens::source {

// A function or variable outside all functions, as far as one can tell without a compiler.
struct Declaration {
  Tokens all;
  Tokens head;                // Up to its parameters, body or initial value.
  Tokens templateParameters;  // Between the < and >.
  Tokens body;                // Between the braces.
  std::string name;           // With its namespaces and classes.
  bool isFunction = false;
  bool isMember = false;

  bool has(std::string_view word) const;  // In its head.
  bool isKernel() const { return isFunction && has("__global__") && all.back() == "}"; }
};

// The declarations of one text, which must outlive it.
class Outline {
 public:
  explicit Outline(std::string_view text);
  Outline(const Outline&) = delete;
  Outline& operator=(const Outline&) = delete;

  const std::vector<Tokens>& directives() const { return directives_; }
  const std::vector<Declaration>& declarations() const { return declarations_; }
  Tokens code() const { return code_; }

 private:
  void readScope(Tokens tokens, const std::string& prefix, bool isClass, int depth);

  std::vector<Token> tokens_;
  std::vector<Token> code_;
  std::vector<Tokens> directives_;
  std::vector<Declaration> declarations_;
};

// "ns::scale<float>" is "scale".
std::string_view baseName(std::string_view name);

}  // namespace gridlens::source
