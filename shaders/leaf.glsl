// The arguments of a reduction, and how one invocation loads its share of a problem.
// internal/launch/order.go explains lanes, tiles and leaves.
//
// A kernel may define TWO_INPUTS, UPDATES_RESULT, PADDING, and one of COLUMN_SUMS and ROW_SUMS.
#ifndef UPDATES_RESULT
#define INPUTS_STAY
#endif
#include "arithmetic.glsl"

// The word that stands for elements past the end.
#ifndef PADDING
#define PADDING 0u
#endif

#ifdef TWO_INPUTS
const bool READS_Y = true;
#else
const bool READS_Y = false;
#endif

// An item is what one load brings: a packet of a vector, or for row sums a packet of one column.
#ifdef ROW_SUMS
const uint ROWS = V, PER_ITEM = 1;
#else
const uint ROWS = 1, PER_ITEM = V;
#endif
const uint TILE = 4;

struct Operand {
    Start start;
    int64_t step;
};

layout(push_constant) uniform Arguments {
    uvec4 scalars[2];
    Operand x, y, result;
    uint count, problems, rows, rowsMagic;
    // A byte each: the logarithms of lanes, leaves and abreast; then tiles.
    uint shape;
    uint flags;
} args;

uint shape(int byte) { return bitfieldExtract(args.shape, 8 * byte, 8); }
#define LOG_LANES shape(0)
#define LOG_LEAVES shape(1)
#define LOG_ABREAST shape(2)
#define TILES shape(3)

struct Problem {
    uint batch, row;
};

struct Leaf {
    Problem problem;
    Address x, y;
    uint firstItem;
};

struct Tile {
    uvec4 x[TILE], y[TILE];
    // The index of each packet's first element.
    uint first[TILE];
};

Problem problemAt(uint index) {
#if defined(ROW_SUMS) || defined(COLUMN_SUMS)
    uint perBatch = (args.rows + ROWS - 1) / ROWS, batch = quotient(index, perBatch, args.rowsMagic);
    return Problem(batch, (index - batch * perBatch) * ROWS);
#else
    return Problem(index, 0);
#endif
}

// A column is contiguous, and x.step then leads to the next one.
#ifdef COLUMN_SUMS
#define X_STEP int64_t(SIZE)
#else
#define X_STEP args.x.step
#endif

Leaf leafAt(Problem problem, uint index) {
    Leaf leaf = Leaf(problem, strided(args.x.start, problem.batch), strided(args.y.start, problem.batch), 0);
    if (FLAG(TABLES)) {
        leaf.x = member(args.x.start, problem.batch);
        if (READS_Y) leaf.y = member(args.y.start, problem.batch);
    }
#ifdef COLUMN_SUMS
    leaf.x = advanced(leaf.x, problem.row, args.x.step);
#endif
    uint lane = index & (1 << LOG_LANES) - 1;
    leaf.firstItem = (index - lane) * TILES * TILE + lane;
    return leaf;
}

// The index of the first element of a leaf's nth item.
uint firstElement(Leaf leaf, uint nth) { return (leaf.firstItem + (nth << LOG_LANES)) * PER_ITEM; }

Address resultAddress(Problem problem) {
    return advanced(located(args.result.start, problem.batch, FLAG(OUTPUT_TABLE)), problem.row, args.result.step);
}

// Drops the first element of a packet of 16-bit ones, and appends the low half of next.
uvec4 shiftedByHalf(uvec4 packet, uint next) { return packet >> 16 | uvec4(packet.yzw, next) << 16; }

// Loads 16 bytes of count ≥ V contiguous elements: from element first on, or else the last 16.
// No load hides behind a bounds test, which would make each wait for the one before.
uvec4 loadClamped(Address base, uint first, uint count) {
    Address at = base + uint64_t(min(first, count - V) * SIZE);
    if (PACKED) return PacketIn(at).value;
#ifdef HALF
    uvec4 words = LooseIn(at & ~3ul).value;
    return mix(words, shiftedByHalf(words, loadOne(at + 14).x), bvec4((uint(at) & 2) != 0));
#else
    return LooseIn(at).value;
#endif
}

// Moves what loadClamped got into place, and pads it.
uvec4 trimmed(uvec4 packet, uint first, uint count) {
    if (!PACKED) {
        uint excess = (first - min(first, count - V)) * SIZE;
        if (SIZE <= 8 && (excess & 8) != 0) packet = uvec4(packet.zw, PADDING, PADDING);
        if (SIZE <= 4 && (excess & 4) != 0) packet = uvec4(packet.yzw, PADDING);
        if (SIZE <= 2 && (excess & 2) != 0) packet = shiftedByHalf(packet, PADDING);
    }
    return first < count ? packet : uvec4(PADDING);
}

// Loads a packet element by element, and pads it.
uvec4 gathered(Address base, int64_t step, uint first, uint count) {
    uvec4 packet = uvec4(0);
    Address at = advanced(base, min(first, count - 1), step);
    UNROLL(i, V) {
        place(packet, i, mix(uvec4(PADDING), loadOne(at), bvec4(first + i < count)));
        at += uint64_t(first + i + 1 < count ? step : 0);
    }
    return packet;
}

#ifdef ROW_SUMS
void loadPackets(Leaf leaf, inout Tile tile) {
    Address columns[TILE];
    UNROLL(k, TILE) {
        uint column = min(tile.first[k], args.count - 1);
        columns[k] = advanced(leaf.x, column, args.x.step);
        tile.y[k] = loadOne(advanced(leaf.y, column, args.y.step));
    }
    uint row = leaf.problem.row;
    if (PACKED || args.rows >= V) {
        UNROLL(k, TILE) tile.x[k] = loadClamped(columns[k], row, args.rows);
        if (!PACKED && row + V > args.rows) UNROLL(k, TILE) tile.x[k] = trimmed(tile.x[k], row, args.rows);
    } else {
        UNROLL(k, TILE) tile.x[k] = gathered(columns[k], SIZE, row, args.rows);
    }
    if (tile.first[TILE - 1] >= args.count) {
        UNROLL(k, TILE) if (tile.first[k] >= args.count) tile.x[k] = tile.y[k] = uvec4(PADDING);
    }
}
#else
void loadPackets(Leaf leaf, inout Tile tile) {
    if (!PACKED && (X_STEP != SIZE || READS_Y && args.y.step != SIZE || args.count < V)) {
        UNROLL(k, TILE) {
            tile.x[k] = gathered(leaf.x, X_STEP, tile.first[k], args.count);
            if (READS_Y) tile.y[k] = gathered(leaf.y, args.y.step, tile.first[k], args.count);
        }
        return;
    }
    UNROLL(k, TILE) {
        tile.x[k] = loadClamped(leaf.x, tile.first[k], args.count);
        if (READS_Y) tile.y[k] = loadClamped(leaf.y, tile.first[k], args.count);
    }
    if (tile.first[TILE - 1] + V > args.count) {
        UNROLL(k, TILE) {
            tile.x[k] = trimmed(tile.x[k], tile.first[k], args.count);
            tile.y[k] = trimmed(tile.y[k], tile.first[k], args.count);
        }
    }
}
#endif

bool hasTile(Leaf leaf, uint nth) { return nth < TILES && firstElement(leaf, nth * TILE) < args.count; }

Tile loadTile(Leaf leaf, uint nth) {
    Tile tile;
    UNROLL(k, TILE) {
        tile.first[k] = firstElement(leaf, nth * TILE + k);
        tile.x[k] = tile.y[k] = uvec4(0);
    }
    loadPackets(leaf, tile);
    return tile;
}
