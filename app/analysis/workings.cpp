#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "analysis/expression.hpp"
#include "analysis/inspector.hpp"
#include "analysis/words.hpp"
#include "model/number.hpp"

namespace gridlens::analysis {
namespace {

void addDim3(NameValues& values, std::string_view name, Dim3 numbers) {
  for (int axis = 0; axis < 3; ++axis) values[fmt::format("{}.{}", name, "xyz"[axis])] = std::to_string(numbers[axis]);
}

// `#define NAME 16` and `const int NAME = 16;`. What is defined twice, differently, is left as a name.
NameValues constantsOf(Tokens tokens, const SourceText& source) {
  NameValues values;
  for (const auto& [name, value] : source.macros) values[name] = std::to_string(value);
  for (size_t at = 0; at + 3 < tokens.size(); ++at) {
    const bool isMacro = tokens[at] == "#" && tokens[at + 1] == "define";
    if (!isMacro && !((tokens[at] == "const" || tokens[at] == "constexpr") && tokens[at + 3] == "=")) continue;
    Tokens body = tokens.subspan(at + (isMacro ? 3 : 4));
    const auto isPast = [&](const Token& token) { return token.line != tokens[at].line; };
    body = body.first(isMacro ? std::ranges::find_if(body, isPast) - body.begin() : expressionLength(body));
    const std::string name(tokens[at + 2].text);
    const auto value = evaluate(body, values);
    if (!value || source.macros.contains(name)) continue;
    const auto [entry, isNew] = values.try_emplace(name, std::to_string(*value));
    if (entry->second != std::to_string(*value)) entry->second = name;
  }
  return values;
}

bool assigns(const Token& sign) {
  return sign.text.ends_with('=') && sign != "==" && sign != "!=" && sign != "<=" && sign != ">=";
}

// Where the line assigns to this name.
std::vector<const Token*> targetsIn(Tokens line, std::string_view name) {
  std::vector<const Token*> targets;
  for (size_t at = 0; at + 1 < line.size(); ++at)
    if (line[at] == name && assigns(line[at + 1])) targets.push_back(&line[at]);
  return targets;
}

// Whether all of it runs, once.
bool isStraight(Tokens line) {
  return std::ranges::none_of(line, [](const Token& token) {
    return token == "if" || token == "else" || token == "for" || token == "while" || token == "case";
  });
}

// A whole number, or a pointer that is moved by one: "&in[30]".
std::optional<std::string> assigned(Tokens right, const NameValues& values) {
  if (const auto number = evaluate(right, values)) return std::to_string(*number);
  const auto pointer = right.empty() ? values.end() : values.find(right[0].text);
  if (pointer == values.end() || !pointer->second.starts_with('&')) return std::nullopt;
  const std::string& text = pointer->second;
  const size_t open = text.rfind('[') + 1;
  NameValues indices = values;
  indices[pointer->first] = text.substr(open, text.size() - open - 1);
  const auto index = evaluate(right, indices);
  return index ? std::optional(fmt::format("{}{}]", text.substr(0, open), *index)) : std::nullopt;
}

// What `name += right` and its like give.
std::optional<std::string> updated(std::string_view name, std::string_view sign, Tokens right,
                                   const NameValues& values) {
  std::vector<Token> whole{{name}, {sign.substr(0, sign.size() - 1)}, {"("}};
  std::ranges::copy(right, std::back_inserter(whole));
  whole.push_back({")"});
  return assigned(whole, values);
}

// Works out the lines of one thread.
class Worker {
 public:
  Worker(const Replay& replay, const SourceText& source, uint32_t thread)
      : replay_(replay), thread_(thread), tokens_(tokensOf(source.text)), fixed_(constantsOf(tokens_, source)) {
    const Launch& launch = *replay.launch;
    addDim3(fixed_, "threadIdx", launch.block.placeOf(thread));
    addDim3(fixed_, "blockIdx", launch.grid.placeOf(replay.block));
    addDim3(fixed_, "blockDim", launch.block);
    addDim3(fixed_, "gridDim", launch.grid);
    fixed_["warpSize"] = "32";
    for (const ReceivedArgument& argument : argumentsOf(launch))
      for (const auto& field : argument.fields)
        if (!field.isPointer) fixed_[field.name] = field.value;
  }

