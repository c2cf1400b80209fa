#include "analysis/narration.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bitset>
#include <map>
#include <utility>

#include "analysis/words.hpp"
#include "model/number.hpp"

namespace gridlens::analysis {
namespace {

using Threads = std::bitset<1024>;

enum class Doing : uint8_t { Read, Copy, Fill, Compute, Update };

// One kind of thing that threads do to one array.
struct Deed {
  Doing doing = Doing::Read;
  int array = 0;
  std::vector<int> from;  // The arrays whose values it stores.
  const ReplayAccess* example = nullptr;
  bool sameValue = true;
  size_t sources = 0;  // The most that went into one store.
  std::map<uint16_t, uint32_t> times;

  Threads threads() const {
    Threads all;
    for (const auto& entry : times) all.set(entry.first);
    return all;
  }
};

// What follows the subject, as for one thread and as for several.
struct Predicate {
  std::string one, many;
};

class Narrator {
 public:
  Narrator(const Replay& replay, StepRange range, const ReplayEvents& events)
      : replay_(replay),
        kernel_(*replay.launch->kernel),
        range_(range),
        events_(events),
        last_(replay.timeline.steps[range.end - 1]),
        phase_(replay.timeline.phases[replay.timeline.phaseOf(range.end - 1)]),
        oneWarp_(replay.warps() > 1 && range.end - range.begin == 1) {}

  std::string run() {
    if (events_.accesses.empty()) return last_.waits ? barrierText() : quietText();
    findDeeds();
    const std::string remark = remarkText();
    return deedsText() + (remark.empty() ? "" : " " + remark);
  }

 private:
  std::string name(int array) const { return array < 0 ? "no array" : arrayName(replay_.arrays[array]); }
  bool isShared(int array) const { return array >= 0 && replay_.arrays[array].space == ptx::Space::Shared; }

  bool isParameter(int variable) const {
    return std::ranges::count(kernel_.parameters, kernel_.values[variable].name, &ptx::Parameter::name) != 0;
  }

  template <class Name>
  static std::string namesOf(std::span<const int> indices, Name nameOne) {
    constexpr size_t kNamed = 4;
    std::vector<std::string> names;
    for (const int index : indices)
      if (std::ranges::count(names, nameOne(index)) == 0) names.push_back(nameOne(index));
    if (names.size() > kNamed) names.resize(kNamed), names.back() = "more";
    return listed(names);
  }
  std::string variableNames(std::span<const int> variables) const {
    return namesOf(variables, [&](int variable) { return kernel_.values[variable].name; });
  }

  std::string sentence(const Threads& threads, const Predicate& predicate, const Threads& before = {}) const {
    const size_t all = oneWarp_ ? std::min(32U, replay_.threads() - last_.warp * 32) : replay_.threads();
    const std::string place = oneWarp_ ? fmt::format(" of warp {}", last_.warp) : "";
    if (threads.count() == all && all > 1) return fmt::format("Each thread{} {}.", place, predicate.one);
    if (threads.count() > 1 && (threads ^ before).count() == all)
      return fmt::format("The other {} each {}.", threads.count(), predicate.many);
    if (threads.count() > 1)
      return fmt::format("{} of the {} threads{} each {}.", threads.count(), all, place, predicate.many);
    uint32_t thread = 0;
    while (thread + 1 < replay_.threads() && !threads[thread]) ++thread;
    const Launch alone{.block = replay_.launch->block};
    return fmt::format("T{} {}.", threadText(alone, thread).substr(1), predicate.one);
  }

  void add(Doing doing, const ReplayAccess& access, std::span<const Flight> flights) {
    std::vector<int> from;
    for (const Flight& flight : flights)
      if (flight.from && std::ranges::count(from, flight.from.array) == 0) from.push_back(flight.from.array);
    auto deed = std::ranges::find_if(deeds_, [&](const Deed& one) {
      return one.doing == doing && one.array == access.array && (doing != Doing::Copy || one.from == from);
    });
    if (deed == deeds_.end()) deed = deeds_.insert(deed, {doing, access.array, from, &access});
    deed->sameValue = deed->sameValue && access.value == deed->example->value;
    deed->sources = std::max(deed->sources, from.empty() ? 0 : flights.size());
    deed->times[access.thread] += kernel_.sites[access.site].partOffset == 0 ? 1 : 0;
  }

  void findDeeds() {
    auto flight = events_.flights.begin();
    for (uint32_t index = 0; index < events_.accesses.size(); ++index) {
      const ReplayAccess& access = events_.accesses[index];
      const auto first = flight;
      while (flight != events_.flights.end() && flight->store == index) ++flight;
      Doing doing = access.op == AccessOp::Load ? Doing::Read : Doing::Update;
      if (access.op == AccessOp::Store)
        doing = access.making == Making::Copy ? Doing::Copy
                                              : (access.making == Making::Constant ? Doing::Fill : Doing::Compute);
      add(doing, access, {first, flight});
    }
    // A copy, or a result whose few sources are named, says by itself what was read.
    const std::vector<Deed> all = deeds_;
    std::erase_if(deeds_, [&](const Deed& read) {
      return read.doing == Doing::Read && std::ranges::any_of(all, [&](const Deed& other) {
               return (other.doing == Doing::Copy ||
                       (other.doing == Doing::Compute && writeOfVariable(other) == nullptr)) &&
                      std::ranges::count(other.from, read.array) != 0;
             });
    });
  }

