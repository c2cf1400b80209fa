// Cells of a few pixels or more, with their lines, borders and marks. Their edges snap to pixels.

uniform sampler2D colorTexture;
uniform usampler2D flagTexture;

out vec4 result;

// How far the pixel lies from the nearest of the sides named by four bits: left, top, right, bottom.
float distanceTo(uint sides, vec4 distances) {
  vec4 chosen = mix(vec4(1e4), distances, notEqual(uvec4(sides) & uvec4(1u, 2u, 4u, 8u), uvec4(0u)));
  return min(min(chosen.x, chosen.y), min(chosen.z, chosen.w));
}

void main() {
  vec2 origin = vec2(look.left, look.top), pixel = gl_FragCoord.xy;
  vec2 texel = floor((pixel - origin) / look.texel);
  vec2 from = ceil(origin + texel * look.texel - 0.5), to = ceil(origin + (texel + 1.0) * look.texel - 0.5);
  ivec2 at = clamp(ivec2(texel), ivec2(0), textureSize(flagTexture, 0) - 1);
  vec4 own = texelFetch(colorTexture, at, 0);
  uint flags = texelFetch(flagTexture, at, 0).x;

  vec3 canvas = unpackColor(look.canvas);
  vec2 reach = 0.5 * (to - from - (look.lines > 0.0 ? look.gap : 0.0));
  vec2 p = pixel - from - reach;
  vec3 color = own.rgb + canvas * (1.0 - own.a);
#ifdef MARKS
  color = withMarks(color, flags, p, reach);
#endif

  float radius = clamp(look.texel * 0.09 - look.unit, 0.0, 5.0 * look.unit);
  vec2 corner = abs(p) - reach + radius;
  float beyond = length(max(corner, 0.0)) + min(max(corner.x, corner.y), 0.0) - radius;
  color = mix(color, canvas, (1.0 - cover(beyond)) * look.lines);

  vec4 distances = vec4(pixel - from, to - pixel - look.gap);
  float border = look.texel > 12.0 * look.unit ? look.unit : 0.0;
  color = mix(color, canvas, cover(distanceTo(flags >> 16u, distances) - border) * look.borders);
  float outline = distanceTo(flags >> 20u, distances) - (look.texel > 12.0 * look.unit ? 2.0 : 1.0) * look.unit;
  color = mix(color, canvas, 0.6 * cover(outline - border));
  color = mix(color, unpackColor(look.text), cover(outline) * cover(-min(distances.z, distances.w) - look.gap));
  result = vec4(color, 1.0);
}
