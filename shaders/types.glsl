// What the host tells the shaders. Compiled as GLSL and as C++ (render/shader_types.hpp): every member is a 4-byte
// number, so a struct's bytes are its uniform block.

const uint kNone = 0xffffffffu;

// A cell's marks. The low byte comes from sets of elements, the rest from planes.
const uint kWrittenOutside = 0x1u;
const uint kReadOutside = 0x2u;
const uint kRaced = 0x4u;
const uint kWrong = 0x8u;
const uint kUndefined = 0x10u;
const uint kHighlighted = 0x20u;
const uint kReadUnset = 0x40u;
const uint kUnwritten = 0x100u;
const uint kSeveral = 0x200u;
const uint kIdle = 0x400u;
const uint kPartlyIdle = 0x800u;
const uint kPadding = 0x1000u;
const uint kGhost = 0x2000u;
const uint kAbsent = 0x4000u;
const uint kPending = 0x8000u;  // Its block has yet to play.
const uint kStrikingMarks = 0x3ffu;  // These stay visible however small their cell is.

const uint kSetPageBits = 10u;  // See render/set_plane.hpp.

// Cells laid out flat: slices of rows and columns, `across` slices side by side.
struct Sheet {
  uint columns, rows, slices, across;
  uint gapX, gapY;  // Between slices, in cells.
  uint before;      // Ghost cells come first, so cell n holds element n - before.
  uint count;       // Of elements.
};

RULE uint cellAt(Sheet sheet, uint x, uint y) {
  uint sliceX = x / (sheet.columns + sheet.gapX);
  uint sliceY = y / (sheet.rows + sheet.gapY);
  uint column = x - sliceX * (sheet.columns + sheet.gapX);
  uint row = y - sliceY * (sheet.rows + sheet.gapY);
  uint slice = sliceY * sheet.across + sliceX;
  bool present =
      column < sheet.columns && row < sheet.rows && sliceX < sheet.across && sliceY < sheet.slices && slice < sheet.slices;
  return present ? (slice * sheet.rows + row) * sheet.columns + column : kNone;
}

const uint kUnsigned = 0u;
const uint kSigned = 1u;
const uint kFloat = 2u;
const uint kBrainFloat = 3u;

const uint kAllPlayed = 0u;
const uint kByNumber = 1u;
const uint kAsStarted = 2u;

// How to read a sheet's planes.
struct Source {
  uint hasLowest, hasHighest, hasSets, hasNumbers;
  uint isOutput;
  uint pitch, unpadded;  // Elements in a row, with and without padding.
  uint numberStride, numberOffset, numberBytes, numberKind;
  uint firstThread, threadsPerCell;  // For sheets of threads or blocks.
  uint order, played;                // So many blocks have played, in this order.
};

const uint kByBlock = 0u;
const uint kByKeyHue = 1u;
const uint kByKeyRamp = 2u;
const uint kBySm = 3u;
const uint kByValue = 4u;
const uint kByCount = 5u;
const uint kQuiet = 6u;  // Greys by value, for what nobody writes.

struct Coloring {
  uint rule;
  uint perBlock, gridX, gridY;
  uint hues, stepY, stepZ;      // A block's hue is (x + y·stepY + z·stepZ) % hues...
  uint shiftX, shiftY, shiftZ;  // ...after these shifts, which join blocks too small to see into patches.
  uint divisor, modulus;        // A thread's key is its number in the block / divisor % modulus.
  float contrast;               // Of what varies inside a block. It fades before it could alias.
  float low, high;              // The range of the numbers.
  uint plain, quiet;            // Colours.
};

// Which cells are gathered into a texture, with 2^level cells to the side of a texel.
struct Region {
  uint left, top, width, height;  // In texels.
  uint level;
  uint group;            // Borders run between groups of so many threads.
  uint outlined, lit;    // Blocks.
};

// Where those texels go on screen, in pixels, and in what colours.
struct Look {
  float left, top, texel;
  float unit;  // The width of a thin line.
  float gap, lines, borders;
  uint isFar;  // Marks cover the cells, which are too small to see.
  uint canvas, cell, text, muted, error, accent;
};

// One axis of a volume of boxes, each of which holds `box` cells.
RULE float boxStart(uint index, uint boxesPerBlock, float box, float boxGap, float blockGap) {
  uint block = index / boxesPerBlock;
  return float(index) * (box + boxGap) + float(block) * blockGap;
}
