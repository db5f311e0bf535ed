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
#define LOG_LANES (SOLO ? 0 : shape(0))
#define LOG_LEAVES (SOLO ? 0 : shape(1))
#define LOG_ABREAST (SOLO ? 0 : shape(2))
#define TILES shape(3)
#define FOLDS (!SOLO && FLAG(FOLD))
#define FINISHES (SOLO || FLAG(FINAL))
// The elements from one of a leaf's items to the next.
#define ITEM_STEP (PER_ITEM << LOG_LANES)

struct Problem {
    uint batch, row;
};

struct Leaf {
    Problem problem;
    Address x, y;
    // The index of its first element, and one that none of its tiles starts at or after.
    uint first, end;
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

#ifdef COLUMN_SUMS
// With short columns, waiting for the old result after the sum would take as long as the sum.
#define FETCHES_RESULT (FINISHES && !FOLDS && FLAG(TABLES) == FLAG(OUTPUT_TABLE))
void fetchResult(Address at);
#else
#define FETCHES_RESULT false
#endif

Leaf leafAt(Problem problem, uint index) {
    Leaf leaf = Leaf(problem, strided(args.x.start, problem.batch), strided(args.y.start, problem.batch), 0, 0);
    Address result = strided(args.result.start, problem.batch);
    if (FLAG(TABLES)) {
        leaf.x = member(args.x.start, problem.batch);
        if (READS_Y) leaf.y = member(args.y.start, problem.batch);
        // Some table is read either way, so that no branch separates these loads.
        result = member(Start(FETCHES_RESULT ? args.result.start.base : args.x.start.base, args.result.start.batch), problem.batch);
    }
#ifdef COLUMN_SUMS
    leaf.x = advanced(leaf.x, problem.row, args.x.step);
    if (FETCHES_RESULT) fetchResult(advanced(result, problem.row, args.result.step));
#endif
    uint lane = index & (1 << LOG_LANES) - 1;
    leaf.first = ((index - lane) * TILES * TILE + lane) * PER_ITEM;
    leaf.end = min(leaf.first + TILES * TILE * ITEM_STEP, args.count);
    return leaf;
}

#define EACH_TILE(at, leaf) [[dont_unroll]] for (uint at = leaf.first; at < leaf.end; at += TILE * ITEM_STEP)

Address resultAddress(Problem problem) {
    return advanced(located(args.result.start, problem.batch, FLAG(OUTPUT_TABLE)), problem.row, args.result.step);
}

// Drops the first element of a packet of 16-bit ones, and appends the low half of next.
uvec4 shiftedByHalf(uvec4 packet, uint next) { return packet >> 16 | uvec4(packet.yzw, next) << 16; }

// Where V of count ≥ V contiguous elements start: at element first, or else the last V.
// So no load hides behind a bounds test, which would make each wait for the one before.
Address clamped(Address base, uint first, uint count) { return base + uint64_t(min(first, count - V) * SIZE); }

// Loads whole words, so 16-bit elements may need realigned afterwards.
uvec4 loadContiguous(Address at) {
    if (PACKED) return PacketIn(at).value;
    return LooseIn(SIZE == 2 ? at & ~3ul : at).value;
}

bool mayStraddleWords(Address base, uint count) { return !PACKED && SIZE == 2 && ((uint(base) | count * SIZE) & 2) != 0; }

uvec4 realigned(uvec4 words, Address base, uint first, uint count) {
    // Testing the address itself would keep it in registers since the first load.
    bool straddles = ((uint(base) ^ min(first, count - V) * SIZE) & 2) != 0;
    return mix(words, shiftedByHalf(words, loadOne(clamped(base + 16 - SIZE, first, count)).x), bvec4(straddles));
}

// Loads the elements that clamped picks, for any step and count.
// Fewer than V elements come last, after repeats of the first.
uvec4 loadStrided(Address base, int64_t step, uint first, uint count) {
    uvec4 packet = uvec4(0);
    Address at = advanced(base, min(first, max(count, V) - V), step);
    UNROLL(i, V) {
        place(packet, i, loadOne(at));
        at += uint64_t(i + count >= V ? step : 0);
    }
    return packet;
}

// Moves element first of a loaded packet to the front, and pads the end.
uvec4 trimmed(uvec4 packet, uint first, uint count) {
    if (!PACKED) {
        uint excess = (max(first + V, count) - count) * SIZE;
        if (SIZE <= 8 && (excess & 8) != 0) packet = uvec4(packet.zw, PADDING, PADDING);
        if (SIZE <= 4 && (excess & 4) != 0) packet = uvec4(packet.yzw, PADDING);
        if (SIZE <= 2 && (excess & 2) != 0) packet = shiftedByHalf(packet, PADDING);
    }
    return first < count ? packet : uvec4(PADDING);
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
        UNROLL(k, TILE) tile.x[k] = loadContiguous(clamped(columns[k], row, args.rows));
        if (mayStraddleWords(leaf.x | uint64_t(args.x.step), args.rows)) {
            UNROLL(k, TILE) tile.x[k] = realigned(tile.x[k], columns[k], row, args.rows);
        }
    } else {
#ifdef HALF
        // Unrolled, these 32 loads would cost GFX8 and GFX9 a wave.
        ROLLED(i, args.rows) UNROLL(k, TILE) tile.x[k] = shiftedByHalf(tile.x[k], loadOne(columns[k] + uint64_t(i * SIZE)).x);
#else
        UNROLL(k, TILE) tile.x[k] = loadStrided(columns[k], SIZE, row, args.rows);
#endif
    }
    if (!PACKED && row + V > args.rows) UNROLL(k, TILE) tile.x[k] = trimmed(tile.x[k], row, args.rows);
    if (tile.first[TILE - 1] >= args.count) {
        UNROLL(k, TILE) if (tile.first[k] >= args.count) tile.x[k] = tile.y[k] = uvec4(PADDING);
    }
}
#else
void loadPackets(Leaf leaf, inout Tile tile) {
    if (PACKED || X_STEP == SIZE && (!READS_Y || args.y.step == SIZE) && args.count >= V) {
        UNROLL(k, TILE) {
            tile.x[k] = loadContiguous(clamped(leaf.x, tile.first[k], args.count));
            if (READS_Y) tile.y[k] = loadContiguous(clamped(leaf.y, tile.first[k], args.count));
        }
        if (mayStraddleWords(leaf.x, args.count)) {
            UNROLL(k, TILE) tile.x[k] = realigned(tile.x[k], leaf.x, tile.first[k], args.count);
        }
        if (READS_Y && mayStraddleWords(leaf.y, args.count)) {
            UNROLL(k, TILE) tile.y[k] = realigned(tile.y[k], leaf.y, tile.first[k], args.count);
        }
    } else if (SIZE == 2 && READS_Y) {
        // x, then y: all 64 loads at once would cost GFX8 and GFX9 a wave.
        ROLLED(isY, 2) UNROLL(k, TILE) {
            tile.x[k] = tile.y[k];
            tile.y[k] = loadStrided(isY != 0 ? leaf.y : leaf.x, isY != 0 ? args.y.step : X_STEP, tile.first[k], args.count);
        }
    } else {
        UNROLL(k, TILE) {
            tile.x[k] = loadStrided(leaf.x, X_STEP, tile.first[k], args.count);
            if (READS_Y) tile.y[k] = loadStrided(leaf.y, args.y.step, tile.first[k], args.count);
        }
    }
    if (tile.first[TILE - 1] + V > args.count) {
        UNROLL(k, TILE) {
            tile.x[k] = trimmed(tile.x[k], tile.first[k], args.count);
            tile.y[k] = trimmed(tile.y[k], tile.first[k], args.count);
        }
    }
}
#endif

Tile loadTile(Leaf leaf, uint first) {
    Tile tile;
    UNROLL(k, TILE) {
        tile.first[k] = first + k * ITEM_STEP;
        tile.x[k] = tile.y[k] = uvec4(0);
    }
    loadPackets(leaf, tile);
    return tile;
}
