#include "render/content.hpp"

namespace gridlens::render {

std::vector<Marking> markingsOf(const std::vector<Finding>& findings) {
  std::vector<Marking> markings;
  for (const Finding& finding : findings)
    if (finding.kind == FindingKind::WrongValue && finding.array >= 0)
      markings.push_back({Marking::Kind::WrongValue, finding.array, finding.elements});
  return markings;
}

}  // namespace gridlens::render
