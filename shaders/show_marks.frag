// Lays a level of the pyramid over cells too small to carry their own marks, and outlines what is marked.

uniform usampler2D flagTexture;

out vec4 result;

uint marksAt(vec2 tile) {
  ivec2 at = clamp(ivec2(tile), ivec2(0), textureSize(flagTexture, 0) - 1);
  return vec2(at) == tile ? texelFetch(flagTexture, at, 0).x : 0u;
}

void main() {
  vec2 origin = vec2(look.left, look.top), pixel = gl_FragCoord.xy;
  vec2 tile = floor((pixel - origin) / look.texel);
  vec2 from = ceil(origin + tile * look.texel - 0.5), to = ceil(origin + (tile + 1.0) * look.texel - 0.5);
  vec2 reach = 0.5 * (to - from), p = pixel - from - reach;
  vec2 toward = vec2(p.x < 0.0 ? -1.0 : 1.0, p.y < 0.0 ? -1.0 : 1.0), inside = reach - abs(p);
  uint marks = marksAt(tile);
  uvec3 nearby = uvec3(marksAt(tile + vec2(toward.x, 0.0)), marksAt(tile + vec2(0.0, toward.y)), marksAt(tile + toward));

  // A moat sets marks off from the colours around them.
  vec3 distances = mix(vec3(1e4), vec3(inside, length(inside)), notEqual(nearby, uvec3(0u)));
  float moat = cover(min(min(distances.x, distances.y), distances.z) - (look.isFar != 0u ? 3.0 : 1.0) * look.unit);

  float depth = min((marks & ~nearby.x) != 0u ? inside.x : 1e4, (marks & ~nearby.y) != 0u ? inside.y : 1e4);
  bool outside = has(marks, kWrittenOutside | kReadOutside);
  vec3 ink = unpackColor(outside || has(marks, kRaced | kWrong | kReadUnset) ? look.error : look.text);
  vec3 under = unpackColor(look.cell);
  vec3 color = withMarks(under, marks | (outside ? kIdle : 0u), p, reach);
  // Inside a marked area the cells show through.
  float backing = depth < 1e3 ? 0.85 : 0.2;
  float opacity = max(backing, min(4.0 * distance(color, under), 0.9)) * float(look.isFar);
  float outline = cover(depth - (1.0 + 0.6 * float(look.isFar)) * look.unit);
  result = marks == 0u ? vec4(unpackColor(look.canvas), 0.92 * moat) : vec4(mix(color, ink, outline), max(opacity, outline));
}
