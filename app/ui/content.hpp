#pragma once

#include "pipeline/pipeline.hpp"
#include "render/content.hpp"

namespace gridlens::ui {

// What a canvas shows of a Run. `report` is null while the findings are still to come.
render::Content contentOf(const pipeline::Run& run, const pipeline::Report* report);

}  // namespace gridlens::ui
