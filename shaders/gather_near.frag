// One texel for each cell in sight, so that the planes are read once for a cell and not once for a pixel.

layout(std140) uniform RegionBlock { Region region; };

layout(location = 0) out vec4 color;
layout(location = 1) out uvec2 writers;
layout(location = 2) out uint flags;  // Marks, then four bits of borders and four of the outline.

uint groupOf(uint writer) { return writer == kNone ? kNone : (writer - source.firstThread) / region.group; }
bool isIn(uint block, uint writer) {
  return block != kNone && writer != kNone && writer - block * coloring.perBlock < coloring.perBlock;
}

uint edgeTo(uvec2 place, uint writer) {
  uint other = writerOf(cellAt(sheet, place.x, place.y));
  uint border = other != kNone && writer != kNone && groupOf(other) != groupOf(writer) ? 1u : 0u;
  return border | (isIn(region.outlined, writer) && !isIn(region.outlined, other) ? 16u : 0u);
}

void main() {
  uvec2 place = uvec2(gl_FragCoord.xy) + uvec2(region.left, region.top);
  uint cell = cellAt(sheet, place.x, place.y);
  uint marks = marksOf(cell), writer = writerOf(cell);
  uint edges = edgeTo(place - uvec2(1u, 0u), writer) | edgeTo(place - uvec2(0u, 1u), writer) << 1u |
               edgeTo(place + uvec2(1u, 0u), writer) << 2u | edgeTo(place + uvec2(0u, 1u), writer) << 3u;
  color = colorOf(cell, marks);
  writers = uvec2(writer, lastWriterOf(cell));
  if (region.lit != kNone && !isIn(region.lit, writers.x) && !isIn(region.lit, writers.y))
    color.rgb = mix(color.rgb, unpackColor(coloring.plain) * color.a, 0.6);
  flags = marks | edges << 16u;
}
