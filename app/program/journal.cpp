#include "program/journal.hpp"

#include <algorithm>

namespace gridlens::program {
namespace {

constexpr size_t kMostRowsOfLine = 8;
constexpr uint64_t kCaptureBudget = uint64_t{1} << 30;  // Rows with findings may go on to twice that.
constexpr auto kAnnounceInterval = std::chrono::milliseconds(200);

bool looksAlike(const Row& one, const Row& other) {
  return one.ran == other.ran && one.launch->grid == other.launch->grid && one.launch->block == other.launch->block;
}

bool isSame(const Summary& one, const Summary& other) {
  const auto figures = [](const Summary::Use& use) {
    return std::tie(use.array.name, use.array.shape, use.written, use.multipleWriters, use.undefined);
  };
  const auto cost = [](const analysis::AccessSummary& access) {
    return std::pair(access.worst.site, access.worst.figure());
  };
  return std::ranges::equal(one.accesses, other.accesses, {}, cost, cost) && one.grid == other.grid &&
         one.block == other.block && std::ranges::equal(one.buffers, other.buffers, {}, figures, figures);
}

std::shared_ptr<const Launch> withoutContents(Launch launch) {
  for (Buffer& buffer : launch.buffers) buffer.contents = buffer.initialisedBits = nullptr;
  return std::make_shared<const Launch>(std::move(launch));
}

}  // namespace

Journal::FindingKey Journal::keyOf(const Finding& finding, const ptx::Kernel* kernel) {
  // Each launch of a loop may suggest another host line for the same fault of the kernel.
  if (finding.kind == FindingKind::OutOfBounds && kernel != nullptr)
    return {finding.kind, finding.severity, "", {}, finding.buffer, kernel};
  if (finding.kind == FindingKind::UninitializedRead && kernel != nullptr && !finding.lines.empty())
    return {finding.kind, finding.severity, finding.file, {finding.lines.front()}, finding.buffer, kernel};
  return {finding.kind, finding.severity, finding.file, finding.lines, finding.buffer, kernel};
}

std::optional<size_t> Journal::rowToJoin(const Row& row) {
  const std::vector<size_t>& rows = rows_[{row.launch->kernel.get(), row.site.file, row.site.line}];
  const auto alike = std::ranges::find_if(rows, [&](size_t index) { return looksAlike(result_.rows[index], row); });
  if (alike != rows.end()) return *alike;
  if (rows.size() < kMostRowsOfLine) return std::nullopt;
  result_.rows[rows.back()].varies = true;
  return rows.back();
}

size_t Journal::startRow(Row row, bool hasFindings) {
  uint64_t bytes = 0;
  for (const Buffer& buffer : row.launch->buffers)
    if (buffer.contents && !captured_.contains(buffer.contents.get())) bytes += buffer.bytes;
  row.captured = result_.rows.empty() || capturedBytes_ + bytes <= kCaptureBudget * (hasFindings ? 2 : 1);
  if (!row.captured) row.launch = withoutContents(*row.launch);
  for (const Buffer& buffer : row.launch->buffers) captured_.emplace(buffer.contents.get(), buffer.contents);
  capturedBytes_ += row.captured ? bytes : 0;

  std::vector<size_t>& rows = rows_[{row.launch->kernel.get(), row.site.file, row.site.line}];
  rows.push_back(result_.rows.size());
  result_.rows.push_back(std::move(row));
  latestSummaries_.emplace_back();
  return rows.back();
}

void Journal::summarise(Summary summary, double milliseconds) {
  std::shared_ptr<const Summary>& latest = latestSummaries_[summary.row];
  if (!latest || !isSame(*latest, summary)) latest = std::make_shared<const Summary>(std::move(summary));
  result_.launches.push_back({latest, milliseconds});
}

size_t Journal::addLaunch(Row row, Summary summary, std::vector<Finding> findings) {
  row.first = result_.launchCount++;
  result_.last = row;
  const bool hasNews = std::ranges::any_of(
      findings, [&](const Finding& finding) { return !findings_.contains(keyOf(finding, row.launch->kernel.get())); });
  const auto joined = hasNews ? std::nullopt : rowToJoin(row);
  const size_t index = joined ? *joined : startRow(row, hasNews);
  if (joined) {
    ++result_.rows[index].count;
    result_.rows[index].milliseconds += row.milliseconds;
  }
  summary.row = index;
  summarise(std::move(summary), row.milliseconds);
  for (Finding& finding : findings) add({std::move(finding), index, row.first});
  if (!hasNews && (!joined || std::chrono::steady_clock::now() - announced_ > kAnnounceInterval)) announce();
  return index;
}

void Journal::add(ProgramFinding finding) {
  const ptx::Kernel* kernel = finding.row ? result_.rows[*finding.row].launch->kernel.get() : nullptr;
  const auto [known, isNew] = findings_.try_emplace(keyOf(finding, kernel), result_.findings.size());
  if (isNew) {
    result_.findings.push_back(std::move(finding));
    announce();
  } else {
    ++result_.findings[known->second].repeats;
  }
}

void Journal::announce() {
  announced_ = std::chrono::steady_clock::now();
  if (callbacks_.changed) callbacks_.changed(result_);
}

}  // namespace gridlens::program