  WorkedLine work(uint32_t step) {
    const Step& ran = replay_.timeline.steps[step];
    WorkedLine worked{ran.line, step};
    const auto own = std::ranges::equal_range(tokens_, ran.line, {}, &Token::line);
    if (own.empty() || ran.file != replay_.launch->kernel->location.file) return worked;
    worked.code.assign(std::to_address(own.front().text.begin()), std::to_address(own.back().text.end()));
    readStep(step);
    for (auto token = own.begin(); token != own.end() && token + 1 != tokens_.end(); ++token) {
      if (!token->isName()) continue;
      const Tokens rest(token + 1, tokens_.end());
      const std::string text = rest[0] == "[" ? indexing(token->text, rest) : assignment(*token, rest, Tokens(own));
      if (!text.empty() && std::ranges::count(worked.workings, text) == 0) worked.workings.push_back(text);
    }
    return worked;
  }

 private:
  NameValues valuesAt(uint32_t position) const {
    NameValues values = fixed_;
    for (const VariableValue& variable : variablesOf(replay_, replay_.stateAt(position), thread_))
      values[variable.name] = variable.value;
    return values;
  }

  void readStep(uint32_t step) {
    now_ = valuesAt(step);
    after_ = valuesAt(step + 1);
    now_.insert(after_.begin(), after_.end());
    const ReplayEvents events = replay_.eventsOf({step, step + 1});
    accesses_.clear();
    std::ranges::copy_if(events.accesses, std::back_inserter(accesses_),
                         [&](const ReplayAccess& access) { return access.thread == thread_ && access.array >= 0; });
    set_.clear();
    told_.clear();
    for (const int variable : events.variables) set_.push_back(replay_.launch->kernel->values[variable].name);
  }

  // "row = 1*16 + 3 = 19". The result is what the thread really got by the end of the step. Of a loop's head or an `if`
  // only a part runs, and a name may be set twice, so working that does not lead to the result is left out.
  std::string assignment(const Token& target, Tokens rest, Tokens line) {
    const std::string name(target.text);
    if (!assigns(rest[0]) || std::ranges::count(set_, name) == 0 || !after_.contains(name)) return {};
    const Tokens right = rest.subspan(1, expressionLength(rest.subspan(1)));
    const std::string &result = after_[name], filled = filledIn(right, now_);
    const auto targets = targetsIn(line, name);
    const bool updates = rest[0] != "=";
    const auto value = updates ? updated(name, rest[0].text, right, now_) : assigned(right, now_);
    // What came from memory cannot be worked out, but if nothing else can have changed the name, this did.
    const bool isOnlyCause =
        updates && !value && targets.size() == 1 && now_[name] != result && !usesWhatChanged(right);
    if (value == result || isOnlyCause) {
      now_[name] = result;
      told_.push_back(name);
      if (updates) return fmt::format("{} {} {} makes {}", name, rest[0].text, filled, result);
      return filled == result ? fmt::format("{} = {}", name, result)
                              : fmt::format("{} = {} = {}", name, filled, result);
    }
    const bool isLast = targets.empty() || targets.back() == &target;
    if (isStraight(line) && (isLast || value)) now_[name] = isLast ? result : *value;
    return isLast && std::ranges::count(told_, name) == 0 ? fmt::format("{} = {}", name, result) : "";
  }

  bool usesWhatChanged(Tokens tokens) const {
    return std::ranges::any_of(tokens, [&](const Token& token) { return std::ranges::count(set_, token.text) != 0; });
  }

