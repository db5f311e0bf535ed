// Reductions along the rows of a matrix. A problem is a packet of rows.
#define ROWS V
#define PER_ITEM 1u
#define ROW_STEP SIZE
#define X_STEP args.x.step
#define problemAt problemInMatrix
#define leafAt leafInBatch
const uint SHARED_LEAVES = 1 << 15;
// On a device that would be idle, four neighbouring invocations take a leaf's tiles in turn, and the first adds them up.
#define LOG_SHARERS (!GUARD && !SOLO && FLAG(SHARED_LEAVES) ? 2u : 0u)
#include "skeleton/leaf.glsl"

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
