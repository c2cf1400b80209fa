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
  uint marks = marksAt(tile);
  if (marks == 0u) discard;

  vec2 toward = vec2(p.x < 0.0 ? -1.0 : 1.0, p.y < 0.0 ? -1.0 : 1.0), inside = reach - abs(p);
  float depth = min((marks & ~marksAt(tile + vec2(toward.x, 0.0))) != 0u ? inside.x : 1e4,
                    (marks & ~marksAt(tile + vec2(0.0, toward.y))) != 0u ? inside.y : 1e4);
  bool outside = has(marks, kWrittenOutside | kReadOutside);
  vec3 ink = unpackColor(outside || has(marks, kRaced | kWrong | kReadUnset) ? look.error : look.text);
  vec3 under = unpackColor(look.cell);
  vec3 color = withMarks(under, marks | (outside ? kIdle : 0u), p, reach);
  // The cells show through, but for a lone tile, which has to stand out.
  float backing = depth < 1e3 ? 0.85 : 0.3;
  float opacity = look.isFar != 0u ? max(backing, min(4.0 * distance(color, under), 0.9)) : 0.0;
  float outline = cover(depth - look.unit);
  result = vec4(mix(color, ink, outline), max(opacity, outline));
}