  // "C[2*10 + 12] = C[32] gets 7", if the thread really accessed that element.
  std::string indexing(std::string_view name, Tokens rest) const {
    for (const NameValues* values : {&now_, &after_}) {
      std::string filled(name), plain(name);
      std::vector<int64_t> indices;
      for (Tokens left = rest; !left.empty() && left[0] == "[";) {
        const Tokens inside = left.subspan(1, expressionLength(left.subspan(1)));
        const auto index = evaluate(inside, *values);
        if (!index) return {};
        indices.push_back(*index);
        filled += "[" + filledIn(inside, *values) + "]";
        plain += fmt::format("[{}]", *index);
        left = left.subspan(std::min(left.size(), inside.size() + 2));
      }
      if (const ReplayAccess* access = accessTo(name, indices, *values))
        return (filled == plain ? plain : fmt::format("{} = {}", filled, plain)) + outcomeOf(*access);
    }
    return {};
  }

  // The last one. `name` may be the array's own, or a pointer into it.
  const ReplayAccess* accessTo(std::string_view name, std::span<const int64_t> indices,
                               const NameValues& values) const {
    const auto pointer = values.find(name);
    const auto found = std::find_if(accesses_.rbegin(), accesses_.rend(), [&](const ReplayAccess& access) {
      const ArrayInfo& array = replay_.arrays[access.array];
      uint64_t element = 0;
      for (size_t i = 0; i < indices.size() && indices.size() <= 3; ++i)
        element = element * array.shape.size[static_cast<int>(indices.size() - 1 - i)] + indices[i];
      const auto start = static_cast<int64_t>(access.element - element);
      if (pointer != values.end()) return pointer->second == fmt::format("&{}[{}]", arrayName(array), start);
      return start == 0 && (array.name == name || std::ranges::count(replay_.arrays, name, &ArrayInfo::name) == 0);
    });
    return found != accesses_.rend() ? &*found : nullptr;
  }

  std::string outcomeOf(const ReplayAccess& access) const {
    const ArrayInfo& array = replay_.arrays[access.array];
    if (access.refused)
      return access.element < 0 || std::cmp_greater_equal(access.element, array.elements()) ? ", outside the array"
                                                                                            : "";
    if (access.neverWritten) return ", never written";
    if (array.type.parts.size() != 1 || array.type.bytes != replay_.launch->kernel->sites[access.site].bytes) return {};
    const auto bytes = std::bit_cast<std::array<std::byte, 8>>(access.value);
    return (access.op == AccessOp::Load ? " holds " : " gets ") + valueText(array.type, bytes.data());
  }

  const Replay& replay_;
  uint32_t thread_;
  std::vector<Token> tokens_;
  NameValues fixed_;
  // Of the step that is worked out.
  NameValues now_, after_;
  std::vector<ReplayAccess> accesses_;
  std::vector<std::string> set_;
  std::vector<std::string> told_;  // The names whose working is shown.
};

}  // namespace

WorkedLine workLine(const Replay& replay, const SourceText& source, uint32_t thread, uint32_t step) {
  return Worker(replay, source, thread).work(step);
}

std::vector<WorkedLine> workLines(const Replay& replay, const SourceText& source, uint32_t thread, uint32_t position) {
  std::map<int, uint32_t> latest;
  for (uint32_t index = std::min(position, replay.timeline.end()); index-- > 0;) {
    const Step& step = replay.timeline.steps[index];
    if (step.warp == thread / 32 && (step.lanes >> thread % 32 & 1) != 0 &&
        step.file == replay.launch->kernel->location.file)
      latest.try_emplace(step.line, index);
  }
  Worker worker(replay, source, thread);
  std::vector<WorkedLine> lines;
  for (const auto& entry : latest)
    if (WorkedLine worked = worker.work(entry.second); !worked.workings.empty()) lines.push_back(std::move(worked));
  return lines;
}

}  // namespace gridlens::analysis
