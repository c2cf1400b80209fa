// The base of the pyramid of marks: all marks of a square of cells.

layout(std140) uniform RegionBlock { Region region; };

out uint marks;

void main() {
  uvec2 corner = uvec2(gl_FragCoord.xy) << region.level;
  marks = 0u;
  for (uint i = 0u; i < 1u << 2u * region.level; ++i)
    marks |= marksOf(cellAt(sheet, corner.x + (i & (1u << region.level) - 1u), corner.y + (i >> region.level)));
  marks &= kStrikingMarks;
}
