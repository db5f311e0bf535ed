// The arguments of a reduction, and one invocation's share of a problem. internal/kernel/order.go explains lanes, tiles and leaves.
// An item is what one load brings: PER_ITEM elements of each of ROWS rows. A kernel may define TWO_INPUTS and UPDATES_RESULT.
#ifndef UPDATES_RESULT
#define INPUTS_STAY
#endif
#include "lib/arithmetic.glsl"

// Inputs are whole, aligned packets at unit stride.
layout(constant_id = 1) const bool PACKED = false;
// Each problem is one leaf.
layout(constant_id = 2) const bool SOLO = false;
// Levels of the tree below this distance are unrolled.
layout(constant_id = 3) const uint UNROLLED_LANES = 1;

#include "lib/gather.glsl"

#ifdef TWO_INPUTS
const bool READS_Y = true;
#else
const bool READS_Y = false;
#endif

const uint TILE = 4;

struct Operand {
    Start start;
    int64_t step;
};

layout(push_constant) uniform Arguments {
#ifdef INDEXED
    // The index of the dispatch's first element.
    uint64_t origin;
#else
    uvec4 scalars[2];
#endif
    layout(offset = 32) Operand x;
    Operand y, result;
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

Problem problemInMatrix(uint index) {
    uint perBatch = (args.rows + ROWS - 1) / ROWS, batch = quotient(index, perBatch, args.rowsMagic);
    return Problem(batch, (index - batch * perBatch) * ROWS);
}

// Finds a leaf in its batch. Another operand of the same form may be located on the way, so that no branch separates the loads.
Leaf leafInBatch(Problem problem, uint index, Start other, out Address otherAt) {
    Leaf leaf = Leaf(problem, strided(args.x.start, problem.batch), strided(args.y.start, problem.batch), 0, 0);
    otherAt = strided(other, problem.batch);
    if (FLAG(TABLES)) {
        leaf.x = member(args.x.start, problem.batch);
        if (READS_Y) leaf.y = member(args.y.start, problem.batch);
        otherAt = member(other, problem.batch);
    }
    uint lane = index & ((1 << LOG_LANES) - 1);
    leaf.first = ((index - lane) * TILES * TILE + lane) * PER_ITEM;
    leaf.end = min(leaf.first + TILES * TILE * ITEM_STEP, args.count);
    return leaf;
}

#define EACH_TILE(at, leaf) [[dont_unroll]] for (uint at = leaf.first; at < leaf.end; at += TILE * ITEM_STEP)

Address resultAddress(Problem problem) {
    return advanced(located(args.result.start, problem.batch, FLAG(OUTPUT_TABLE)), problem.row, args.result.step);
}

Leaf leafInBatch(Problem problem, uint index) {
    Address unused;
    return leafInBatch(problem, index, args.x.start, unused);
}

void loadPackets(Leaf leaf, inout Tile tile);

Tile loadTile(Leaf leaf, uint first) {
    Tile tile;
    UNROLL(k, TILE) {
        tile.first[k] = first + k * ITEM_STEP;
        tile.x[k] = tile.y[k] = uvec4(0);
    }
    loadPackets(leaf, tile);
    return tile;
}