  // Its write to global memory, if the value comes from a variable.
  const GlobalWrite* writeOfVariable(const Deed& deed) const {
    for (const GlobalWrite& write :
         std::span(replay_.writes).subspan(replay_.writesBefore(deed.example->step).size())) {
      if (write.step != deed.example->step) break;
      if (write.site == deed.example->site && write.variable >= 0) return &write;
    }
    return nullptr;
  }

  std::string amount(const Deed& deed, std::string_view noun) const {
    const auto [least, most] =
        std::ranges::minmax_element(deed.times, {}, [](const auto& entry) { return entry.second; });
    if (!events_.complete)
      return fmt::format("many {}s of {}", noun, name(deed.doing == Doing::Copy ? deed.from[0] : deed.array));
    return fmt::format("{}{} of {}", least->second != most->second ? "up to " : "",
                       most->second <= 1 ? "one " + std::string(noun) : counted(most->second, noun),
                       name(deed.doing == Doing::Copy ? deed.from[0] : deed.array));
  }

  std::string constantText(const Deed& deed) const {
    if (!deed.sameValue || deed.array < 0) return "a constant";
    const ptx::DataType& type = replay_.arrays[deed.array].type;
    const auto bytes = std::bit_cast<std::array<std::byte, 8>>(deed.example->value);
    if (deed.example->value == 0) return "0";
    const bool isWhole = type.parts.size() == 1 && type.bytes == kernel_.sites[deed.example->site].bytes;
    return isWhole ? valueText(type, bytes.data()) : "a constant";
  }

  Predicate predicateOf(const Deed& deed) const {
    const auto both = [](std::string_view one, std::string_view many, const std::string& rest) {
      return Predicate{fmt::format("{} {}", one, rest), fmt::format("{} {}", many, rest)};
    };
    switch (deed.doing) {
      case Doing::Read: return both("reads", "read", amount(deed, "element"));
      case Doing::Copy: return both("copies", "copy", amount(deed, "element") + " into " + name(deed.array));
      case Doing::Fill: return both("fills", "fill", amount(deed, "cell") + " with " + constantText(deed));
      case Doing::Update: return both("atomically updates", "atomically update", amount(deed, "element"));
      case Doing::Compute: break;
    }
    if (const GlobalWrite* write = writeOfVariable(deed)) {
      const std::string& result = kernel_.values[write->variable].name;
      if (write->isVariable)
        return {fmt::format("writes its {} to {}", result, name(deed.array)),
                fmt::format("write their {} to {}", result, name(deed.array))};
      return {fmt::format("works out {} from its {}", amount(deed, "element"), result),
              fmt::format("work out {} from their {}", amount(deed, "element"), result)};
    }
    if (deed.from.empty()) return both("works out", "work out", amount(deed, "element"));
    const std::string from = namesOf(deed.from, [&](int array) { return name(array); });
    return both(
        "works out", "work out",
        fmt::format("{} from {} of {}", amount(deed, "element"),
                    deed.sources == 1 ? "one" : (deed.sources >= 32 ? "many" : std::to_string(deed.sources)), from));
  }

  // Deeds of the same threads that follow one another share a sentence.
  std::string deedsText() const {
    constexpr size_t kMostDeeds = 4;
    const auto told = std::span(deeds_).first(std::min(deeds_.size(), kMostDeeds));
    std::string text;
    Predicate joined;
    Threads before;
    for (size_t i = 0; i < told.size(); ++i) {
      Predicate next = predicateOf(told[i]);
      const bool goesOn = i + 1 < told.size() && told[i + 1].threads() == told[i].threads();
      const bool endsReads = told[i].doing == Doing::Read && (!goesOn || told[i + 1].doing != Doing::Read);
      if (!joined.one.empty() && told[i].doing == Doing::Read && told[i - 1].doing == Doing::Read)
        next.one = next.many = amount(told[i], "element");
      const std::string purpose =
          endsReads && !events_.fedVariables.empty() ? " to work out " + variableNames(events_.fedVariables) : "";
      const char* link = joined.one.empty() ? "" : (told[i - 1].doing == told[i].doing ? " and " : ", then ");
      joined = {joined.one + link + next.one + purpose, joined.many + link + next.many + purpose};
      if (goesOn) continue;
      text += (text.empty() ? "" : " ") + sentence(told[i].threads(), std::exchange(joined, {}), before);
      before = told[i].threads();
    }
    return text;
  }

  // In a racy block: a read of a cell that this phase has yet to write anew.
  const ReplayAccess* staleRead() const {
    if (!replay_.showsDamage) return nullptr;
    const ReplayState state = replay_.stateAt(range_.end - 1);
    const auto found = std::ranges::find_if(events_.accesses, [&](const ReplayAccess& access) {
      const auto array = std::ranges::find(state.shared, access.array, &SharedArray::array);
      if (access.op != AccessOp::Load || access.refused || array == state.shared.end()) return false;
      return array->cells[access.element].freshness == Freshness::Stale && isWrittenByAnother(access);
    });
    return found != events_.accesses.end() ? &*found : nullptr;
  }

