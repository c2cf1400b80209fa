// The cells on the face of a box.

uniform vec3 size;
uniform uvec3 lit;  // The first thread, how many, and the cell that is pointed at.

in vec3 place;
flat in vec3 firstCell, lastCell;
flat in int axis;

out vec4 result;

void main() {
  vec3 at = clamp(floor(place), firstCell, lastCell);
  uint cell = sheet.before + uint(at.x) + uint(size.x) * (uint(at.y) + uint(size.y) * uint(at.z));
  vec3 offset = place - at - 0.5;
  vec2 p = (axis == 0 ? offset.zy : axis == 1 ? offset.xz : offset.xy) * look.texel;
  vec2 reach = vec2(0.5 * look.texel);
#ifdef MARKS
  uint marks = marksOf(cell);
  vec3 color = withMarks(colorOf(cell, marks).rgb, marks, p, reach);
#else
  vec3 color = colorOf(cell, 0u).rgb;
#endif
  if (lit.y != 0u && writerOf(cell) - lit.x >= lit.y) color = mix(color, unpackColor(look.cell), 0.7);
  color *= axis == 1 ? 1.06 : axis == 0 ? 0.7 : 0.9;
  float depth = reach.x - max(abs(p.x), abs(p.y));
  color *= 1.0 - 0.3 * look.lines * cover(depth - 0.6 * look.unit);
  result = vec4(paint(color, unpackColor(look.text), cell == lit.z, depth - 2.5 * look.unit), 1.0);
}
