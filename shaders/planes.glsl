// Reads a cell from the planes of a Trace. With THREADS, a cell is a thread or a block instead of an element.

layout(std140) uniform SheetBlock { Sheet sheet; };
layout(std140) uniform SourceBlock { Source source; };
layout(std140) uniform ColoringBlock { Coloring coloring; };

// Four words to a texel, since drivers limit the number of texels.
uniform usamplerBuffer lowestPlane, highestPlane, setPlane, numberPlane, threadPlane, blockPlane;

uint wordOf(usamplerBuffer plane, uint index) {
  uvec4 four = texelFetch(plane, int(index >> 2u));
  uvec2 two = (index & 2u) == 0u ? four.xy : four.zw;
  return (index & 1u) == 0u ? two.x : two.y;
}

bool isElement(uint cell) { return cell != kNone && cell - sheet.before < sheet.count; }

// A missing plane is one texel of zeros.
uint indexIn(uint present, uint cell) { return isElement(cell) ? (cell - sheet.before) * present : 0u; }

// The plane of blocks holds an SM and a rank for each.
bool isPending(uint writer) {
#ifdef PLAYING
  uint block = writer == kNone ? 0u : writer / coloring.perBlock;
  uint started = wordOf(blockPlane, source.order == kAsStarted ? 2u * block + 1u : 0u);
  return writer != kNone && (source.order == kAsStarted ? started : block) >= source.played;
#else
  return false;
#endif
}

#ifdef THREADS

uint writerOf(uint cell) { return isElement(cell) ? source.firstThread + cell * source.threadsPerCell : kNone; }
uint lastWriterOf(uint cell) { return writerOf(cell); }

uint marksOf(uint cell) {
  if (!isElement(cell)) return kAbsent;
  if (isPending(writerOf(cell))) return kPending;
  uint first = writerOf(cell), end = first + source.threadsPerCell;
  uvec4 any = uvec4(0u), idle = uvec4(0u);
  for (uint at = first & ~15u; at < end; at += 16u) {
    ivec4 word = int(at) + ivec4(0, 4, 8, 12);
    uvec4 from = uvec4(clamp(int(first) - word, 0, 4)) * 4u, to = uvec4(clamp(int(end) - word, 0, 4)) * 4u;
    uvec4 ours = (uvec4(kNone) << from << from) & ~(uvec4(kNone) << to << to);
    uvec4 flags = texelFetch(threadPlane, int(at >> 4u));
    any |= flags & ours;
    idle |= ~(flags | flags >> 1u) & ours & 0x01010101u;
  }
  uint flags = any.x | any.y | any.z | any.w;
  flags |= flags >> 16u;
  flags |= flags >> 8u;
  uint marks = flags >> 1u & (kWrittenOutside | kReadOutside);
  if ((flags & 1u) == 0u) return marks | kIdle;
  return idle != uvec4(0u) ? marks | kPartlyIdle : marks;
}

uint colorMarksOf(uint cell) { return marksOf(cell); }

#else

uint writerOf(uint cell) { return isElement(cell) ? ~wordOf(lowestPlane, indexIn(source.hasLowest, cell)) : kNone; }

uint lastWriterOf(uint cell) {
  uint first = writerOf(cell);
  return source.hasHighest != 0u && first != kNone ? wordOf(highestPlane, indexIn(source.hasHighest, cell)) : first;
}

// The marks that are cheap, and enough for a cell smaller than a pixel.
uint colorMarksOf(uint cell) {
  if (!isElement(cell)) return cell == kNone ? kAbsent : kGhost;
  if (isPending(writerOf(cell))) return kPending;
  if ((cell - sheet.before) % source.pitch >= source.unpadded) return kPadding;
  return source.isOutput != 0u && writerOf(cell) == kNone ? kUnwritten : 0u;
}

uint marksOf(uint cell) {
  uint at = cell == kNone ? 0u : cell * source.hasSets;
  uint offset = wordOf(setPlane, at >> kSetPageBits) + (at & (1u << kSetPageBits) - 1u);
  uint sets = cell == kNone ? 0u : wordOf(setPlane, offset >> 2u) >> (offset & 3u) * 8u & 255u;
  if (isPending(writerOf(cell))) return kPending;
  return colorMarksOf(cell) | sets | (writerOf(cell) != lastWriterOf(cell) ? kSeveral : 0u);
}

#endif

#ifdef NUMBERS

float floatFrom(uint bits, uint nextBits) {
  if (source.numberBytes == 4u) return uintBitsToFloat(bits);
  if (source.numberBytes == 2u) {
    float size = (bits & 0x7c00u) == 0u ? float(bits & 0x3ffu) / 16777216.0
                                        : uintBitsToFloat(((bits & 0x7fffu) << 13u) + (112u << 23u));
    return (bits & 0x7fffu) > 0x7c00u ? uintBitsToFloat(kNone) : (bits & 0x8000u) != 0u ? -size : size;
  }
  if ((nextBits & 0x7fffffffu) > 0x7ff00000u) return uintBitsToFloat(kNone);
  uint exponent = uint(clamp(int(nextBits >> 20u & 0x7ffu) - 896, 0, 254));
  return uintBitsToFloat(nextBits & 0x80000000u | exponent << 23u | (nextBits & 0xfffffu) << 3u | bits >> 29u);
}

float numberOf(uint cell, uint writer) {
  uint index = coloring.rule == kBySm ? (writer == kNone ? 0u : writer / coloring.perBlock) : indexIn(1u, cell);
  uint offset = (index * source.numberStride + source.numberOffset) * source.hasNumbers;
  uvec4 four = texelFetch(numberPlane, int(offset >> 4u));
  uvec2 two = (offset & 8u) == 0u ? four.xy : four.zw;
  uint spare = 32u - 8u * min(source.numberBytes, 4u);
  uint high = ((offset & 4u) == 0u ? two.x : two.y) >> (offset & 3u) * 8u << spare;
  // Without a plane of write counts, every written element was written once.
  if (source.hasNumbers == 0u) return source.isOutput != 0u && source.numberStride != 0u && writer != kNone ? 1.0 : 0.0;
  if (source.numberKind == kBrainFloat) return uintBitsToFloat(high);
  if (source.numberKind == kFloat) return floatFrom(high >> spare, two.y);
  if (source.numberBytes < 8u) return source.numberKind == kSigned ? float(int(high) >> spare) : float(high >> spare);
  if (source.numberKind == kSigned && int(two.y) < 0) return -float(~two.y) * 4294967296.0 - float(~two.x) - 1.0;
  return float(two.y) * 4294967296.0 + float(two.x);
}

#else

float numberOf(uint cell, uint writer) { return 0.0; }

#endif

// Transparent outside the array.
vec4 colorOf(uint cell, uint marks) {
  uint writer = writerOf(cell);
  Coloring known = coloring;
#ifdef NUMBERS
  known.rule = max(known.rule, kBySm);  // Lets the compiler drop the other rules.
#else
  known.rule = min(known.rule, kByKeyRamp);
#endif
  return isElement(cell) ? vec4(cellColor(known, writer, numberOf(cell, writer), marks), 1.0) : vec4(0.0);
}