  bool isWrittenByAnother(const ReplayAccess& access) const {
    if (!atEnd_) atEnd_ = replay_.stateAt(phase_.steps.end);
    const SharedCell& cell =
        std::ranges::find(atEnd_->shared, access.array, &SharedArray::array)->cells[access.element];
    return cell.writtenAt > access.step && cell.writer != access.thread;
  }

  std::string remarkText() const {
    const auto first = [&](bool ReplayAccess::* flag) {
      const auto found = std::ranges::find(events_.accesses, true, flag);
      return found != events_.accesses.end() ? &*found : nullptr;
    };
    const auto cell = [&](const ReplayAccess* access) {
      return elementText(replay_.arrays[access->array], access->element);
    };
    if (const ReplayAccess* access = first(&ReplayAccess::refused)) {
      if (access->array < 0) return "The pointer is invalid.";
      const ArrayInfo& array = replay_.arrays[access->array];
      const bool inside =
          access->offset >= 0 && std::cmp_less_equal(access->offset + kernel_.sites[access->site].bytes, array.bytes);
      return inside ? fmt::format("But {} cannot be accessed like that.", cell(access))
                    : fmt::format("But {} lies outside the array.", cell(access));
    }
    if (const ReplayAccess* access = first(&ReplayAccess::neverWritten))
      return fmt::format("But nobody has written {} yet.", cell(access));
    if (const ReplayAccess* access = staleRead())
      return fmt::format("But {} still holds its old value: nothing makes the reader wait for the new one.",
                         cell(access));
    if (const ReplayAccess* access = first(&ReplayAccess::races))
      return fmt::format("Another thread uses {} too, and nothing says who comes first.", cell(access));
    const bool sharesOut = std::ranges::any_of(deeds_, [&](const Deed& deed) {
      return isShared(deed.array) && deed.doing != Doing::Read && deed.doing != Doing::Update;
    });
    if (!sharesOut || phase_.barrierLine == 0 || replay_.races) return {};
    return fmt::format("Nobody else may read {} before the barrier on line {}.", deeds_.size() == 1 ? "it" : "these",
                       phase_.barrierLine);
  }

  std::string barrierText() const {
    const bool opens = range_.end == phase_.steps.end;
    if (opens && phase_.divergent) return "Threads wait at different barriers. On a GPU this can hang.";
    if (opens && oneWarp_)
      return fmt::format("Warp {} is the last to reach the barrier on line {}, so all go on.", last_.warp, last_.line);
    if (opens)
      return fmt::format("The threads wait at the barrier on line {} until all have come. Then they go on.",
                         last_.line);
    if (!oneWarp_)
      return sentence(threadsOfLastLine(), {fmt::format("waits at the barrier on line {}", last_.line),
                                            fmt::format("wait at the barrier on line {}", last_.line)});
    return fmt::format("Warp {} waits at the barrier on line {} for the others.", last_.warp, last_.line);
  }

  Threads threadsOfLastLine() const {
    Threads threads;
    for (const Step& step : std::span(replay_.timeline.steps).subspan(range_.begin, range_.end - range_.begin))
      if (step.line == last_.line) threads |= Threads(step.lanes) << size_t{step.warp} * 32;
    return threads;
  }

  std::string quietText() const {
    const Threads threads = threadsOfLastLine();
    if (threads.none()) return oneWarp_ ? fmt::format("Warp {} is done.", last_.warp) : "The threads are done.";
    if (last_.exchanges)
      return sentence(threads, {"meets the other lanes of its warp", "meet the other lanes of their warp"});
    if (last_.line == replay_.timeline.steps[0].line && !events_.variables.empty() &&
        std::ranges::all_of(events_.variables, [&](int variable) { return isParameter(variable); }))
      return sentence(threads, {"starts with its own copy of the arguments", "start"});
    if (!events_.variables.empty()) {
      const std::string names = variableNames(events_.variables);
      return sentence(threads, {"works out " + names, "work out " + names});
    }
    if (last_.tests) {
      const std::string rest = fmt::format("the condition on line {}", last_.line);
      return sentence(threads, {"checks " + rest, "check " + rest});
    }
    const std::string rest = fmt::format("line {}, which touches no memory", last_.line);
    return sentence(threads, {"runs " + rest, "run " + rest});
  }

  const Replay& replay_;
  const ptx::Kernel& kernel_;
  StepRange range_;
  const ReplayEvents& events_;
  const Step& last_;
  const Phase& phase_;
  bool oneWarp_;
  std::vector<Deed> deeds_;
  mutable std::optional<ReplayState> atEnd_;
};

}  // namespace

std::string narrate(const Replay& replay, StepRange range, const ReplayEvents& events) {
  range.end = std::min(range.end, replay.timeline.end());
  if (range.begin < range.end) return Narrator(replay, range, events).run();
  return range.end == 0 ? "The block has not started." : "";
}

}  // namespace gridlens::analysis
