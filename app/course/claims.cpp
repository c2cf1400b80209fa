#include "course/claims.hpp"

#include <algorithm>

#include <fmt/ranges.h>

#include <cmath>
#include <ranges>

#include "course/measures.hpp"
#include "source/formula.hpp"
#include "source/scope.hpp"
#include "source/text.hpp"
#include "source/tokens.hpp"

namespace gridlens::course {
namespace {

using source::Number;

const Measure& measureNamed(std::string_view name) {
  std::vector<std::string> names;
  for (const Measure& measure : measures()) {
    if (measure.name() == name) return measure;
    names.emplace_back(measure.name());
  }
  fail("a claim cannot be about \"{}\"; it can be about {}", name, source::listed(names));
}

std::vector<std::string> listOf(source::Tokens tokens) {
  std::vector<std::string> items;
  for (const source::Tokens item : source::splitAt(tokens, ",")) {
    if (item.empty()) fail("something is missing in this claim; write it like written(out) = 240");
    items.emplace_back(source::textOf(item));
  }
  return items;
}

Claim parseClaim(source::Tokens tokens, int line) {
  Claim claim{.measure = std::string(source::at(tokens, 0).text), .line = line};
  const std::string_view form = measureNamed(claim.measure).form;
  const size_t relation = source::at(tokens, 1) == "(" ? source::closing(tokens, 1) + 1 : 1;
  claim.relation = source::at(tokens, relation).text;
  const bool relates = isOneOf(claim.relation, {"=", "<", "<=", ">", ">="}) && relation + 1 < tokens.size();
  if (relates && relation > 1) claim.arguments = listOf(tokens.subspan(2, relation - 3));
  const auto needed = form.contains("(") ? 1 + std::ranges::count(form, ',') : 0;
  if (!relates || std::ssize(claim.arguments) != needed)
    fail("write this claim as: {} = VALUE, or with <, <=, > or >=", form);
  claim.wanted = listOf(tokens.subspan(relation + 1));
  return claim;
}

Number valueOf(const std::string& formula, const source::Setup& setup) {
  const auto lookup = [&](const std::string& name) {
    const source::Parameter* parameter = source::named(setup.parameters, name);
    if (parameter == nullptr) fail("there is no parameter {}", name);
    return source::Value{parameter->value, parameter->isInteger};
  };
  return source::evaluate(formula, lookup).number;
}

bool holds(Number found, std::string_view relation, Number wanted, double tolerance) {
  const bool equal =
      found == wanted || (found != std::trunc(found) && std::abs(found - wanted) <= tolerance * std::abs(wanted));
  return equal ? relation.ends_with('=') : relation.starts_with(found < wanted ? '<' : '>') && !std::isnan(found);
}

std::string textOf(const std::vector<Number>& numbers) {
  return fmt::format("{}", fmt::join(numbers | std::views::transform(source::numberText), ", "));
}

}  // namespace

std::vector<Claim> parseClaims(std::string_view text, int line) {
  constexpr std::string_view kOnCpu = "on cpu:";
  const bool onlyOnCpu = text.starts_with(kOnCpu);
  const std::vector<source::Token> tokens = source::tokenize(text.substr(onlyOnCpu ? kOnCpu.size() : 0));
  std::vector<Claim> claims;
  for (const source::Tokens piece : source::splitAt(tokens, ";"))
    if (!piece.empty()) claims.push_back(parseClaim(piece, line));
  if (claims.empty()) fail("write a claim like written(out) = 240");
  for (Claim& claim : claims) claim.onlyOnCpu = onlyOnCpu;
  return claims;
}

std::optional<std::string> refutation(const Claim& claim, Outcome& outcome) {
  const Reading reading = measureNamed(claim.measure).take(outcome, claim.arguments);
  if (claim.wanted.size() > reading.numbers.size()) fail("this claim gives {} too many numbers", claim.measure);
  std::vector<Number> wanted(reading.numbers.size(), reading.omitted);
  bool all = true;
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (i < claim.wanted.size()) wanted[i] = valueOf(claim.wanted[i], *outcome.run().setup);
    all = all && holds(reading.numbers[i], claim.relation, wanted[i], reading.tolerance);
  }
  if (all) return std::nullopt;
  return fmt::format("{}{} is {}, not {}{}", claim.measure,
                     claim.arguments.empty() ? "" : fmt::format("({})", fmt::join(claim.arguments, ", ")),
                     textOf(reading.numbers), claim.relation == "=" ? "" : claim.relation + " ", textOf(wanted));
}

}  // namespace gridlens::course
