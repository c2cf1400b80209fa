// Draws a cell's marks as shapes, so that none relies on colour. render/glyphs.cpp has them as vectors.

layout(std140) uniform LookBlock { Look look; };

bool has(uint marks, uint wanted) { return (marks & wanted) != 0u; }

// How much of the pixel lies inside a shape whose edge is this far outside.
float cover(float distance) { return clamp(0.5 - distance, 0.0, 1.0); }

vec3 paint(vec3 under, vec3 ink, bool wanted, float distance) { return mix(under, ink, wanted ? cover(distance) : 0.0); }

// `p` is measured from the middle of the cell, which reaches `reach` pixels to each side.
vec3 withMarks(vec3 color, uint marks, vec2 p, vec2 reach) {
  const vec3 black = vec3(0.07, 0.08, 0.1), white = vec3(1.0);
  vec3 error = unpackColor(look.error), muted = unpackColor(look.muted);
  float side = 2.0 * min(reach.x, reach.y);
  float pen = 0.5 * clamp(side / 18.0, look.unit, 2.5 * look.unit);
  vec2 inside = reach - abs(p);
  float depth = min(inside.x, inside.y), square = max(abs(p.x), abs(p.y));
  float rising = abs(p.x + p.y) * 0.7071, falling = abs(p.x - p.y) * 0.7071;
  bool outside = has(marks, kWrittenOutside | kReadOutside);

  float stripe = max(side / 4.0, 4.0 * look.unit);
  float stripes = (abs(fract((p.x - p.y) / stripe) - 0.5) - 0.17) * stripe * 0.7071;
  color = mix(color, muted, has(marks, kUndefined) ? 0.6 * cover(stripes) : 0.0);
  color = mix(color, muted, has(marks, kPadding) ? 0.5 * cover(max(abs(p.y) - pen, abs(p.x) - 0.14 * side)) : 0.0);
  color = mix(color, muted, has(marks, kUnwritten) ? 0.7 * cover(rising - pen) : 0.0);
  color = paint(color, muted, has(marks, kIdle) && !outside, square - max(0.09 * side, 0.6));
  color = paint(color, black, has(marks, kPartlyIdle), length(p - 0.68 * reach) - max(0.085 * side, 0.8));

  float arm = max(0.2 * side, min(0.36 * side, 4.0 * look.unit));
  float cross = has(marks, kWrittenOutside) ? max(min(rising, falling) - pen, square - arm) : abs(length(p) - arm) - pen;
  bool refused = outside || has(marks, kReadUnset), onColor = !has(marks, kGhost | kIdle);
  // On a coloured cell the sign moves to a corner, clear of the text.
  if (onColor && side > 20.0 * look.unit) {
    vec2 q = p + 0.62 * reach;
    float small = 0.075 * side;
    cross = has(marks, kWrittenOutside) ? max(abs(abs(q.x) - abs(q.y)) * 0.7071 - 0.7 * pen, max(abs(q.x), abs(q.y)) - small)
                                        : abs(length(q) - small) - 0.7 * pen;
    color = paint(color, unpackColor(look.canvas), refused, max(abs(q.x), abs(q.y)) - 0.15 * side);
  } else {
    color = paint(color, unpackColor(look.canvas), refused && onColor, cross - look.unit);
  }
  color = paint(color, error, refused, cross);
  color = mix(color, error, has(marks, kGhost) && side > 6.0 ? (outside ? 0.55 : 0.13) * cover(depth - look.unit) : 0.0);

  float leg = max(0.32 * side, min(0.7 * side, 7.0 * look.unit));
  float topRight = (reach.x - p.x + reach.y + p.y - leg) * 0.7071, bottomLeft = (reach.x + p.x + reach.y - p.y - leg) * 0.7071;
  float rim = min(look.unit, side / 12.0);
  color = paint(paint(color, black, has(marks, kSeveral), topRight - rim), white, has(marks, kSeveral), topRight);
  color = paint(paint(color, black, has(marks, kRaced), bottomLeft - rim), error, has(marks, kRaced), bottomLeft);
  color = paint(paint(color, black, has(marks, kWrong), depth - 3.0 * pen - rim), error, has(marks, kWrong), depth - 3.0 * pen);
  return paint(color, unpackColor(look.text), has(marks, kHighlighted) && !has(marks, kWrong), depth - rim);
}
