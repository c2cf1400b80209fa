// The colour of a cell. Compiled as GLSL and, with glm, as C++ (render/coloring.cpp).

RULE vec3 unpackColor(uint color) {
  return vec3(float(color & 255u), float(color >> 8u & 255u), float(color >> 16u & 255u)) / 255.0f;
}

RULE vec3 hexColor(uint hex) {
  vec3 reversed = unpackColor(hex);
  return vec3(reversed.z, reversed.y, reversed.x);
}

// After Okabe and Ito: any two differ to every common kind of colour blindness.
RULE vec3 hueColor(uint hue) {
  uint low = hue < 2u ? (hue == 0u ? 0x62b8f0u : 0xeda012u) : (hue == 2u ? 0x0a9e78u : 0xd987b4u);
  uint high = hue < 6u ? (hue == 4u ? 0xf2e65cu : 0x3a6fd0u) : (hue == 6u ? 0xd2561cu : 0xd6d2eeu);
  return hexColor(hue < 4u ? low : high);
}

// From 0 to 1, ever lighter.
RULE vec3 rampColor(float share) {
  vec3 color = mix(hexColor(0x4b2f83u), hexColor(0x35659bu), clamp(share * 4.0f, 0.0f, 1.0f));
  color = mix(color, hexColor(0x1f9a92u), clamp(share * 4.0f - 1.0f, 0.0f, 1.0f));
  color = mix(color, hexColor(0x6acb68u), clamp(share * 4.0f - 2.0f, 0.0f, 1.0f));
  return mix(color, hexColor(0xf7e643u), clamp(share * 4.0f - 3.0f, 0.0f, 1.0f));
}

// `shade` runs from -1, dark, to 1, light.
RULE vec3 shaded(vec3 color, float shade) {
  return shade < 0.0f ? color * (1.0f + 0.24f * shade) : mix(color, vec3(1.0f), 0.24f * shade);
}

RULE float shareOf(uint index, uint count) { return count > 1u ? float(index) / float(count - 1u) : 0.5f; }

RULE uint hueOfBlock(Coloring coloring, uint block) {
  uint row = block / coloring.gridX;
  uint z = row / coloring.gridY;
  uint x = block - row * coloring.gridX;
  uint y = row - z * coloring.gridY;
  return ((x >> coloring.shiftX) + (y >> coloring.shiftY) * coloring.stepY + (z >> coloring.shiftZ) * coloring.stepZ) %
         coloring.hues;
}

RULE vec3 threadColor(Coloring coloring, uint thread) {
  uint block = thread / coloring.perBlock;
  uint key = (thread - block * coloring.perBlock) / coloring.divisor % coloring.modulus;
  float share = shareOf(key, coloring.modulus);
  bool byBlock = coloring.rule == kByBlock;
  vec3 hue = hueColor(byBlock ? hueOfBlock(coloring, block) : key & 7u);
  if (byBlock) return shaded(hue, (2.0f * share - 1.0f) * coloring.contrast);
  if (coloring.rule == kByKeyHue) return mix(hexColor(0x969a8cu), hue, coloring.contrast);
  return mix(hexColor(0x569380u), rampColor(share), coloring.contrast);
}

RULE vec3 numberColor(Coloring coloring, float number) {
  if (coloring.rule == kBySm) return shaded(hueColor(uint(number) & 7u), float((uint(number) / 8u + 1u) % 3u) - 1.0f);
  if (isnan(number) || (coloring.rule == kByCount && number == 0.0f)) return unpackColor(coloring.plain);
  float span = coloring.high - coloring.low;
  float share = span > 0.0f ? clamp((number - coloring.low) / span, 0.0f, 1.0f) : 0.5f;
  if (coloring.rule != kQuiet) return rampColor(share);
  return mix(unpackColor(coloring.plain), unpackColor(coloring.quiet), mix(0.4f, share, coloring.contrast));
}

// `thread` is kNone where nobody wrote.
RULE vec3 cellColor(Coloring coloring, uint thread, float number, uint marks) {
  vec3 plain = unpackColor(coloring.plain);
  vec3 color = coloring.rule < kBySm ? threadColor(coloring, thread) : numberColor(coloring, number);
  if (thread == kNone && (coloring.rule <= kBySm || (marks & kPadding) != 0u)) color = plain;
  if ((marks & kUnwritten) != 0u && coloring.rule != kByCount) color = plain;
  if ((marks & (kIdle | kPending)) != 0u) color = mix(plain, color, 0.16f);
  if ((marks & kHighlighted) != 0u && thread == kNone) color = mix(color, hexColor(0xf2c94cu), 0.9f);
  return color;
}
